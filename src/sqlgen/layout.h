/*-------------------------------------------------------------------------
 * layout.h
 *	  The nested SELECTs that a query's levels and outputs come to.
 *
 * A level that nothing needs gives no SELECT.  One that uses a costly value
 * several times gives several, so that the value is computed once.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_LAYOUT_H
#define PREPARE_SQL_LAYOUT_H

#include "utils/hsearch.h"

#include "sqlgen/level.h"

/* How the query uses one shared, pinned or input expression. */
typedef struct ValueUse
{
	SqlExpr *expr; /* hash key */
	int uses;
	int uses_outside_filters;
	int last_level; /* the highest level that reads it */
	int operations; /* that a reader would repeat; 0 for a column of a subquery */
	bool is_required;
	bool is_fenced;	 /* must be computed once, and not by each reader */
	bool is_named;	 /* gets a select-list entry of its own */
	bool may_repeat; /* the SELECT that computes it may write it out again */
	int home;		 /* the SELECT that computes it, or reads it from FROM */
	int last_select; /* the last SELECT that reads it */
	const char *alias;
} ValueUse;

typedef struct Select
{
	SqlJoin *join;
	List *filters;
	const SqlLevel *clauses; /* for GROUP BY, ORDER BY and LIMIT; or nullptr */
	bool is_fenced;			 /* the planner must not merge it into its parent */
} Select;

typedef struct Layout
{
	List *selects; /* innermost first; the last one gives the outputs */
	List *values;  /* ValueUse, arguments before their users */
	HTAB *uses;
} Layout;

extern Layout *layout_query(const SqlQuery *query, const List *outputs);

/* nullptr for an expression that is written out wherever it is used. */
extern ValueUse *layout_named(const Layout *layout, const SqlExpr *expr);

#endif
