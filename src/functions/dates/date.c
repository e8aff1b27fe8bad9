/*-------------------------------------------------------------------------
 * date.c
 *	  Fields of dates, and arithmetic on them.
 *
 * The server's own functions raise on overflow, so these work on Julian days.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "common/int.h"
#include "utils/date.h"
#include "utils/datetime.h"

#include "functions/common/cell_text.h"
#include "functions/dates/date.h"

/* clang-format off */
const char *const date_unit_names[] = {
	"year", "quarter", "month", "week", "day", "hour", "minute", "second", nullptr,
};

const char *const date_field_names[] = {
	"year", "quarter", "month", "day", "day_of_year", "day_of_week",
	"iso_year", "iso_week", "iso_week_of_month", "us_week", "us_week_of_month",
	"hour", "minute", "second", "millisecond", "unix_seconds", "unix_milliseconds", nullptr,
};
/* clang-format on */

/* Every unit is a number of months or a number of seconds. */
static const struct
{
	int months;
	int seconds;
} units[] = {
	[DATE_UNIT_YEAR] = {MONTHS_PER_YEAR, 0},
	[DATE_UNIT_QUARTER] = {3, 0},
	[DATE_UNIT_MONTH] = {1, 0},
	[DATE_UNIT_WEEK] = {0, 7 * SECS_PER_DAY},
	[DATE_UNIT_DAY] = {0, SECS_PER_DAY},
	[DATE_UNIT_HOUR] = {0, SECS_PER_HOUR},
	[DATE_UNIT_MINUTE] = {0, SECS_PER_MINUTE},
	[DATE_UNIT_SECOND] = {0, 1},
};

static inline int64
floor_divide(int64 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

static inline int64
floor_remainder(int64 dividend, int64 divisor)
{
	return dividend - floor_divide(dividend, divisor) * divisor;
}

static inline int
julian_day(Timestamp time)
{
	return floor_divide(time, USECS_PER_DAY) + POSTGRES_EPOCH_JDATE;
}

/* Julian day 0 was a Monday. */
static inline int
days_since_monday(int julian)
{
	return floor_remainder(julian, 7);
}

static inline int
month_length(int year, int month)
{
	return day_tab[month == 2 && isleap(year)][month - 1];
}

void
date_append(StringInfo out, DateValue value)
{
	if (value.kind == DATE_ONLY)
		append_date_text(out, DatumGetDateADT(date_to_datum(value)));
	else
		append_timestamp_text(out, value.time, value.kind == DATE_INSTANT);
}

bool
date_from_datum(Datum datum, Oid typid, DateValue *result)
{
	if (typid != DATEOID)
	{
		result->kind = typid == TIMESTAMPTZOID ? DATE_INSTANT : DATE_NO_ZONE;
		result->time = DatumGetTimestamp(datum);
		return true;
	}

	DateADT days = DatumGetDateADT(datum);

	result->kind = DATE_ONLY;
	if (DATE_NOT_FINITE(days))
		result->time = DATE_IS_NOBEGIN(days) ? DT_NOBEGIN : DT_NOEND;
	else if (days < TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE)
		result->time = days * USECS_PER_DAY;
	else
		return false;
	return true;
}

Datum
date_to_datum(DateValue value)
{
	if (value.kind != DATE_ONLY)
		return TimestampGetDatum(value.time);
	if (TIMESTAMP_NOT_FINITE(value.time))
		return DateADTGetDatum(value.time < 0 ? DATEVAL_NOBEGIN : DATEVAL_NOEND);
	return DateADTGetDatum(value.time / USECS_PER_DAY);
}

Oid
date_kind_type(DateKind kind)
{
	static const Oid types[] = {DATEOID, TIMESTAMPOID, TIMESTAMPTZOID};

	return types[kind];
}

DateValue
date_as_kind(DateValue value, DateKind kind)
{
	if (kind == DATE_ONLY && !TIMESTAMP_NOT_FINITE(value.time))
		value.time -= floor_remainder(value.time, USECS_PER_DAY);
	value.kind = kind;
	return value;
}

bool
date_shift(Timestamp time, int64 seconds, Timestamp *result)
{
	int64 total;

	/* In seconds, since the whole range of timestamps overflows as microseconds. */
	if (pg_add_s64_overflow(floor_divide(time, USECS_PER_SEC), seconds, &total) ||
		total < MIN_TIMESTAMP / USECS_PER_SEC || total >= END_TIMESTAMP / USECS_PER_SEC)
		return false;
	*result = total * USECS_PER_SEC + floor_remainder(time, USECS_PER_SEC);
	return true;
}

bool
date_from_unix(int64 count, bool is_milliseconds, DateValue *result)
{
	Timestamp epoch = -unix_seconds(0) * USECS_PER_SEC;

	result->kind = DATE_INSTANT;
	if (!is_milliseconds)
		return date_shift(epoch, count, &result->time);
	return date_shift(epoch + (count % 1000) * 1000, count / 1000, &result->time);
}

bool
date_in_zone(DateValue value, const Zone *zone, DateValue *result)
{
	*result = value;
	if (value.kind != DATE_INSTANT)
		return true;
	result->kind = DATE_NO_ZONE;
	return TIMESTAMP_NOT_FINITE(value.time) ||
		   date_shift(value.time, zone_offset(zone, value.time), &result->time);
}

static inline bool
from_zone(DateValue value, const Zone *zone, bool is_lenient, DateValue *result)
{
	int offset;

	*result = (DateValue){DATE_INSTANT, value.time};
	if (value.kind == DATE_INSTANT || TIMESTAMP_NOT_FINITE(value.time) ||
		(zone->rules == nullptr && zone->offset == 0))
		return true;
	return (zone_local_offset(zone, value.time, &offset) || is_lenient) &&
		   date_shift(value.time, -offset, &result->time);
}

bool
date_from_zone(DateValue value, const Zone *zone, DateValue *result)
{
	return from_zone(value, zone, false, result);
}

bool
date_from_zone_leniently(DateValue value, const Zone *zone, DateValue *result)
{
	return from_zone(value, zone, true, result);
}

void
date_split(Timestamp finite, DateParts *parts)
{
	int64 of_day = floor_remainder(finite, USECS_PER_DAY);
	int seconds = of_day / USECS_PER_SEC;

	j2date(julian_day(finite), &parts->year, &parts->month, &parts->day);
	parts->hour = seconds / SECS_PER_HOUR;
	parts->minute = seconds / SECS_PER_MINUTE % MINS_PER_HOUR;
	parts->second = seconds % SECS_PER_MINUTE;
	parts->microsecond = of_day % USECS_PER_SEC;
}

bool
date_join(const DateParts *parts, Timestamp *result)
{
	if (parts->month < 1 || parts->month > MONTHS_PER_YEAR || parts->day < 1 ||
		parts->day > month_length(parts->year, parts->month) ||
		!IS_VALID_JULIAN(parts->year, parts->month, parts->day) ||
		(unsigned) parts->hour >= HOURS_PER_DAY ||
		(unsigned) parts->minute >= MINS_PER_HOUR ||
		(unsigned) parts->second >= SECS_PER_MINUTE ||
		(unsigned) parts->microsecond >= USECS_PER_SEC)
		return false;

	int julian = date2j(parts->year, parts->month, parts->day);
	int seconds =
		parts->hour * SECS_PER_HOUR + parts->minute * SECS_PER_MINUTE + parts->second;

	if (julian < DATETIME_MIN_JULIAN || julian >= TIMESTAMP_END_JULIAN)
		return false;
	*result = (julian - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY + seconds * USECS_PER_SEC +
			  parts->microsecond;
	return true;
}

static int
calendar_field(int julian, DateField field)
{
	int weekday = days_since_monday(julian);
	int since_sunday = (weekday + 1) % 7;
	int year;
	int month;
	int day;

	/* A week belongs to the year of one of its days: ISO's Thursday, or its last. */
	if (field == DATE_FIELD_ISO_YEAR || field == DATE_FIELD_ISO_WEEK)
		julian += 3 - weekday;
	else if (field == DATE_FIELD_US_WEEK)
		julian += 6 - since_sunday;
	j2date(julian, &year, &month, &day);

	switch (field)
	{
		case DATE_FIELD_YEAR:
		case DATE_FIELD_ISO_YEAR:
			return year;
		case DATE_FIELD_QUARTER:
			return (month + 2) / 3;
		case DATE_FIELD_MONTH:
			return month;
		case DATE_FIELD_DAY_OF_YEAR:
			return julian - date2j(year, 1, 1) + 1;
		case DATE_FIELD_ISO_WEEK:
		case DATE_FIELD_US_WEEK:
			return (julian - date2j(year, 1, 1)) / 7 + 1;
		case DATE_FIELD_ISO_WEEK_OF_MONTH:
			return (day + 3 - weekday + 6) / 7;
		case DATE_FIELD_US_WEEK_OF_MONTH:
			return (day + 6 - since_sunday + 6) / 7;
		default:
			return day;
	}
}

int64
time_field(Timestamp finite, DateField field)
{
	int64 of_day = floor_remainder(finite, USECS_PER_DAY);

	switch (field)
	{
		case DATE_FIELD_DAY_OF_WEEK:
			return days_since_monday(julian_day(finite)) + 1;
		case DATE_FIELD_HOUR:
			return of_day / USECS_PER_HOUR;
		case DATE_FIELD_MINUTE:
			return of_day / USECS_PER_MINUTE % MINS_PER_HOUR;
		case DATE_FIELD_SECOND:
			return of_day / USECS_PER_SEC % SECS_PER_MINUTE;
		case DATE_FIELD_MILLISECOND:
			return of_day / 1000 % 1000;
		case DATE_FIELD_UNIX_SECONDS:
			return unix_seconds(finite);
		case DATE_FIELD_UNIX_MILLISECONDS:
			return unix_seconds(finite) * 1000 + of_day / 1000 % 1000;
		default:
			return calendar_field(julian_day(finite), field);
	}
}

bool
date_field(DateValue value, DateField field, const Zone *zone, int64 *result)
{
	if (TIMESTAMP_NOT_FINITE(value.time) ||
		(field < DATE_FIELD_UNIX_SECONDS && !date_in_zone(value, zone, &value)))
		return false;
	*result = time_field(value.time, field);
	return true;
}

int
date_unit_seconds(DateUnit unit)
{
	return units[unit].seconds;
}

static bool
add_months(Timestamp time, int64 months, Timestamp *result)
{
	DateParts parts;

	if (months != (int32) months)
		return false;
	date_split(time, &parts);
	months += parts.month - 1;
	parts.year += floor_divide(months, MONTHS_PER_YEAR);
	parts.month = floor_remainder(months, MONTHS_PER_YEAR) + 1;
	parts.day = Min(parts.day, month_length(parts.year, parts.month));
	return date_join(&parts, result);
}

bool
date_add(DateValue value, int64 amount, DateUnit unit, DateValue *result)
{
	int64 total;

	if (!TIMESTAMP_NOT_FINITE(value.time))
	{
		if (pg_mul_s64_overflow(amount, units[unit].months + units[unit].seconds, &total))
			return false;
		if (units[unit].months ? !add_months(value.time, total, &value.time)
							   : !date_shift(value.time, total, &value.time))
			return false;
	}
	*result = date_as_kind(value, value.kind);
	return true;
}

bool
date_truncate(DateValue value, DateUnit unit, DateValue *result)
{
	*result = value;
	if (TIMESTAMP_NOT_FINITE(value.time))
		return true;

	if (units[unit].months)
	{
		DateParts parts = {};

		j2date(julian_day(value.time), &parts.year, &parts.month, &parts.day);
		parts.month -= (parts.month - 1) % units[unit].months;
		parts.day = 1;
		return date_join(&parts, &result->time);
	}

	if (unit == DATE_UNIT_WEEK)
		result->time = date_as_kind(value, DATE_ONLY).time -
					   days_since_monday(julian_day(value.time)) * USECS_PER_DAY;
	else
		result->time -= floor_remainder(value.time, units[unit].seconds * USECS_PER_SEC);
	return true;
}

/* The most months that can be added to "early" without passing "late". */
static int
whole_months(Timestamp early, Timestamp late)
{
	DateParts from;
	DateParts to;

	date_split(early, &from);
	date_split(late, &to);

	int day = Min(from.day, month_length(to.year, to.month));
	bool passes = day != to.day ? day > to.day
								: floor_remainder(early, USECS_PER_DAY) >
									  floor_remainder(late, USECS_PER_DAY);

	return (to.year - from.year) * MONTHS_PER_YEAR + to.month - from.month - passes;
}

bool
date_difference(DateValue start, DateValue end, DateUnit unit, int64 *result)
{
	Timestamp early = Min(start.time, end.time);
	Timestamp late = Max(start.time, end.time);

	if (TIMESTAMP_NOT_FINITE(early) || TIMESTAMP_NOT_FINITE(late))
		return false;
	if (units[unit].months)
		*result = whole_months(early, late) / units[unit].months;
	else
		*result = ((uint64) late - (uint64) early) / USECS_PER_SEC / units[unit].seconds;
	if (start.time > end.time)
		*result = -*result;
	return true;
}
