/*-------------------------------------------------------------------------
 * reference.c
 *	  The tables of reference data, which users fill.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "commands/extension.h"

#include "processors/reference.h"
#include "util/query.h"

/* So many rows are copied to memory in the time of one search of the primary key. */
constexpr int ROWS_PER_SEARCH = 12;

bool
step_needs_table(Pipeline *pipeline, const char *table, const char *hint)
{
	if (query_value(psprintf("SELECT 1 FROM prepare.%s LIMIT 1", table)))
		return true;
	step_unsupported(
		pipeline, psprintf("needs reference data, and prepare.%s is empty", table), hint);
	return false;
}

static SqlExpr *
joined_search(Pipeline *pipeline, SqlExpr *subquery, const char *alias)
{
	SqlJoin *join = sql_join(pipeline->query, "LEFT JOIN LATERAL", subquery, alias);
	SqlExpr *value = sql_join_column(join, alias, subquery->typid, -1, InvalidOid);

	join->on = sql_boolean(true);
	pipeline_join(pipeline, join);
	return value;
}

SqlExpr *
reference_lookup(Pipeline *pipeline, ReferenceLookup lookup, const char *alias)
{
	/* Citus would build the index ahead of the query, and cannot send it to the shards. */
	if (OidIsValid(get_extension_oid("citus", true)))
		return joined_search(pipeline, lookup.in_table, alias);

	SqlExpr *is_worth_it =
		sql_call(BOOLOID, "prepare.is_worth_indexing",
				 sql_string(psprintf("prepare.%s", lookup.table)),
				 sql_integer((int) (ROWS_PER_SEARCH / lookup.table_fraction)));
	SqlExpr *value = sql_pinned(sql_call(lookup.in_table->typid, "coalesce",
										 sql_if(is_worth_it, lookup.in_memory, nullptr),
										 lookup.in_table));

	value->name = alias;
	return pipeline_value(pipeline, value);
}
