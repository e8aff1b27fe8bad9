/*-------------------------------------------------------------------------
 * advice.h
 *	  The steps that would fix a column, and what its reader should know.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ADVICE_H
#define PREPARE_ADVICE_H

#include "explore/tally.h"

typedef struct Advice
{
	const char *script; /* a JSON list of steps, or nullptr */
	const char *note;	/* sentences, or nullptr */
	const char *doubt;	/* the sentence, if any, that says why cells cannot be read */
} Advice;

extern Advice advise(const Tally *tally, MeaningCode meaning);

#endif
