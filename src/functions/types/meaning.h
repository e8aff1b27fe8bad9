/*-------------------------------------------------------------------------
 * meaning.h
 *	  The built-in meanings: named tests of a cell's text.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_MEANING_H
#define PREPARE_MEANING_H

#include "compat.h"

typedef enum MeaningCode
{
	MEANING_TEXT,
	MEANING_INTEGER,
	MEANING_DECIMAL,
	MEANING_DECIMAL_COMMA,
	MEANING_BOOLEAN,
	MEANING_DATE_ONLY,
	MEANING_DATE_NO_ZONE,
	MEANING_DATE_INSTANT,
	MEANING_DATE_UNPARSED,
	MEANING_ARRAY,
	MEANING_OBJECT,
	MEANING_PROSE,
	MEANING_BAG_OF_WORDS,
	MEANING_IP_ADDRESS,
	MEANING_URL,
	MEANING_QUERY_STRING,
	MEANING_USER_AGENT,
	MEANING_EMAIL,
	MEANING_LATITUDE,
	MEANING_LONGITUDE,
	MEANING_GEOPOINT,
	MEANING_GEOMETRY,
	MEANING_COUNTRY,
	MEANING_US_STATE,
	MEANING_CURRENCY_CODE,
	MEANING_MONEY,
	MEANING_MEASURE,
	MEANING_TEMPERATURE,
	MEANING_GENDER,
	MEANING_COUNT,
} MeaningCode;

/* The text is not empty and needs no terminator.  A test may allocate, and never raises. */
typedef bool (*TextTest)(const char *text, int length);

typedef struct Meaning
{
	const char *id;	  /* in scripts */
	const char *name; /* for people */
	TextTest accepts; /* nullptr if all text is valid */
	const char *summary;
} Meaning;

extern const Meaning builtin_meanings[MEANING_COUNT];

/* By id or by name.  False if it is not built in. */
extern bool meaning_find(const char *id, MeaningCode *result);

/* Their ids and their names, for a hint. */
extern List *builtin_meaning_names(void);

#endif
