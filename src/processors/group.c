/*-------------------------------------------------------------------------
 * group.c
 *	  The step that leaves one row per group.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "processors/aggregates.h"

static SqlExpr *
ordered_aggregate(Pipeline *pipeline, const Aggregate *aggregate)
{
	List *order = total_row_order(pipeline);
	SqlExpr *cell = aggregate->cell;

	if (aggregate->function == AGGREGATE_CONCAT)
		return sql_template(TEXTOID, "string_agg($1, $2 ORDER BY $3)",
							cell_or_null(cell_text(cell)), sql_string(aggregate->separator),
							sql_commas(order));

	cell = cell_or_null(cell);
	return sql_template(
		cell->typid, "prepare.last($1 ORDER BY $2)", cell,
		sql_commas(aggregate->function == AGGREGATE_FIRST ? reversed(order) : order));
}

static void
compile_group(Pipeline *pipeline, const Step *step)
{
	List *aggregates = step_aggregates(pipeline, GROUP_FUNCTIONS);
	List *columns = list_concat_unique_ptr(NIL, step_columns(pipeline, "by"));
	List *keys = NIL;
	List *calls = NIL;

	if (columns == NIL && aggregates == NIL)
		columns = list_copy(pipeline->columns);
	foreach_ptr(Column, column, columns)
		keys = lappend(keys, pipeline_value(pipeline, group_key(column->value)));
	foreach_ptr(Aggregate, aggregate, aggregates)
		calls =
			lappend(calls, aggregate->function >= AGGREGATE_FIRST
							   ? ordered_aggregate(pipeline, aggregate)
							   : aggregate_of_group(aggregate->function, aggregate->cell));

	List *values = pipeline_group(pipeline, keys, calls);

	foreach_ptr(Column, column, columns)
		column_write(
			pipeline, column->name,
			from_group_key(column->value, list_nth(keys, foreach_current_index(column))),
			nullptr);
	foreach_ptr(Aggregate, aggregate, aggregates)
	{
		if (column_target(pipeline, aggregate->output))
			ereport(ERROR,
					(errcode(ERRCODE_DUPLICATE_COLUMN),
					 errmsg("output \"%s\" is also a column of \"by\"", aggregate->output),
					 errhint("Give the aggregate another \"output\".")));
		column_write(pipeline, aggregate->output,
					 list_nth(values, foreach_current_index(aggregate)), nullptr);
	}

	/* Any key orders a single row. */
	if (keys == NIL && values != NIL)
		pipeline->row_order =
			list_make1(pipeline_value(pipeline, group_key(linitial(values))));
}

/* clang-format off */
const Processor group_processors[] = {
	{
		.name = "Group",
		.summary = "Leaves one row for each combination of keys, with aggregates.",
		.notes = "Each aggregate has a `function`, a `column` and an `output`, which is `<column>_<function>` if left out. "
			"The functions are `count`, `count_distinct`, `sum`, `avg`, `median`, `stddev`, `variance` (both of a sample), `min`, `max`, `mode`, "
			"`bool_and`, `bool_or`, and in row order `first`, `last` and `concat` (with a `separator`, by default a comma). "
			"`count` without a column counts rows.\n\n"
			"All but `first` and `last` skip empty cells. Arithmetic reads text as `numeric` and skips what is not a number; "
			"`min` and `max` compare text as text. Floats are added exactly and rounded once, so no plan changes the result; one that is too large is empty.\n\n"
			"Keys stay as they are, so NULL and `''` are two groups. With no aggregates the result is the distinct rows, of all columns if `by` is absent. "
			"Later steps take the rows in the keys' order.",
		.params = PARAMS(
			OPTIONAL("by", PARAM_COLUMNS, nullptr, "The keys. With none, all rows are one group."),
			OPTIONAL("aggregates", PARAM_OBJECTS, nullptr, "What to compute for each group.")),
		.example = EXAMPLE({"by": ["country"], "aggregates": [{"function": "count", "output": "orders"}, {"function": "sum", "column": "qty"}]}),
		.compile = compile_group,
	},
	{}
};
/* clang-format on */
