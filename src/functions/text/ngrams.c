/*-------------------------------------------------------------------------
 * ngrams.c
 *	  Runs of words, with or without gaps.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/text/ngrams.h"

/* With gaps, 100 words have 17 million million ten-grams. */
constexpr int MAX_SKIP_GRAMS = 1'000'000;

static const bool ends_sentence[PG_UINT8_MAX + 1] = {
	['\n'] = true, ['\r'] = true, ['.'] = true, [','] = true, [':'] = true,
	[';'] = true,  ['('] = true,  [')'] = true, ['?'] = true, ['!'] = true};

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

static Slice
joined_words(const List *words, const int *positions, int size)
{
	StringInfoData ngram;

	init_buffer(&ngram, 12 * size);
	for (int i = 0; i < size; i++)
	{
		if (i > 0)
			appendStringInfoCharMacro(&ngram, ' ');
		append_slice(&ngram, *(Slice *) list_nth(words, positions[i]));
	}
	return slice_of_buffer(&ngram);
}

static List *
add_ngrams(List *ngrams, const NGramOptions *options, const List *words, int size,
		   Slice input)
{
	int positions[MAX_NGRAM_SIZE];

	Assert(size >= 1 && size <= MAX_NGRAM_SIZE);
	for (int i = 0; i < size; i++)
		positions[i] = i;
	do
	{
		CHECK_FOR_INTERRUPTS();
		if (options->skips && list_length(ngrams) == MAX_SKIP_GRAMS)
			ereport(
				ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg_about(options->label, "a text has over a million n-grams with gaps",
							  input),
				 errhint("Split sentences, lower the largest size, or allow no gaps.")));
		ngrams = lappend(ngrams, slice_box(joined_words(words, positions, size)));
	} while (advance(positions, size, list_length(words), options->skips));
	return ngrams;
}

/* Cuts the next sentence, or else everything, off the text. */
static Slice
next_block(Slice *rest, bool splits_sentences)
{
	const char *start = rest->data;
	const char *end = slice_end(*rest);
	const char *cut = splits_sentences ? start : end;

	while (cut < end && !ends_sentence[(uint8) *cut])
		cut++;
	*rest = slice_between(cut + (cut < end), end);
	return slice_between(start, cut);
}

List *
find_ngrams(Simplifier *simplifier, const NGramOptions *options, Slice input)
{
	List *ngrams = NIL;

	for (Slice rest = input; rest.length > 0;)
	{
		List *words =
			simplify_to_words(simplifier, next_block(&rest, options->splits_sentences));
		int largest = Min(options->max_size, list_length(words));

		CHECK_FOR_INTERRUPTS();
		for (int size = options->min_size; size <= largest; size++)
			ngrams = add_ngrams(ngrams, options, words, size, input);
	}
	return ngrams;
}
