/*-------------------------------------------------------------------------
 * group.c
 *	  Steps that leave fewer rows: one per group, or a sample.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "processors/aggregates.h"
#include "compiler/keys.h"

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
			NULL);
	foreach_ptr(Aggregate, aggregate, aggregates)
	{
		if (column_target(pipeline, aggregate->output))
			ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
							errmsg("output \"%s\" is also a column of \"by\"",
								   aggregate->output)));
		column_write(pipeline, aggregate->output,
					 list_nth(values, foreach_current_index(aggregate)), NULL);
	}

	/* Any key orders a single row. */
	if (keys == NIL && values != NIL)
		pipeline->row_order =
			list_make1(pipeline_value(pipeline, group_key(linitial(values))));
}

/* The hash of an enum is that of an OID, which a restore changes. */
static SqlExpr *
seeded_hash(const List *values, int64 seed)
{
	SqlExpr *only = list_length(values) == 1 ? linitial(values) : NULL;
	List *fields = NIL;

	/* These give what the hash of a row would, without building one. */
	if (only && cell_class(only) == CELL_INTEGER)
		return sql_call(INT8OID, "hashint8extended", only, sql_integer(seed));
	if (only && only->typid == TIDOID)
		return sql_call(INT8OID, "hashtidextended", only, sql_integer(seed));

	foreach_ptr(SqlExpr, value, values)
		fields = lappend(fields, cell_class(value) == CELL_OTHER && value->typid != TIDOID
									 ? cell_text(value)
									 : value);
	return sql_template(INT8OID, "hash_record_extended(ROW($1), $2)", sql_commas(fields),
						sql_integer(seed));
}

/* A number that looks random, and follows from the seed and the row alone. */
static SqlExpr *
lot_number(Pipeline *pipeline, int64 seed)
{
	if (pipeline->row_order != NIL && pipeline->options->order_by == NIL)
		return seeded_hash(pipeline_row_order(pipeline), seed);

	List *values = list_copy(pipeline->row_order);

	foreach_ptr(Column, column, pipeline->columns)
		values = list_append_unique_ptr(values, column->value);

	/* Identical rows are numbered, so that each is drawn on its own. */
	SqlExpr *content = sql_shared(seeded_hash(values, seed));
	SqlExpr *copy = sql_over(sql_verbatim(INT8OID, "row_number()"),
							 sql_window(list_make1(content), NIL, NULL));

	return seeded_hash(list_make2(content, copy), seed);
}

static void
compile_sample(Pipeline *pipeline, const Step *step)
{
	int64 rows = step_integer(step, "rows");

	step_require(step, "rows");
	if (rows < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"rows\" must not be negative")));

	if (step_chose(step, "method", "first"))
	{
		pipeline_sort(pipeline, total_row_order(pipeline), rows);
		return;
	}

	pipeline_sort(pipeline, list_make1(lot_number(pipeline, step_integer(step, "seed"))),
				  rows);
	if (pipeline->row_order != NIL)
		pipeline_sort(pipeline, pipeline->row_order, -1);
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
			OPTIONAL("by", PARAM_COLUMNS, NULL, "The keys. With none, all rows are one group."),
			OPTIONAL("aggregates", PARAM_OBJECTS, NULL, "What to compute for each group.")),
		.example = EXAMPLE({"by": ["country"], "aggregates": [{"function": "count", "output": "orders"}, {"function": "sum", "column": "qty"}]}),
		.compile = compile_group,
	},
	{
		.name = "Sample",
		.summary = "Keeps the first rows, or a random choice of rows.",
		.notes = "`first` needs a row order. `random` gives every row the same chance, and the same rows on every read with the same seed, whatever the plan. "
			"It draws by the primary key, else by a plain table's physical position, else by the row's values.",
		.params = PARAMS(
			CHOICE("method", "first|random", "first", "Which rows to keep."),
			REQUIRED("rows", PARAM_INTEGER, "How many rows to keep, at most."),
			OPTIONAL("seed", PARAM_INTEGER, "0", "With `random`: another seed gives other rows.")),
		.example = EXAMPLE({"method": "random", "rows": 1, "seed": 7}),
		.compile = compile_sample,
	},
	{0}
};
/* clang-format on */
