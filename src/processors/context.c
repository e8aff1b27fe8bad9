/*-------------------------------------------------------------------------
 * context.c
 *	  Processors that record when rows were built and where they came from.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_class.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "utils/lsyscache.h"
#include "utils/partcache.h"
#include "utils/rel.h"

#include "compiler/processor.h"

/* If there is no value, says so and leaves the column empty. */
static void
append_if_known(Pipeline *pipeline, const char *param, SqlExpr *value, Oid typid)
{
	if (value == nullptr && step_has(pipeline->step, param))
		report_note(pipeline->report,
					psprintf("has no value for \"%s\"", step_string(pipeline->step, param)),
					nullptr);
	step_optional_output(pipeline, param, value ? value : sql_null(typid), nullptr);
}

static void
compile_build_context(Pipeline *pipeline, const Step *step)
{
	step_optional_output(pipeline, "buildDateColumn", sql_verbatim(TIMESTAMPTZOID, "now()"),
						 nullptr);
	step_optional_output(pipeline, "jobIdColumn",
						 sql_verbatim(TEXTOID, "to_char(now() AT TIME ZONE 'UTC', "
											   "'\"Build_\"YYYY-MM-DD\"T\"HH24-MI-SS.US')"),
						 nullptr);
	if (step_has(step, "buildDateColumn") || step_has(step, "jobIdColumn"))
		step_varies(pipeline, "the clock");
}

/* Does each current row still come from one row of a partitioned source? */
static bool
rows_have_partitions(const Pipeline *pipeline)
{
	foreach_ptr(SqlLevel, level, pipeline->query->levels)
	{
		if (level->is_grouped)
			return false;
	}
	return get_rel_relkind(pipeline->request->source) == RELKIND_PARTITIONED_TABLE;
}

static SqlExpr *
source_value(SqlExpr *input)
{
	input->level = 0;
	return input;
}

static SqlExpr *
partition_name(void)
{
	return sql_template(
		TEXTOID,
		"(pg_identify_object_as_address('pg_class'::regclass, $1, 0)).object_names[2]",
		source_value(sql_input(INPUT_ALIAS, "tableoid", OIDOID, -1, InvalidOid)));
}

static void
append_partition_keys(Pipeline *pipeline, const char *prefix)
{
	Oid source = pipeline->request->source;
	List *columns = relation_columns(source, INPUT_ALIAS);
	Relation relation = relation_open(source, NoLock);
	PartitionKey key = RelationGetPartitionKey(relation);

	for (int i = 0; i < key->partnatts; i++)
	{
		if (key->partattrs[i] == InvalidAttrNumber)
			continue;

		Column *column =
			relation_column(source, columns, get_attname(source, key->partattrs[i], false));

		column_write(pipeline, psprintf("%s%s", prefix, column->name),
					 source_value(column->value), nullptr);
	}
	relation_close(relation, NoLock);
}

/* The file behind a foreign table such as file_fdw's, or nullptr. */
static const char *
source_file(Oid source)
{
	if (get_rel_relkind(source) != RELKIND_FOREIGN_TABLE)
		return nullptr;
	foreach_node(DefElem, option, GetForeignTable(source)->options)
	{
		if (strcmp(option->defname, "filename") == 0)
			return defGetString(option);
	}
	return nullptr;
}

static void
compile_record_context(Pipeline *pipeline, const Step *step)
{
	bool is_partitioned = rows_have_partitions(pipeline);
	const char *path = source_file(pipeline->request->source);
	const char *slash = path ? last_dir_separator(path) : nullptr;

	append_if_known(pipeline, "partitionOutputColumn",
					is_partitioned ? partition_name() : nullptr, TEXTOID);
	if (is_partitioned && step_has(step, "partitionChunksOutputColumnsPrefix"))
		append_partition_keys(pipeline,
							  step_string(step, "partitionChunksOutputColumnsPrefix"));
	append_if_known(pipeline, "filepathOutputColumn", path ? sql_string(path) : nullptr,
					TEXTOID);
	append_if_known(pipeline, "filenameOutputColumn",
					path ? sql_string(slash ? slash + 1 : path) : nullptr, TEXTOID);
	append_if_known(pipeline, "fileRecordOutputColumn", nullptr, INT8OID);
	append_if_known(pipeline, "lastModifiedOutputColumn", nullptr, TEXTOID);
}

/* clang-format off */
const Processor context_processors[] = {
	{
		.name = "EnrichWithBuildContextProcessor",
		.summary = "Adds the time of the build, and an id for it.",
		.notes = "The time is the start of the transaction that reads the recipe, so `build` fixes it. PostgreSQL has no jobs: the id is `Build_` and that time in UTC. The columns go last.",
		.params = PARAMS(
			OPTIONAL("buildDateColumn", PARAM_COLUMN, nullptr, "The column for the time, if any."),
			OPTIONAL("jobIdColumn", PARAM_COLUMN, nullptr, "The column for the id, if any.")),
		.example = EXAMPLE({"buildDateColumn": "built_at"}),
		.compile = compile_build_context,
	},
	{
		.name = "EnrichWithRecordContextProcessor",
		.summary = "Adds the partition or the file that each row comes from.",
		.notes = "Partitions are known for a partitioned source, until a step groups its rows. The file is the `filename` option of a foreign table when the recipe is compiled. The columns go last; the report names those that stay empty.",
		.params = PARAMS(
			OPTIONAL("partitionOutputColumn", PARAM_COLUMN, nullptr, "The column for the partition's table name, if any."),
			OPTIONAL("partitionChunksOutputColumnsPrefix", PARAM_STRING, nullptr, "Copy each column of the partition key, under this prefix."),
			OPTIONAL("filepathOutputColumn", PARAM_COLUMN, nullptr, "The column for the file's path, if any."),
			OPTIONAL("filenameOutputColumn", PARAM_COLUMN, nullptr, "The column for the file's name, if any."),
			OPTIONAL("fileRecordOutputColumn", PARAM_COLUMN, nullptr, "A column for the record's number. It stays empty."),
			OPTIONAL("lastModifiedOutputColumn", PARAM_COLUMN, nullptr, "A column for the file's time. It stays empty.")),
		.example = EXAMPLE({"partitionOutputColumn": "partition"}),
		.compile = compile_record_context,
	},
	{}
};
/* clang-format on */
