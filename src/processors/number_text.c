/*-------------------------------------------------------------------------
 * number_text.c
 *	  Processors that rewrite and extract the numbers in text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "compiler/processor.h"
#include "processors/discover.h"
#include "processors/operands.h"

#define NOTATIONS "RAW|EN|FR|IT|CH|US"

static SqlExpr *
step_notation(const Step *step, const char *param)
{
	return sql_string(list_nth(split_choices(NOTATIONS), step_choice(step, param)));
}

static void
compile_format_converter(Pipeline *pipeline, const Step *step)
{
	SqlExpr *from = step_notation(step, "inFormat");
	SqlExpr *to = step_notation(step, "outFormat");

	foreach_ptr(Column, column, step_scope(pipeline))
		column_output(pipeline, column, step_scope_output(pipeline, "outCol"),
					  sql_call(TEXTOID, "prepare.convert_number", cell_text(column->value),
							   cell_is_number(column->value) ? sql_string("RAW") : from,
							   to));
}

static SqlExpr *
extraction(const Step *step, Oid typid, SqlExpr *cell)
{
	static const char *const marks[] = {"", ",", "."};
	bool is_typed = cell_is_number(cell);

	/* The search would take the exponent in a float's text for a second number. */
	return sql_call(
		typid, typid == NUMERICOID ? "prepare.extract_number" : "prepare.extract_numbers",
		cell_text(is_typed ? cell_numeric(cell) : cell),
		sql_string(is_typed ? "." : marks[step_choice(step, "delimiter")]),
		sql_boolean(step_boolean(step, "replaceMultipliers")));
}

static void
extract_to_columns(Pipeline *pipeline, Column *input, const char *prefix)
{
	SqlExpr *numbers =
		pipeline_value(pipeline, extraction(pipeline->step, NUMERICARRAYOID, input->value));
	SqlExpr *found = sql_call(INT4OID, "cardinality", numbers);
	const char *most =
		pipeline->is_incomplete ? nullptr : pipeline_measure(pipeline, "max", found);
	int count = most ? pg_strtoint32(most) : 1;
	Column *after = input;

	columns_check_room(pipeline, count);
	pipeline_require(pipeline, sql_compare(found, "<=", sql_integer(count)),
					 "value has more numbers than there are columns", input->value,
					 REFRESH_REMEDY);
	for (int i = 0; i < count; i++)
		after = discover_write(
			pipeline, prefix, psprintf("%d", i),
			sql_template(NUMERICOID, "($1)[$2]", numbers, sql_integer(i + 1)), after);
}

static void
compile_extract(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "input");
	const char *output = step_string(step, "output");

	if (!step_boolean(step, "multipleValues"))
		column_output(pipeline, input, output, extraction(step, NUMERICOID, input->value));
	else if (step_boolean(step, "extractToJson"))
		column_output(pipeline, input, output,
					  sql_template(TEXTOID, "array_to_json($1)::text",
								   extraction(step, NUMERICARRAYOID, input->value)));
	else
		extract_to_columns(pipeline, input,
						   output[0] ? output : psprintf("%s_", input->name));
}

static void
compile_measure(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");

	if (cell_class(column->value) == CELL_TEXT)
		column_update(
			pipeline, column,
			sql_call(TEXTOID, "prepare.normalize_measure", cell_text(column->value)));
}

/* clang-format off */
const Processor number_text_processors[] = {
	{
		.name = "NumericalFormatConverter",
		.summary = "Rewrites numbers from one notation to another.",
		.notes = "The notations are `RAW` 12345.6, `EN` or `US` 12,345.6, `FR` 12 345,6, `IT` 12.345,6 and `CH` 12'345.6. "
			"Grouping is optional on input but must be in its place: `1,5` is not an `EN` number. `FR` reads no-break spaces too, and writes plain ones.\n\n"
			"The result is text with every digit kept. A cell that is not such a number becomes empty, also in place.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("inFormat", NOTATIONS, nullptr, "The notation of the text. A number column needs none."),
			CHOICE("outFormat", NOTATIONS, nullptr, "The notation to write."),
			OPTIONAL("outCol", PARAM_COLUMN, nullptr, "For a single column: the result, after it; else in place.")),
		.example = EXAMPLE({"columns": ["amount"], "inFormat": "EN", "outFormat": "RAW"}),
		.compile = compile_format_converter,
	},
	{
		.name = "ExtractNumbers",
		.summary = "Finds the numbers in a text.",
		.notes = "Results are `numeric`. Several go to the columns `<output>0`, `<output>1` and so on, as many as the data needs when the recipe is compiled. "
			"A `-` is a sign unless a letter or digit precedes it.\n\n"
			"`BEST_GUESS` takes the last of two different marks for the decimal one, a lone comma before three digits for grouping, and any other lone mark for a decimal one. "
			"Spaces and apostrophes before three digits group too. Marks that cannot group, as in `1,2,3`, separate numbers.",
		.params = PARAMS(
			REQUIRED("input", PARAM_COLUMN, "The text."),
			OPTIONAL("output", PARAM_STRING, nullptr, "The result, or the prefix of several; else in place, or `<input>_`."),
			OPTIONAL("multipleValues", PARAM_BOOLEAN, "false", "Extract all numbers, not only the first."),
			OPTIONAL("extractToJson", PARAM_BOOLEAN, "false", "Put all numbers in one JSON array."),
			OPTIONAL("replaceMultipliers", PARAM_BOOLEAN, "false", "Read a trailing `k` as thousands and `m` as millions."),
			CHOICE("delimiter", "BEST_GUESS|COMMA|DOT", "BEST_GUESS", "The decimal mark.")),
		.example = EXAMPLE({"input": "note", "output": "door"}),
		.compile = compile_extract,
	},
	{
		.name = "MeasureNormalize",
		.summary = "Rewrites masses in kg, volumes in l and surfaces in m².",
		.notes = "The cell must be one number and one metric or US unit: `500 g` becomes `0.5 kg`, and `2 lbs` `0.90718474 kg`. Any other cell stays.",
		.params = PARAMS(REQUIRED("column", PARAM_COLUMN, "The column to rewrite.")),
		.example = EXAMPLE({"column": "note"}),
		.compile = compile_measure,
	},
	{}
};
/* clang-format on */
