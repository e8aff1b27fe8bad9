/*-------------------------------------------------------------------------
 * recode.c
 *	  Processors that map each cell of one column to another value.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/json.h"

#include "compiler/processor.h"
#include "functions/common/slice_map.h"
#include "processors/operands.h"
#include "sqlgen/match.h"

/* A longer mapping is searched as jsonb, in logarithmic time. */
constexpr int MAX_CASE_BRANCHES = 16;

/* "pairs" alternates keys and results. */
static SqlExpr *
mapped_by_case(SqlExpr *key, const List *pairs, const char *otherwise)
{
	List *branches = NIL;

	for (int i = 0; i < list_length(pairs); i += 2)
	{
		const char *from = list_nth(pairs, i);

		branches = lappend(branches, from[0] ? sql_compare(key, "=", sql_string(from))
											 : cell_is_empty(key));
		branches = lappend(branches, cell_constant(list_nth(pairs, i + 1), TEXTOID));
	}
	return sql_case(TEXTOID, branches, otherwise[0] ? sql_string(otherwise) : nullptr);
}

static SqlExpr *
mapped_by_json(SqlExpr *key, const List *pairs, const char *otherwise)
{
	StringInfoData json;

	initStringInfo(&json);
	foreach_ptr(const char, text, pairs)
	{
		int i = foreach_current_index(text);

		appendStringInfoString(&json, i == 0 ? "{" : i % 2 ? ": " : ", ");
		escape_json(&json, text);
	}
	appendStringInfoChar(&json, '}');
	return sql_template(TEXTOID, "nullif(coalesce($1 ->> coalesce($2, ''), $3), '')",
						sql_literal(json.data, JSONBOID), key, sql_string(otherwise));
}

static void
compile_switch_case(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inputColumn");
	Normalization normalization = step_choice(step, "normalization");
	const char *otherwise =
		expand_defined_variables(step, step_string(step, "defaultValue"));
	List *mapping = step_objects(step, "mapping");
	SliceMap *seen = slice_map_create(list_length(mapping));
	List *pairs = NIL;

	foreach_ptr(ScriptValue, pair, mapping)
	{
		const char *from =
			match_key_of(match_spelling(input->value,
										script_string(script_member(pair, "from"), "from")),
						 normalization);
		const char *to = script_string(script_member(pair, "to"), "to");

		if (slice_map_get(seen, slice_of_cstring(from)))
			continue;
		slice_map_put(seen, slice_of_cstring(from), pair);
		pairs = lappend(lappend(pairs, (void *) from),
						(void *) expand_defined_variables(step, to));
	}

	SqlExpr *key = sql_shared(match_whole_key(input->value, normalization));
	bool is_long = list_length(pairs) > 2 * MAX_CASE_BRANCHES;

	column_output(pipeline, input, step_string(step, "outputColumn"),
				  (is_long ? mapped_by_json : mapped_by_case)(key, pairs, otherwise));
}

static void
compile_boolean_not(Pipeline *pipeline, const Step *step)
{
	Column *column = step_column(pipeline, "column");
	CellClass class = cell_class(column->value);
	SqlExpr *text = cell_text(column->value);

	if (class == CELL_BOOLEAN)
		column_update(pipeline, column, sql_not(column->value));
	else if (class != CELL_FLOAT && !cell_is_temporal(column->value))
		column_update(pipeline, column,
					  sql_template(TEXTOID,
								   "coalesce((NOT prepare.to_boolean($1))::text, $1)",
								   text));
}

/* clang-format off */
const Processor recode_processors[] = {
	{
		.name = "SwitchCase",
		.summary = "Maps whole cells to texts.",
		.notes = "The first pair that matches wins, and a `from` of `\"\"` matches empty cells. Other rows get the default, not their input.",
		.params = PARAMS(
			REQUIRED("inputColumn", PARAM_COLUMN, "The column to read."),
			REQUIRED("outputColumn", PARAM_COLUMN, "The result, after the input."),
			REQUIRED("mapping", PARAM_OBJECTS, "Pairs of `from` and `to`."),
			NORMALIZATION_PARAM("normalization"),
			OPTIONAL("defaultValue", PARAM_STRING, nullptr, "For cells that match no pair.")),
		.example = EXAMPLE({"inputColumn": "country", "outputColumn": "market", "mapping": [{"from": "FR", "to": "Europe"}], "defaultValue": "Overseas"}),
		.compile = compile_switch_case,
	},
	{
		.name = "BooleanNot",
		.summary = "Negates booleans, in place.",
		.notes = "In a column of another type, cells such as `yes`, `N` and `1` become the text `true` or `false`, and all others stay.",
		.params = PARAMS(REQUIRED("column", PARAM_COLUMN, "The column to change.")),
		.example = EXAMPLE({"column": "paid"}),
		.compile = compile_boolean_not,
	},
	{}
};
/* clang-format on */
