/*-------------------------------------------------------------------------
 * lineage.c
 *	  Which relations feed which, through any number of views.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "util/lineage.h"

#define VIEW_INPUTS                                                                        \
	"pg_rewrite r JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid "         \
	"AND r.ev_type = '1' AND d.refclassid = 'pg_class'::regclass"

typedef struct Walk
{
	List *(*neighbors)(Oid relation);
	List *seen;
	List *finished; /* each after all that it leads to */
} Walk;

List *
catalog_rows(const char *sql)
{
	PushActiveSnapshot(GetLatestSnapshot());

	List *rows = query_rows(sql);

	PopActiveSnapshot();
	return rows;
}

static List *
catalog_oids(const char *sql)
{
	List *oids = NIL;

	foreach_ptr(CellText, row, catalog_rows(sql))
		oids = lappend_oid(oids, atooid(row[0]));
	return oids;
}

static List *
inputs_of(Oid relation)
{
	if (get_rel_relkind(relation) != RELKIND_VIEW)
		return find_inheritance_children(relation, AccessShareLock);
	return catalog_oids(psprintf("SELECT DISTINCT d.refobjid FROM " VIEW_INPUTS
								 " WHERE r.ev_class = %u ORDER BY 1",
								 relation));
}

static List *
views_over(Oid relation)
{
	return catalog_oids(
		psprintf("SELECT DISTINCT c.oid FROM " VIEW_INPUTS
				 " JOIN pg_class c ON c.oid = r.ev_class AND c.relkind = 'v'"
				 " WHERE d.refobjid = %u ORDER BY 1 DESC",
				 relation));
}

static void
visit(Walk *walk, Oid relation)
{
	check_stack_depth();
	if (list_member_oid(walk->seen, relation))
		return;

	walk->seen = lappend_oid(walk->seen, relation);
	foreach_oid(neighbor, walk->neighbors(relation))
		visit(walk, neighbor);
	walk->finished = lappend_oid(walk->finished, relation);
}

List *
relations_behind(const List *relations)
{
	Walk walk = {.neighbors = inputs_of};

	foreach_oid(relation, relations)
		visit(&walk, relation);
	return walk.finished;
}

List *
views_ahead(Oid relation)
{
	Walk walk = {.neighbors = views_over};
	List *views = NIL;

	visit(&walk, relation);
	foreach_oid(view, list_delete_last(walk.finished))
		views = lcons_oid(view, views);
	return views;
}
