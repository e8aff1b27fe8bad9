/*-------------------------------------------------------------------------
 * sample.c
 *	  The step that keeps the first rows, or a random choice of them.
 *
 * A random choice sorts by a hash of the row, so that it is the same on every read.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/keys.h"
#include "compiler/processor.h"

/* The hash of an enum is that of an OID, which a restore changes. */
static SqlExpr *
seeded_hash(const List *values, int64 seed)
{
	SqlExpr *only = list_length(values) == 1 ? linitial(values) : nullptr;
	List *fields = NIL;

	/* These give what the hash of a row would, without building one. */
	if (only && only->typid == INT4OID)
		return sql_call(INT8OID, "hashint4extended", only, sql_integer(seed));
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
	if (pipeline->row_order != NIL && !pipeline->row_order_may_tie &&
		pipeline->options->order_by == NIL)
		return seeded_hash(pipeline_row_order(pipeline), seed);

	List *values = list_copy(pipeline->row_order);

	foreach_ptr(Column, column, pipeline->columns)
		values = list_append_unique_ptr(values, column->value);

	/* Identical rows are numbered, so that each is drawn on its own. */
	SqlExpr *content = sql_shared(seeded_hash(values, seed));
	SqlExpr *copy = sql_over(sql_verbatim(INT8OID, "row_number()"),
							 sql_window(list_make1(content), NIL, nullptr));

	return seeded_hash(list_make2(content, copy), seed);
}

static void
compile_sample(Pipeline *pipeline, const Step *step)
{
	step_require(step, "rows");

	int64 rows = step_integer(step, "rows");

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
const Processor sample_processors[] = {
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
	{}
};
/* clang-format on */
