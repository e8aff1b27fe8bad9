/*-------------------------------------------------------------------------
 * choice.h
 *	  An argument that names one of a few choices.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_CHOICE_H
#define PREPARE_CHOICE_H

#include "utils/builtins.h"

#include "script/value.h"

/* The position of a text in "A|B|C", ignoring case.  Slow: call it from a CallSetup. */
static inline int
choice_argument(Datum argument, const char *name, const char *choices)
{
	return find_choice(TextDatumGetCString(argument), name, choices);
}

#endif
