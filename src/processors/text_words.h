/*-------------------------------------------------------------------------
 * text_words.h
 *	  The params that simplify words, for every step that has them.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_TEXT_WORDS_H
#define PREPARE_TEXT_WORDS_H

#include "compiler/pipeline.h"

/* "simplifies" is the default of the first two: "true" or "false". */
/* clang-format off */
#define SIMPLIFICATION_PARAMS(simplifies) \
	OPTIONAL("normalize", PARAM_BOOLEAN, simplifies, "Lower the case and remove accents."), \
	OPTIONAL("clearStopWords", PARAM_BOOLEAN, simplifies, "Drop the language's stop words, in any case."), \
	OPTIONAL("stem", PARAM_BOOLEAN, "false", "Reduce each word to its stem, in lower case."), \
	OPTIONAL("sortAlphabetically", PARAM_BOOLEAN, "false", "Sort the words by code point."), \
	OPTIONAL("language", PARAM_STRING, "english", "Of the stop words and the stemmer. A suffix `_2021` is ignored.")
/* clang-format on */

/* False, with the step marked unsupported, if the server lacks the language. */
extern bool step_can_simplify(Pipeline *pipeline);

/* The cell's simplified words, joined by spaces. */
extern SqlExpr *step_simplified(Pipeline *pipeline, SqlExpr *cell);

#endif
