/*-------------------------------------------------------------------------
 * layout.c
 *	  Turns levels into nested SELECTs: what each computes and passes on.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "sqlgen/layout.h"

/*
 * The planner copies each subquery with all that is below it, so its time and memory
 * grow with the cube of the depth.  From this depth on, a cheap value is computed again
 * by its readers, where that repeats no more than so many values.
 */
constexpr int DEEP_SELECT = 8;
constexpr int MAX_REPEATS = 8;

/* Passing a row through a subquery takes as long as this many instant operations. */
constexpr int SUBQUERY_OPERATIONS = 12;
constexpr int MANY_OPERATIONS = SUBQUERY_OPERATIONS + 1;

static ValueUse *
find_use(const Layout *layout, const SqlExpr *expr)
{
	if (expr->sharing == SQL_INLINE)
		return nullptr;
	return hash_search(layout->uses, &expr, HASH_FIND, nullptr);
}

ValueUse *
layout_named(const Layout *layout, const SqlExpr *expr)
{
	ValueUse *use = find_use(layout, expr);

	return use && use->is_named ? use : nullptr;
}

/* Records one use of an expression by the given level, and of all that it needs. */
static ValueUse *
count_use(Layout *layout, SqlExpr *expr, int level, bool in_filter)
{
	ValueUse *use = nullptr;
	bool seen = false;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (expr->sharing != SQL_INLINE)
	{
		use = hash_search(layout->uses, &expr, HASH_ENTER, &seen);
		if (!seen)
			*use = (ValueUse){.expr = expr};
		use->uses++;
		use->uses_outside_filters += !in_filter;
		use->last_level = Max(use->last_level, level);
		level = expr->level;
		in_filter = false;
	}
	if (seen)
		return use;

	foreach_ptr(SqlPart, part, expr->parts)
	{
		if (part->arg)
			count_use(layout, part->arg, level, in_filter);
	}
	if (use)
		layout->values = lappend(layout->values, use);
	return use;
}

/* What a level reads outside its select list and WHERE. */
static List *
clause_expressions(const SqlLevel *level)
{
	return list_concat_copy(level->group_by, level->order_by);
}

static List *
join_expressions(const SqlJoin *join)
{
	return join ? SQL_LIST(join->item, join->on) : NIL;
}

static bool
has_clauses(const SqlLevel *level)
{
	return level->is_grouped || level->order_by || level->limit;
}

/* The level that gives the outputs. */
static int
output_level(const SqlQuery *query, const List *outputs)
{
	int last = 0;

	foreach_ptr(SqlOutput, output, outputs)
		last = Max(last, output->value->level);

	foreach_ptr(SqlLevel, level, query->levels)
	{
		int number = foreach_current_index(level);

		if (level->join || level->filters || has_clauses(level))
			last = Max(last, number);
		foreach_ptr(SqlExpr, required, level->required)
		{
			int times_output = 0;

			foreach_ptr(SqlOutput, output, outputs)
				times_output += output->value == required;
			last = Max(last, number + (times_output != 1));
		}
	}
	return last;
}

static void
count_uses(Layout *layout, const SqlQuery *query, const List *outputs, int top)
{
	foreach_ptr(SqlOutput, output, outputs)
		count_use(layout, output->value, top, false);

	foreach_ptr(SqlLevel, level, query->levels)
	{
		int number = foreach_current_index(level);

		foreach_ptr(SqlExpr, filter, level->filters)
			count_use(layout, filter, number, true);
		foreach_ptr(SqlExpr, expr,
					list_concat(clause_expressions(level), join_expressions(level->join)))
			count_use(layout, expr, number, false);
		foreach_ptr(SqlExpr, required, level->required)
		{
			if (find_use(layout, required) == nullptr)
				count_use(layout, required, number + 1, false);
			find_use(layout, required)->is_required = true;
		}
	}
}

/* A constant, or a cast of a column: not worth a subquery. */
static bool
is_trivial(const SqlExpr *expr)
{
	if (expr->constant || expr->sharing == SQL_INPUT)
		return true;
	if (expr->sharing == SQL_PINNED || list_length(expr->parts) > 2)
		return false;

	SqlPart *first = linitial(expr->parts);

	return first->arg == nullptr ||
		   (first->text[0] == '\0' && first->arg->sharing == SQL_INPUT);
}

static int
count_operations(const Layout *layout, const SqlExpr *expr)
{
	bool is_leaf = list_length(expr->parts) == 1;
	bool is_keyword = is_leaf && !OidIsValid(expr->typid);
	int operations = is_leaf ? 0 : 1;

	check_stack_depth();
	if (!expr->is_instant && !is_keyword)
		return MANY_OPERATIONS;

	foreach_ptr(SqlPart, part, expr->parts)
	{
		ValueUse *use = part->arg ? find_use(layout, part->arg) : nullptr;

		if (part->arg)
			operations += use ? use->operations : count_operations(layout, part->arg);
	}
	return Min(operations, MANY_OPERATIONS);
}

/* Decides whether a value is computed once or by each reader.  Its arguments come first. */
static void
choose_naming(const Layout *layout, ValueUse *use)
{
	const SqlExpr *expr = use->expr;

	if (expr->sharing != SQL_SHARED)
	{
		use->is_named = true;
		return;
	}

	int operations = count_operations(layout, expr);
	bool is_worth_keeping =
		!is_trivial(expr) && (int64) operations * (use->uses - 1) > SUBQUERY_OPERATIONS;

	use->is_named = is_worth_keeping || use->last_level > expr->level;
	use->is_fenced = is_worth_keeping && use->uses_outside_filters > 1;
	use->operations = use->is_fenced ? 0 : operations;
}

/* The first SELECT from "base" on that can read all of an expression's arguments. */
static int first_reader(const Layout *layout, const SqlExpr *expr, int base);

static int
first_computer(const Layout *layout, const SqlExpr *expr, int base)
{
	int first = base;

	check_stack_depth();
	foreach_ptr(SqlPart, part, expr->parts)
	{
		int reader = part->arg ? first_reader(layout, part->arg, base) : base;

		first = Max(first, reader);
	}
	return first;
}

static int
first_reader(const Layout *layout, const SqlExpr *expr, int base)
{
	ValueUse *use = layout_named(layout, expr);

	if (use == nullptr)
		return first_computer(layout, expr, base);
	return Max(base, use->home + (expr->sharing != SQL_INPUT && !use->may_repeat));
}

/* The values that a SELECT computes to write this one out; too many if one is costly. */
static int
count_repeats(const Layout *layout, const SqlExpr *expr, int select)
{
	bool is_value = expr->sharing != SQL_INLINE && !is_trivial(expr);
	int repeats = is_value ? 1 : 0;

	check_stack_depth();
	if (is_value && (expr->sharing != SQL_SHARED || !expr->is_cheap))
		return MAX_REPEATS;

	foreach_ptr(SqlPart, part, expr->parts)
	{
		ValueUse *use = part->arg ? layout_named(layout, part->arg) : nullptr;

		if (part->arg && (use == nullptr || use->home == select))
			repeats = Min(repeats + count_repeats(layout, part->arg, select), MAX_REPEATS);
	}
	return repeats;
}

static bool
may_repeat(const Layout *layout, const ValueUse *use)
{
	return use->home >= DEEP_SELECT && use->expr->is_cheap && use->uses > 1 &&
		   (int64) use->uses * count_repeats(layout, use->expr, use->home) <= MAX_REPEATS;
}

static void mark_read(const Layout *layout, const SqlExpr *expr, int select);

static void
mark_computed(const Layout *layout, const SqlExpr *expr, int select)
{
	check_stack_depth();
	foreach_ptr(SqlPart, part, expr->parts)
	{
		if (part->arg)
			mark_read(layout, part->arg, select);
	}
}

static void
mark_read(const Layout *layout, const SqlExpr *expr, int select)
{
	ValueUse *use = layout_named(layout, expr);

	if (use)
		use->last_select = Max(use->last_select, select);
	else
		mark_computed(layout, expr, select);
}

static Select *
select_at(Layout *layout, int number)
{
	while (list_length(layout->selects) <= number)
		layout->selects = lappend(layout->selects, palloc0_object(Select));
	return list_nth(layout->selects, number);
}

/* Lays out one level, whose named values are given.  It may come to nothing. */
static void
layout_level(Layout *layout, const SqlLevel *level, const List *values)
{
	int base = list_length(layout->selects);

	if (level->join)
	{
		select_at(layout, base)->join = level->join;
		foreach_ptr(SqlExpr, expr, join_expressions(level->join))
			mark_read(layout, expr, base);
	}

	foreach_ptr(ValueUse, use, values)
	{
		use->home = first_computer(layout, use->expr, base);
		use->may_repeat = may_repeat(layout, use);
		if (use->expr->sharing != SQL_INPUT)
			select_at(layout, use->home);
	}

	foreach_ptr(SqlExpr, filter, level->filters)
	{
		int number = first_reader(layout, filter, base);
		Select *select = select_at(layout, number);

		select->filters = lappend(select->filters, filter);
		mark_read(layout, filter, number);
	}

	if (has_clauses(level))
	{
		select_at(layout, base)->clauses = level;
		foreach_ptr(SqlExpr, expr, clause_expressions(level))
			mark_read(layout, expr, base);
	}

	/* Pinned values must see every filter, and values used once lose nothing by it. */
	foreach_ptr(ValueUse, use, values)
	{
		if (use->expr->sharing == SQL_PINNED)
			use->home = list_length(layout->selects) - 1;
		else if (use->is_fenced)
			select_at(layout, use->home)->is_fenced = true;
		mark_computed(layout, use->expr, use->home);
	}
}

/* Is there a SELECT to write the outputs in, or does the outermost have other work? */
static int
output_select(Layout *layout, const List *outputs, int top, int base)
{
	int last = Max(list_length(layout->selects) - 1, 0);

	foreach_ptr(ValueUse, use, layout->values)
	{
		/* Such a value is computed in a select list that is not the outputs'. */
		if (use->is_named && use->expr->sharing != SQL_INPUT && use->home == last &&
			(use->uses > 1 || use->expr->level < top))
			return last + 1;
	}
	foreach_ptr(SqlOutput, output, outputs)
	{
		if (layout_named(layout, output->value) == nullptr)
			last = Max(last, first_computer(layout, output->value, base));
	}
	return last;
}

Layout *
layout_query(const SqlQuery *query, const List *outputs)
{
	Layout *layout = palloc0_object(Layout);
	HASHCTL control = {.keysize = sizeof(SqlExpr *),
					   .entrysize = sizeof(ValueUse),
					   .hcxt = CurrentMemoryContext};
	int top = output_level(query, outputs);
	List **values_by_level = palloc0_array(List *, top + 1);
	int base = 0;

	layout->uses =
		hash_create("value uses", 64, &control, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	count_uses(layout, query, outputs, top);

	foreach_ptr(ValueUse, use, layout->values)
	{
		int level = use->expr->level;

		choose_naming(layout, use);
		if (use->is_named)
			values_by_level[level] = lappend(values_by_level[level], use);
	}

	for (int i = 0; i <= top && i < list_length(query->levels); i++)
	{
		base = list_length(layout->selects);
		layout_level(layout, list_nth(query->levels, i), values_by_level[i]);
	}

	int last = output_select(layout, outputs, top, base);

	select_at(layout, last);
	foreach_ptr(SqlOutput, output, outputs)
		mark_read(layout, output->value, last);
	return layout;
}
