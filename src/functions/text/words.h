/*-------------------------------------------------------------------------
 * words.h
 *	  Cutting text into words, and simplifying them.
 *
 * A word is a run of letters and digits, with their marks.  Stemmers and stop words are
 * those of the server's text search.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_WORDS_H
#define PREPARE_WORDS_H

#include "functions/common/slice.h"

/* In the order in which they apply */
typedef struct WordOptions
{
	bool normalize; /* lower case, no accents */
	bool drop_stop_words;
	bool stem;
	bool sort;
	const char *language; /* "english"; a suffix "_2021" is ignored */
} WordOptions;

typedef struct Simplifier Simplifier;

/* Returns what the server lacks for these options, as a phrase, or nullptr. */
extern const char *word_options_problem(const WordOptions *options);

/* Lives as long as the current memory context.  A problem is an error. */
extern Simplifier *simplifier_create(const WordOptions *options);

/* A List of Slice. */
extern List *simplify_to_words(Simplifier *simplifier, Slice input);

#endif
