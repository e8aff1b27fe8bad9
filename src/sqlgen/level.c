/*-------------------------------------------------------------------------
 * level.c
 *	  Decides which query level computes each expression.
 *
 * A value goes to the lowest level that sees the current rows and its
 * arguments.  Only a pinned argument forces a higher one, so most scripts end up
 * as one SELECT, and the windows of several steps share a level.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "sqlgen/level.h"

/*
 * The planner pushes a filter down by writing out every value that it reads,
 * which is exponential in a chain of steps that each use their input twice.
 */
constexpr int MAX_COPIES = 64;

/* An expression over a join that is not in place yet. */
constexpr int LEVEL_PENDING = PG_INT32_MAX;

SqlQuery *
level_start(const char *source)
{
	SqlQuery *query = palloc0_object(SqlQuery);

	query->source = source;
	query->levels = list_make1(palloc0_object(SqlLevel));
	query->last_used = -1;
	query->last_pinned = -1;
	return query;
}

static SqlLevel *
use_level(SqlQuery *query, int number)
{
	while (list_length(query->levels) <= number)
		query->levels = lappend(query->levels, palloc0_object(SqlLevel));
	query->last_used = Max(query->last_used, number);
	return list_nth(query->levels, number);
}

static void
assign_level(SqlQuery *query, SqlExpr *expr, int number)
{
	use_level(query, number);
	expr->level = number;
	if (expr->sharing == SQL_PINNED)
	{
		query->last_pinned = Max(query->last_pinned, number);
		expr->copies = 0;
	}
	else if (expr->constant == nullptr)
		expr->copies = Max(expr->copies, 1);
}

static int place(SqlQuery *query, SqlExpr *expr);

/* Places the arguments, and returns the lowest level that can read them all. */
static int
place_arguments(SqlQuery *query, SqlExpr *expr)
{
	int lowest = 0;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	expr->copies = 0;
	foreach_ptr(SqlPart, part, expr->parts)
	{
		if (part->arg == nullptr)
			continue;

		int readable = place(query, part->arg);

		lowest = Max(lowest, readable);
		expr->copies = Min(expr->copies + part->arg->copies, MAX_COPIES + 1);
	}
	return lowest;
}

/*
 * Turns a value into a one-row set.  No filter on it is pushed below that,
 * while filters on other columns still are.
 */
static void
stop_substitution(SqlExpr *expr)
{
	SqlExpr *inner = palloc_object(SqlExpr);

	*inner = *expr;
	inner->sharing = SQL_INLINE;
	expr->parts = sql_template(expr->typid, "unnest(ARRAY[$1])", inner)->parts;
	expr->precedence = SQL_PREC_ATOM;
	expr->sharing = SQL_PINNED;
}

/* Returns the lowest level that can read the expression. */
static int
place(SqlQuery *query, SqlExpr *expr)
{
	if (expr->level < 0)
	{
		if (expr->sharing == SQL_INPUT)
			return LEVEL_PENDING;

		int lowest = place_arguments(query, expr);

		if (expr->sharing == SQL_INLINE || lowest == LEVEL_PENDING)
		{
			expr->sharing = SQL_INLINE;
			return lowest;
		}
		if (expr->sharing == SQL_SHARED && expr->copies > MAX_COPIES &&
			expr->typid != RECORDOID && OidIsValid(get_array_type(expr->typid)))
			stop_substitution(expr);
		assign_level(query, expr, Max(lowest, query->floor));
	}
	return expr->level + (expr->sharing == SQL_PINNED);
}

SqlExpr *
level_value(SqlQuery *query, SqlExpr *value)
{
	value = sql_shared(value);
	if (place(query, value) == LEVEL_PENDING)
		elog(ERROR, "column of a join is used before the join");
	return value;
}

/* The lowest level that may change the rows: pinned values must not see the change. */
static int
level_above_pinned(const SqlQuery *query)
{
	return Max(query->floor, query->last_pinned + 1);
}

/* A level with no other work, in which all earlier values are plain columns. */
static int
empty_level(const SqlQuery *query)
{
	return Max(query->floor, query->last_used + 1);
}

void
level_filter(SqlQuery *query, SqlExpr *condition)
{
	int lowest = place(query, condition);

	query->floor = Max(lowest, level_above_pinned(query));

	SqlLevel *level = use_level(query, query->floor);

	level->filters = lappend(level->filters, condition);
}

void
level_require(SqlQuery *query, SqlExpr *pinned)
{
	place(query, pinned);

	SqlLevel *level = use_level(query, pinned->level);

	level->required = lappend(level->required, pinned);
}

void
level_expand(SqlQuery *query, const List *pinned_sets)
{
	int lowest = 0;

	foreach_ptr(SqlExpr, set, pinned_sets)
	{
		int readable = place_arguments(query, set);

		lowest = Max(lowest, readable);
	}

	int number = Max(lowest, Max(level_above_pinned(query), query->last_used));

	foreach_ptr(SqlExpr, set, pinned_sets)
		assign_level(query, set, number);
	use_level(query, number)->required = list_make1(linitial(pinned_sets));
	query->floor = number + 1;
}

SqlJoin *
sql_join(SqlQuery *query, const char *kind, SqlExpr *item, const char *column_list)
{
	SqlJoin *join = palloc0_object(SqlJoin);

	join->kind = kind;
	join->item = item;
	join->alias = psprintf("j%d", ++query->joins);
	join->column_list = column_list;
	return join;
}

SqlExpr *
sql_join_column(SqlJoin *join, const char *name, Oid typid, int32 typmod, Oid collation)
{
	SqlExpr *column = sql_input(join->alias, name, typid, typmod, collation);

	join->columns = lappend(join->columns, column);
	return column;
}

void
level_join(SqlQuery *query, SqlJoin *join)
{
	place(query, join->item);
	if (join->on)
		place(query, join->on);

	query->floor = empty_level(query);
	use_level(query, query->floor)->join = join;
	foreach_ptr(SqlExpr, column, join->columns)
		column->level = query->floor;
}

void
level_group(SqlQuery *query, const List *keys, const List *pinned_aggregates)
{
	foreach_ptr(SqlExpr, aggregate, pinned_aggregates)
		place_arguments(query, aggregate);

	int number = empty_level(query);
	SqlLevel *level = use_level(query, number);

	level->is_grouped = true;
	level->group_by = list_copy(keys);
	foreach_ptr(SqlExpr, aggregate, pinned_aggregates)
		assign_level(query, aggregate, number);
	query->floor = number + 1;
}

void
level_sort(SqlQuery *query, const List *keys, SqlExpr *limit)
{
	foreach_ptr(SqlExpr, key, keys)
		place(query, key);

	int number = empty_level(query);
	SqlLevel *level = use_level(query, number);

	level->order_by = list_copy(keys);
	level->limit = limit;
	query->floor = number + 1;
}
