/*-------------------------------------------------------------------------
 * keyed_text.h
 *	  A text's key, which knows what part of the text each of its parts came from.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_KEYED_TEXT_H
#define PREPARE_KEYED_TEXT_H

#include "functions/text/letters.h"

typedef struct KeyedText
{
	Slice original;
	Slice key;
	bool lines_up; /* byte for byte */
	Normalization normalization;
	int *origins; /* otherwise for each byte of the key and its end, once needed */
} KeyedText;

extern KeyedText keyed_text(Slice input, Normalization normalization);

/* The whole characters of the original, accents included, behind a part of the key. */
extern Slice keyed_original(KeyedText *keyed, Slice part);

#endif
