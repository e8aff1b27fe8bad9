/*-------------------------------------------------------------------------
 * edit.c
 *	  The entry points that change a stored recipe.
 *
 * The stored script is the owner's word, so it is compiled as the owner even
 * when a superuser adds to it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/call.h"
#include "catalog/recipe.h"

static CompileRequest *
recipe_argument(FunctionCallInfo fcinfo)
{
	require_argument(fcinfo, 0, "recipe");
	return &recipe_open_for_edit(PG_GETARG_OID(0))->request;
}

static List *
steps_argument(FunctionCallInfo fcinfo, int position)
{
	return script_member(script_argument(fcinfo, position), "steps")->items;
}

static List *
numbered_steps(const CompileRequest *request)
{
	return script_steps(request->script, script_options(request->options));
}

static const Step *
step_by_number(const CompileRequest *request, const List *steps, int number)
{
	if (number < 1 || number > list_length(steps))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("recipe \"%s\" has no step %d", request->view_name, number),
						errdetail_plural("It has %d step.", "It has %d steps.",
										 list_length(steps), list_length(steps))));
	return list_nth(steps, number - 1);
}

/* Puts nodes before a step or in its place, inside the group that holds it. */
static void
splice(const Step *step, const List *nodes, bool replaces)
{
	List *items = NIL;

	foreach_ptr(ScriptValue, node, script_items(step->parent))
	{
		if (node == step->node)
			items = list_concat(items, nodes);

		/* A copy, since a group's only step may stand in for the list itself. */
		if (node != step->node || !replaces)
			items = lappend(items, memcpy(palloc_object(ScriptValue), node, sizeof(*node)));
	}
	step->parent->kind = SCRIPT_ARRAY;
	step->parent->items = items;
}

static Datum
save(FunctionCallInfo fcinfo, const CompileRequest *request)
{
	return return_report(fcinfo, recipe_save_as_owner(request)->reports);
}

static Datum
replace_step(FunctionCallInfo fcinfo, const List *nodes)
{
	require_argument(fcinfo, 1, "step");

	CompileRequest *request = recipe_argument(fcinfo);

	splice(step_by_number(request, numbered_steps(request), PG_GETARG_INT32(1)), nodes,
		   true);
	return save(fcinfo, request);
}

PG_FUNCTION_INFO_V1(prepare_add_step);

Datum
prepare_add_step(PG_FUNCTION_ARGS)
{
	List *nodes = steps_argument(fcinfo, 1);
	CompileRequest *request = recipe_argument(fcinfo);
	ScriptValue *top_level = script_member(request->script, "steps");
	List *steps = numbered_steps(request);

	if (PG_ARGISNULL(2) || PG_GETARG_INT32(2) == list_length(steps) + 1)
		top_level->items = list_concat(top_level->items, nodes);
	else
		splice(step_by_number(request, steps, PG_GETARG_INT32(2)), nodes, false);
	return save(fcinfo, request);
}

PG_FUNCTION_INFO_V1(prepare_set_step);

Datum
prepare_set_step(PG_FUNCTION_ARGS)
{
	return replace_step(fcinfo, steps_argument(fcinfo, 2));
}

PG_FUNCTION_INFO_V1(prepare_remove_step);

Datum
prepare_remove_step(PG_FUNCTION_ARGS)
{
	return replace_step(fcinfo, NIL);
}

PG_FUNCTION_INFO_V1(prepare_refresh);

Datum
prepare_refresh(PG_FUNCTION_ARGS)
{
	CompileRequest *request = recipe_argument(fcinfo);

	if (!PG_ARGISNULL(1))
		request->source = PG_GETARG_OID(1);
	return save(fcinfo, request);
}
