/*-------------------------------------------------------------------------
 * date_tokens.h
 *	  The inside of a DatePattern, for the files that compile and run one.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATE_TOKENS_H
#define PREPARE_DATE_TOKENS_H

#include "compat.h"
#include "functions/dates/date_pattern.h"

typedef enum NameStyle
{
	NAME_FULL,
	NAME_SHORT,
	NAME_FULL_ALONE, /* where a language declines its names; else nullptr */
	NAME_SHORT_ALONE,
	NAME_STYLES,
} NameStyle;

typedef struct DateNames
{
	const char *locale;
	const char *months[NAME_STYLES][MONTHS_PER_YEAR];
	const char *weekdays[NAME_STYLES][MONTHS_PER_YEAR]; /* from Monday */
	const char *halves[NAME_STYLES][MONTHS_PER_YEAR];	/* AM, PM */
	const char *eras[NAME_STYLES][MONTHS_PER_YEAR];		/* BC, AD */
} DateNames;

/* What a letter stands for. */
typedef enum Slot
{
	SLOT_ERA,
	SLOT_CENTURY,
	SLOT_YEAR,
	SLOT_YEAR_OF_ERA,
	SLOT_WEEK_YEAR,
	SLOT_MONTH,
	SLOT_WEEK,
	SLOT_WEEK_OF_MONTH,
	SLOT_WEEKDAY_IN_MONTH,
	SLOT_DAY_OF_YEAR,
	SLOT_DAY,
	SLOT_WEEKDAY,
	SLOT_HALF,
	SLOT_HOUR,		 /* 0 to 23 */
	SLOT_CLOCK_HOUR, /* 1 to 24 */
	SLOT_HALF_HOUR,	 /* 0 to 11 */
	SLOT_DIAL_HOUR,	 /* 1 to 12 */
	SLOT_MINUTE,
	SLOT_SECOND,
	SLOT_FRACTION,
	SLOT_ZONE,
	SLOTS,
} Slot;

#define SLOT_BIT(slot) (1U << (slot))
constexpr uint32 YEAR_SLOTS = SLOT_BIT(SLOT_CENTURY) | SLOT_BIT(SLOT_YEAR) |
							  SLOT_BIT(SLOT_YEAR_OF_ERA) | SLOT_BIT(SLOT_WEEK_YEAR);
constexpr uint32 HOUR_SLOTS = SLOT_BIT(SLOT_HOUR) | SLOT_BIT(SLOT_CLOCK_HOUR) |
							  SLOT_BIT(SLOT_HALF_HOUR) | SLOT_BIT(SLOT_DIAL_HOUR);

typedef enum TokenType
{
	TOKEN_NUMBER,
	TOKEN_YEAR, /* may have a sign */
	TOKEN_SHORT_YEAR,
	TOKEN_FRACTION,
	TOKEN_NAME,
	TOKEN_OFFSET,
	TOKEN_ISO_OFFSET,
	TOKEN_ZONE_ID,
	TOKEN_ZONE_NAME,
	TOKEN_LITERAL,
} TokenType;

typedef struct DateToken
{
	TokenType type;
	Slot slot;
	int count;		  /* of letters, or of a literal's bytes */
	int digits[2];	  /* the most to read: at first, and on a second try */
	const char *text; /* a literal's */
} DateToken;

struct DatePattern
{
	DateToken *tokens;
	int token_count;
	uint32 slots; /* SLOT_BIT of each that the pattern has */
	bool has_short_year;
	bool has_second_try; /* some token's two numbers of digits differ */
	const DateNames *names;
	const DateNames *other_names; /* tried next, or nullptr */
};

/* In date_names.c */
extern const DateNames english_names;
extern const DateNames french_names;

/* nullptr for a locale that ICU has no data for. */
extern const DateNames *date_names(const char *locale);

/* The name for a slot's value; nullptr if there is none in that style. */
extern const char *date_name(const DateNames *names, Slot slot, NameStyle style, int value);

/* Reads the longest name, in any style and case.  Returns where it ends, or nullptr. */
extern const char *date_scan_name(const DateNames *names, Slot slot, const char *text,
								  const char *end, int *value);

/* "Central European Summer Time" */
extern void append_zone_long_name(StringInfo out, const DateNames *names, const Zone *zone,
								  TimestampTz instant);

#endif
