/*-------------------------------------------------------------------------
 * actions.h
 *	  What the FilterOnX and FlagOnX processors do with a match.
 *
 * A condition may be NULL, which counts as false.  Leave it so: KEEP_ROW puts it
 * in WHERE as it is, where an index can serve it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ACTIONS_H
#define PREPARE_ACTIONS_H

#include "compiler/pipeline.h"

/* "fallback" is nullptr for FilterOnX, which requires an action, and "FLAG" for FlagOnX. */
/* clang-format off */
#define ACTION_CHOICE_PARAMS(fallback) \
	CHOICE("action", "KEEP_ROW|REMOVE_ROW|CLEAR_CELL|DONTCLEAR_CELL|FLAG", fallback, \
		"What to do with a match. `DONTCLEAR_CELL` empties the cells that do not match."), \
	OPTIONAL("flagColumn", PARAM_COLUMN, nullptr, "With `FLAG`: gets 1 on matching rows, and is empty on the others.")

/* For apply_cell_action(), beside SCOPE_PARAMS */
#define ACTION_PARAMS(fallback) \
	ACTION_CHOICE_PARAMS(fallback), \
	CHOICE("booleanMode", "AND|OR", "AND", "Whether a row matches when all of its cells do, or any."), \
	IGNORED("clearColumn")

/* For apply_row_action() */
#define ROW_ACTION_PARAMS(fallback) \
	ACTION_CHOICE_PARAMS(fallback), \
	OPTIONAL("clearColumn", PARAM_COLUMN, nullptr, "With `CLEAR_CELL` and `DONTCLEAR_CELL`: the column to empty."), \
	IGNORED("booleanMode")
/* clang-format on */

/* The condition under which a cell matches. */
typedef SqlExpr *(*CellTest)(SqlExpr *cell, void *context);

/* Tests each column of the step's scope.  A flag goes after the last of them. */
extern void apply_cell_action(Pipeline *pipeline, CellTest test, void *context);

/* For one condition on the whole row.  A flag goes at the end. */
extern void apply_row_action(Pipeline *pipeline, SqlExpr *condition);

/* True where the condition is false or NULL. */
extern SqlExpr *sql_is_not_true(SqlExpr *condition);

#endif
