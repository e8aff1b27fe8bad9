/*-------------------------------------------------------------------------
 * regex.h
 *	  Java's regular expressions, run by PCRE2.
 *
 * A Regex lives as long as the memory context it was compiled in.  It remembers its
 * last match, which points into the text that was searched.
 *
 * Matching can be cancelled.  It raises an error that names the text when it would
 * take far more work than the length of that text explains.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REGEX_H
#define PREPARE_REGEX_H

#include "functions/text/keyed_text.h"

constexpr int REGEX_IGNORE_CASE = 0x01;		  /* as (?iu) */
constexpr int REGEX_WHOLE = 0x02;			  /* must match all of the text */
constexpr int REGEX_IGNORE_ASCII_CASE = 0x04; /* as (?i) */

typedef struct Regex Regex;

extern Regex *regex_compile(const char *pattern, int flags);

/* For an invalid pattern, returns nullptr and says what is wrong with it. */
extern Regex *regex_try_compile(const char *pattern, int flags, const char **problem);

/* Starts the error about too much work with a label such as "step 3 (FindReplace)". */
extern void regex_set_label(Regex *regex, const char *label);

/* A pattern that matches just this text. */
extern char *regex_quote(const char *literal);

/* The pattern with the flags for that.  One that ignores accents is for a text's key. */
extern const char *regex_normalized(const char *pattern, Normalization normalization);

/* Groups count from 1.  One without a name gives nullptr. */
extern int regex_group_count(const Regex *regex);
extern const char *regex_group_name(const Regex *regex, int group);

/* Looks for the first match at or after the byte offset "start". */
extern bool regex_find(Regex *regex, const char *text, int length, int start);

/* After a match, looks for the next one that does not overlap it. */
extern bool regex_find_next(Regex *regex);

/* Of the last match, where 0 is all of it.  NO_SLICE for a group that took no part. */
extern Slice regex_group(const Regex *regex, int group);

/*
 * In regex_edit.c
 */

/* Replacement text, in which $1 and ${name} are groups, and a backslash quotes. */
typedef struct RegexReplacement RegexReplacement;

extern RegexReplacement *regex_replacement(const Regex *regex, Slice replacement);
extern RegexReplacement *regex_try_replacement(const Regex *regex, Slice replacement,
											   const char **problem);

/* Replaces every match.  "matched" may be nullptr. */
extern Slice regex_replace(Regex *regex, Slice input, const RegexReplacement *replacement,
						   bool *matched);

/* The same, but looks for the matches in the text's key. */
extern Slice regex_replace_keyed(Regex *regex, KeyedText *input,
								 const RegexReplacement *replacement, bool *matched);

/* A List of Slice, as from Java's split(): trailing empty pieces are dropped. */
extern List *regex_split(Regex *regex, Slice input);

#endif
