/*-------------------------------------------------------------------------
 * fold.c
 *	  Processors that turn one row into several.
 *
 * The copied columns stay plain references, so filters on them still reach the
 * source.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/text/regex.h"
#include "processors/reshape.h"

/* Returns the name and the value of each filled cell, and empties or drops the columns. */
static List *
fold_columns(Pipeline *pipeline, const Step *step, const List *columns, const List *names)
{
	List *folded = expand_columns(pipeline, columns, names);

	pipeline_filter(pipeline, cell_is_filled(lsecond(folded)));
	foreach_ptr(Column, column, columns)
	{
		if (step_boolean(step, "foldRemoveFoldedColumns"))
			column_drop(pipeline, column);
		else
			column_update(pipeline, column, cell_emptied(column->value));
	}
	return folded;
}

/* With nothing to fold, every row would vanish. */
static void
check_folds_something(const Pipeline *pipeline, const List *columns, const char *param)
{
	if (columns == NIL && !pipeline->is_incomplete)
		ereport(pipeline->options->missing_as_empty ? WARNING : ERROR,
				(errcode(ERRCODE_UNDEFINED_COLUMN),
				 errmsg("\"%s\" selects no column, so the step would keep no row", param)));
}

static void
check_outputs_differ(const Step *step, const char *name_param, const char *value_param)
{
	if (strcmp(step_string(step, name_param), step_string(step, value_param)) == 0)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("\"%s\" and \"%s\" must differ", name_param, value_param)));
}

static void
compile_multi_fold(Pipeline *pipeline, const Step *step)
{
	List *columns = list_concat_unique_ptr(NIL, step_columns(pipeline, "columns"));

	check_outputs_differ(step, "foldNameColumn", "foldValueColumn");
	check_folds_something(pipeline, columns, "columns");

	List *folded = fold_columns(pipeline, step, columns, column_names(columns));

	column_write(pipeline, step_string(step, "foldNameColumn"), linitial(folded), nullptr);
	column_write(pipeline, step_string(step, "foldValueColumn"), lsecond(folded), nullptr);
}

/* Returns the position after the column, which does not move if it exists. */
static int
write_at(Pipeline *pipeline, const char *name, SqlExpr *value, int position)
{
	bool exists = column_target(pipeline, name) != nullptr;
	Column *column = column_write(pipeline, name, value, nullptr);

	if (exists || position < 0)
		return position;
	column_move(pipeline, column, position);
	return position + 1;
}

static void
compile_pattern_fold(Pipeline *pipeline, const Step *step)
{
	Regex *pattern = regex_compile(step_string(step, "columnNamePattern"), REGEX_WHOLE);
	List *columns = NIL;
	List *names = NIL;

	foreach_ptr(Column, column, pipeline->columns)
	{
		if (!regex_find(pattern, column->name, strlen(column->name), 0))
			continue;

		Slice name = regex_group(pattern, Min(regex_group_count(pattern), 1));

		columns = lappend(columns, column);
		names = lappend(names, name.data ? slice_to_cstring(name) : "");
	}
	check_outputs_differ(step, "columnNameColumn", "columnContentColumn");
	check_folds_something(pipeline, columns, "columnNamePattern");

	int position = column_position(pipeline, columns ? linitial(columns) : nullptr);
	List *folded = fold_columns(pipeline, step, columns, names);

	position = write_at(pipeline, step_string(step, "columnNameColumn"), linitial(folded),
						position);
	write_at(pipeline, step_string(step, "columnContentColumn"), lsecond(folded), position);
}

/* Overwrites the column with each element of the array. */
static void
fold_in_place(Pipeline *pipeline, Column *column, SqlExpr *array)
{
	array = sql_shared(array);

	SqlExpr *count = sql_call(INT4OID, "cardinality", array);

	column_update(pipeline, column,
				  linitial(expand_arrays(pipeline, list_make1(array), count)));
}

static void
compile_split_fold(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");

	step_require(step, "separator");

	SqlExpr *cell = sql_shared(cell_or_null(cell_text(column->value)));
	SqlExpr *separator = sql_string(step_string(step, "separator"));
	SqlExpr *trims = step_boolean(step, "trimSpaces")
						 ? sql_template(BOOLOID, "strpos($1, $2) > 0", cell, separator)
						 : sql_boolean(false);
	SqlExpr *chunks = sql_call(TEXTARRAYOID, "prepare.split_trimmed", cell, separator,
							   trims, sql_boolean(step_boolean(step, "keepEmptyChunks")));

	fold_in_place(pipeline, column,
				  sql_call(TEXTARRAYOID, "coalesce", chunks,
						   sql_array(TEXTOID, SQL_LIST(sql_null(TEXTOID)))));
}

static void
compile_array_fold(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");

	if (!OidIsValid(cell_element_type(column->value)))
	{
		fold_in_place(
			pipeline, column,
			sql_call(TEXTARRAYOID, "prepare.json_elements", cell_json(column->value)));
		return;
	}
	fold_in_place(pipeline, column, column->value);
	column_update(pipeline, column, cell_or_null(column->value));
}

static void
compile_object_fold(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");
	SqlExpr *one_blank = sql_array(TEXTOID, SQL_LIST(sql_null(TEXTOID), sql_null(TEXTOID)));
	SqlExpr *members =
		sql_call(TEXTARRAYOID, "prepare.json_members", cell_json(column->value));

	if (step_boolean(step, "emitEmptyObject"))
	{
		members = sql_shared(members);
		members =
			sql_template(TEXTARRAYOID, "CASE WHEN cardinality($1) = 0 THEN $2 ELSE $1 END",
						 members, one_blank);
	}
	if (step_boolean(step, "emitNonObject"))
		members = sql_call(TEXTARRAYOID, "coalesce", members, one_blank);
	members = sql_shared(members);
	members->name = "members";

	SqlExpr *count = sql_template(INT4OID, "cardinality($1) / 2", members);
	SqlExpr *keys = sql_template(TEXTARRAYOID, "($1)[:$2]", members, count);
	SqlExpr *values = sql_template(TEXTARRAYOID, "($1)[$2 + 1:]", members, count);
	List *folded = expand_arrays(pipeline, list_make2(keys, values), count);
	int position = column_position(pipeline, column);

	column_drop(pipeline, column);
	position =
		write_at(pipeline, psprintf("%s_key", column->name), linitial(folded), position);
	write_at(pipeline, psprintf("%s_val", column->name), lsecond(folded), position);
}

/* clang-format off */
#define REMOVE_FOLDED_PARAM \
	OPTIONAL("foldRemoveFoldedColumns", PARAM_BOOLEAN, "false", "Remove the folded columns. Otherwise they stay, emptied.")

#define FOLDED_TYPE_NOTE \
	"The values keep their type if they share one. Different number types give one that holds them all exactly; any other mix gives `text`. "

const Processor fold_processors[] = {
	{
		.name = "MultiColumnFold",
		.summary = "Turns columns into rows of name and value.",
		.notes = "One row per filled cell, in list order, so a row with only empty cells gives none. " FOLDED_TYPE_NOTE
			"The two outputs go at the end.",
		.params = PARAMS(
			REQUIRED("columns", PARAM_COLUMNS, "The columns to fold."),
			REQUIRED("foldNameColumn", PARAM_COLUMN, "Receives a column's name."),
			REQUIRED("foldValueColumn", PARAM_COLUMN, "Receives its value."),
			REMOVE_FOLDED_PARAM, IGNORED("appliesTo")),
		.example = EXAMPLE({"columns": ["lat", "lon"], "foldNameColumn": "axis", "foldValueColumn": "degrees", "foldRemoveFoldedColumns": true}),
		.compile = compile_multi_fold,
	},
	{
		.name = "MultiColumnByPrefixFold",
		.summary = "Turns the columns whose names match a pattern into rows of name and value.",
		.notes = "One row per filled cell, in table order. " FOLDED_TYPE_NOTE
			"The two outputs go before the first folded column. A pattern that matches no column is an error, as no row would be left.",
		.params = PARAMS(
			REQUIRED("columnNamePattern", PARAM_REGEX, "Must match a column's whole name."),
			REQUIRED("columnNameColumn", PARAM_COLUMN, "Receives the pattern's first group, or the whole name if it has none."),
			REQUIRED("columnContentColumn", PARAM_COLUMN, "Receives the value."),
			REMOVE_FOLDED_PARAM),
		.example = EXAMPLE({"columnNamePattern": "l(at|on)", "columnNameColumn": "axis", "columnContentColumn": "degrees"}),
		.compile = compile_pattern_fold,
	},
	{
		.name = "SplitFold",
		.summary = "Splits a cell and makes a row for each chunk.",
		.notes = "A cell without the separator passes unchanged, and is not trimmed. A cell with no chunk keeps its row, once.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "Overwritten by each chunk."),
			REQUIRED("separator", PARAM_STRING, "Literal text."),
			OPTIONAL("keepEmptyChunks", PARAM_BOOLEAN, "false", "Make a row for an empty chunk too."),
			OPTIONAL("trimSpaces", PARAM_BOOLEAN, "true", "Trim each chunk.")),
		.example = EXAMPLE({"column": "tags", "separator": ","}),
		.compile = compile_split_fold,
	},
	{
		.name = "ArrayFold",
		.summary = "Makes a row for each element of an array.",
		.notes = "An empty array, an empty cell or anything that is not an array gives no row. Only the top level of a JSON array is opened. "
			"An SQL array gives its element type, in all its dimensions.",
		.params = PARAMS(REQUIRED("column", PARAM_COLUMN, "Overwritten by each element.")),
		.example = EXAMPLE({"column": "items"}),
		.compile = compile_array_fold,
	},
	{
		.name = "ObjectFoldProcessor",
		.summary = "Makes a row for each member of a JSON object.",
		.notes = "`<column>_key` and `<column>_val` take the place of the column.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The objects."),
			OPTIONAL("emitEmptyObject", PARAM_BOOLEAN, "false", "Keep a row for `{}`."),
			OPTIONAL("emitNonObject", PARAM_BOOLEAN, "false", "Keep a row for a cell that is empty or not an object.")),
		.example = EXAMPLE({"column": "details"}),
		.compile = compile_object_fold,
	},
	{}
};
/* clang-format on */
