/*-------------------------------------------------------------------------
 * letters.h
 *	  Case and accents, by Unicode's rules for no language in particular.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_LETTERS_H
#define PREPARE_LETTERS_H

#include "functions/slice.h"

/* In the order of NORMALIZATION_CHOICES */
typedef enum Normalization
{
	NORMALIZATION_EXACT,
	NORMALIZATION_LOWERCASE,  /* ignores case */
	NORMALIZATION_NORMALIZED, /* ignores case and accents */
} Normalization;

#define NORMALIZATION_CHOICES "EXACT|LOWERCASE|NORMALIZED"

/* Full mappings: the upper case of a sharp s is "SS". */
extern Slice letters_lower(Slice input);
extern Slice letters_upper(Slice input);

/* The first character as a capital, and the rest as it is. */
extern Slice letters_capitalize(Slice input);

/*
 * Each word as a capital and then lower case.  Words start after white space, and
 * after any of the ASCII characters in "delimiters".
 */
extern Slice letters_title(Slice input, const char *delimiters);

/* Lower case without accents, in NFC. */
extern Slice letters_fold(Slice input);

/* Two texts match under a normalization when their keys are equal. */
extern Slice letters_key(Slice input, Normalization normalization);

#endif
