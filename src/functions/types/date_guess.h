/*-------------------------------------------------------------------------
 * date_guess.h
 *	  Finding the pattern that a date is written in.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATE_GUESS_H
#define PREPARE_DATE_GUESS_H

#include "functions/common/slice.h"
#include "functions/dates/date.h"

constexpr int MAX_SPELLING_BYTES = 96;

/* Where a result must not depend on the clock, two-digit years start here. */
constexpr int FIXED_FIRST_YEAR = 1950;

typedef enum DayOrder
{
	DAY_FIRST,
	MONTH_FIRST,
	DAY_ORDERS,
} DayOrder;

typedef struct DateSpelling
{
	char patterns[DAY_ORDERS][MAX_SPELLING_BYTES]; /* the same twice unless has_orders */
	bool has_orders;							   /* day and month could swap */
	bool has_short_year;
	DateKind kind;
} DateSpelling;

typedef struct DateGuess
{
	const DateSpelling *spelling; /* lasts until the next call */
	bool parses[DAY_ORDERS];
	DateValue values[DAY_ORDERS];
	bool has_microseconds; /* which a pattern drops */
} DateGuess;

/* True if the text parses in at least one order.  Names are English or French. */
extern bool date_guess(Slice text, int first_year, DateGuess *guess);

#endif
