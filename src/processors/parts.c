/*-------------------------------------------------------------------------
 * parts.c
 *	  Turning the parts of a cell into numbered columns, or into rows.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "processors/discover.h"
#include "processors/parts.h"
#include "processors/reshape.h"

SqlExpr *
parts_count(SqlExpr *array)
{
	return sql_call(INT4OID, "cardinality", array);
}

int
parts_width(Pipeline *pipeline, SqlExpr *count, int limit)
{
	char *longest = pipeline_measure(pipeline, "max", count);
	int width = longest ? Max(pg_strtoint32(longest), 1) : 1;

	if (limit > 0)
		width = Min(width, limit);
	columns_check_room(pipeline, width);
	report_note(pipeline->report, "takes its columns from the data", nullptr);
	return width;
}

void
parts_guard(Pipeline *pipeline, SqlExpr *count, int width, SqlExpr *cell)
{
	pipeline_require(pipeline, sql_compare(count, "<=", sql_integer(width)),
					 "a value has more parts than there are columns", cell, REFRESH_REMEDY);
}

void
parts_write(Pipeline *pipeline, const char *prefix, const List *values, Column *after)
{
	foreach_ptr(SqlExpr, value, values)
		after = discover_write(pipeline, prefix,
							   psprintf("%d", foreach_current_index(value)), value, after);
}

void
parts_to_columns(Pipeline *pipeline, SqlExpr *array, int width, int limit,
				 const char *prefix, Column *input)
{
	List *values = NIL;

	array = sql_shared(array);
	if (width != limit)
		parts_guard(pipeline, parts_count(array), width, input->value);
	for (int i = 1; i <= width; i++)
		values = lappend(values, sql_template(TEXTOID, "($1)[$2]", array, sql_integer(i)));
	parts_write(pipeline, prefix, values, input);
}

List *
parts_to_rows(Pipeline *pipeline, SqlExpr *array)
{
	array = sql_shared(array);
	return expand_arrays(pipeline, list_make1(array), parts_count(array));
}
