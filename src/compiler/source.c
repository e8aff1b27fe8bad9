/*-------------------------------------------------------------------------
 * source.c
 *	  Starts a pipeline at its source: the columns, their order, and where rows live.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/pipeline.h"
#include "util/citus.h"
#include "util/lineage.h"

static void
choose_row_order(Pipeline *pipeline, Oid source)
{
	List *names = pipeline->options->order_by;
	char kind = get_rel_relkind(source);
	List *primary_key = relation_row_order(source, pipeline->columns);

	/* Unlike partitions, child tables may repeat their parent's key. */
	bool is_inherited = kind != RELKIND_PARTITIONED_TABLE &&
						find_inheritance_children(source, NoLock) != NIL;

	pipeline->row_order = list_concat_unique_ptr(
		relation_values(source, pipeline->columns, names), primary_key);
	pipeline->row_order_may_tie =
		pipeline->row_order != NIL && (primary_key == NIL || is_inherited);

	if (pipeline->row_order == NIL &&
		(kind == RELKIND_RELATION || kind == RELKIND_MATVIEW) && !is_inherited &&
		!citus_manages(source))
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
			report_note(report, "a foreign table's file is parsed at each read", nullptr);
		else
			report_note(report,
						psprintf("rows cross the network from foreign server \"%s\"",
								 server->servername),
						"Put filters in built-in SQL first, as only they can run there.");
	}
	if (report->reason == nullptr)
		return;

	report_note(report, nullptr, "Use prepare.build() to keep a local copy.");
	if (pipeline->request->count_rows)
		report->rows_out = pg_strtoint64(pipeline_measure(pipeline, "count", nullptr));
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
		pipeline->query = level_start(nullptr);
		return;
	}

	pipeline->columns = relation_columns(source, INPUT_ALIAS);
	pipeline->query = level_start(sql_relation_name(source));
	foreach_ptr(Column, column, pipeline->columns)
		column->value->level = 0;
	choose_row_order(pipeline, source);
	report_foreign_rows(pipeline, source);
}
