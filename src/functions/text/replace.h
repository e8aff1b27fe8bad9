/*-------------------------------------------------------------------------
 * replace.h
 *	  Replacing by many rules, each of which works on the result of the one before.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REPLACE_H
#define PREPARE_REPLACE_H

#include "functions/text/letters.h"

typedef struct ReplaceRule
{
	Slice from;
	Slice to;
} ReplaceRule;

typedef struct ReplaceOptions
{
	Matching matching;
	Normalization normalization;
	bool first_only; /* stop after the first rule that matches */
	const char *label;
} ReplaceOptions;

/*
 * For rules on whole cells: follows each chain to its end.  Returns rules of which at
 * most one applies to a cell, with keys for "from".
 */
extern List *replace_resolve(const List *rules, const ReplaceOptions *options);

/* Lives as long as the current memory context.  An invalid pattern is an error. */
typedef struct Replacer Replacer;

extern Replacer *replacer_create(const List *rules, const ReplaceOptions *options);

#endif
