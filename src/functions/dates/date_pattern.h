/*-------------------------------------------------------------------------
 * date_pattern.h
 *	  Joda-Time patterns, compiled for parsing or for formatting.
 *
 * A DatePattern lives in the memory context it was compiled in.  Using one
 * never raises.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATE_PATTERN_H
#define PREPARE_DATE_PATTERN_H

#include "functions/dates/date.h"

typedef struct DatePattern DatePattern;

typedef enum DatePatternUse
{
	DATE_PARSING,
	DATE_FORMATTING,
} DatePatternUse;

/*
 * "lang" is a locale such as "de_DE", or "auto": English, and when parsing French too.
 * A bad pattern or locale is an error, unless "or_null" is set.
 */
extern DatePattern *date_pattern_compile(const char *pattern, const char *lang,
										 DatePatternUse use, bool or_null);

/* A sentence on why it looks written for to_char() or strftime(), or nullptr. */
extern const char *date_pattern_doubt(const DatePattern *pattern);

/* Does the pattern have a two-digit year, so that "first_year" matters? */
extern bool date_pattern_has_short_year(const DatePattern *pattern);

/* Joda's first_year: two digits stand for a year from 80 before now to 19 after. */
extern int date_first_short_year(TimestampTz now);

/*
 * Parses all of the text into a value of the given kind.  "zone" places an instant
 * whose text has no zone; for the other kinds, text that has one is moved to UTC.  A
 * two-digit year is one of the hundred from "first_year".
 */
extern bool date_parse(const DatePattern *pattern, const char *text, int length,
					   DateKind kind, const Zone *zone, int first_year, DateValue *result);

/* The zone shifts only instants.  Appends nothing, and returns false, for infinity. */
extern bool date_format(StringInfo out, const DatePattern *pattern, DateValue value,
						const Zone *zone);

#endif
