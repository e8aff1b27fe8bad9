/*-------------------------------------------------------------------------
 * ngrams.h
 *	  Runs of words, with or without gaps.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_NGRAMS_H
#define PREPARE_NGRAMS_H

#include "functions/text/words.h"

constexpr int MAX_NGRAM_SIZE = 10;

typedef struct NGramOptions
{
	int min_size; /* at least 1 */
	int max_size; /* at most MAX_NGRAM_SIZE */
	bool splits_sentences;
	bool skips;
	const char *label; /* starts the error about too many with gaps */
} NGramOptions;

/* A List of Slice: by sentence, then size, then position. */
extern List *find_ngrams(Simplifier *simplifier, const NGramOptions *options, Slice input);

#endif
