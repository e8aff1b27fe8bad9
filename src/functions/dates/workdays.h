/*-------------------------------------------------------------------------
 * workdays.h
 *	  Weekends, and the time between two dates that is not on a day off.
 *
 * A calendar is named by its country's code, in upper case.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_WORKDAYS_H
#define PREPARE_WORKDAYS_H

#include "utils/date.h"

#include "functions/common/slice.h"
#include "functions/dates/date.h"

typedef struct DaysOff
{
	Slice calendar;
	bool has_weekends;
	const DateADT *holidays; /* distinct, in order */
	int holiday_count;
} DaysOff;

extern bool is_weekend(DateADT finite, Slice calendar);

/* date_difference() less the days off in a zone.  Zoneless values are its local time. */
extern bool working_difference(DateValue start, DateValue end, DateUnit unit,
							   const Zone *zone, const DaysOff *days_off, int64 *result);

#endif
