/*-------------------------------------------------------------------------
 * date.h
 *	  Dates of three kinds: their standard text, fields and arithmetic.
 *
 * Nothing here raises or consults a setting.  A function returns false where
 * there is no answer, as for the year of infinity or a sum out of range.  The
 * calendar is the proleptic Gregorian one, and 1 BC is the year 0.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_DATE_H
#define PREPARE_DATE_H

#include "lib/stringinfo.h"

#include "functions/dates/zone.h"

typedef enum DateKind
{
	DATE_ONLY,	  /* date: 2024-03-09 */
	DATE_NO_ZONE, /* timestamp: 2024-03-09 14:05:00 */
	DATE_INSTANT, /* timestamptz: 2024-03-09T14:05:00.000Z */
} DateKind;

/* Values of any kinds compare by their times, so a zoneless one counts as UTC. */
typedef struct DateValue
{
	DateKind kind;
	Timestamp time; /* valid or infinite; midnight for DATE_ONLY */
} DateValue;

typedef enum DateUnit
{
	DATE_UNIT_YEAR,
	DATE_UNIT_QUARTER,
	DATE_UNIT_MONTH,
	DATE_UNIT_WEEK, /* from Monday */
	DATE_UNIT_DAY,
	DATE_UNIT_HOUR,
	DATE_UNIT_MINUTE,
	DATE_UNIT_SECOND,
} DateUnit;

/* In the order of the enum */
#define DATE_UNIT_NAMES "YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|SECOND"

typedef enum DateField
{
	DATE_FIELD_YEAR,
	DATE_FIELD_QUARTER,
	DATE_FIELD_MONTH,
	DATE_FIELD_DAY,
	DATE_FIELD_DAY_OF_YEAR,
	DATE_FIELD_DAY_OF_WEEK, /* Monday is 1 */
	DATE_FIELD_ISO_YEAR,
	DATE_FIELD_ISO_WEEK,
	DATE_FIELD_ISO_WEEK_OF_MONTH, /* week 1 has four days in the month; 0 before it */
	DATE_FIELD_US_WEEK,			  /* from Sunday; week 1 holds 1 January */
	DATE_FIELD_US_WEEK_OF_MONTH,  /* from Sunday; week 1 holds the 1st */
	DATE_FIELD_HOUR,
	DATE_FIELD_MINUTE,
	DATE_FIELD_SECOND,
	DATE_FIELD_MILLISECOND,
	DATE_FIELD_UNIX_SECONDS, /* these two ignore the zone */
	DATE_FIELD_UNIX_MILLISECONDS,
} DateField;

/* A wall-clock time, taken apart. */
typedef struct DateParts
{
	int year;
	int month;
	int day;
	int hour;
	int minute;
	int second;
	int microsecond;
} DateParts;

/*
 * Text, in date_read.c.  Input needs no terminator.
 */

/* The three standard forms.  An instant may also have an offset, or follow RFC 822. */
extern bool date_read(const char *text, int length, DateValue *result);

/* Also ISO 8601 with parts left out: 2024-03, 2024-03-09T14, 2024-03-09T14:05:00. */
extern bool date_read_iso(const char *text, int length, DateValue *result);

/*
 * Values, in date.c
 */
extern void date_append(StringInfo out, DateValue value); /* in its standard form */

/* For date, timestamp and timestamptz.  False for a date beyond every timestamp. */
extern bool date_from_datum(Datum datum, Oid typid, DateValue *result);
extern Datum date_to_datum(DateValue value);
extern Oid date_kind_type(DateKind kind);

extern DateValue date_as_kind(DateValue value, DateKind kind); /* in UTC */
extern bool date_from_unix(int64 count, bool is_milliseconds, DateValue *result);

/* The wall clock of an instant in a zone.  Other kinds stay as they are. */
extern bool date_in_zone(DateValue value, const Zone *zone, DateValue *result);

/* The reverse: a wall-clock time as an instant.  False if the zone's clocks skip it. */
extern bool date_from_zone(DateValue value, const Zone *zone, DateValue *result);

/* The same, but a skipped time moves forward by the length of the jump. */
extern bool date_from_zone_leniently(DateValue value, const Zone *zone, DateValue *result);

/* Moves a finite time by some seconds. */
extern bool date_shift(Timestamp time, int64 seconds, Timestamp *result);

extern void date_split(Timestamp finite, DateParts *parts);
extern bool date_join(const DateParts *parts, Timestamp *result); /* checks every part */

extern int64 time_field(Timestamp finite, DateField field); /* in UTC */

/* The zone shifts only instants.  The time of a DATE_ONLY is midnight. */
extern bool date_field(DateValue value, DateField field, const Zone *zone, int64 *result);

/* As SQL calls them: "month", "iso_week".  Each list ends in nullptr. */
extern const char *const date_unit_names[];
extern const char *const date_field_names[];

/* 0 for the units that are counted in months. */
extern int date_unit_seconds(DateUnit unit);

/* In English; Monday is 1.  In date_names.c. */
extern const char *date_weekday_name(int day_of_week);

/*
 * These keep the kind, and infinity, and work in UTC.  A day past the end of a month
 * becomes its last.  Hours added to a DATE_ONLY give the day that they reach.
 */
extern bool date_add(DateValue value, int64 amount, DateUnit unit, DateValue *result);
extern bool date_truncate(DateValue value, DateUnit unit, DateValue *result);

/* The whole units from start to end, cut toward zero. */
extern bool date_difference(DateValue start, DateValue end, DateUnit unit, int64 *result);

#endif
