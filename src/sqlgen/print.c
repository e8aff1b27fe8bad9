/*-------------------------------------------------------------------------
 * print.c
 *	  Writes a query as SQL for people: a line per computed column or filter,
 *	  with the numbers of the steps behind it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "nodes/bitmapset.h"
#include "utils/builtins.h"

#include "sqlgen/layout.h"

constexpr int LINE_WIDTH = 78;
constexpr int MAX_INDENT = 40;
constexpr int CASE_INDENT = 11; /* past "SELECT CASE" */

/*
 * An unused WITH keeps the planner from merging a subquery, and so from
 * computing its columns once per use.  Filters and parallel workers still pass.
 */
#define FENCE "WITH once AS (SELECT)"

/* The server needs some fifty times a query's size to parse it. */
constexpr int MAX_SQL_MEGABYTES = 16;
constexpr int MAX_PASSED_VALUES = 250'000;

/* In bytes of SQL that the planner copies: see assemble(). */
constexpr int MAX_COPIED_IN_ONE_PART = 8 * 1024 * 1024;
constexpr int MAX_COPIED_PER_PART = 128 * 1024;
constexpr int MIN_SELECTS_PER_PART = 8;

/* A SELECT's text before and after the subquery in its FROM clause */
typedef struct SelectText
{
	StringInfo head;
	StringInfo tail;
} SelectText;

typedef struct TakenAlias
{
	NameData name; /* hash key */
	int requests;
} TakenAlias;

typedef struct Printer
{
	Layout *layout;
	StringInfo out;
	int select; /* the one being written */
	int indent;
	int line_start;
	Bitmapset *steps; /* those behind the current line */
	int64 size;		  /* of all expressions so far */
	int64 passed;	  /* values handed from one SELECT to the next */
} Printer;

static void print_definition(Printer *printer, const SqlExpr *expr);

[[noreturn]] static void
too_large(const char *detail)
{
	ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("the script's query is too large"), errdetail("%s", detail),
					errhint("Split the script, and build a table from its first part.")));
}

static void
print_expr(Printer *printer, const SqlExpr *expr, SqlPrecedence at_least)
{
	ValueUse *use = layout_named(printer->layout, expr);

	if (use && use->home < printer->select)
		appendStringInfo(printer->out, INPUT_ALIAS ".%s", quote_identifier(use->alias));
	else if (expr->precedence >= at_least)
		print_definition(printer, expr);
	else
	{
		appendStringInfoChar(printer->out, '(');
		print_definition(printer, expr);
		appendStringInfoChar(printer->out, ')');
	}
}

static void
print_definition(Printer *printer, const SqlExpr *expr)
{
	check_stack_depth();
	if (expr->step > 0 && expr->sharing != SQL_INPUT)
		printer->steps = bms_add_member(printer->steps, expr->step);

	foreach_ptr(SqlPart, part, expr->parts)
	{
		if (expr->is_tall && part->arg && foreach_current_index(part) > 0)
			appendStringInfo(printer->out, "\n%*s", printer->indent + CASE_INDENT, "");
		printer->size += strlen(part->text);
		if (printer->size > MAX_SQL_MEGABYTES * 1024 * 1024)
			too_large(psprintf("It would be over %d MB of SQL.", MAX_SQL_MEGABYTES));
		appendStringInfoString(printer->out, part->text);
		if (part->arg)
			print_expr(printer, part->arg, part->at_least);
	}
}

/* Ends the line with its steps, and starts the next with the given text. */
static void
new_line(Printer *printer, const char *text)
{
	const char *lead = bms_num_members(printer->steps) > 1 ? "  -- steps " : "  -- step ";

	for (int step = -1; (step = bms_next_member(printer->steps, step)) >= 0; lead = ", ")
		appendStringInfo(printer->out, "%s%d", lead, step);
	printer->steps = nullptr;

	appendStringInfoChar(printer->out, '\n');
	printer->line_start = printer->out->len;
	appendStringInfoSpaces(printer->out, printer->indent);
	appendStringInfoString(printer->out, text);
}

/* The name that a bare reference to the value would get; nullptr if computed here. */
static const char *
natural_name(const Printer *printer, const SqlExpr *expr)
{
	ValueUse *use = layout_named(printer->layout, expr);

	if (use && use->home < printer->select)
		return use->alias;
	return expr->sharing == SQL_INPUT ? expr->name : nullptr;
}

/* Plain columns share lines; a computed one has its own. */
static void
print_select_list(Printer *printer, const List *items)
{
	bool previous_is_plain = false;

	foreach_ptr(SqlOutput, item, items)
	{
		const char *natural = natural_name(printer, item->value);
		bool is_plain = natural && strcmp(natural, item->name) == 0;
		size_t width = printer->out->len - printer->line_start + strlen(item->name) + 5;

		if (foreach_current_index(item) == 0)
			appendStringInfoChar(printer->out, ' ');
		else if (is_plain && previous_is_plain && width <= LINE_WIDTH)
			appendStringInfoString(printer->out, ", ");
		else
		{
			appendStringInfoChar(printer->out, ',');
			new_line(printer, "       ");
		}

		print_expr(printer, item->value, SQL_PREC_LOOSE);
		if (!is_plain)
			appendStringInfo(printer->out, " AS %s", quote_identifier(item->name));
		previous_is_plain = is_plain;
	}
}

static void
print_clause(Printer *printer, const char *keyword, const List *exprs)
{
	if (exprs == NIL)
		return;
	new_line(printer, keyword);
	print_expr(printer, sql_commas(exprs), SQL_PREC_LOOSE);
}

/* All that follows the first FROM item. */
static void
print_clauses(Printer *printer, const Select *select)
{
	const SqlJoin *join = select->join;
	const SqlLevel *clauses = select->clauses;

	if (join)
	{
		new_line(printer, psprintf("%s ", join->kind));
		print_expr(printer, join->item, SQL_PREC_LOOSE);
		appendStringInfo(printer->out, " AS %s", join->alias);
		if (join->column_list)
			appendStringInfo(printer->out, "(%s)", join->column_list);
		print_clause(printer, "  ON ", SQL_LIST(join->on));
	}

	foreach_ptr(SqlExpr, filter, select->filters)
	{
		new_line(printer, foreach_current_index(filter) ? "  AND " : "WHERE ");
		print_expr(printer, filter,
				   list_length(select->filters) > 1 ? SQL_PREC_AND : SQL_PREC_LOOSE);
	}

	if (clauses)
	{
		if (clauses->is_grouped && clauses->group_by == NIL)
			new_line(printer, "GROUP BY ()");
		print_clause(printer, "GROUP BY ", clauses->group_by);
		print_clause(printer, "ORDER BY ", clauses->order_by);
		print_clause(printer, "LIMIT ", SQL_LIST(clauses->limit));
	}
}

static const char *
unique_alias(HTAB *taken, const char *wanted)
{
	for (const char *name = wanted;;)
	{
		bool is_taken;
		TakenAlias *alias = hash_search(taken, sql_short_name(name), HASH_ENTER, &is_taken);

		if (!is_taken)
		{
			alias->requests = 1;
			return sql_short_name(name);
		}

		alias = hash_search(taken, sql_short_name(wanted), HASH_FIND, nullptr);
		name = psprintf("%s_%d", wanted, ++alias->requests);
	}
}

/* The values that an inner SELECT hands to the next, each under a name of its own. */
static List *
passed_values(Printer *printer)
{
	HASHCTL control = {.keysize = NAMEDATALEN,
					   .entrysize = sizeof(TakenAlias),
					   .hcxt = CurrentMemoryContext};
	HTAB *taken =
		hash_create("aliases", 64, &control, HASH_ELEM | HASH_STRINGS | HASH_CONTEXT);
	List *items = NIL;

	foreach_ptr(ValueUse, use, printer->layout->values)
	{
		bool is_needed = use->last_select > printer->select ||
						 (use->is_required && use->home == printer->select);

		if (!use->is_named || use->home > printer->select || !is_needed)
			continue;

		SqlOutput *item = palloc_object(SqlOutput);

		item->name = unique_alias(taken, use->expr->name ? use->expr->name : "value");
		item->value = use->expr;
		items = lappend(items, item);
	}
	hash_destroy(taken);

	if (list_length(items) > MaxTupleAttributeNumber)
		too_large(psprintf(
			"A subquery would have over %d columns, with those that steps work in.",
			MaxTupleAttributeNumber));
	printer->passed += list_length(items);
	if (printer->passed > MAX_PASSED_VALUES)
		too_large(psprintf("Its subqueries would have over %d columns in all.",
						   MAX_PASSED_VALUES));
	return items;
}

/* The end of the part that starts at "first", if the planner may copy so much of it. */
static int
end_of_part(const SelectText *texts, int first, int count, int64 may_copy)
{
	int64 size = 0;
	int end = first;

	do
	{
		size += texts[end].head->len + texts[end].tail->len;
		may_copy -= size;
	} while (++end < count && (may_copy > 0 || end - first < MIN_SELECTS_PER_PART));
	return end;
}

/*
 * The planner copies a subquery once for each that is around it, so a thousand
 * levels take gigabytes.  Such a query is cut into materialized parts, at the price
 * that a reader's filters reach only the last.
 */
static char *
assemble(const SelectText *texts, int count)
{
	bool is_whole = end_of_part(texts, 0, count, MAX_COPIED_IN_ONE_PART) == count;
	StringInfo sql = makeStringInfo();

	for (int first = 0, end, part = 1; first < count; first = end, part++)
	{
		end = is_whole ? count : end_of_part(texts, first, count, MAX_COPIED_PER_PART);

		if (end < count)
			appendStringInfo(sql, "\n%s part%d AS MATERIALIZED (", first ? "," : "WITH",
							 part);
		for (int number = end - 1; number >= first; number--)
			appendStringInfoString(sql, texts[number].head->data);
		if (first > 0)
			appendStringInfo(sql, "TABLE part%d", part - 1);
		for (int number = first; number < end; number++)
			appendStringInfoString(sql, texts[number].tail->data);

		/* The line break keeps ";" or ")" out of a comment. */
		appendStringInfoString(sql, end < count ? "\n)" : "\n");
	}

	/* Every head starts with a line break. */
	return sql->data + 1;
}

char *
sql_print(const SqlQuery *query, const List *outputs)
{
	Printer printer = {.layout = layout_query(query, outputs)};
	int count = list_length(printer.layout->selects);
	SelectText *texts = palloc_array(SelectText, count);

	/* Inner SELECTs name the columns of outer ones, so they are written first. */
	foreach_ptr(Select, select, printer.layout->selects)
	{
		int number = printer.select = foreach_current_index(select);
		bool is_outermost = number == count - 1;
		const List *items = is_outermost ? outputs : passed_values(&printer);

		CHECK_FOR_INTERRUPTS();
		printer.indent = Min(2 * (count - 1 - number), MAX_INDENT);
		printer.out = texts[number].head = makeStringInfo();
		if (select->is_fenced && !is_outermost)
			new_line(&printer, FENCE);
		new_line(&printer, "SELECT");
		print_select_list(&printer, items);

		/* Citus cannot pass on rows that have no columns. */
		if (items == NIL && !is_outermost)
			appendStringInfoString(printer.out, " 1");
		new_line(&printer, number > 0 ? "FROM (" : "FROM ");

		StringInfo tail = printer.out = texts[number].tail = makeStringInfo();

		if (number > 0)
			appendStringInfo(tail, "\n%*s)", printer.indent, "");
		else
			appendStringInfoString(tail, query->source ? query->source : "(SELECT)");
		appendStringInfoString(tail, " AS " INPUT_ALIAS);
		print_clauses(&printer, select);

		/* Flush the last line's comment, without starting another line. */
		new_line(&printer, "");
		tail->data[tail->len = printer.line_start - 1] = '\0';

		foreach_ptr(SqlOutput, item, is_outermost ? NIL : items)
			layout_named(printer.layout, item->value)->alias = item->name;
	}

	return assemble(texts, count);
}
