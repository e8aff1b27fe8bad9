/*-------------------------------------------------------------------------
 * text_words.c
 *	  Processors that cut text into words and n-grams, and simplify them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "compiler/processor.h"
#include "functions/text/ngrams.h"
#include "processors/parts.h"
#include "processors/text_words.h"
#include "sqlgen/match.h"

static WordOptions
word_options(const Step *step)
{
	return (WordOptions){
		.normalize = step_boolean(step, "normalize"),
		.drop_stop_words = step_boolean(step, "clearStopWords"),
		.stem = step_boolean(step, "stem"),
		.sort = step_boolean(step, "sortAlphabetically"),
		.language = step_has(step, "language") ? step_string(step, "language") : "english"};
}

bool
step_can_simplify(Pipeline *pipeline)
{
	WordOptions options = word_options(pipeline->step);
	const char *problem = word_options_problem(&options);

	if (problem)
		step_unsupported(
			pipeline, problem,
			"Turn that param off. Stop words can be added as a file LANGUAGE.stop in the server's folder tsearch_data.");
	return problem == nullptr;
}

static List *
word_arguments(const Step *step, SqlExpr *cell)
{
	WordOptions options = word_options(step);

	return SQL_LIST(cell_text(cell), sql_boolean(options.normalize),
					sql_boolean(options.drop_stop_words), sql_boolean(options.stem),
					sql_boolean(options.sort), sql_string(options.language));
}

SqlExpr *
step_simplified(Pipeline *pipeline, SqlExpr *cell)
{
	return sql_call_list(TEXTOID, "prepare.simplify", word_arguments(pipeline->step, cell));
}

static void
compile_simplifier(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");

	if (step_can_simplify(pipeline))
		column_output(pipeline, input, step_string(step, "outCol"),
					  step_simplified(pipeline, input->value));
}

/* The function gives a text[], and has a twin whose name ends in "_to_json". */
static void
write_tokens(Pipeline *pipeline, Column *input, const char *function, const List *args)
{
	const Step *step = pipeline->step;
	SqlExpr *tokens = sql_call_list(TEXTARRAYOID, function, args);
	SqlExpr *result;

	if (step_chose(step, "operation", "SPLIT"))
	{
		parts_to_columns(pipeline, tokens, parts_width(pipeline, parts_count(tokens), 0), 0,
						 step_has(step, "prefix") ? step_string(step, "prefix")
												  : psprintf("%s_", input->name),
						 input);
		return;
	}

	if (step_chose(step, "operation", "FOLD"))
		result = linitial(parts_to_rows(
			pipeline,
			sql_template(TEXTARRAYOID, "coalesce(nullif($1, '{}'), ARRAY[NULL])", tokens)));
	else
		result = sql_call_list(TEXTOID, psprintf("%s_to_json", function), args);
	column_output(pipeline, input, step_string(step, "outCol"), result);
}

static void
compile_tokenizer(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	List *args = word_arguments(step, input->value);

	if (step_can_simplify(pipeline))
		write_tokens(pipeline, input, "prepare.words", args);
}

static void
compile_ngrams(Pipeline *pipeline, const Step *step)
{
	Column *input = step_column(pipeline, "inCol");
	List *args = word_arguments(step, input->value);
	List *own =
		list_make5(sql_integer(step_integer_between(step, "nmin", 1, MAX_NGRAM_SIZE)),
				   sql_integer(step_integer_between(step, "nmax", 1, MAX_NGRAM_SIZE)),
				   sql_boolean(step_boolean(step, "sentenceSplit")),
				   sql_boolean(step_boolean(step, "skip")), sql_step_label(step));

	if (step_can_simplify(pipeline))
		write_tokens(pipeline, input, "prepare.ngrams", list_concat(args, own));
}

/* clang-format off */
#define WORD_PARAMS(simplifies) \
	REQUIRED("inCol", PARAM_COLUMN, "The text."), \
	OPTIONAL("outCol", PARAM_COLUMN, nullptr, "A new column, placed after it. By default the work is in place."), \
	SIMPLIFICATION_PARAMS(simplifies)

#define TOKEN_PARAMS \
	CHOICE("operation", "TO_JSON|FOLD|SPLIT", "TO_JSON", "Give a JSON array, a row for each, or a column for each."), \
	OPTIONAL("prefix", PARAM_STRING, nullptr, "With `SPLIT`: comes before each column's number, from 0. By default the input's name and `_`.")

const Processor text_words_processors[] = {
	{
		.name = "TextSimplifierProcessor",
		.summary = "Reduces text to its simplified words, joined by spaces.",
		.notes = "A word is a run of letters and digits, so punctuation always goes. The options apply in the order listed. "
			"Stop words and stemmers are those of PostgreSQL's text search; Dataiku's stop words differ. A language that PostgreSQL lacks makes the step unsupported.",
		.params = PARAMS(WORD_PARAMS("false")),
		.example = EXAMPLE({"inCol": "note", "normalize": true, "clearStopWords": true, "stem": true}),
		.compile = compile_simplifier,
	},
	{
		.name = "Tokenizer",
		.summary = "Cuts text into words, as an array, rows or columns.",
		.notes = "Words are those of `TextSimplifierProcessor`. `FOLD` keeps a row that has no words, once. `SPLIT` finds its columns as `ColumnSplitter` does.",
		.params = PARAMS(WORD_PARAMS("false"), TOKEN_PARAMS),
		.example = EXAMPLE({"inCol": "note", "outCol": "word", "operation": "FOLD", "normalize": true}),
		.compile = compile_tokenizer,
	},
	{
		.name = "NGramExtract",
		.summary = "Extracts runs of words, as an array, rows or columns.",
		.notes = "Works as `Tokenizer` does. N-grams come by sentence, then size, then position. With `skip`, a cell that has over a million is an error.",
		.params = PARAMS(WORD_PARAMS("true"), TOKEN_PARAMS,
			OPTIONAL("nmin", PARAM_INTEGER, "2", "The fewest words in one."),
			OPTIONAL("nmax", PARAM_INTEGER, "2", "The most, up to 10."),
			OPTIONAL("sentenceSplit", PARAM_BOOLEAN, "true", "Never cross a line break or any of `.,:;()?!`."),
			OPTIONAL("skip", PARAM_BOOLEAN, "false", "Also combine words that are not adjacent, in their order.")),
		.example = EXAMPLE({"inCol": "note", "outCol": "pairs"}),
		.compile = compile_ngrams,
	},
	{}
};
/* clang-format on */
