/*-------------------------------------------------------------------------
 * letters.h
 *	  Case and accents, by Unicode's rules for no language in particular.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_LETTERS_H
#define PREPARE_LETTERS_H

#include "functions/common/slice.h"

/* In the order of NORMALIZATION_CHOICES */
typedef enum Normalization
{
	NORMALIZATION_EXACT,
	NORMALIZATION_LOWERCASE,  /* ignores case */
	NORMALIZATION_NORMALIZED, /* ignores case and accents */
} Normalization;

#define NORMALIZATION_CHOICES "EXACT|LOWERCASE|NORMALIZED"

/* In the order of MATCHING_CHOICES */
typedef enum Matching
{
	MATCHING_FULL_STRING,
	MATCHING_SUBSTRING,
	MATCHING_PATTERN,
} Matching;

#define MATCHING_CHOICES "FULL_STRING|SUBSTRING|PATTERN"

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

/*
 * The bytes that one character adds to a key that is not EXACT: 0 for an accent, and
 * -1 if it may combine with the character before it.
 */
extern int letters_key_length(Slice character, Normalization normalization);

#endif
