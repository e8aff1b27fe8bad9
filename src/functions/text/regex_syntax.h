/*-------------------------------------------------------------------------
 * regex_syntax.h
 *	  Translating Java's pattern syntax to PCRE2's.  Only regex*.c need this.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_REGEX_SYNTAX_H
#define PREPARE_REGEX_SYNTAX_H

#include "functions/common/slice.h"

typedef struct RegexTranslation
{
	const char *pattern;
	List *group_names;	 /* one per group; nullptr for a group without a name */
	const char *problem; /* nullptr if the pattern is valid */
} RegexTranslation;

/* A metered pattern has a callout in each group and after each repetition. */
extern RegexTranslation regex_translate(const char *pattern, int flags, bool is_metered);

/* Java's inline flags and then one of ours, in the order of MODE_LETTERS */
#define MODE_LETTERS "idmsuxUa"
constexpr int MODE_IGNORE_CASE = 0x01;
constexpr int MODE_UNIX_LINES = 0x02;
constexpr int MODE_MULTILINE = 0x04;
constexpr int MODE_DOT_ALL = 0x08;
constexpr int MODE_UNICODE_CASE = 0x10;
constexpr int MODE_COMMENTS = 0x20;
constexpr int MODE_UNICODE_CLASSES = 0x40;
constexpr int MODE_FOLDED_TEXT =
	0x80; /* a letter also matches what letters_fold() makes of it */

typedef struct PatternReader
{
	const char *next;
	const char *end;
	int modes;
	const char *problem;
} PatternReader;

/* Notes the first problem, and skips the rest of the pattern. */
extern void pattern_fail(PatternReader *reader, const char *problem);

/* Steps past the text if that is what comes next. */
extern bool pattern_accept(PatternReader *reader, const char *expected);

/* Reads up to and past "closer", and returns what came before it. */
extern char *pattern_read_until(PatternReader *reader, char closer);
extern void pattern_skip_comments(PatternReader *reader);

/* In regex_class.c.  Reads a character, a class or an escape for either. */
extern char *translate_character(PatternReader *reader);

/*
 * In regex_property.c.  What \p{name} matches, as the inside of a PCRE2 class that
 * may start with "^"; nullptr if the name is unknown.
 */
extern const char *property_members(const char *name, int modes);

#endif
