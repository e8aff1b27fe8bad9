/*-------------------------------------------------------------------------
 * formulas.c
 *	  Processors that compute a column, or test a row, with a formula.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "formula/formula.h"
#include "processors/actions.h"

static void
compile_create_column(Pipeline *pipeline, const Step *step)
{
	const char *name = step_string(step, "column");
	Formula *formula = formula_compile(pipeline, step_string(step, "expression"), name);
	Column *output = column_write(pipeline, name, formula_value(formula),
								  rightmost_column(pipeline, formula->columns));

	if (!step_has(step, "errorColumn"))
		return;
	if (column_target(pipeline, step_string(step, "errorColumn")) == output)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("\"errorColumn\" must differ from \"column\""),
						errhint("Name another column for the messages, or leave it out.")));
	column_write(pipeline, step_string(step, "errorColumn"),
				 formula_error(formula, output->value), output);
}

static void
compile_filter(Pipeline *pipeline, const Step *step)
{
	step_require(step, "expression");

	Formula *formula = formula_compile(pipeline, step_string(step, "expression"), nullptr);

	apply_row_action(pipeline, formula_condition(formula));
}

#define MATCH_NOTES                                                                        \
	"A row matches where the result is true, the text `true` in any case, or a number other than 0. Null and errors do not match."

/* clang-format off */
const Processor formula_processors[] = {
	{
		.name = "CreateColumnWithGREL",
		.summary = "Computes a column with a formula.",
		.notes = "A new column goes after the rightmost one that the formula names. "
			"In an existing column, null or an error leaves the cell as it was, and `\"\"` clears it. "
			"With no expression the result is null.",
		.params = PARAMS(
			OPTIONAL("expression", PARAM_FORMULA, nullptr, "The formula. It may use `${variable}`."),
			REQUIRED("column", PARAM_COLUMN, "The column to create or overwrite."),
			OPTIONAL("errorColumn", PARAM_COLUMN, nullptr, "Gets the reason on rows where the formula fails.")),
		.example = EXAMPLE({"column": "total", "expression": "if(paid, qty * price, 0)"}),
		.compile = compile_create_column,
	},
	{
		.name = "FilterOnCustomFormula",
		.summary = "Keeps or removes rows, or clears cells, by a formula.",
		.notes = MATCH_NOTES,
		.params = PARAMS(
			REQUIRED("expression", PARAM_FORMULA, "The condition."),
			ROW_ACTION_PARAMS(nullptr)),
		.example = EXAMPLE({"expression": "qty > 1 && country == 'FR'", "action": "KEEP_ROW"}),
		.compile = compile_filter,
	},
	{
		.name = "FlagOnCustomFormula",
		.summary = "Flags rows by a formula.",
		.notes = MATCH_NOTES,
		.params = PARAMS(
			REQUIRED("expression", PARAM_FORMULA, "The condition."),
			ROW_ACTION_PARAMS("FLAG")),
		.example = EXAMPLE({"expression": "isBlank(city)", "action": "FLAG", "flagColumn": "no_city"}),
		.compile = compile_filter,
	},
	{}
};
/* clang-format on */
