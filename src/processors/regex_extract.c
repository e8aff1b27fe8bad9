/*-------------------------------------------------------------------------
 * regex_extract.c
 *	  Processors that extract the groups of a pattern into columns.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/text/grok.h"
#include "functions/text/regex.h"
#include "sqlgen/match.h"

/* A pattern over a column, and where its next output goes */
typedef struct Extraction
{
	Pipeline *pipeline;
	SqlExpr *subject;
	SqlExpr *pattern;
	SqlExpr *label;
	SqlExpr *groups; /* all of them, if the pattern has several */
	Column *last;
} Extraction;

static Extraction
start_extraction(Pipeline *pipeline, Column *input, const char *pattern, Regex *regex)
{
	Extraction extraction = {.pipeline = pipeline,
							 .subject = cell_text(input->value),
							 .pattern = sql_string(pattern),
							 .label = sql_step_label(pipeline->step),
							 .last = input};

	if (regex_find(regex, "", 0, 0))
		extraction.subject = cell_or_null(extraction.subject);
	if (regex_group_count(regex) > 1)
		extraction.groups =
			sql_shared(sql_call(TEXTARRAYOID, "prepare.regex_groups", extraction.subject,
								extraction.pattern, extraction.label));
	return extraction;
}

static SqlExpr *
call_on_group(const Extraction *extraction, const char *function, int group)
{
	return sql_call(TEXTOID, function, extraction->subject, extraction->pattern,
					sql_integer(group), extraction->label);
}

static SqlExpr *
first_occurrence(const Extraction *extraction, int group)
{
	if (extraction->groups)
		return sql_template(TEXTOID, "($1)[$2]", extraction->groups, sql_integer(group));
	return call_on_group(extraction, "prepare.regex_extract", group);
}

static SqlExpr *
is_found(const Extraction *extraction)
{
	return sql_call(BOOLOID, "coalesce",
					sql_call(BOOLOID, "prepare.regex_like", extraction->subject,
							 extraction->pattern, extraction->label),
					sql_boolean(false));
}

static void
add_output(Extraction *extraction, const char *name, SqlExpr *value)
{
	bool is_new = column_target(extraction->pipeline, name) == nullptr;
	Column *column = column_write(extraction->pipeline, name, value, extraction->last);

	if (is_new)
		extraction->last = column;
}

static void
compile_regexp_extractor(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "column");
	const char *pattern = expand_defined_variables(step, step_string(step, "pattern"));
	const char *prefix = step_string(step, "prefix");
	Regex *regex = regex_compile(pattern, 0);
	Extraction extraction = start_extraction(pipeline, input, pattern, regex);

	for (int group = 1; group <= regex_group_count(regex); group++)
	{
		const char *name = regex_group_name(regex, group);

		add_output(&extraction,
				   name ? psprintf("%s%s", prefix, name) : psprintf("%s%d", prefix, group),
				   step_boolean(step, "extractAllOccurrences")
					   ? call_on_group(&extraction, "prepare.regex_extract_all", group)
					   : first_occurrence(&extraction, group));
	}

	if (step_boolean(step, "found_col"))
		add_output(&extraction, psprintf("%sfound", prefix), is_found(&extraction));
	else if (regex_group_count(regex) == 0)
		report_note(pipeline->report, "adds no column, as the pattern has no group",
					"Put the part to extract in parentheses.");
}

/* The groups from "first" on that have its name.  Their names are struck off. */
static List *
take_namesakes(const Extraction *extraction, List *names, int first)
{
	const char *name = list_nth(names, first);
	List *values = NIL;

	for (int i = first; i < list_length(names); i++)
	{
		if (list_nth(names, i) && strcmp(list_nth(names, i), name) == 0)
		{
			values = lappend(values, first_occurrence(extraction, i + 1));
			lfirst(list_nth_cell(names, i)) = nullptr;
		}
	}
	return values;
}

static void
compile_grok(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "sourceColumn");
	Grok grok = grok_compile(step_string(step, "grokPattern"));
	Extraction extraction = start_extraction(pipeline, input, grok.pattern, grok.regex);

	foreach_ptr(const char, name, grok.names)
	{
		if (name == nullptr)
			continue;

		List *values = take_namesakes(&extraction, grok.names, foreach_current_index(name));

		add_output(&extraction, name,
				   list_length(values) > 1 ? sql_call_list(TEXTOID, "coalesce", values)
										   : linitial(values));
	}

	if (step_boolean(step, "found_col"))
		add_output(&extraction, step_string(step, "found_col_name"), is_found(&extraction));
}

/* clang-format off */
const Processor regex_extract_processors[] = {
	{
		.name = "RegexpExtractor",
		.summary = "Extracts the groups of a regular expression into columns.",
		.notes = "Each group gives a text column after the input, named by the prefix and the group's name, or its number from 1. "
			"The pattern is not anchored, and its first match is used. No match gives empty cells.",
		.params = PARAMS(
			REQUIRED("column", PARAM_COLUMN, "The column to search."),
			REQUIRED("pattern", PARAM_REGEX, "A Java regular expression with groups."),
			OPTIONAL("prefix", PARAM_STRING, nullptr, "Starts the name of each new column."),
			OPTIONAL("found_col", PARAM_BOOLEAN, "false", "Add the boolean `<prefix>found`, which is false for an empty cell."),
			OPTIONAL("extractAllOccurrences", PARAM_BOOLEAN, "false", "Give each group over all matches, as a JSON array. It has `null` where the group took no part.")),
		.example = EXAMPLE({"column": "note", "pattern": "door (?<door>[0-9]+)"}),
		.compile = compile_regexp_extractor,
	},
	{
		.name = "GrokProcessor",
		.summary = "Extracts columns with a grok pattern.",
		.notes = "`%{NAME}` stands for a pattern of the [library](functions/text.md#grok-patterns). `%{NAME:out}` and `(?<out>...)` give the text column `out`, unless that is `UNWANTED`. "
			"Names inside library patterns give columns too; their unnamed parts do not. A name that is used twice takes its first filled value. "
			"A type after a name, as in `%{INT:n:int}` or `%{INT:n;int}`, is ignored. The pattern is not anchored.",
		.params = PARAMS(
			REQUIRED("sourceColumn", PARAM_COLUMN, "The column to search."),
			REQUIRED("grokPattern", PARAM_REGEX, "A regular expression that may use library patterns."),
			OPTIONAL("found_col", PARAM_BOOLEAN, "false", "Add a boolean column that says whether it matched."),
			OPTIONAL("found_col_name", PARAM_COLUMN, "found", "That column's name.")),
		.example = EXAMPLE({"sourceColumn": "agent", "grokPattern": "%{WORD:program}/%{NUMBER:version}"}),
		.compile = compile_grok,
	},
	{}
};
/* clang-format on */
