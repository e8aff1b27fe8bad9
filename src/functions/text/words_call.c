/*-------------------------------------------------------------------------
 * words_call.c
 *	  The SQL functions on words and n-grams.
 *
 * Each takes a text, the options of WordOptions in their order, and then its own.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice_list.h"
#include "functions/text/words.h"

#define SENTENCE_BREAKS "\n\r.,:;()?!"

/* With gaps, 100 words have 17 million million ten-grams. */
#define MAX_SKIP_GRAMS 1000000

typedef struct NGrams
{
	int min_size;
	int max_size;
	bool splits_sentences;
	bool skips;
	List *found;
} NGrams;

static void *
set_up_simplifier(const Datum *args)
{
	return simplifier_create(&(WordOptions){.normalize = DatumGetBool(args[1]),
											.drop_stop_words = DatumGetBool(args[2]),
											.stem = DatumGetBool(args[3]),
											.sort = DatumGetBool(args[4]),
											.language = TextDatumGetCString(args[5])});
}

PG_FUNCTION_INFO_V1(prepare_simplify);

Datum
prepare_simplify(PG_FUNCTION_ARGS)
{
	return slice_result(
		fcinfo, simplify(call_state(fcinfo, 1, set_up_simplifier), PG_GETARG_SLICE(0)));
}

PG_FUNCTION_INFO_V1(prepare_words);

Datum
prepare_words(PG_FUNCTION_ARGS)
{
	Simplifier *simplifier = call_state(fcinfo, 1, set_up_simplifier);
	Slice cell = PG_GETARG_SLICE(0);

	if (cell.length == 0)
		PG_RETURN_NULL();
	return slices_to_array(simplify_to_words(simplifier, cell));
}

PG_FUNCTION_INFO_V1(prepare_strings_to_json);

Datum
prepare_strings_to_json(PG_FUNCTION_ARGS)
{
	return slice_result(fcinfo, slices_to_json(slices_of_array(PG_GETARG_DATUM(0))));
}

/* Steps to the next choice of positions.  False after the last. */
static bool
advance(int *positions, int size, int word_count, bool skips)
{
	int moved = skips ? size - 1 : 0;

	while (moved >= 0 && positions[moved] == word_count - size + moved)
		moved--;
	if (moved < 0)
		return false;

	positions[moved]++;
	for (int i = moved + 1; i < size; i++)
		positions[i] = positions[i - 1] + 1;
	return true;
}

/* False if there are too many. */
static bool
add_ngrams(NGrams *ngrams, const List *words, int size)
{
	int positions[MAX_NGRAM_SIZE];
	StringInfoData ngram;

	for (int i = 0; i < size; i++)
		positions[i] = i;
	do
	{
		CHECK_FOR_INTERRUPTS();
		if (ngrams->skips && list_length(ngrams->found) == MAX_SKIP_GRAMS)
			return false;

		init_buffer(&ngram, 8 * size);
		for (int i = 0; i < size; i++)
		{
			if (i > 0)
				appendStringInfoCharMacro(&ngram, ' ');
			append_slice(&ngram, *(Slice *) list_nth(words, positions[i]));
		}
		ngrams->found = lappend(ngrams->found, slice_box(slice_of_buffer(&ngram)));
	} while (advance(positions, size, list_length(words), ngrams->skips));
	return true;
}

/* Cuts the next block off the text. */
static Slice
next_block(Slice *rest, bool splits_sentences)
{
	const char *start = rest->data;
	const char *end = slice_end(*rest);
	const char *cut = splits_sentences ? start : end;

	while (cut < end && (*cut > '?' || strchr(SENTENCE_BREAKS, *cut) == NULL))
		cut++;
	*rest = slice_between(cut + (cut < end), end);
	return slice_between(start, cut);
}

PG_FUNCTION_INFO_V1(prepare_ngrams);

Datum
prepare_ngrams(PG_FUNCTION_ARGS)
{
	Simplifier *simplifier = call_state(fcinfo, 1, set_up_simplifier);
	Slice cell = PG_GETARG_SLICE(0);
	NGrams ngrams = {.min_size = PG_GETARG_INT32(6),
					 .max_size = PG_GETARG_INT32(7),
					 .splits_sentences = PG_GETARG_BOOL(8),
					 .skips = PG_GETARG_BOOL(9)};

	if (ngrams.min_size < 1 || ngrams.max_size > MAX_NGRAM_SIZE)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("n-grams must have between 1 and %d words", MAX_NGRAM_SIZE)));
	if (cell.length == 0)
		PG_RETURN_NULL();

	for (Slice rest = cell; rest.length > 0;)
	{
		List *words =
			simplify_to_words(simplifier, next_block(&rest, ngrams.splits_sentences));

		for (int size = ngrams.min_size; size <= Min(ngrams.max_size, list_length(words));
			 size++)
			if (!add_ngrams(&ngrams, words, size))
				ereport(
					ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg_about(text_to_cstring(PG_GETARG_TEXT_PP(10)),
								  "a text has over a million n-grams with gaps", cell),
					 errhint(
						 "Split sentences, lower the largest size, or allow no gaps.")));
	}
	return slices_to_array(ngrams.found);
}
