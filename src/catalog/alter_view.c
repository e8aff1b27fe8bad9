/*-------------------------------------------------------------------------
 * alter_view.c
 *	  Giving a view another query and other columns, in place.
 *
 * CREATE OR REPLACE VIEW can only add columns, resets the view's options, and needs
 * CREATE on the schema.  Dropping the view instead would lose all that hangs on it,
 * and its OID, which callers hold as a regclass: a build that waits for the lock, or
 * a loop over prepare.recipes.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/indexing.h"
#include "commands/comment.h"
#include "commands/event_trigger.h"
#include "commands/seclabel.h"
#include "commands/tablecmds.h"
#include "commands/view.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "catalog/alter_view.h"
#include "catalog/role.h"
#include "catalog/shape.h"
#include "util/lineage.h"
#include "util/query.h"

typedef struct Belongings
{
	char *column;
	Acl *grants;
	char *comment;
	List *labels; /* rows of provider and label */
} Belongings;

void
view_replace_query(Oid view, const char *sql)
{
	AlterTableStmt *statement = makeNode(AlterTableStmt);
	List *added = list_copy_tail(shape_of_query(sql), list_length(shape_of_relation(view)));

	statement->objtype = OBJECT_VIEW;
	foreach_ptr(FormData_pg_attribute, column, added)
	{
		AlterTableCmd *command = makeNode(AlterTableCmd);

		command->subtype = AT_AddColumnToView;
		command->def = (Node *) makeColumnDef(NameStr(column->attname), column->atttypid,
											  column->atttypmod, column->attcollation);
		statement->cmds = lappend(statement->cmds, command);
	}

	/* The caller may be inside a statement whose commands an event trigger collects. */
	EventTriggerAlterTableStart((Node *) statement);
	AlterTableInternal(view, statement->cmds, true);
	EventTriggerAlterTableEnd();
	CommandCounterIncrement();

	StoreViewQuery(view, query_analyze(sql), true);
	CommandCounterIncrement();
}

static HeapTuple
attribute_tuple(Oid view, AttrNumber number)
{
	HeapTuple tuple =
		SearchSysCacheCopy2(ATTNUM, ObjectIdGetDatum(view), Int16GetDatum(number));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for attribute %d of relation %u", number, view);
	return tuple;
}

static Belongings *
belongings_of(Oid view, AttrNumber number, const List *view_labels)
{
	Belongings *belongings = palloc0_object(Belongings);
	bool has_no_grants;
	Datum grants = SysCacheGetAttr(ATTNUM, attribute_tuple(view, number),
								   Anum_pg_attribute_attacl, &has_no_grants);

	belongings->column = get_attname(view, number, false);
	belongings->grants = has_no_grants ? nullptr : DatumGetAclPCopy(grants);
	belongings->comment = GetComment(view, RelationRelationId, number);
	foreach_ptr(CellText, row, view_labels)
	{
		if (atooid(row[2]) == number)
			belongings->labels = lappend(belongings->labels, row);
	}
	return belongings;
}

/* A view cannot have dropped columns, so no trace of them may stay. */
static void
forget_dropped_columns(Oid view, int kept, int count)
{
	Relation attributes = table_open(AttributeRelationId, RowExclusiveLock);
	Relation classes = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple class = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(view));

	if (!HeapTupleIsValid(class))
		elog(ERROR, "cache lookup failed for relation %u", view);

	for (int number = kept + 1; number <= count; number++)
		CatalogTupleDelete(attributes, &attribute_tuple(view, number)->t_self);
	((Form_pg_class) GETSTRUCT(class))->relnatts = kept;
	CatalogTupleUpdate(classes, &class->t_self, class);

	table_close(classes, RowExclusiveLock);
	table_close(attributes, RowExclusiveLock);
	CommandCounterIncrement();
}

List *
view_cut_columns(Oid view, int kept)
{
	List *labels =
		catalog_rows(psprintf("SELECT provider, label, objsubid FROM pg_seclabel "
							  "WHERE classoid = 'pg_class'::regclass AND objoid = %u",
							  view));
	List *belongings = NIL;
	int count = kept;

	while (get_attname(view, count + 1, true))
	{
		ObjectAddress column = {RelationRelationId, view, ++count};

		belongings = lappend(belongings, belongings_of(view, count, labels));
		performDeletion(&column, DROP_RESTRICT, PERFORM_DELETION_INTERNAL);
	}
	forget_dropped_columns(view, kept, count);
	return belongings;
}

/* GRANT would record the current user as every grantor. */
static void
restore_grants(Oid view, AttrNumber number, Acl *grants)
{
	Relation attributes = table_open(AttributeRelationId, RowExclusiveLock);
	int field = Anum_pg_attribute_attacl;
	Datum value = PointerGetDatum(grants);
	bool is_null = false;
	HeapTuple tuple = heap_modify_tuple_by_cols(attribute_tuple(view, number),
												RelationGetDescr(attributes), 1, &field,
												&value, &is_null);
	Oid *roles;
	int role_count = aclmembers(grants, &roles);

	CatalogTupleUpdate(attributes, &tuple->t_self, tuple);
	updateAclDependencies(RelationRelationId, view, number, relation_owner(view), 0,
						  nullptr, role_count, roles);
	table_close(attributes, RowExclusiveLock);
}

void
view_restore_columns(Oid view, const List *belongings)
{
	foreach_ptr(Belongings, saved, belongings)
	{
		AttrNumber number = get_attnum(view, saved->column);
		ObjectAddress column = {RelationRelationId, view, number};

		if (number == InvalidAttrNumber)
			continue;
		if (saved->grants)
			restore_grants(view, number, saved->grants);
		CreateComments(view, RelationRelationId, number, saved->comment);
		foreach_ptr(CellText, row, saved->labels)
			SetSecurityLabel(&column, row[0], row[1]);
	}
	CommandCounterIncrement();
}
