/*-------------------------------------------------------------------------
 * physical_order.c
 *	  Lets ORDER BY ctid read a table from start to end instead of sorting it.
 *
 * Steps that need a row order take that one from a table with no key.  A sequential
 * scan may start anywhere, but a TID range scan of the whole heap is in order; the
 * planner only does not know it.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/tableam.h"
#include "catalog/pg_operator_d.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/rel.h"

#include "bridge/node.h"

static set_rel_pathlist_hook_type previous_hook = nullptr;

static bool
is_physical_order(const PlannerInfo *root, Index relid, const List *order)
{
	if (list_length(order) != 1 ||
		linitial_node(SortGroupClause, order)->sortop != TIDLessOperator)
		return false;

	Var *key = (Var *) get_sortgroupclause_expr(linitial(order), root->processed_tlist);

	return IsA(key, Var) && key->varno == relid && key->varlevelsup == 0 &&
		   key->varattno == SelfItemPointerAttributeNumber;
}

static bool
is_plain_heap(const RelOptInfo *rel, const RangeTblEntry *entry)
{
	if (entry->rtekind != RTE_RELATION || entry->inh || entry->tablesample ||
		rel->lateral_relids || IS_DUMMY_REL((RelOptInfo *) rel))
		return false;

	Relation table = relation_open(entry->relid, NoLock);
	bool is_heap = table->rd_tableam == GetHeapamTableAmRoutine();

	relation_close(table, NoLock);
	return is_heap;
}

static void
add_ordered_scan(PlannerInfo *root, RelOptInfo *rel, Index relid, RangeTblEntry *entry)
{
	const Query *query = root->parse;
	bool wants_order = list_length(root->query_pathkeys) == 1;

	if (previous_hook)
		previous_hook(root, rel, relid, entry);

	/* The order that the planner looks for is the first window's, else that of ORDER BY. */
	foreach_node(WindowClause, window, wants_order ? query->windowClause : NIL)
		wants_order &=
			!window->partitionClause && is_physical_order(root, relid, window->orderClause);

	if (wants_order &&
		root->query_pathkeys ==
			(query->windowClause ? root->window_pathkeys : root->sort_pathkeys) &&
		(query->windowClause || is_physical_order(root, relid, query->sortClause)) &&
		is_plain_heap(rel, entry))
	{
		Path *scan = (Path *) create_tidrangescan_path(root, rel, NIL, nullptr);

		scan->pathkeys = root->query_pathkeys;
		add_path(rel, scan);
	}
}

void
physical_order_install(void)
{
	previous_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = add_ordered_scan;
}
