/*-------------------------------------------------------------------------
 * value_match.c
 *	  Processors that filter, flag and count by matching values.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "compiler/processor.h"
#include "processors/actions.h"
#include "sqlgen/match.h"

typedef struct ValueTest
{
	Pipeline *pipeline;
	List *values;
	MatchMode mode;
	bool matches_empty;
	bool is_inverted;
} ValueTest;

static MatchMode
step_match_mode(const Step *step)
{
	return (MatchMode){step_choice(step, "matchingMode"),
					   step_choice(step, "normalizationMode"), step};
}

/* "yes" for a boolean looks right, and would otherwise match nothing without a word. */
static void
note_impossible_values(const ValueTest *test, const SqlExpr *cell)
{
	if (step_chose(test->mode.step, "appliesTo", "ALL"))
		return;

	foreach_ptr(const char, value, test->values)
	{
		if (value[0] && !match_is_possible(cell, match_spelling(cell, value), test->mode))
		{
			report_note(test->pipeline->report, nullptr,
						psprintf("No value of type %s is written \"%s\".",
								 format_type_be(cell->typid), value));
			return;
		}
	}
}

static SqlExpr *
test_value(SqlExpr *cell, void *context)
{
	const ValueTest *test = context;
	SqlExpr *matches = match_any(cell, test->values, test->mode);

	note_impossible_values(test, cell);
	if (test->matches_empty)
		matches = matches->constant ? cell_is_empty(cell)
									: sql_or(list_make2(cell_is_empty(cell), matches));
	return test->is_inverted ? sql_is_not_true(matches) : matches;
}

static void
compile_on_value(Pipeline *pipeline, const Step *step)
{
	ValueTest test = {.pipeline = pipeline,
					  .mode = step_match_mode(step),
					  .is_inverted = step_boolean(step, "exclude")};

	foreach_ptr(const char, value, step_strings(step, "values"))
		test.values =
			lappend(test.values, (void *) (test.mode.matching == MATCHING_PATTERN
											   ? expand_defined_variables(step, value)
											   : expand_variables(step, value)));
	test.matches_empty = step_boolean(step, "processNullOrEmptyValues") &&
						 match_accepts_empty(test.values, test.mode);
	apply_cell_action(pipeline, test_value, &test);
}

static SqlExpr *
count_matches(SqlExpr *cell, const char *pattern, MatchMode mode)
{
	if (mode.matching == MATCHING_PATTERN)
		return match_regex_call(INT8OID, "prepare.regex_count", cell_or_null(cell), pattern,
								mode);
	if (mode.matching == MATCHING_SUBSTRING)
		return sql_template(INT8OID, "prepare.split_count($1, $2, true) - 1",
							match_key(cell, mode.normalization),
							sql_string(match_key_of(pattern, mode.normalization)));
	return sql_case(INT8OID,
					list_make4(match_any(cell, list_make1((void *) pattern), mode),
							   sql_bigint(1), cell_is_filled(cell), sql_bigint(0)),
					nullptr);
}

static void
compile_match_counter(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	const char *pattern = expand_defined_variables(step, step_string(step, "pattern"));

	step_require(step, "outCol");
	column_write(pipeline, step_string(step, "outCol"),
				 count_matches(input->value, pattern, step_match_mode(step)), input);
}

/* clang-format off */
#define ON_VALUE_PARAMS(action) PARAMS(SCOPE_PARAMS, ACTION_PARAMS(action), \
	REQUIRED("values", PARAM_STRINGS, "A cell matches if any of these does."), \
	MATCHING_PARAM("matchingMode"), NORMALIZATION_PARAM("normalizationMode"), \
	OPTIONAL("exclude", PARAM_BOOLEAN, "false", "Inverts the result for each cell, empty ones too."), \
	OPTIONAL("processNullOrEmptyValues", PARAM_BOOLEAN, "false", "Test an empty cell as `\"\"`. Otherwise it matches nothing."))

const Processor value_match_processors[] = {
	{
		.name = "FilterOnValue",
		.summary = "Keeps or removes rows, or clears cells, that match some values.",
		.notes = "The test is on the cell's text, so `1` does not match `1.0`, except in a float or `numeric` column; the report hints at a value that the column's type cannot have. "
			"An exact match of whole cells can use an index on the column, whatever its type. Values may hold `${variables}`.",
		.params = ON_VALUE_PARAMS(nullptr),
		.example = EXAMPLE({"columns": ["country"], "values": ["FR", "DE"], "action": "KEEP_ROW"}),
		.compile = compile_on_value,
	},
	{
		.name = "FlagOnValue",
		.summary = "Flags the rows that match some values.",
		.notes = "Matches as `FilterOnValue` does.",
		.params = ON_VALUE_PARAMS("FLAG"),
		.example = EXAMPLE({"columns": ["tags"], "values": ["gift"], "matchingMode": "SUBSTRING", "flagColumn": "is_gift"}),
		.compile = compile_on_value,
	},
	{
		.name = "MatchCounter",
		.summary = "Counts the occurrences of a text or a pattern in each cell.",
		.notes = "Occurrences do not overlap. An empty cell gives an empty count.",
		.params = PARAMS(
			REQUIRED("inCol", PARAM_COLUMN, "The column to search."),
			REQUIRED("outCol", PARAM_COLUMN, "The count, placed after it."),
			REQUIRED("pattern", PARAM_STRING, "What to count."),
			MATCHING_PARAM("matchingMode"), NORMALIZATION_PARAM("normalizationMode")),
		.example = EXAMPLE({"inCol": "note", "outCol": "spaces", "pattern": " ", "matchingMode": "SUBSTRING"}),
		.compile = compile_match_counter,
	},
	{}
};
/* clang-format on */
