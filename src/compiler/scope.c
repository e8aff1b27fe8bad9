/*-------------------------------------------------------------------------
 * scope.c
 *	  The columns that a step's params name.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/pipeline.h"
#include "functions/text/regex.h"

/* In the order of SCOPE_PARAMS */
typedef enum ScopeMode
{
	SCOPE_SINGLE_COLUMN,
	SCOPE_COLUMNS,
	SCOPE_PATTERN,
	SCOPE_ALL,
} ScopeMode;

typedef Column *(*ColumnLookup)(Pipeline *pipeline, const char *name);

Column *
step_column(Pipeline *pipeline, const char *param)
{
	if (!pipeline->options->missing_as_empty)
		step_require(pipeline->step, param);
	return column_read(pipeline, step_string(pipeline->step, param));
}

Column *
step_optional_output(Pipeline *pipeline, const char *param, SqlExpr *value, Column *after)
{
	if (!step_has(pipeline->step, param))
		return after;
	return column_write(pipeline, step_string(pipeline->step, param), value, after);
}

/* The editor leaves "" behind for a field that was never filled in. */
static List *
named_columns(Pipeline *pipeline, const List *names, ColumnLookup lookup)
{
	List *columns = NIL;

	foreach_ptr(const char, name, names)
	{
		Column *column = name[0] ? lookup(pipeline, name) : nullptr;

		if (column)
			columns = lappend(columns, column);
	}
	return columns;
}

List *
step_columns(Pipeline *pipeline, const char *param)
{
	return named_columns(pipeline, step_strings(pipeline->step, param), column_read);
}

static List *
matching_columns(const Pipeline *pipeline)
{
	Regex *pattern =
		regex_compile(step_string(pipeline->step, "appliesToPattern"), REGEX_WHOLE);
	List *columns = NIL;

	foreach_ptr(Column, column, pipeline->columns)
	{
		if (regex_find(pattern, column->name, strlen(column->name), 0))
			columns = lappend(columns, column);
	}
	return columns;
}

static List *
scope_columns(Pipeline *pipeline, ColumnLookup lookup)
{
	const Step *step = pipeline->step;
	ScopeMode mode = step_choice(step, "appliesTo");

	if (mode == SCOPE_ALL)
		return list_copy(pipeline->columns);
	if (mode == SCOPE_PATTERN)
		return matching_columns(pipeline);

	step_require(step, "columns");

	List *names = step_strings(step, "columns");

	if (mode == SCOPE_SINGLE_COLUMN)
		names = list_truncate(names, 1);
	return list_concat_unique_ptr(NIL, named_columns(pipeline, names, lookup));
}

List *
step_scope(Pipeline *pipeline)
{
	return scope_columns(pipeline, column_read);
}

List *
step_scope_existing(Pipeline *pipeline)
{
	return scope_columns(pipeline, column_find_or_warn);
}

const char *
step_scope_output(const Pipeline *pipeline, const char *param)
{
	const Step *step = pipeline->step;
	bool is_single = step_has(step, "appliesTo")
						 ? step_choice(step, "appliesTo") == SCOPE_SINGLE_COLUMN
						 : list_length(step_strings(step, "columns")) == 1;

	return is_single ? step_string(step, param) : "";
}
