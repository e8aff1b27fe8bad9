/*-------------------------------------------------------------------------
 * level.h
 *	  A query as a stack of levels, each of which reads the one below.
 *
 * Callers say what happens to the rows, in order.  level.c decides which level
 * computes each expression, and opens a level only when SQL demands one.
 * print.c writes the SELECTs, leaving out whatever the outputs do not need.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_LEVEL_H
#define PREPARE_SQL_LEVEL_H

#include "sqlgen/expr.h"

/* What every level calls the rows below it. */
#define INPUT_ALIAS "s"

typedef struct SqlJoin
{
	const char *kind; /* "LEFT JOIN", "CROSS JOIN LATERAL", ... */
	SqlExpr *item;	  /* a relation, a subquery in parentheses, or a function call */
	const char *alias;
	const char *column_list; /* "a, b" to name the item's columns, or nullptr */
	SqlExpr *on;			 /* nullptr for a cross join */
	List *columns;
} SqlJoin;

typedef struct SqlLevel
{
	SqlJoin *join;
	List *filters;
	List *required; /* pinned expressions that run even if nothing reads them */
	bool is_grouped;
	List *group_by;
	List *order_by;
	SqlExpr *limit;
} SqlLevel;

typedef struct SqlQuery
{
	const char *source; /* the FROM item; nullptr for one row of no columns */
	List *levels;
	int floor;		 /* the first level that sees the current rows */
	int last_used;	 /* the highest level that has any work, or -1 */
	int last_pinned; /* the highest level with a pinned expression, or -1 */
	int joins;
} SqlQuery;

/* A column of the printed query. */
typedef struct SqlOutput
{
	const char *name;
	SqlExpr *value;
} SqlOutput;

extern SqlQuery *level_start(const char *source);

/* Fixes a value as of the current rows.  Returns what to use from then on. */
extern SqlExpr *level_value(SqlQuery *query, SqlExpr *value);

extern void level_filter(SqlQuery *query, SqlExpr *condition);
extern void level_require(SqlQuery *query, SqlExpr *pinned);
extern void level_expand(SqlQuery *query, const List *pinned_sets);
extern void level_join(SqlQuery *query, SqlJoin *join);
extern void level_group(SqlQuery *query, const List *keys, const List *pinned_aggregates);
extern void level_sort(SqlQuery *query, const List *keys, SqlExpr *limit);

extern SqlJoin *sql_join(SqlQuery *query, const char *kind, SqlExpr *item,
						 const char *column_list);
extern SqlExpr *sql_join_column(SqlJoin *join, const char *name, Oid typid, int32 typmod,
								Oid collation);

/* In print.c.  The outputs' values must have been through level_value(). */
extern char *sql_print(const SqlQuery *query, const List *outputs);

#endif
