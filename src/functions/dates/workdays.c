/*-------------------------------------------------------------------------
 * workdays.c
 *	  Weekends, and the time between two dates that is not on a day off.
 *
 * Weekends are counted, not visited.  Lengths of time are unsigned, since the
 * whole range of timestamps overflows a signed count of microseconds.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datetime.h"

#include "functions/dates/workdays.h"

/* Days since Monday */
constexpr int FRIDAY = 4;
constexpr int SATURDAY = 5;

/* The day until which a calendar's weekend starts on Friday. */
static int
friday_weekends_end(Slice calendar)
{
	if (slice_equals(calendar, slice_of_cstring("OM")) ||
		slice_equals(calendar, slice_of_cstring("SA")))
		return DATEVAL_NOEND;
	if (slice_equals(calendar, slice_of_cstring("AE")))
		return date2j(2022, 1, 1) - POSTGRES_EPOCH_JDATE;
	return DATEVAL_NOBEGIN;
}

/* The weekend days since Julian day 0, a Monday. */
static int
weekend_days_before(DateADT day, int first_weekday)
{
	int julian = day + POSTGRES_EPOCH_JDATE;

	return julian / 7 * 2 + Max(Min(julian % 7 - first_weekday, 2), 0);
}

/* From the first day to just before the last, as in all the counts here. */
static int
count_weekend_days(DateADT from, DateADT until, Slice calendar)
{
	DateADT change = Max(Min(friday_weekends_end(calendar), until), from);

	return weekend_days_before(change, FRIDAY) - weekend_days_before(from, FRIDAY) +
		   weekend_days_before(until, SATURDAY) - weekend_days_before(change, SATURDAY);
}

bool
is_weekend(DateADT finite, Slice calendar)
{
	return count_weekend_days(finite, finite + 1, calendar) > 0;
}

/* The position of the first holiday on or after a day. */
static int
find_holiday(const DaysOff *off, DateADT day)
{
	int low = 0;
	int high = off->holiday_count;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (off->holidays[middle] < day)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int
count_days_off(const DaysOff *off, DateADT from, DateADT until)
{
	int count = off->has_weekends ? count_weekend_days(from, until, off->calendar) : 0;

	for (int i = find_holiday(off, from);
		 i < off->holiday_count && off->holidays[i] >= from && off->holidays[i] < until;
		 i++)
		count += !(off->has_weekends && is_weekend(off->holidays[i], off->calendar));
	return count;
}

/* Between two wall-clock times. */
static uint64
time_off(const DaysOff *off, Timestamp from, Timestamp until)
{
	Timestamp first = date_as_kind((DateValue){DATE_NO_ZONE, from}, DATE_ONLY).time;
	Timestamp last = date_as_kind((DateValue){DATE_NO_ZONE, until}, DATE_ONLY).time;
	DateADT first_day = first / USECS_PER_DAY;
	DateADT last_day = last / USECS_PER_DAY;
	uint64 total = (uint64) count_days_off(off, first_day, last_day) * USECS_PER_DAY;

	if (from > first && count_days_off(off, first_day, first_day + 1) > 0)
		total -= from - first;
	if (until > last && count_days_off(off, last_day, last_day + 1) > 0)
		total += until - last;
	return total;
}

bool
working_difference(DateValue start, DateValue end, DateUnit unit, const Zone *zone,
				   const DaysOff *days_off, int64 *result)
{
	if (start.kind != DATE_INSTANT && end.kind != DATE_INSTANT)
		zone = &zone_utc;
	if (TIMESTAMP_NOT_FINITE(start.time) || TIMESTAMP_NOT_FINITE(end.time) ||
		!date_from_zone_leniently(start, zone, &start) ||
		!date_from_zone_leniently(end, zone, &end))
		return false;

	DateValue early = start.time < end.time ? start : end;
	DateValue late = start.time < end.time ? end : start;
	uint64 off = 0;

	/* Each stretch has one offset, so that a day off of 23 hours counts for 23. */
	for (TimestampTz from = early.time, until; from < late.time; from = until)
	{
		int offset = zone_offset(zone, from);
		Timestamp local_from;
		Timestamp local_until;

		CHECK_FOR_INTERRUPTS();
		until = zone_next_change(zone, from, late.time);
		if (!date_shift(from, offset, &local_from) ||
			!date_shift(until, offset, &local_until))
			return false;
		off += time_off(days_off, local_from, local_until);
	}

	late.time = (uint64) late.time - Min(off, (uint64) late.time - (uint64) early.time);
	return start.time < end.time ? date_difference(early, late, unit, result)
								 : date_difference(late, early, unit, result);
}
