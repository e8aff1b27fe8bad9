/*-------------------------------------------------------------------------
 * unfold.c
 *	  Processors that make a column of counts for each value in the data.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "processors/discover.h"
#include "processors/reshape.h"

typedef struct Unfolding
{
	const char *prefix;
	KnownNames known;
} Unfolding;

static Unfolding
start_unfolding(Pipeline *pipeline, const Step *step, const Column *input, SqlExpr *names)
{
	ScriptValue *prefix = step_param(step, "prefix");
	int limit = step_integer_between(step, "limit", 0, PG_INT32_MAX);
	Overflow overflow = Min(step_choice(step, "overflowAction"), OVERFLOW_CLIP);
	Unfolding unfolding = {.prefix = step_string(step, "prefix")};

	/* Old exports say only whether there is one. */
	if (prefix && prefix->kind == SCRIPT_BOOLEAN)
		unfolding.prefix = step_boolean(step, "prefix") ? psprintf("%s_", input->name) : "";

	unfolding.known = discover_names(pipeline, names, limit, overflow);
	return unfolding;
}

static void
compile_unfold(Pipeline *pipeline, const Step *step)
{
	Column *after = step_column(pipeline, "column");
	SqlExpr *cell = pipeline_value(pipeline, cell_text(after->value));
	Unfolding unfolding = start_unfolding(pipeline, step, after, cell_or_null(cell));
	SqlExpr *number = discover_number(pipeline, cell, unfolding.known);

	foreach_ptr(const char, name, unfolding.known.names)
	{
		SqlExpr *is_this =
			sql_compare(number, "=", sql_integer(foreach_current_index(name) + 1));
		SqlExpr *flag = sql_if(is_this, sql_bigint(1), nullptr);

		after = discover_write(pipeline, unfolding.prefix, name, flag, after);
	}
}

/* A column for each value in a text[], which is read once per row. */
static void
unfold_array(Pipeline *pipeline, const Step *step, Column *after, SqlExpr *values,
			 bool counts)
{
	values = pipeline_value(pipeline, values);

	Unfolding unfolding = start_unfolding(pipeline, step, after, values);
	SqlExpr *tally =
		discover_check(pipeline,
					   sql_call(INT8ARRAYOID, "prepare.tally", values,
								unfolding.known.arguments, sql_boolean(counts)),
					   "counts");

	foreach_ptr(const char, name, unfolding.known.names)
	{
		SqlExpr *position = sql_integer(foreach_current_index(name) + 1);

		after =
			discover_write(pipeline, unfolding.prefix, name,
						   sql_call(INT8OID, "prepare.tallied", tally, position), after);
	}
}

static void
compile_split_unfold(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "column");
	SqlExpr *cell = input->value;

	step_require(step, "separator");

	SqlExpr *chunks =
		sql_call(TEXTARRAYOID, "prepare.split_trimmed", cell_or_null(cell_text(cell)),
				 sql_string(step_string(step, "separator")), sql_boolean(true),
				 sql_boolean(step_boolean(step, "keepEmptyChunks")));

	unfold_array(pipeline, step, input, chunks, true);

	/* A chunk may have taken the column's name, and so its place. */
	if (input->value == cell)
		column_drop(pipeline, input);
}

static void
compile_array_unfold(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "column");
	SqlExpr *elements = sql_call(TEXTARRAYOID, "prepare.json_elements",
								 cell_json(input->value), sql_boolean(false));

	unfold_array(pipeline, step, input, elements, step_boolean(step, "countVal"));
}

/* clang-format off */

/* The actions are in the order of Overflow, and then a synonym for the last. */
#define UNFOLD_PARAMS \
	REQUIRED("column", PARAM_COLUMN, "The column whose values name the new ones."), \
	OPTIONAL("prefix", PARAM_STRING, nullptr, "Goes before each value. The JSON value `true` means `<column>_`."), \
	OPTIONAL("limit", PARAM_INTEGER, "100", "The most columns to make; 0 for no limit."), \
	CHOICE("overflowAction", "ERROR|WARNING|KEEP|CLIP|TRUNCATE", "ERROR", "Past the limit: fail, make them all with or without a warning, or make only the first.")

#define UNFOLD_NOTE \
	"The columns are `bigint`, in order of first appearance in the whole source. A row without the value has an empty cell, not 0. " \
	"A value that first appears later is an error until the recipe is refreshed, unless the limit has clipped the columns. "

const Processor unfold_processors[] = {
	{
		.name = "Unfold",
		.summary = "Makes a column for each value of a column, with 1 in the rows that have it.",
		.notes = UNFOLD_NOTE "The input is kept.",
		.params = PARAMS(UNFOLD_PARAMS),
		.example = EXAMPLE({"column": "country", "prefix": "in_"}),
		.compile = compile_unfold,
	},
	{
		.name = "SplitUnfold",
		.summary = "Splits a cell and makes a column that counts each chunk.",
		.notes = UNFOLD_NOTE "Chunks are trimmed. The new columns replace the input.",
		.params = PARAMS(UNFOLD_PARAMS,
			REQUIRED("separator", PARAM_STRING, "Literal text."),
			OPTIONAL("keepEmptyChunks", PARAM_BOOLEAN, "false", "Count empty chunks too, in a column named by the prefix alone, or `(empty)`.")),
		.example = EXAMPLE({"column": "tags", "separator": ",", "prefix": "tag_"}),
		.compile = compile_split_unfold,
	},
	{
		.name = "ArrayUnfold",
		.summary = "Makes a column that counts each element of an array.",
		.notes = UNFOLD_NOTE "`null` and `\"\"` make no column. A cell that is not an array gives empty cells. The input is kept.",
		.params = PARAMS(UNFOLD_PARAMS,
			OPTIONAL("countVal", PARAM_BOOLEAN, "true", "Write the number of occurrences. Otherwise write 1.")),
		.example = EXAMPLE({"column": "items", "prefix": "item_"}),
		.compile = compile_array_unfold,
	},
	{}
};
/* clang-format on */
