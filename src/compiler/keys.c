/*-------------------------------------------------------------------------
 * keys.c
 *	  Cells as keys to sort, group and partition by, whatever their type.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "compiler/keys.h"

SqlExpr *
group_key(SqlExpr *cell)
{
	bool is_sortable = OidIsValid(lookup_type_cache(cell->typid, TYPECACHE_LT_OPR)->lt_opr);

	return is_sortable ? cell : cell_text(cell);
}

SqlExpr *
from_group_key(const SqlExpr *cell, SqlExpr *key)
{
	Oid typid = getBaseType(cell->typid);

	if (key->typid != TEXTOID || cell_class(cell) == CELL_TEXT || type_is_array(typid) ||
		type_is_rowtype(typid))
		return key;
	return sql_cast(key, typid);
}

static bool
sorts_by_code_point(const SqlExpr *cell)
{
	return cell_class(group_key((SqlExpr *) cell)) == CELL_TEXT &&
		   !OidIsValid(cell->collation);
}

SqlExpr *
sort_key(SqlExpr *cell)
{
	SqlExpr *key = cell_or_null(group_key(cell));

	return sorts_by_code_point(cell) ? sql_template(TEXTOID, "$1 COLLATE \"C\"", key) : key;
}

SqlExpr *
without_sort_collation(SqlExpr *picked, const SqlExpr *cell)
{
	return sorts_by_code_point(cell)
			   ? sql_template(TEXTOID, "$1 COLLATE \"default\"", picked)
			   : picked;
}

SqlExpr *
descending(SqlExpr *key)
{
	return sql_template(InvalidOid, "$1 DESC NULLS LAST", key);
}

List *
reversed(const List *keys)
{
	List *items = NIL;

	foreach_ptr(SqlExpr, key, keys)
		items = lappend(items, sql_template(InvalidOid, "$1 DESC", key));
	return items;
}

List *
tie_breakers(Pipeline *pipeline)
{
	List *keys = pipeline->row_order ? pipeline_row_order(pipeline) : NIL;

	if (keys != NIL && !pipeline->row_order_may_tie)
		return keys;
	foreach_ptr(Column, column, pipeline->columns)
	{
		if (!list_member_ptr(keys, column->value))
			keys = lappend(keys, sort_key(column->value));
	}
	return keys;
}

List *
total_row_order(Pipeline *pipeline)
{
	return pipeline->row_order ? tie_breakers(pipeline) : pipeline_row_order(pipeline);
}

void
number_tied_rows(Pipeline *pipeline)
{
	if (!pipeline->row_order_may_tie)
		return;

	SqlExpr *number = sql_over(sql_verbatim(INT8OID, "row_number()"),
							   sql_window(NIL, tie_breakers(pipeline), nullptr));

	number->name = "row_number";
	extend_row_order(pipeline, list_make1(pipeline_value(pipeline, number)));
	pipeline->row_order_may_tie = false;
}

void
extend_row_order(Pipeline *pipeline, const List *keys)
{
	if (pipeline->row_order != NIL)
		pipeline->row_order = list_concat_copy(pipeline->row_order, keys);
}

SqlExpr *
sql_window(const List *partition, const List *order, SqlExpr *frame)
{
	const char *clauses[] = {"PARTITION BY ", "ORDER BY ", ""};
	const List *items[] = {partition, order, SQL_LIST(frame)};
	StringInfo template = makeStringInfo();
	List *arguments = NIL;

	for (size_t i = 0; i < lengthof(clauses); i++)
	{
		if (items[i] == NIL)
			continue;
		arguments = lappend(arguments, sql_commas(items[i]));
		appendStringInfo(template, "%s%s$%d", template->len ? " " : "", clauses[i],
						 list_length(arguments));
	}
	return sql_template_list(InvalidOid, template->data, arguments);
}

SqlExpr *
sql_over(SqlExpr *call, SqlExpr *window)
{
	/* A call with FILTER must not be put in parentheses. */
	SqlExpr *over =
		sql_template(call->typid, "$1 OVER ($2)", sql_commas(list_make1(call)), window);

	over->collation = call->collation;
	over->precedence = SQL_PREC_ATOM;
	return sql_pinned(over);
}
