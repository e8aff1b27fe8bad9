/*-------------------------------------------------------------------------
 * shape.c
 *	  The columns of a query or relation: comparing them, and writing them as SQL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "executor/executor.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/ruleutils.h"

#include "catalog/shape.h"
#include "sqlgen/expr.h"
#include "util/query.h"
#include "util/suggest.h"

static List *
live_columns(TupleDesc columns)
{
	List *shape = NIL;

	for (int i = 0; i < columns->natts; i++)
		if (!TupleDescAttr(columns, i)->attisdropped)
			shape = lappend(shape, TupleDescAttr(columns, i));
	return shape;
}

List *
shape_of_query(const char *sql)
{
	return live_columns(ExecCleanTypeFromTL(query_analyze(sql)->targetList));
}

List *
shape_of_relation(Oid relid)
{
	Relation relation = relation_open(relid, AccessShareLock);
	TupleDesc columns = CreateTupleDescCopyConstr(RelationGetDescr(relation));

	relation_close(relation, NoLock);
	return live_columns(columns);
}

Form_pg_attribute
shape_find(const List *shape, const NameData *name)
{
	foreach_ptr(FormData_pg_attribute, column, shape)
	{
		if (strcmp(NameStr(column->attname), NameStr(*name)) == 0)
			return column;
	}
	return nullptr;
}

bool
same_type(Form_pg_attribute a, Form_pg_attribute b)
{
	return a->atttypid == b->atttypid && a->atttypmod == b->atttypmod &&
		   a->attcollation == b->attcollation;
}

int
shape_common_prefix(const List *a, const List *b)
{
	int length = 0;

	for (; length < Min(list_length(a), list_length(b)); length++)
	{
		Form_pg_attribute left = list_nth(a, length);
		Form_pg_attribute right = list_nth(b, length);

		if (namestrcmp(&left->attname, NameStr(right->attname)) != 0 ||
			!same_type(left, right))
			break;
	}
	return length;
}

List *
shape_ordered_like(const List *shape, const List *model)
{
	List *ordered = NIL;

	foreach_ptr(FormData_pg_attribute, wanted, model)
	{
		Form_pg_attribute column = shape_find(shape, &wanted->attname);

		if (column)
			ordered = lappend(ordered, column);
	}
	return list_concat_unique_ptr(ordered, shape);
}

char *
shape_select(const List *shape, const char *sql)
{
	return psprintf("SELECT %s\nFROM (\n%s) AS steps\n", shape_names(shape), sql);
}

char *
shape_names(const List *shape)
{
	List *names = NIL;

	foreach_ptr(FormData_pg_attribute, column, shape)
		names = lappend(names, (void *) column_name_sql(column));
	return join_names(names);
}

char *
column_type_sql(Form_pg_attribute column)
{
	char *type = sql_type_name(column->atttypid, column->atttypmod);

	if (!OidIsValid(column->attcollation) ||
		column->attcollation == get_typcollation(column->atttypid))
		return type;

	int level = restrict_search_path();
	char *collation = generate_collation_name(column->attcollation);

	AtEOXact_GUC(true, level);
	return psprintf("%s COLLATE %s", type, collation);
}

const char *
column_name_sql(Form_pg_attribute column)
{
	return quote_identifier(NameStr(column->attname));
}
