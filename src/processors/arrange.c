/*-------------------------------------------------------------------------
 * arrange.c
 *	  Processors that choose, name, move and copy columns.
 *
 * No value is computed, so the columns stay plain references to the source.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"

static void
compile_selector(Pipeline *pipeline, const Step *step)
{
	bool keep = step_boolean(step, "keep");

	/* Keeping a column reads it: a typo would drop the real one. */
	List *selected = keep ? step_scope(pipeline) : step_scope_existing(pipeline);

	foreach_ptr(Column, column, list_copy(pipeline->columns))
	{
		if (list_member_ptr(selected, column) != keep)
			column_drop(pipeline, column);
	}
}

static void
rename_pair(Pipeline *pipeline, const char *from, const char *to)
{
	Column *column = from[0] && to[0] ? column_find_or_warn(pipeline, from) : nullptr;

	if (column)
		column_rename(pipeline, column, to);
}

static void
compile_renamer(Pipeline *pipeline, const Step *step)
{
	if (!step_has(step, "renamings") && step_has(step, "inCol"))
	{
		rename_pair(pipeline, step_string(step, "inCol"), step_string(step, "outCol"));
		return;
	}

	step_require(step, "renamings");
	foreach_ptr(ScriptValue, pair, step_objects(step, "renamings"))
	{
		ScriptValue *from = script_member(pair, "from");
		ScriptValue *to = script_member(pair, "to");

		if (from == nullptr && to == nullptr && pair->items != NIL)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("each item of \"renamings\" needs \"from\" and \"to\"")));
		rename_pair(pipeline, script_string(from, "from"), script_string(to, "to"));
	}
}

static void
compile_reorder(Pipeline *pipeline, const Step *step)
{
	bool before = step_chose(step, "reorderAction", "BEFORE_COLUMN");
	bool after = step_chose(step, "reorderAction", "AFTER_COLUMN");
	bool at_end = step_chose(step, "reorderAction", "AT_END") ||
				  step_chose(step, "reorderAction", "AT_THE_END");
	List *moved = step_scope_existing(pipeline);
	Column *anchor = nullptr;

	if (before || after)
	{
		if (!pipeline->options->missing_as_empty)
			step_require(step, "referenceColumn");
		anchor = column_find_or_warn(pipeline, step_string(step, "referenceColumn"));
		if (anchor == nullptr)
			return;
		moved = list_delete_ptr(moved, anchor);
	}

	pipeline->columns = list_difference_ptr(pipeline->columns, moved);

	int position = at_end ? list_length(pipeline->columns) : 0;

	if (anchor)
		position = column_position(pipeline, anchor) + after;
	foreach_ptr(Column, column, moved)
		column_move(pipeline, column, position++);
}

static void
compile_copier(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inputColumn");

	column_write(pipeline, step_string(step, "outputColumn"), input->value, input);
}

/* clang-format off */
const Processor arrange_processors[] = {
	{
		.name = "ColumnsSelector",
		.summary = "Removes columns, or keeps only some.",
		.notes = "Kept columns stay in table order. Removing a missing column is a warning; keeping one is an error.",
		.params = PARAMS(SCOPE_PARAMS,
			OPTIONAL("keep", PARAM_BOOLEAN, "false", "Keep these columns and remove all others.")),
		.example = EXAMPLE({"columns": ["email", "ip"]}),
		.compile = compile_selector,
	},
	{
		.name = "ColumnRenamer",
		.summary = "Renames columns.",
		.notes = "Pairs apply one after another. Renaming onto an existing name replaces that column, where it stands.",
		.params = PARAMS(
			OPTIONAL("renamings", PARAM_OBJECTS, nullptr, "Pairs of `from` and `to`."),
			IGNORED("inCol"), IGNORED("outCol")),
		.example = EXAMPLE({"renamings": [{"from": "qty", "to": "quantity"}]}),
		.compile = compile_renamer,
	},
	{
		.name = "ColumnReorder",
		.summary = "Moves columns, as one block in the order given.",
		.params = PARAMS(SCOPE_PARAMS,
			CHOICE("reorderAction", "AT_START|AT_END|BEFORE_COLUMN|AFTER_COLUMN|AT_THE_BEGINNING|AT_THE_END", "AT_START", "Where they go."),
			OPTIONAL("referenceColumn", PARAM_COLUMN, nullptr, "The column to go before or after.")),
		.example = EXAMPLE({"columns": ["city"], "reorderAction": "AFTER_COLUMN", "referenceColumn": "id"}),
		.compile = compile_reorder,
	},
	{
		.name = "ColumnCopier",
		.summary = "Copies a column.",
		.params = PARAMS(
			REQUIRED("inputColumn", PARAM_COLUMN, "The column to copy."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The copy, placed after it.")),
		.example = EXAMPLE({"inputColumn": "city", "outputColumn": "town"}),
		.compile = compile_copier,
	},
	{}
};
/* clang-format on */
