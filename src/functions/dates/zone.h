/*-------------------------------------------------------------------------
 * zone.h
 *	  Time zones, from the server's data and with none of its settings.
 *
 * A zone is an IANA name in any case, or an offset such as +02:00, -0800 or
 * UTC+2.  Offsets are seconds east of Greenwich.  A Zone lives as long as the
 * process.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_ZONE_H
#define PREPARE_ZONE_H

#include "datatype/timestamp.h"

typedef struct Zone
{
	const char *name;
	struct pg_tz *rules; /* nullptr if the offset never changes */
	int offset;			 /* that offset */
} Zone;

extern const Zone zone_utc;

/* Since 1970, rounded down */
static inline int64
unix_seconds(Timestamp time)
{
	return time / USECS_PER_SEC - (time % USECS_PER_SEC < 0) +
		   (int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;
}

/* nullptr if there is none.  Quick enough to call for every row. */
extern const Zone *zone_find(const char *name, int length);

/* Reads Z, +02, +0200 or +02:00.  Returns where that ends, or nullptr. */
extern const char *zone_scan_offset(const char *text, const char *end, int *offset);

/* The same for UT, UTC, GMT and the US abbreviations, which RFC 822 allows. */
extern const char *zone_scan_abbreviation(const char *text, const char *end, int *offset);

/* These take a finite instant. */
extern int zone_offset(const Zone *zone, TimestampTz instant);
extern const char *zone_abbreviation(const Zone *zone, TimestampTz instant);

/* When the offset may next change, or "limit" if that comes first. */
extern TimestampTz zone_next_change(const Zone *zone, TimestampTz instant,
									TimestampTz limit);

/*
 * The offset at a finite wall-clock time; the earlier one if that time is repeated.
 * If the clocks skip it, returns false and the offset from before the jump.
 */
extern bool zone_local_offset(const Zone *zone, Timestamp local, int *offset);

#endif
