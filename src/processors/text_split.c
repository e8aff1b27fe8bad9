/*-------------------------------------------------------------------------
 * text_split.c
 *	  Processors that cut text at separators.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/text/regex.h"
#include "processors/parts.h"
#include "sqlgen/match.h"

/* Up to this many, finding each chunk afresh is quicker than making an array. */
constexpr int MAX_DIRECT_CHUNKS = 4;

static void
compile_column_splitter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	const char *prefix = step_string(step, "outColPrefix");
	bool keeps_empty = step_boolean(step, "keepEmptyChunks");
	int limit = step_boolean(step, "limitOutput")
					? step_integer_between(step, "limit", 1, PG_INT32_MAX)
					: 0;
	bool from_end = limit > 0 && step_chose(step, "startFrom", "end");
	SqlExpr *cell = cell_text(input->value);

	step_require(step, "separator");

	SqlExpr *separator = sql_string(step_string(step, "separator"));
	List *args = list_make3(cell, separator, sql_boolean(keeps_empty));
	List *limited = lappend(list_copy(args), sql_integer(from_end ? -limit : limit));

	if (step_chose(step, "target", "JSON"))
	{
		column_output(pipeline, input, prefix,
					  sql_call_list(TEXTOID, "prepare.split_to_json", limited));
		return;
	}

	SqlExpr *count = sql_call_list(INT8OID, "prepare.split_count", args);
	int width = parts_width(pipeline, count, limit);
	List *values = NIL;

	if ((from_end && limit > 1) || width > MAX_DIRECT_CHUNKS)
	{
		parts_to_columns(pipeline, sql_call_list(TEXTARRAYOID, "prepare.split", limited),
						 width, limit, prefix, input);
		return;
	}

	if (width != limit)
		parts_guard(pipeline, count, width, cell);
	for (int i = 1; i <= width; i++)
	{
		SqlExpr *number = sql_integer(from_end ? -1 : i);

		/* Without the guard, built-in functions can make the whole step. */
		values = lappend(values, keeps_empty && width == limit
									 ? cell_or_null(sql_call(TEXTOID, "split_part", cell,
															 separator, number))
									 : sql_call_list(TEXTOID, "prepare.split_chunk",
													 lappend(list_copy(args), number)));
	}
	parts_write(pipeline, prefix, values, input);
}

static List *
enabled_separators(const Step *step)
{
	List *separators = NIL;

	if (!step_has(step, "separators"))
		return list_make4("\n\n", "\n", " ", "");

	foreach_ptr(ScriptValue, item, script_items(step_param(step, "separators")))
	{
		bool is_object = item->kind == SCRIPT_OBJECT;
		ScriptValue *enabled = is_object ? script_member(item, "enabled") : nullptr;
		const char *value =
			script_string(is_object ? script_member(item, "value") : item, "value");

		if (enabled && !script_boolean(enabled, "enabled"))
			continue;
		if (step_boolean(step, "isRegex"))
			regex_compile(value, 0);
		separators = lappend(separators, (void *) value);
	}
	if (separators == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("at least one of \"separators\" must be enabled")));
	return separators;
}

static void
compile_chunks(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	int size = step_integer_between(step, "chunkSize", 1, PG_INT32_MAX);
	List *values = parts_to_rows(
		pipeline,
		sql_call(TEXTARRAYOID, "prepare.chunks", cell_text(input->value), sql_integer(size),
				 sql_integer(step_integer_between(step, "chunkOverlap", 0, size - 1)),
				 sql_strings(enabled_separators(step)),
				 sql_boolean(step_boolean(step, "isRegex")),
				 sql_boolean(step_boolean(step, "keepSeparator")),
				 sql_boolean(step_boolean(step, "stripWhitespace")), sql_step_label(step)));
	Column *output =
		column_output(pipeline, input, step_string(step, "outCol"), linitial(values));

	step_optional_output(
		pipeline, "chunkIdCol",
		sql_operator(INT8OID, sql_cast(lsecond(values), INT8OID), "-", sql_integer(1)),
		output);
}

/* clang-format off */
const Processor text_split_processors[] = {
	{
		.name = "ColumnSplitter",
		.summary = "Splits a column at a separator, into columns or a JSON array.",
		.notes = "The input stays, and chunks are not trimmed. There are as many columns as the longest row needs when the recipe is compiled, and at least one. "
			"A later row that needs more is an error until the recipe is refreshed. Chunks beyond `limit` are left out.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The column to split."),
			REQUIRED("separator", PARAM_STRING, "One or more characters, taken literally."),
			REQUIRED("outColPrefix", PARAM_STRING, "Comes before each column's number, from 0. With `JSON`, the whole name."),
			CHOICE("target", "COLUMNS|JSON", "COLUMNS", "What to make."),
			OPTIONAL("keepEmptyChunks", PARAM_BOOLEAN, "false", "Keep empty chunks in their places."),
			OPTIONAL("limitOutput", PARAM_BOOLEAN, "false", "Keep only some chunks."),
			OPTIONAL("limit", PARAM_INTEGER, nullptr, "How many."),
			CHOICE("startFrom", "beginning|end", "beginning", "Keep the first or the last ones. Either way they stay in order.")),
		.example = EXAMPLE({"inCol": "tags", "separator": ",", "outColPrefix": "tag_"}),
		.compile = compile_column_splitter,
	},
	{
		.name = "SplitIntoChunks",
		.summary = "Cuts long text into overlapping chunks, a row for each.",
		.notes = "The text is cut at the first separator that occurs in it, and the pieces are packed into chunks. "
			"A piece that is too long is cut at the later separators, or kept whole if none occurs. An empty or blank cell gives no row.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The text."),
			REQUIRED("outCol", PARAM_COLUMN, "The chunk, placed after it."),
			OPTIONAL("chunkIdCol", PARAM_COLUMN, nullptr, "A column for the chunk's number within its text, from 0."),
			OPTIONAL("chunkSize", PARAM_INTEGER, "4000", "The most characters in a chunk."),
			OPTIONAL("chunkOverlap", PARAM_INTEGER, "200", "The most that it repeats from the one before. Less than `chunkSize`."),
			OPTIONAL("separators", PARAM_OBJECTS, nullptr, "Each a `value` and `enabled`, best first. By default a blank line, a line break, a space and `\"\"`, which cuts anywhere."),
			OPTIONAL("isRegex", PARAM_BOOLEAN, "false", "Separators are regular expressions."),
			OPTIONAL("keepSeparator", PARAM_BOOLEAN, "true", "A separator starts the piece after it. Otherwise it is dropped where chunks meet."),
			OPTIONAL("stripWhitespace", PARAM_BOOLEAN, "true", "Trim chunks, and drop those left empty.")),
		.example = EXAMPLE({"inCol": "note", "outCol": "chunk", "chunkSize": 20, "chunkOverlap": 5}),
		.compile = compile_chunks,
	},
	{}
};
/* clang-format on */
