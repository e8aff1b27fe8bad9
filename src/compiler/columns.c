/*-------------------------------------------------------------------------
 * columns.c
 *	  Finding, writing and arranging the pipeline's columns.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "compiler/pipeline.h"
#include "functions/text/letters.h"
#include "util/suggest.h"

/* Why a name is no longer there. */
typedef struct Departure
{
	const char *name;
	const char *new_name; /* nullptr if the column was removed */
	int step;
} Departure;

static Column *
exact_match(const List *columns, const char *name)
{
	foreach_ptr(Column, column, columns)
	{
		if (strcmp(column->name, name) == 0)
			return column;
	}
	return nullptr;
}

static Slice
lower_name(Column *column)
{
	if (column->lower_name.data == nullptr)
		column->lower_name = letters_lower(slice_of_cstring(column->name));
	return column->lower_name;
}

static List *
matches_ignoring_case(const List *columns, const char *name)
{
	Slice wanted = letters_lower(slice_of_cstring(name));
	List *matches = NIL;

	CHECK_FOR_INTERRUPTS();
	foreach_ptr(Column, column, columns)
	{
		if (slice_equals(lower_name(column), wanted))
			matches = lappend(matches, column);
	}
	return matches;
}

static Column *
match_name(const List *columns, const char *name)
{
	Column *match = exact_match(columns, name);
	int length = strlen(name);

	if (match)
		return match;

	/* A long name was shortened by an earlier recipe, or cut off by CREATE TABLE. */
	if (length >= NAMEDATALEN)
	{
		match = exact_match(columns, sql_short_name(name));
		if (match == nullptr)
			match = exact_match(
				columns, pnstrdup(name, pg_mbcliplen(name, length, NAMEDATALEN - 1)));
		if (match)
			return match;
	}

	List *matches = matches_ignoring_case(columns, name);

	return list_length(matches) == 1 ? linitial(matches) : nullptr;
}

List *
column_names(const List *columns)
{
	List *names = NIL;

	foreach_ptr(Column, column, columns)
		names = lappend(names, (void *) column->name);
	return names;
}

static int
errhint_instead(const List *columns, const char *name)
{
	List *matches = matches_ignoring_case(columns, name);

	if (matches == NIL)
		return errhint_nearest(name, column_names(columns));
	errdetail("Several columns differ from it only in case: %s.",
			  join_names(column_names(matches)));
	return errhint("Spell the name exactly.");
}

Column *
column_find(Pipeline *pipeline, const char *name)
{
	Column *column = match_name(pipeline->columns, name);

	if (column && strcmp(column->name, name) != 0)
		column->spelling = name;
	return column;
}

static int
errexplain_missing(const Pipeline *pipeline, const char *name)
{
	foreach_ptr(Departure, departure, pipeline->departures)
	{
		if (pg_strcasecmp(departure->name, name) != 0)
			continue;
		if (departure->new_name == nullptr)
		{
			errdetail("Step %d removed it.", departure->step);
			return errhint("Move this step earlier.");
		}
		errdetail("Step %d renamed it to \"%s\".", departure->step, departure->new_name);
		return errhint("Use the new name, or move this step earlier.");
	}
	return errhint_instead(pipeline->columns, name);
}

Column *
column_read(Pipeline *pipeline, const char *name)
{
	Column *column = column_find(pipeline, name);

	if (column)
		return column;
	if (!pipeline->options->missing_as_empty && !pipeline->is_incomplete)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" does not exist", name),
						errexplain_missing(pipeline, name)));

	column = palloc_object(Column);
	*column = (Column){.name = name, .value = sql_null(TEXTOID), .is_absent = true};
	return column;
}

Column *
column_find_or_warn(Pipeline *pipeline, const char *name)
{
	Column *column = column_find(pipeline, name);

	if (column == nullptr && !pipeline->options->missing_as_empty &&
		!pipeline->is_incomplete)
		ereport(WARNING, (errcode(ERRCODE_UNDEFINED_COLUMN),
						  errmsg("step %d (%s) skips column \"%s\", which does not exist",
								 pipeline->step->number, pipeline->step->type, name),
						  errexplain_missing(pipeline, name)));
	return column;
}

Column *
relation_column(Oid relation, const List *columns, const char *name)
{
	Column *column = match_name(columns, name);

	if (column == nullptr)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" of relation \"%s\" does not exist", name,
							   get_rel_name(relation)),
						errhint_instead(columns, name)));
	return column;
}

/*
 * "Total" beside "total" is a new column, as in Dataiku, unless the script has
 * been calling the existing one by that spelling.
 */
Column *
column_target(Pipeline *pipeline, const char *name)
{
	Column *exact = exact_match(pipeline->columns, name);

	foreach_ptr(Column, column, exact ? NIL : pipeline->columns)
	{
		if (column->spelling && strcmp(column->spelling, name) == 0)
			return column;
	}
	return exact;
}

void
columns_check_room(const Pipeline *pipeline, int64 added)
{
	int64 total = list_length(pipeline->columns) + added;

	if (total > MaxHeapAttributeNumber)
		ereport(ERROR, (errcode(ERRCODE_TOO_MANY_COLUMNS),
						errmsg("the result would have more than %d columns",
							   MaxHeapAttributeNumber),
						errhint("Remove columns or filter rows in an earlier step.")));
}

static void
set_value(Pipeline *pipeline, Column *column, SqlExpr *value)
{
	column->value = pipeline_value(pipeline, value);
	if (column->value->name == nullptr)
		column->value->name = column->name;
}

static void
check_name(const char *name)
{
	if (name[0] == '\0')
		ereport(ERROR, (errcode(ERRCODE_INVALID_NAME),
						errmsg("the name of an output column must not be empty")));
}

Column *
column_write(Pipeline *pipeline, const char *name, SqlExpr *value, const Column *after)
{
	Column *column = column_target(pipeline, name);

	CHECK_FOR_INTERRUPTS();
	if (column == nullptr)
	{
		int position = column_position(pipeline, after) + 1;

		check_name(name);
		columns_check_room(pipeline, 1);
		column = palloc0_object(Column);
		column->name = name;
		pipeline->columns =
			list_insert_nth(pipeline->columns,
							position ? position : list_length(pipeline->columns), column);
	}
	set_value(pipeline, column, value);
	return column;
}

void
column_update(Pipeline *pipeline, Column *column, SqlExpr *value)
{
	if (!column->is_absent)
		set_value(pipeline, column, value);
	else if (column->name[0] != '\0')
		column->value = column_write(pipeline, column->name, value, nullptr)->value;
}

Column *
column_output(Pipeline *pipeline, Column *input, const char *name, SqlExpr *value)
{
	if (name[0] != '\0')
		return column_write(pipeline, name, value, input);
	column_update(pipeline, input, value);
	return input;
}

static void
record_departure(Pipeline *pipeline, const char *name, const char *new_name)
{
	Departure *departure = palloc_object(Departure);

	*departure = (Departure){name, new_name, pipeline->step->number};
	pipeline->departures = lcons(departure, pipeline->departures);
}

void
column_drop(Pipeline *pipeline, Column *column)
{
	if (column->is_absent)
		return;
	record_departure(pipeline, column->name, nullptr);
	pipeline->columns = list_delete_ptr(pipeline->columns, column);
}

/* Onto an existing name, one column is left, where the existing one stood. */
void
column_rename(Pipeline *pipeline, Column *column, const char *name)
{
	Column *existing = column_target(pipeline, name);

	check_name(name);
	record_departure(pipeline, column->name, name);
	if (existing && existing != column)
	{
		existing->value = column->value;
		pipeline->columns = list_delete_ptr(pipeline->columns, column);
	}
	else
	{
		column->name = name;
		column->lower_name = NO_SLICE;
		column->spelling = nullptr;
	}
}

int
column_position(const Pipeline *pipeline, const Column *column)
{
	foreach_ptr(Column, candidate, pipeline->columns)
	{
		if (candidate == column)
			return foreach_current_index(candidate);
	}
	return -1;
}

/* The position counts the other columns only. */
void
column_move(Pipeline *pipeline, Column *column, int position)
{
	pipeline->columns = list_delete_ptr(pipeline->columns, column);
	pipeline->columns = list_insert_nth(pipeline->columns, position, column);
}
