/*-------------------------------------------------------------------------
 * grok.h
 *	  Grok patterns: regular expressions that use a library of named ones.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_GROK_H
#define PREPARE_GROK_H

#include "functions/text/regex.h"

typedef struct Grok
{
	const char *pattern; /* as a plain regular expression */
	Regex *regex;
	List *names; /* one per group; nullptr for a group that gives no column */
} Grok;

extern Grok grok_compile(const char *pattern);

#endif
