/*-------------------------------------------------------------------------
 * shards.c
 *	  Applies Citus's rule for running a subquery on the shards.
 *
 * The subquery must have no LIMIT, and each of its groups and windows must be
 * split by the distribution column.  EXPLAIN would tell too, but it asks the workers.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "parser/parse_relation.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"

#include "compiler/shards.h"
#include "util/citus.h"
#include "util/query.h"

/* nullptr if the relation is not a view. */
static Query *
view_query(Oid relid)
{
	if (get_rel_relkind(relid) != RELKIND_VIEW)
		return nullptr;

	Relation view = relation_open(relid, AccessShareLock);
	Query *query = copyObject(get_view_query(view));

	relation_close(view, NoLock);
	return query;
}

static bool holds_key(const Query *query, const TargetEntry *entry);

/* "query" is that of the view or subquery that the column is in, if any. */
static bool
is_key(const Query *query, Oid relation, AttrNumber column)
{
	if (column <= 0)
		return false;
	if (query)
		return holds_key(query, get_tle_by_resno(query->targetList, column));
	return column == citus_distribution_column(relation);
}

static bool
holds_key(const Query *query, const TargetEntry *entry)
{
	check_stack_depth();
	if (OidIsValid(entry->resorigtbl))
		return is_key(view_query(entry->resorigtbl), entry->resorigtbl, entry->resorigcol);

	/* The parser notes no origin for a key that is not in the select list. */
	const Var *var = (const Var *) entry->expr;

	if (!IsA(var, Var) || var->varlevelsup > 0)
		return false;

	RangeTblEntry *input = rt_fetch(var->varnosyn, query->rtable);

	return is_key(input->subquery ? input->subquery : view_query(input->relid),
				  input->relid, var->varattnosyn);
}

static bool
is_split_by_key(const Query *query, const List *keys)
{
	foreach_node(SortGroupClause, key, keys)
	{
		if (holds_key(query, get_sortgroupclause_tle(key, query->targetList)))
			return true;
	}
	return false;
}

static bool
needs_other_shards(const Query *query)
{
	foreach_node(WindowClause, window, query->windowClause)
	{
		if (!is_split_by_key(query, window->partitionClause))
			return true;
	}
	return query->limitCount || query->limitOffset ||
		   (query->distinctClause && !is_split_by_key(query, query->distinctClause)) ||
		   ((query->hasAggs || query->groupClause) &&
			!is_split_by_key(query, query->groupClause));
}

/* Follows the first input of each level, which is where the source's rows come from. */
static bool
runs_on_shards(const Query *query)
{
	check_stack_depth();
	if (query->jointree->fromlist == NIL || needs_other_shards(query))
		return false;

	Node *first = linitial(query->jointree->fromlist);

	while (IsA(first, JoinExpr))
		first = ((JoinExpr *) first)->larg;

	RangeTblEntry *input = rt_fetch(castNode(RangeTblRef, first)->rtindex, query->rtable);
	Query *below = input->subquery ? input->subquery : view_query(input->relid);

	return below ? runs_on_shards(below)
				 : citus_distribution_column(input->relid) != InvalidAttrNumber;
}

bool
pipeline_is_on_shards(Pipeline *pipeline)
{
	Oid source = pipeline->request->source;
	List *values = NIL;

	if (!OidIsValid(source) || !citus_is_behind(list_make1_oid(source)))
		return false;
	foreach_ptr(Column, column, pipeline->columns)
		values = lappend(values, column->value);
	return runs_on_shards(query_analyze(pipeline_select(pipeline, values)));
}

bool
step_stays_on_shards(Pipeline *pipeline)
{
	if (pipeline_is_on_shards(pipeline))
		return true;
	report_note(
		pipeline->report,
		"leaves the shards, so rows pass through the Citus coordinator from here on",
		"Put filters and row-wise steps before it, as only they run on the shards.");
	return false;
}
