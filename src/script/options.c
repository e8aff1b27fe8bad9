/*-------------------------------------------------------------------------
 * options.c
 *	  The options that a script is compiled with.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "script/script.h"
#include "util/suggest.h"

#define OPTION_KEYS "variables|order_by|datasets|missing_columns|require_pushdown"

static ScriptValue *
object_or_null(ScriptValue *value, const char *name)
{
	if (value && value->kind != SCRIPT_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" must be a JSON object", name)));
	return value;
}

Options *
script_options(const ScriptValue *json)
{
	Options *options = palloc0_object(Options);
	List *known = split_choices(OPTION_KEYS);
	ScriptValue *missing = script_member(json, "missing_columns");

	object_or_null((ScriptValue *) json, "options");
	foreach_ptr(ScriptValue, member, json->items)
	{
		if (name_position(known, member->key) < 0)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("unknown option \"%s\"", member->key),
							errdetail("Valid options are %s.", join_names(known)),
							errhint_nearest(member->key, known)));
	}

	options->variables = object_or_null(script_member(json, "variables"), "variables");
	options->datasets = object_or_null(script_member(json, "datasets"), "datasets");
	options->order_by = script_strings(script_member(json, "order_by"), "order_by");
	options->missing_as_empty =
		missing && script_choice(missing, "missing_columns", "error|empty") == 1;
	options->require_pushdown =
		script_boolean(script_member(json, "require_pushdown"), "require_pushdown");
	return options;
}
