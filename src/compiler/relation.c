/*-------------------------------------------------------------------------
 * relation.c
 *	  A table or view as the input of a query: its columns and its key.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "compiler/pipeline.h"

void
relation_require_readable(Oid relid)
{
	Relation relation = try_relation_open(relid, AccessShareLock);

	if (relation == nullptr)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
						errmsg("relation with OID %u does not exist", relid)));

	char kind = relation->rd_rel->relkind;

	if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
		kind != RELKIND_VIEW && kind != RELKIND_MATVIEW && kind != RELKIND_FOREIGN_TABLE)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a table or view",
							   RelationGetRelationName(relation))));

	if (pg_class_aclcheck(relid, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
		pg_attribute_aclcheck_all(relid, GetUserId(), ACL_SELECT, ACLMASK_ANY) !=
			ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, kind == RELKIND_VIEW ? OBJECT_VIEW : OBJECT_TABLE,
					   RelationGetRelationName(relation));
	relation_close(relation, NoLock);
}

List *
relation_columns(Oid relid, const char *alias)
{
	relation_require_readable(relid);

	Relation relation = relation_open(relid, NoLock);
	TupleDesc attributes = RelationGetDescr(relation);
	List *columns = NIL;

	for (int i = 0; i < attributes->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(attributes, i);

		if (attribute->attisdropped)
			continue;

		Column *column = palloc0_object(Column);

		column->name = pstrdup(NameStr(attribute->attname));
		column->value = sql_input(alias, column->name, attribute->atttypid,
								  attribute->atttypmod, attribute->attcollation);
		columns = lappend(columns, column);
	}
	relation_close(relation, NoLock);
	return columns;
}

static List *
primary_key_names(Oid relid)
{
	Relation relation = relation_open(relid, NoLock);
	List *indexes = RelationGetIndexList(relation);
	List *names = NIL;

	foreach_oid(index_id, indexes)
	{
		Relation index = relation_open(index_id, AccessShareLock);

		for (int i = 0; index->rd_index->indisprimary && i < index->rd_index->indnkeyatts;
			 i++)
			names = lappend(names,
							get_attname(relid, index->rd_index->indkey.values[i], false));
		relation_close(index, AccessShareLock);
	}
	relation_close(relation, NoLock);
	return names;
}

List *
relation_values(Oid relation, const List *columns, const List *names)
{
	List *values = NIL;

	foreach_ptr(const char, name, names)
		values = lappend(values, relation_column(relation, columns, name)->value);
	return values;
}

List *
relation_row_order(Oid relation, const List *columns)
{
	return relation_values(relation, columns, primary_key_names(relation));
}
