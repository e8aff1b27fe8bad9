/*-------------------------------------------------------------------------
 * actions.c
 *	  Keeping, removing, clearing and flagging what matches a condition.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "processors/actions.h"

/* In the order of ACTION_CHOICE_PARAMS */
typedef enum Action
{
	ACTION_KEEP_ROW,
	ACTION_REMOVE_ROW,
	ACTION_CLEAR_CELL,
	ACTION_DONTCLEAR_CELL,
	ACTION_FLAG,
} Action;

SqlExpr *
sql_is_not_true(SqlExpr *condition)
{
	return sql_compare(condition, "IS NOT", sql_verbatim(InvalidOid, "TRUE"));
}

static bool
clears_cells(Action action)
{
	return action == ACTION_CLEAR_CELL || action == ACTION_DONTCLEAR_CELL;
}

static void
clear_cells(Pipeline *pipeline, Action action, Column *column, SqlExpr *matches)
{
	SqlExpr *stays = action == ACTION_CLEAR_CELL ? sql_is_not_true(matches) : matches;

	column_update(pipeline, column, sql_if(stays, column->value, nullptr));
}

static void
act_on_rows(Pipeline *pipeline, Action action, SqlExpr *matches, const Column *flag_after)
{
	if (action == ACTION_FLAG)
	{
		step_require(pipeline->step, "flagColumn");
		column_write(pipeline, step_string(pipeline->step, "flagColumn"),
					 sql_if(matches, sql_bigint(1), nullptr), flag_after);
	}
	else if (action == ACTION_KEEP_ROW)
		pipeline_filter(pipeline, matches);
	else if (pipeline_source_is_foreign(pipeline))
	{
		/* postgres_fdw sends CASE to the server, but not IS NOT TRUE. */
		pipeline_filter(pipeline, sql_if(matches, sql_boolean(false), sql_boolean(true)));
	}
	else
		pipeline_filter(pipeline, sql_is_not_true(matches));
}

void
apply_cell_action(Pipeline *pipeline, CellTest test, void *context)
{
	Action action = step_choice(pipeline->step, "action");
	List *columns = step_scope(pipeline);
	List *tests = NIL;

	foreach_ptr(Column, column, columns)
	{
		SqlExpr *matches = test(column->value, context);

		if (clears_cells(action))
			clear_cells(pipeline, action, column, matches);
		else
			tests = lappend(tests, matches);
	}

	if (tests == NIL)
		return;

	bool any = step_chose(pipeline->step, "booleanMode", "OR");

	act_on_rows(pipeline, action, any ? sql_or(tests) : sql_and(tests), llast(columns));
}

void
apply_row_action(Pipeline *pipeline, SqlExpr *condition)
{
	Action action = step_choice(pipeline->step, "action");

	if (clears_cells(action))
		clear_cells(pipeline, action, step_column(pipeline, "clearColumn"), condition);
	else
		act_on_rows(pipeline, action, condition, nullptr);
}
