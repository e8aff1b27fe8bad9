/*-------------------------------------------------------------------------
 * names.c
 *	  Finding the types and the datasets that a script names.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "nodes/makefuncs.h"
#include "parser/parse_type.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"

#include "compiler/pipeline.h"
#include "util/query.h"

static void
hint_at_sql_types(void *arg)
{
	if (geterrcode() == ERRCODE_UNDEFINED_OBJECT || geterrcode() == ERRCODE_SYNTAX_ERROR)
		errhint("Use an SQL type, such as text, bigint, double precision or timestamptz.");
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

	ErrorContextCallback callback = {error_context_stack, hint_at_sql_types, nullptr};
	int level = set_search_path(path->data);

	error_context_stack = &callback;
	parse_type_name(name, typid, typmod);
	error_context_stack = callback.previous;
	AtEOXact_GUC(true, level);
}

Oid
extension_type(const char *name)
{
	return typenameTypeId(nullptr, makeTypeNameFromNameList(list_make2(
									   makeString("prepare"), makeString(pstrdup(name)))));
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
		(name[0] == '"' || strchr(name, ' ') == nullptr))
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
	return nullptr;
}

Oid
pipeline_dataset(Pipeline *pipeline, const char *name)
{
	Dataset *dataset = find_dataset(pipeline->request->datasets, name);

	if (dataset == nullptr)
	{
		ScriptValue *mapped = script_member(pipeline->options->datasets, name);

		if (mapped == nullptr && strchr(name, '.'))
			mapped = script_member(pipeline->options->datasets, strchr(name, '.') + 1);

		dataset = palloc_object(Dataset);
		dataset->name = name;
		dataset->relation = mapped
								? relation_by_sql_name(script_string(mapped, name), false)
								: relation_by_dataset_name(pipeline, name);
	}

	relation_require_readable(dataset->relation);
	if (find_dataset(pipeline->datasets, name) == nullptr)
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
