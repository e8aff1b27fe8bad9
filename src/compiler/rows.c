/*-------------------------------------------------------------------------
 * rows.c
 *	  What steps do to the pipeline's rows.
 *
 * Every expression that a step adds to the query passes through here, which is
 * how the report knows whether the step needs the extension's functions.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "compiler/pipeline.h"
#include "util/query.h"
#include "util/suggest.h"

static void
note_native_calls(StepReport *report, const SqlExpr *expr)
{
	report->engine = Max(report->engine, ENGINE_NATIVE);
	foreach_ptr(SqlPart, part, expr->parts)
	{
		for (const char *call = part->text; (call = strstr(call, "prepare.")); call++)
		{
			int length = strspn(call, "abcdefghijklmnopqrstuvwxyz0123456789_.");
			char *name = psprintf("%.*s%s", length, call, call[length] == '(' ? "()" : "");

			if (name_position(report->native_names, name) < 0)
				report->native_names = lappend(report->native_names, name);
		}
	}
}

/* Credits the current step with the parts of an expression that are new. */
static void
attribute(Pipeline *pipeline, SqlExpr *expr)
{
	check_stack_depth();
	if (expr->step > 0 || expr->sharing == SQL_INPUT)
		return;

	expr->step = pipeline->step->number;
	foreach_ptr(SqlPart, part, expr->parts)
	{
		if (part->arg)
			attribute(pipeline, part->arg);
	}
	if (expr->is_native)
		note_native_calls(pipeline->report, expr);
}

static List *
attributed_and_pinned(Pipeline *pipeline, const List *exprs)
{
	List *pinned = NIL;

	foreach_ptr(SqlExpr, expr, exprs)
	{
		attribute(pipeline, expr);
		pinned = lappend(pinned, sql_pinned(expr));
	}
	return pinned;
}

SqlExpr *
pipeline_value(Pipeline *pipeline, SqlExpr *value)
{
	value = sql_shared(value);
	attribute(pipeline, value);
	return level_value(pipeline->query, value);
}

void
pipeline_filter(Pipeline *pipeline, SqlExpr *condition)
{
	attribute(pipeline, condition);
	level_filter(pipeline->query, condition);
}

List *
pipeline_expand(Pipeline *pipeline, const List *calls)
{
	List *values = attributed_and_pinned(pipeline, calls);

	level_expand(pipeline->query, values);
	return values;
}

void
pipeline_join(Pipeline *pipeline, SqlJoin *join)
{
	foreach_ptr(SqlExpr, expr, SQL_LIST(join->item, join->on))
		attribute(pipeline, expr);
	level_join(pipeline->query, join);
}

List *
pipeline_group(Pipeline *pipeline, const List *keys, const List *aggregates)
{
	List *values = attributed_and_pinned(pipeline, aggregates);

	foreach_ptr(SqlExpr, key, keys)
	{
		if (key->level < 0)
			elog(ERROR, "group key did not come from pipeline_value()");
	}
	level_group(pipeline->query, keys, values);
	pipeline->columns = NIL;
	pipeline->row_order = list_copy(keys);
	pipeline->row_order_note = nullptr;
	pipeline->row_order_may_tie = false;
	return values;
}

void
pipeline_sort(Pipeline *pipeline, const List *keys, int64 limit)
{
	SqlExpr *count = limit < 0 ? nullptr : sql_integer(limit);

	foreach_ptr(SqlExpr, expr, list_concat_copy(keys, SQL_LIST(count)))
		attribute(pipeline, expr);
	level_sort(pipeline->query, keys, count);
}

List *
pipeline_row_order(Pipeline *pipeline)
{
	if (pipeline->row_order == NIL)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("this step needs a row order, and the rows have none"),
			 errdetail("The source has no primary key and is not a plain table."),
			 errhint(
				 "Name source columns in the option order_by, as in {\"order_by\": [\"id\"]}.")));

	if (pipeline->row_order_note)
		report_note(pipeline->report, pipeline->row_order_note,
					"Updates change that order; set the option order_by to fix one.");
	return list_copy(pipeline->row_order);
}

void
pipeline_require(Pipeline *pipeline, SqlExpr *holds, const char *problem, SqlExpr *value,
				 const char *remedy)
{
	const Step *step = pipeline->step;
	SqlExpr *failure = sql_call(
		BOOLOID, "prepare.reject",
		sql_string(psprintf("step %d (%s): %s", step->number, step->type, problem)),
		cell_text(value), sql_string(remedy));
	SqlExpr *check = sql_pinned(sql_if(sql_not(holds), failure, nullptr));

	check->name = "checked";
	attribute(pipeline, check);
	level_require(pipeline->query, check);
}

char *
pipeline_select(Pipeline *pipeline, const List *values)
{
	List *outputs = NIL;

	foreach_ptr(SqlExpr, value, values)
	{
		SqlOutput *output = palloc_object(SqlOutput);

		output->name = psprintf("c%d", list_length(outputs) + 1);
		output->value = level_value(pipeline->query, value);
		outputs = lappend(outputs, output);
	}
	return sql_print(pipeline->query, outputs);
}

char *
pipeline_measure(Pipeline *pipeline, const char *aggregate, SqlExpr *value)
{
	step_learns_from_rows(pipeline);
	return query_value(
		psprintf("SELECT %s(c1) FROM (%s) AS measured", aggregate,
				 pipeline_select(pipeline, list_make1(value ? value : sql_integer(1)))));
}
