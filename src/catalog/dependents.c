/*-------------------------------------------------------------------------
 * dependents.c
 *	  What depends on a recipe, and how far that limits an edit.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_class.h"
#include "rewrite/rewriteSupport.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "catalog/definition.h"
#include "catalog/dependents.h"
#include "catalog/shape.h"
#include "util/lineage.h"
#include "util/suggest.h"

/* Another session's temporary recipe is out of reach, and counts as a plain view. */
static bool
follows_edits(Oid view, Oid editor)
{
	return OidIsValid(get_rewrite_oid(view, DEFINITION_RULE, true)) &&
		   !isOtherTempNamespace(get_rel_namespace(view)) &&
		   relation_ownercheck(view, editor);
}

static bool
is_preview(Oid view)
{
	return isTempNamespace(get_rel_namespace(view)) &&
		   get_rel_relkind(view) == RELKIND_VIEW &&
		   strcmp(get_rel_name(view), PREVIEW_NAME) == 0;
}

Dependents
dependents_of(Oid view, Oid editor)
{
	Oid row_type = get_rel_type_id(view);
	Dependents dependents = {};

	/* The view's own rules and triggers count only if they name a column. */
	List *rows = catalog_rows(psprintf(
		"SELECT DISTINCT d.classid, d.objid, d.objsubid, r.ev_class "
		"FROM pg_depend d LEFT JOIN pg_rewrite r ON d.classid = r.tableoid AND d.objid = r.oid "
		"WHERE (d.refclassid = 'pg_class'::regclass AND d.refobjid = %u "
		"       OR d.refclassid = 'pg_type'::regclass AND d.refobjid IN (%u, %u)) "
		"  AND (d.refobjsubid > 0 OR d.deptype = 'n' AND r.ev_class IS DISTINCT FROM %u "
		"       AND r.rulename IS DISTINCT FROM '" DEFINITION_RULE "') "
		"ORDER BY 1, 2, 3",
		view, row_type, get_array_type(row_type), view));

	foreach_ptr(CellText, row, rows)
	{
		ObjectAddress object = {atooid(row[0]), atooid(row[1]), (int32) atooid(row[2])};
		Oid reader = row[3] ? atooid(row[3]) : InvalidOid;
		bool is_query = OidIsValid(reader) && get_rewrite_oid(reader, ViewSelectRuleName,
															  true) == object.objectId;

		if (is_query)
			ObjectAddressSet(object, RelationRelationId, reader);

		if (is_query && follows_edits(reader, editor))
			dependents.recipes = lappend_oid(dependents.recipes, reader);
		else if (is_query && is_preview(reader))
			dependents.preview = reader;
		else
			dependents.others =
				lappend(dependents.others, getObjectDescription(&object, false));
	}
	return dependents;
}

void
dependents_check_shape(const Dependents *dependents, Oid view, const List *shape)
{
	foreach_ptr(FormData_pg_attribute, old, shape_of_relation(view))
	{
		Form_pg_attribute next = shape_find(shape, &old->attname);

		if (next && same_type(old, next))
			continue;

		char *change = next
						   ? psprintf("change column \"%s\" of recipe \"%s\" from %s to %s",
									  NameStr(old->attname), get_rel_name(view),
									  column_type_sql(old), column_type_sql(next))
						   : psprintf("drop column \"%s\" of recipe \"%s\"",
									  NameStr(old->attname), get_rel_name(view));

		ereport(
			ERROR,
			(errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
			 errmsg_plural("cannot %s because %s depends on the recipe",
						   "cannot %s because %s depend on the recipe",
						   list_length(dependents->others), change,
						   join_names(dependents->others)),
			 errhint(
				 "Keep the column as it is, or drop what depends on the recipe first.")));
	}
}

List *
recipes_ahead(Oid view, Oid editor)
{
	List *recipes = NIL;

	foreach_oid(reader, views_ahead(view))
	{
		if (follows_edits(reader, editor))
			recipes = lappend_oid(recipes, reader);
	}
	return recipes;
}
