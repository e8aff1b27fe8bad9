/*-------------------------------------------------------------------------
 * numbers.c
 *	  Processors that round, combine, rewrite and extract numbers.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compiler/processor.h"
#include "functions/numbers/number.h"
#include "processors/discover.h"
#include "processors/operands.h"

#define MAX_PLACES 1000
#define MAX_COMBINED_COLUMNS 19

/* Rounded to so many zeros or fewer, an integer still fits a bigint. */
#define MAX_BIGINT_ZEROS 18

typedef struct Rounding
{
	RoundMode mode;
	int places;
	int digits;
} Rounding;

static SqlExpr *
round_call(SqlExpr *value, Rounding rounding)
{
	bool has_mode = rounding.mode != ROUND_NEAREST || rounding.digits > 0;

	return sql_call(
		value->typid, "prepare.round_number", sql_typed(value),
		sql_integer(rounding.places),
		has_mode ? sql_string(list_nth(split_choices(ROUND_MODE_NAMES), rounding.mode))
				 : NULL,
		rounding.digits > 0 ? sql_integer(rounding.digits) : NULL);
}

static SqlExpr *
rounded_numeric(SqlExpr *value, Rounding rounding)
{
	bool is_floor = rounding.mode == ROUND_FLOOR;

	if (rounding.digits > 0)
		return sql_cast(round_call(cell_text(value), rounding), NUMERICOID);
	if (rounding.mode == ROUND_NEAREST)
		return sql_call(NUMERICOID, "round", value, sql_integer(rounding.places));
	if (rounding.places == 0)
		return sql_call(NUMERICOID, is_floor ? "floor" : "ceil", value);

	/* Cutting digits off goes the right way on one side of zero, and a step short on the
	 * other. */
	return sql_template(
		NUMERICOID,
		is_floor
			? "CASE WHEN $1 < 0 AND trunc($1, $2) <> $1 THEN trunc($1, $2) - $3 ELSE trunc($1, $2) END"
			: "CASE WHEN trunc($1, $2) < $1 THEN trunc($1, $2) + $3 ELSE trunc($1, $2) END",
		value, sql_integer(rounding.places),
		sql_literal(psprintf("1e%d", -rounding.places), NUMERICOID));
}

static SqlExpr *
rounded_integer(SqlExpr *value, Rounding rounding)
{
	if (rounding.places >= 0 && rounding.digits == 0)
		return value;

	SqlExpr *exact = rounded_numeric(sql_cast(value, NUMERICOID), rounding);

	return getBaseType(value->typid) != INT8OID && rounding.places >= -MAX_BIGINT_ZEROS
			   ? sql_cast(exact, INT8OID)
			   : exact;
}

static SqlExpr *
rounded_float(SqlExpr *value, Rounding rounding)
{
	/* round() sends ties to even.  Just under a half does not, and "+ 0" turns -0 into 0.
	 */
	static const char *const to_integer[] = {
		[ROUND_NEAREST] = "trunc($1 + sign($1) * 0.49999999999999994) + 0",
		[ROUND_FLOOR] = "floor($1)",
		[ROUND_CEILING] = "ceil($1) + 0",
	};
	Oid typid = getBaseType(value->typid);

	if (rounding.places == 0 && rounding.digits == 0)
		return sql_cast(sql_template(FLOAT8OID, to_integer[rounding.mode], value), typid);

	SqlExpr *rounded = round_call(float_as_double(value), rounding);

	/* Only rounding the whole part can take a real out of its range. */
	return rounding.places >= 0 && rounding.digits == 0 ? sql_cast(rounded, typid)
														: rounded;
}

static void
compile_round(Pipeline *pipeline, const Step *step)
{
	Rounding rounding = {.mode = step_choice(step, "mode"),
						 .places =
							 step_integer_between(step, "places", -MAX_PLACES, MAX_PLACES),
						 .digits = step_integer_between(step, "precision", 0, MAX_PLACES)};

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		SqlExpr *cell = column->value;

		if (cell_class(cell) == CELL_INTEGER)
			cell = rounded_integer(cell, rounding);
		else if (cell_class(cell) == CELL_FLOAT)
			cell = rounded_float(cell, rounding);
		else if (cell_class(cell) == CELL_NUMERIC)
			cell = rounded_numeric(sql_cast(cell, NUMERICOID), rounding);
		else if (cell_class(cell) == CELL_TEXT)
			cell = round_call(cell_text(cell), rounding);
		column_update(pipeline, column, cell);
	}
}

/* As in SQL a float makes the result a float.  Else numerics and bigints keep their digits.
 */
static Oid
result_type(const List *columns)
{
	Oid typid = FLOAT8OID;

	foreach_ptr(Column, column, columns)
	{
		if (cell_class(column->value) == CELL_FLOAT)
			return FLOAT8OID;
		if (cell_class(column->value) == CELL_NUMERIC ||
			getBaseType(column->value->typid) == INT8OID)
			typid = NUMERICOID;
	}
	return typid;
}

static SqlExpr *
operand_of(const Column *column, Oid typid)
{
	if (typid == NUMERICOID)
		return cell_numeric(column->value);
	return cell_class(column->value) == CELL_FLOAT ? float_as_double(column->value)
												   : cell_double(column->value);
}

static SqlExpr *
numeric_mean(const List *numbers)
{
	SqlExpr *sum = NULL;

	foreach_ptr(SqlExpr, number, numbers)
	{
		SqlExpr *term = sql_call(NUMERICOID, "coalesce", number, sql_integer(0));

		sum = sum ? sql_operator(NUMERICOID, sum, "+", term) : term;
	}

	/* A quotient has about 16 digits, or as many places as its dividend. */
	return sql_template(
		NUMERICOID,
		list_length(numbers) <= FUNC_MAX_ARGS
			? "trim_scale(($1 + 0.000000) / nullif(num_nonnulls($2), 0))"
			: "trim_scale(($1 + 0.000000) / nullif(num_nonnulls(VARIADIC ARRAY[$2]), 0))",
		sum, sql_commas(numbers));
}

static void
compile_mean(Pipeline *pipeline, const Step *step)
{
	List *columns = step_scope(pipeline);
	Oid typid = result_type(columns);
	List *numbers = NIL;
	SqlExpr *mean;

	foreach_ptr(Column, column, columns)
		numbers = lappend(numbers, operand_of(column, typid));

	if (numbers == NIL)
		mean = sql_null(typid);
	else if (typid == NUMERICOID)
		mean = numeric_mean(numbers);
	else
		mean = sql_call_list(typid, "prepare.mean_of",
							 list_length(numbers) <= FUNC_MAX_ARGS
								 ? numbers
								 : list_make1(sql_array(typid, numbers)));

	if (step_boolean(step, "useDefaultValue"))
	{
		const char *fallback = step_decimal(step, "defaultValue");

		mean = sql_call(typid, "coalesce", mean,
						typid == FLOAT8OID ? sql_double(step_number(step, "defaultValue"))
										   : sql_decimal(fallback ? fallback : "0"));
	}
	column_write(pipeline, step_string(step, "outputColumn"), mean,
				 columns ? llast(columns) : NULL);
}

static SqlExpr *
combination(Column *left, const char *operator, Column * right)
{
	Oid typid = result_type(list_make2(left, right));
	SqlExpr *a = operand_of(left, typid);
	SqlExpr *b = operand_of(right, typid);

	if (cell_class(left->value) != CELL_INTEGER || cell_class(right->value) != CELL_INTEGER)
		return sql_call(typid, "prepare.calculate", a, sql_string(operator), b);

	/* No integers can overflow these types, but a product can outgrow a float's digits. */
	if (operator[0] == '*')
		return sql_operator(
			typid == FLOAT8OID ? INT8OID : typid,
			typid == FLOAT8OID ? sql_cast(left->value, INT8OID) : a, operator,
			right->value);
	return sql_operator(
		typid,
		a, operator, operator[0] == '/' ? sql_call(typid, "nullif", b, sql_integer(0)) : b);
}

static void
compile_combinator(Pipeline *pipeline, const Step *step)
{
	static const char *const operations[][2] = {
		{"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}};
	List *columns = step_scope(pipeline);
	List *outputs = NIL;

	if (list_length(columns) < 2 || list_length(columns) > MAX_COMBINED_COLUMNS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the step needs 2 to %d columns, and has %d",
							   MAX_COMBINED_COLUMNS, list_length(columns))));

	foreach_ptr(Column, left, columns)
	{
		foreach_ptr(Column, right, list_copy_tail(columns, foreach_current_index(left) + 1))
		{
			for (size_t i = 0; i < lengthof(operations); i++)
			{
				if (!step_boolean(step, operations[i][0]))
					continue;

				SqlOutput *output = palloc_object(SqlOutput);

				output->name = psprintf("%s%s_%s_%s", step_string(step, "prefix"),
										operations[i][0], left->name, right->name);
				output->value = combination(left, operations[i][1], right);
				outputs = lappend(outputs, output);
			}
		}
	}

	if (outputs == NIL)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("one of \"add\", \"sub\", \"mul\" and \"div\" must be true")));
	foreach_ptr(SqlOutput, output, outputs)
		column_write(pipeline, output->name, output->value, NULL);
}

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

	/* A float's text may have an exponent, which the search would take for a second number.
	 */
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
		pipeline->is_incomplete ? NULL : pipeline_measure(pipeline, "max", found);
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
const Processor numbers_processors[] = {
	{
		.name = "RoundProcessor",
		.summary = "Rounds numbers to decimal places or significant digits.",
		.notes = "`ROUND` sends ties away from zero; `FLOOR` and `CEIL` go down and up the number line. `precision` applies first, then `places`. "
			"A float is rounded by the digits it prints with, so 2.675 gives 2.68. Text that is not a number stays.\n\n"
			"Columns keep their type unless rounding the whole part could overflow it: then `integer` becomes `bigint`, `bigint` `numeric`, and `real` `double precision`.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("mode", ROUND_MODE_NAMES, "ROUND", "Which way to round."),
			OPTIONAL("precision", PARAM_INTEGER, "0", "Significant digits to keep; 0 keeps all."),
			OPTIONAL("places", PARAM_INTEGER, "0", "Decimal places to keep; -2 rounds to hundreds.")),
		.example = EXAMPLE({"columns": ["price"], "places": 1}),
		.compile = compile_round,
	},
	{
		.name = "MeanProcessor",
		.summary = "Computes the mean of several columns, row by row.",
		.notes = "Empty cells and text that is not a number are skipped. The result is `double precision`, or `numeric` if a column is `numeric` or `bigint` and none is a float.",
		.params = PARAMS(SCOPE_PARAMS,
			REQUIRED("outputColumn", PARAM_COLUMN, "The mean, after the last of the columns."),
			OPTIONAL("useDefaultValue", PARAM_BOOLEAN, "false", "Give `defaultValue` to rows with no number."),
			OPTIONAL("defaultValue", PARAM_NUMBER, NULL, "See `useDefaultValue`.")),
		.example = EXAMPLE({"columns": ["lat", "lon"], "outputColumn": "mean"}),
		.compile = compile_mean,
	},
	{
		.name = "NumericalCombinator",
		.summary = "Adds the sum, difference, product and quotient of every pair of columns.",
		.notes = "Takes 2 to 19 columns. Results go at the end, named as in `<prefix>add_<left>_<right>`, with the earlier column on the left. "
			"They are typed as in `MeanProcessor`, but a product of small integers is a `bigint`. A missing number, a zero divisor or an overflow gives an empty cell.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("prefix", PARAM_STRING, NULL, "Goes before each new name."),
			OPTIONAL("add", PARAM_BOOLEAN, "true", "Compute sums."),
			OPTIONAL("sub", PARAM_BOOLEAN, "true", "Compute differences."),
			OPTIONAL("mul", PARAM_BOOLEAN, "true", "Compute products."),
			OPTIONAL("div", PARAM_BOOLEAN, "true", "Compute quotients.")),
		.example = EXAMPLE({"columns": ["price", "qty"], "add": false, "sub": false}),
		.compile = compile_combinator,
	},
	{
		.name = "NumericalFormatConverter",
		.summary = "Rewrites numbers from one notation to another.",
		.notes = "The notations are `RAW` 12345.6, `EN` or `US` 12,345.6, `FR` 12 345,6, `IT` 12.345,6 and `CH` 12'345.6. "
			"Grouping is optional on input but must be in its place: `1,5` is not an `EN` number. `FR` reads no-break spaces too, and writes plain ones.\n\n"
			"The result is text with every digit kept. A cell that is not such a number becomes empty, also in place.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("inFormat", NOTATIONS, NULL, "The notation of the text. A number column needs none."),
			CHOICE("outFormat", NOTATIONS, NULL, "The notation to write."),
			OPTIONAL("outCol", PARAM_COLUMN, NULL, "For a single column: the result, after it; else in place.")),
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
			OPTIONAL("output", PARAM_STRING, NULL, "The result, or the prefix of several; else in place, or `<input>_`."),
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
	{0}
};
/* clang-format on */
