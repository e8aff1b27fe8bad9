/*-------------------------------------------------------------------------
 * fill.c
 *	  Processors that put a constant, or other cells, into a column.
 *
 * A typed column keeps its type if that holds the constant, and widens if not.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "functions/types/narrowest.h"
#include "processors/operands.h"
#include "sqlgen/match.h"

/* A call takes 100 arguments, so a longer list is joined in parts. */
static SqlExpr *
concatenated(SqlExpr *separator, List *parts)
{
	int room = FUNC_MAX_ARGS - 1;

	if (list_length(parts) > room)
		parts = lappend(list_truncate(list_copy(parts), room - 1),
						concatenated(separator, list_copy_tail(parts, room - 1)));
	return cell_or_null(sql_call_list(TEXTOID, "concat_ws", lcons(separator, parts)));
}

static void
compile_concat(Pipeline *pipeline, const Step *step)
{
	List *columns = step_columns(pipeline, "columns");
	const char *separator = step_string(step, "join");
	List *parts = NIL;

	foreach_ptr(Column, column, columns)
	{
		SqlExpr *cell = column->value;

		/* concat_ws() skips NULL, and itself writes these types as a cell would. */
		if (cell_class(cell) != CELL_INTEGER && cell_class(cell) != CELL_NUMERIC)
			cell = cell_text(
				cell_class(cell) == CELL_TEXT && separator[0] ? cell_or_null(cell) : cell);
		parts = lappend(parts, cell);
	}
	column_write(pipeline, step_string(step, "outputColumn"),
				 parts ? concatenated(sql_string(separator), parts) : sql_null(TEXTOID),
				 columns ? llast(columns) : nullptr);
}

static const char *
step_value(const Step *step)
{
	return expand_variables(step, step_string(step, "value"));
}

static void
compile_fill_column(Pipeline *pipeline, const Step *step)
{
	const char *name = step_string(step, "column");
	const char *value = step_value(step);
	Column *existing = column_target(pipeline, name);
	Oid typid = existing ? cell_widened(existing->value, value)->typid
						 : narrowest_type(text_fits(value, (int) strlen(value)));

	/* A float would not show the zeros of "1.50". */
	if (existing == nullptr && typid == FLOAT8OID && value[strlen(value) - 1] == '0')
		typid = NUMERICOID;
	column_write(pipeline, name, cell_constant(value, typid), nullptr);
}

static void
compile_fill_empty(Pipeline *pipeline, const Step *step)
{
	const char *value = step_value(step);

	foreach_ptr(Column, column, step_scope(pipeline))
	{
		SqlExpr *cell = cell_widened(column->value, value);

		if (cell_class(column->value) == CELL_TEXT)
			cell = cell_or_null(cell);
		if (value[0] != '\0')
			column_update(
				pipeline, column,
				sql_call(cell->typid, "coalesce", cell, cell_constant(value, cell->typid)));
	}
}

static void
compile_up_down(Pipeline *pipeline, const Step *step)
{
	List *order = total_row_order(pipeline);

	foreach_ptr(Column, column, step_columns(pipeline, "columns"))
	{
		SqlExpr *cell = cell_or_null(column->value);
		SqlExpr *rows_so_far =
			sql_window(NIL, step_boolean(step, "up") ? reversed(order) : order,
					   sql_verbatim(InvalidOid, "ROWS UNBOUNDED PRECEDING"));

		column_update(
			pipeline, column,
			sql_over(sql_call(cell->typid, "prepare.last_filled", cell), rows_so_far));
	}
}

static void
compile_long_tail(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");
	const char *replacement = step_string(step, "replace");
	SqlExpr *widened = cell_widened(column->value, replacement);
	List *kept = NIL;
	List *tests = NIL;

	foreach_ptr(const char, value, step_strings(step, "toKeep"))
	{
		if (value[0] != '\0')
			kept = lappend(kept, sql_string(match_spelling(column->value, value)));
		else
			tests = list_make1(cell_is_empty(column->value));
	}
	if (kept != NIL)
		tests = lcons(sql_template(BOOLOID, "$1 IN ($2)",
								   match_whole_key(column->value, NORMALIZATION_EXACT),
								   sql_commas(kept)),
					  tests);
	column_update(
		pipeline, column,
		sql_if(sql_or(tests), widened, cell_constant(replacement, widened->typid)));
}

static void
compile_type_setter(Pipeline *pipeline, const Step *step)
{
	column_find_or_warn(pipeline, step_string(step, "column"));
}

/* clang-format off */
const Processor fill_processors[] = {
	{
		.name = "ColumnsConcat",
		.summary = "Joins the text of several columns.",
		.notes = "An empty cell is skipped together with its delimiter. If all are empty, so is the result.",
		.params = PARAMS(
			REQUIRED("columns", PARAM_COLUMNS, "The columns, in the order to join them."),
			OPTIONAL("join", PARAM_STRING, nullptr, "The delimiter."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, after the last listed column.")),
		.example = EXAMPLE({"columns": ["city", "country"], "join": ", ", "outputColumn": "place"}),
		.compile = compile_concat,
	},
	{
		.name = "FillColumn",
		.summary = "Writes one value to every row.",
		.notes = "A new column goes at the end, in the narrowest type that holds the value: `2024` is a `bigint` and `007` is text. "
			"An existing column widens as in `FillEmptyWithValue`.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The column to fill or create."),
			OPTIONAL("value", PARAM_STRING, nullptr, "The value, which may hold `${variable}`. Without one the column is emptied.")),
		.example = EXAMPLE({"column": "channel", "value": "web"}),
		.compile = compile_fill_column,
	},
	{
		.name = "FillEmptyWithValue",
		.summary = "Puts a value into empty cells.",
		.notes = "A column keeps its type if that holds the value. Otherwise an integer column becomes a wider integer, or `double precision` "
			"for a fraction (`numeric` if it was `bigint`), and any column becomes text for a value of another kind, such as `007` among numbers or `no` among booleans.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("value", PARAM_STRING, nullptr, "The value, which may hold `${variable}`.")),
		.example = EXAMPLE({"columns": ["qty"], "value": "0"}),
		.compile = compile_fill_empty,
	},
	{
		.name = "UpDownFiller",
		.summary = "Fills empty cells from the nearest filled cell above or below.",
		.notes = "Needs a row order. Both NULL and `''` are filled; a cell with no such neighbour is NULL.",
		.params = PARAMS(
			REQUIRED("columns", PARAM_COLUMNS, "The columns to fill, each on its own."),
			OPTIONAL("up", PARAM_BOOLEAN, "false", "Copy values up from below, instead of down from above.")),
		.example = EXAMPLE({"columns": ["city"]}),
		.compile = compile_up_down,
	},
	{
		.name = "LongTailGrouper",
		.summary = "Replaces every value but those listed.",
		.notes = "Cells are compared as in `FilterOnValue`, exactly. Empty cells are replaced too, unless `\"\"` is listed.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The column to change."),
			REQUIRED("toKeep", PARAM_STRINGS, "The values that stay."),
			OPTIONAL("replace", PARAM_STRING, nullptr, "What all others become.")),
		.example = EXAMPLE({"column": "country", "toKeep": ["FR", "DE"], "replace": "Others"}),
		.compile = compile_long_tail,
	},
	{
		.name = "TypeSetter",
		.summary = "Changes nothing: in Dataiku it labels a column with a meaning.",
		.notes = "Use `Cast` to change a column's type.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The column."),
			REQUIRED("type", PARAM_STRING, "The meaning.")),
		.example = EXAMPLE({"column": "amount", "type": "Text"}),
		.compile = compile_type_setter,
	},
	{}
};
/* clang-format on */
