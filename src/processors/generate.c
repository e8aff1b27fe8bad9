/*-------------------------------------------------------------------------
 * generate.c
 *	  The processor that makes up rows like the real ones.
 *
 * Each column's range or words come from a subquery, so none is stored in the view.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/lsyscache.h"

#include "compiler/keys.h"
#include "compiler/processor.h"
#include "processors/operands.h"

/* A subquery over the current values of one expression, which it calls c1. */
static SqlExpr *
over_rows(Pipeline *pipeline, SqlExpr *value, Oid typid, const char *select,
		  const char *rest)
{
	return sql_verbatim(typid, psprintf("(SELECT %s FROM (\n%s) AS seen%s)", select,
										pipeline_select(pipeline, SQL_LIST(value)), rest));
}

static SqlExpr *
random_words(Pipeline *pipeline, SqlExpr *cell)
{
	SqlExpr *words = over_rows(pipeline, cell_text(cell), JSONBOID,
							   "jsonb_agg(DISTINCT word COLLATE \"C\")",
							   ", string_to_table(c1, ' ') AS word WHERE word <> ''");

	return sql_call(TEXTOID, "prepare.random_words", cell_text(cell), words);
}

/* Between the least value and the greatest.  Computed in numeric, which cannot overflow. */
static SqlExpr *
random_number(Pipeline *pipeline, SqlExpr *cell)
{
	SqlExpr *range = sql_shared(over_rows(pipeline, cell_numeric(cell), NUMERICARRAYOID,
										  "ARRAY[min(c1), max(c1), max(scale(c1))]",
										  " WHERE abs(c1) < 1e1000"));
	SqlExpr *number = sql_template(
		NUMERICOID,
		"round(($1)[1] + random()::numeric * (($1)[2] - ($1)[1]), ($1)[3]::integer)",
		range);

	range->name = "range";

	/* A cast would raise on a value between zero and the least float. */
	if (cell_class(cell) == CELL_FLOAT)
		number = sql_call(FLOAT8OID, "prepare.to_double", cell_text(number));
	else
		number = sql_cast(number, getBaseType(cell->typid));
	return sql_if(cell_is_filled(cell), number, nullptr);
}

static void
compile_generate(Pipeline *pipeline, const Step *step)
{
	int factor = step_integer_between(step, "expansionFactor", 1, PG_INT32_MAX);
	List *values = NIL;

	/* The subqueries must see the rows as they are before they are multiplied. */
	foreach_ptr(Column, column, pipeline->columns)
	{
		SqlExpr *cell = column->value;

		if (cell_is_number(cell))
			values = lappend(values, random_number(pipeline, cell));
		else
			values =
				lappend(values, cell_class(cell) == CELL_TEXT ? random_words(pipeline, cell)
															  : nullptr);
	}

	number_tied_rows(pipeline);

	SqlExpr *copies =
		sql_call(INT4OID, "generate_series", sql_integer(1), sql_integer(factor));
	SqlExpr *copy = linitial(pipeline_expand(pipeline, list_make1(copies)));

	copy->name = "copy";
	extend_row_order(pipeline, list_make1(copy));

	foreach_ptr(Column, column, pipeline->columns)
	{
		SqlExpr *value = list_nth(values, foreach_current_index(column));

		if (value)
			column_update(pipeline, column, sql_pinned(value));
	}
	step_varies(pipeline, "random numbers");
}

/* clang-format off */
const Processor generate_processors[] = {
	{
		.name = "GenerateBigData",
		.summary = "Multiplies the rows, and fills them with random values like the real ones.",
		.notes = "A number column gets values spread evenly over its range, with as many decimal places as it had. In a text column each word becomes a random one of that column's words. Empty cells stay empty, and columns of other types are copied. The source is read once more for each column that is filled.",
		.params = PARAMS(REQUIRED("expansionFactor", PARAM_INTEGER, "How many rows each row becomes.")),
		.example = EXAMPLE({"expansionFactor": 5}),
		.compile = compile_generate,
	},
	{}
};
/* clang-format on */
