/*-------------------------------------------------------------------------
 * variables.c
 *	  ${name} in a param's text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "script/script.h"
#include "util/suggest.h"

constexpr int MAX_EXPANDED_MEGABYTES = 16;

[[noreturn]] static void
undefined_variable(const ScriptValue *variables, const char *name)
{
	List *names = NIL;

	foreach_ptr(ScriptValue, member, variables ? variables->items : NIL)
		names = lappend(names, (void *) member->key);

	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_PARAMETER),
					errmsg("variable \"%s\" is not defined", name),
					nearest_name(name, names)
						? errhint_nearest(name, names)
						: errhint("Give it a value in the option \"variables\".")));
}

static void
append_value(StringInfo result, const ScriptValue *value, Options *options)
{
	const char *text = value->text ? value->text : script_to_json(value);

	options->expanded_bytes += strlen(text);
	if (options->expanded_bytes > MAX_EXPANDED_MEGABYTES * 1024 * 1024)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("variables add more than %d MB to the script",
							   MAX_EXPANDED_MEGABYTES)));
	appendStringInfoString(result, text);
}

static const char *
expand(const Step *step, const char *text, bool must_exist)
{
	const ScriptValue *variables = step->options->variables;
	StringInfoData result;
	const char *open;
	const char *close;

	initStringInfo(&result);
	while ((open = strstr(text, "${")) && (close = strchr(open, '}')))
	{
		char *name = pnstrdup(open + 2, close - open - 2);
		ScriptValue *value = script_member(variables, name);

		CHECK_FOR_INTERRUPTS();
		if (value == nullptr && must_exist)
			undefined_variable(variables, name);

		appendBinaryStringInfo(&result, text, (value ? open : close + 1) - text);
		if (value)
			append_value(&result, value, step->options);
		text = close + 1;
	}
	appendStringInfoString(&result, text);
	return result.data;
}

const char *
expand_variables(const Step *step, const char *text)
{
	return expand(step, text, true);
}

const char *
expand_defined_variables(const Step *step, const char *text)
{
	return expand(step, text, false);
}
