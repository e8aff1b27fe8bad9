/*-------------------------------------------------------------------------
 * holidays.h
 *	  Calendars, and their days in prepare.holidays.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_HOLIDAYS_H
#define PREPARE_HOLIDAYS_H

#include "compiler/pipeline.h"

/* clang-format off */
#define CALENDAR_PARAMS \
	OPTIONAL("calendar_id", PARAM_STRING, nullptr, "A calendar of `prepare.holidays`, such as `FR` or `US`, or `extract_from_column`."), \
	OPTIONAL("calendar_src", PARAM_COLUMN, nullptr, "With `extract_from_column`: each row's calendar, in any case.")
/* clang-format on */

/* The calendar's code in upper case: '' if the step has none, NULL for an empty cell. */
extern SqlExpr *step_calendar(Pipeline *pipeline);

/*
 * A calendar's bank holidays as a sorted date[], which is NULL if it has none.
 * Returns nullptr if the step is unsupported.
 */
extern SqlExpr *bank_holiday_array(Pipeline *pipeline, SqlExpr *calendar);

#endif
