/*-------------------------------------------------------------------------
 * empty_rows.c
 *	  The processor that filters rows on empty cells.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"

static void
compile_remove_rows_on_empty(Pipeline *pipeline, const Step *step)
{
	bool keep = step_boolean(step, "keep");
	List *tests = NIL;

	foreach_ptr(Column, column, step_scope(pipeline))
		tests = lappend(tests, (keep ? cell_is_empty : cell_is_filled)(column->value));

	if (tests != NIL)
		pipeline_filter(pipeline, keep ? sql_or(tests) : sql_and(tests));
}

/* clang-format off */
const Processor empty_rows_processors[] = {
	{
		.name = "RemoveRowsOnEmpty",
		.summary = "Removes the rows in which any of the columns is empty.",
		.notes = "Empty is NULL or `''`. A lone space is a value.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("keep", PARAM_BOOLEAN, "false", "Keep only those rows instead.")),
		.example = EXAMPLE({"columns": ["city"]}),
		.compile = compile_remove_rows_on_empty,
	},
	{}
};
/* clang-format on */
