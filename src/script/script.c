/*-------------------------------------------------------------------------
 * script.c
 *	  Dataiku's envelope: exports, groups and disabled steps.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "script/script.h"
#include "util/suggest.h"

constexpr int MAX_STEPS = 2000;

/* All that Dataiku writes into a step or a group. */
#define STEP_KEYS                                                                          \
	"type|params|metaType|disabled|steps|name|comment|preview|alwaysShowComment|"          \
	"mainColor|secondaryColor|designTimeReport"

/* An export, as opposed to a step or a group.  A visual analysis wraps one. */
static ScriptValue *
export_steps(const ScriptValue *value)
{
	if (script_member(script_member(value, "script"), "steps"))
		value = script_member(value, "script");
	if (script_member(value, "metaType") || script_member(value, "disabled"))
		return nullptr;
	return script_member(value, "steps");
}

static List *
append_top_level(List *steps, ScriptValue *value)
{
	ScriptValue *list = value->kind == SCRIPT_ARRAY ? value : export_steps(value);

	check_stack_depth();
	if (list == nullptr)
		return lappend(steps, value);
	foreach_ptr(ScriptValue, item, script_items(list))
		steps = append_top_level(steps, item);
	return steps;
}

ScriptValue *
script_normalize(ScriptValue *script)
{
	ScriptValue *steps = palloc0_object(ScriptValue);
	ScriptValue *envelope = palloc0_object(ScriptValue);

	if (script->kind != SCRIPT_OBJECT && script->kind != SCRIPT_ARRAY)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("script must be a JSON object or list"),
						errhint("Pass an export, one step, or a list of steps.")));

	steps->kind = SCRIPT_ARRAY;
	steps->key = "steps";
	steps->items = append_top_level(NIL, script);
	envelope->kind = SCRIPT_OBJECT;
	envelope->items = list_make1(steps);
	return envelope;
}

static void
check_step_keys(const Step *step)
{
	List *known = split_choices(STEP_KEYS);

	foreach_ptr(ScriptValue, member, step->node->items)
	{
		if (member->key[0] != '$' && name_position(known, member->key) < 0)
			ereport(WARNING,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("step %d has an unknown key \"%s\"", step->number, member->key),
					 errhint_nearest(member->key, known)));
	}
	if (step->type[0] == '\0')
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("step %d has no \"type\"", step->number),
			 errhint(
				 "A step looks like {\"type\": \"ColumnCopier\", \"params\": {...}}.")));
	if (step->params && step->params->kind != SCRIPT_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"params\" of step %d (%s) must be an object", step->number,
							   step->type)));
}

static List *
append_steps(List *steps, ScriptValue *list, bool disabled, Options *options)
{
	check_stack_depth();
	foreach_ptr(ScriptValue, node, script_objects(list, "steps"))
	{
		bool off = disabled || script_boolean(script_member(node, "disabled"), "disabled");
		const char *meta_type = script_string(script_member(node, "metaType"), "metaType");
		ScriptValue *children = script_member(node, "steps");

		if (strcmp(meta_type, "GROUP") == 0 || (children && !script_member(node, "type")))
		{
			steps = append_steps(steps, children, off, options);
			continue;
		}
		if (list_length(steps) == MAX_STEPS)
			ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
							errmsg("script has more than %d steps", MAX_STEPS)));

		Step *step = palloc0_object(Step);

		step->number = list_length(steps) + 1;
		step->type = script_string(script_member(node, "type"), "type");
		step->comment = script_string(script_member(node, "comment"), "comment");
		step->disabled = off;
		step->params = script_member(node, "params");
		step->options = options;
		step->node = node;
		step->parent = list;
		if (!off)
			check_step_keys(step);
		steps = lappend(steps, step);
	}
	return steps;
}

List *
script_steps(ScriptValue *normalized, Options *options)
{
	return append_steps(NIL, script_member(normalized, "steps"), false, options);
}
