/*-------------------------------------------------------------------------
 * regex.h
 *	  Regular expressions on PCRE2.
 *
 * A Regex lives as long as the memory context it was compiled in.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REGEX_H
#define PREPARE_REGEX_H

#define REGEX_IGNORE_CASE 0x01
#define REGEX_WHOLE 0x02 /* must match all of the text */

typedef struct Regex Regex;

extern Regex *regex_compile(const char *pattern, int flags);

/* Looks for the first match at or after the byte offset "start". */
extern bool regex_find(Regex *regex, const char *text, int length, int start);

#endif
