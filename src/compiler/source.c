/*-------------------------------------------------------------------------
 * source.c
 *	  The relations that a script reads: its source, and its other datasets.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "parser/parse_type.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/rel.h"

#include "compiler/pipeline.h"
#include "util/citus.h"
#include "util/lineage.h"

/* Which of its columns are read is checked on the finished query. */
static Relation
open_readable(Oid relid)
{
	Relation relation = try_relation_open(relid, AccessShareLock);

	if (relation == NULL)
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
	return relation;
}

List *
relation_columns(Oid relid, const char *alias)
{
	Relation relation = open_readable(relid);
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

static List *
named_values(Oid relation, const List *columns, const List *names)
{
	List *values = NIL;

	foreach_ptr(const char, name, names)
		values = lappend(values, relation_column(relation, columns, name)->value);
	return values;
}

List *
relation_row_order(Oid relation, const List *columns)
{
	return named_values(relation, columns, primary_key_names(relation));
}

static void
choose_row_order(Pipeline *pipeline, Oid source)
{
	List *names = pipeline->options->order_by;
	char kind = get_rel_relkind(source);
	List *primary_key = relation_row_order(source, pipeline->columns);

	pipeline->row_order =
		list_concat_unique_ptr(named_values(source, pipeline->columns, names), primary_key);
	pipeline->row_order_may_tie = names != NIL && primary_key == NIL;

	if (pipeline->row_order == NIL &&
		(kind == RELKIND_RELATION || kind == RELKIND_MATVIEW) &&
		find_inheritance_children(source, NoLock) == NIL && !citus_manages(source))
	{
		SqlExpr *position = sql_input(INPUT_ALIAS, "ctid", TIDOID, -1, InvalidOid);

		position->level = 0;
		pipeline->row_order = list_make1(position);
		pipeline->row_order_note = "takes rows in the table's physical order";
	}
}

/* Step 0 of the report, if any of the source's rows are not stored in this database. */
static void
report_foreign_rows(Pipeline *pipeline, Oid source)
{
	StepReport *report = report_start(0, "source");

	foreach_oid(relid, relations_behind(list_make1_oid(source)))
	{
		if (get_rel_relkind(relid) != RELKIND_FOREIGN_TABLE)
			continue;

		ForeignServer *server = GetForeignServer(GetForeignTable(relid)->serverid);

		if (strcmp(GetForeignDataWrapper(server->fdwid)->fdwname, "file_fdw") == 0)
			report_note(report, "a foreign table's file is parsed at each read", NULL);
		else
			report_note(report,
						psprintf("rows cross the network from foreign server \"%s\"",
								 server->servername),
						"Put filters in built-in SQL first, as only they can run there.");
	}
	if (report->reason == NULL)
		return;

	report_note(report, NULL, "Use prepare.build() to keep a local copy.");
	if (pipeline->request->count_rows)
		report->rows_out = pg_strtoint64(pipeline_measure(pipeline, "count", NULL));
	pipeline->reports = lappend(pipeline->reports, report);
}

bool
pipeline_source_is_foreign(const Pipeline *pipeline)
{
	return pipeline->reports && ((StepReport *) linitial(pipeline->reports))->number == 0;
}

void
pipeline_open_source(Pipeline *pipeline)
{
	Oid source = pipeline->request->source;

	if (!OidIsValid(source))
	{
		pipeline->query = level_start(NULL);
		return;
	}

	pipeline->columns = relation_columns(source, INPUT_ALIAS);
	pipeline->query = level_start(sql_relation_name(source));
	foreach_ptr(Column, column, pipeline->columns)
		column->value->level = 0;
	choose_row_order(pipeline, source);
	report_foreign_rows(pipeline, source);
}

void
pipeline_type(const Pipeline *pipeline, const char *name, Oid *typid, int32 *typmod)
{
	List *schemas = fetch_search_path(false);
	StringInfo path = makeStringInfo();

	if (OidIsValid(pipeline->request->source))
		schemas = lappend_oid(schemas, get_rel_namespace(pipeline->request->source));

	appendStringInfoString(path, "pg_catalog, ");
	foreach_oid(schema, schemas)
		appendStringInfo(path, "%s, ", quote_identifier(get_namespace_name(schema)));
	appendStringInfoString(path, "pg_temp");

	int level = set_search_path(path->data);

	parse_type_name(name, typid, typmod);
	AtEOXact_GUC(true, level);
}

static Oid
relation_by_sql_name(const char *name, bool missing_ok)
{
	return RangeVarGetRelid(makeRangeVarFromNameList(parse_qualified_name(name)),
							AccessShareLock, missing_ok);
}

/* A Dataiku name is free text, and what precedes a dot in it is a project key. */
static Oid
relation_by_dataset_name(const Pipeline *pipeline, const char *name)
{
	const char *dot = strchr(name, '.');
	const char *bare = dot ? dot + 1 : name;
	Oid relation = RelnameGetRelid(name);

	if (!OidIsValid(relation) && strspn(name, ". \"") < strlen(name) &&
		(name[0] == '"' || strchr(name, ' ') == NULL))
		relation = relation_by_sql_name(name, true);
	if (!OidIsValid(relation))
		relation = RelnameGetRelid(bare);
	if (!OidIsValid(relation) && OidIsValid(pipeline->request->source))
		relation = get_relname_relid(bare, get_rel_namespace(pipeline->request->source));
	if (!OidIsValid(relation) && dot)
		return relation_by_dataset_name(pipeline, bare);
	if (!OidIsValid(relation))
		ereport(
			ERROR,
			(errcode(ERRCODE_UNDEFINED_TABLE),
			 errmsg("dataset \"%s\" does not exist", name),
			 errhint(
				 "Create a table or view of that name, or map the name to one in the option \"datasets\".")));
	return relation;
}

static Dataset *
find_dataset(const List *datasets, const char *name)
{
	foreach_ptr(Dataset, dataset, datasets)
	{
		if (strcmp(dataset->name, name) == 0)
			return dataset;
	}
	return NULL;
}

Oid
pipeline_dataset(Pipeline *pipeline, const char *name)
{
	Dataset *dataset = find_dataset(pipeline->request->datasets, name);

	if (dataset == NULL)
	{
		ScriptValue *mapped = script_member(pipeline->options->datasets, name);

		if (mapped == NULL && strchr(name, '.'))
			mapped = script_member(pipeline->options->datasets, strchr(name, '.') + 1);

		dataset = palloc_object(Dataset);
		dataset->name = name;
		dataset->relation = mapped
								? relation_by_sql_name(script_string(mapped, name), false)
								: relation_by_dataset_name(pipeline, name);
	}

	relation_close(open_readable(dataset->relation), NoLock);
	if (find_dataset(pipeline->datasets, name) == NULL)
		pipeline->datasets = lappend(pipeline->datasets, dataset);
	return dataset->relation;
}

Pipeline *
pipeline_open_dataset(Pipeline *pipeline, const char *name)
{
	CompileRequest *request = palloc0_object(CompileRequest);
	Pipeline *reader = palloc0_object(Pipeline);

	request->source = pipeline_dataset(pipeline, name);
	reader->request = request;
	reader->options = palloc0_object(Options);
	pipeline_open_source(reader);
	return reader;
}
