/*-------------------------------------------------------------------------
 * zone.c
 *	  Finding time zones by name, and their offsets.
 *
 * pg_tzset() also takes POSIX rules, in which "UTC+2" lies west of Greenwich and
 * "junk5" is a zone.  Such a rule has a digit, so only a few known names with
 * digits are passed on.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "pgtime.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "functions/common/ascii.h"
#include "functions/dates/zone.h"

constexpr int MAX_OFFSET = 18 * SECS_PER_HOUR;

/* A failed search reads a directory, so this many names of nothing are remembered. */
constexpr int MAX_UNKNOWN_NAMES = 1000;

typedef struct ZoneEntry
{
	char key[NAMEDATALEN]; /* in lower case */
	Zone zone;			   /* no name if there is no such zone */
} ZoneEntry;

const Zone zone_utc = {"UTC", nullptr, 0};

static bool
scan_two_digits(const char *text, const char *end, int *value)
{
	if (end - text < 2 || !is_ascii_digit(text[0]) || !is_ascii_digit(text[1]))
		return false;
	*value = (text[0] - '0') * 10 + text[1] - '0';
	return true;
}

const char *
zone_scan_offset(const char *text, const char *end, int *offset)
{
	int hours;

	if (text < end && (*text == 'Z' || *text == 'z'))
	{
		*offset = 0;
		return text + 1;
	}
	if (text == end || (*text != '+' && *text != '-') ||
		!scan_two_digits(text + 1, end, &hours) || hours >= HOURS_PER_DAY)
		return nullptr;

	const char *next = text + 3;
	int colon = next < end && *next == ':';
	int seconds = hours * SECS_PER_HOUR;
	int part;

	/* Minutes, then seconds */
	for (int unit = SECS_PER_MINUTE; unit > 0; unit /= SECS_PER_MINUTE)
	{
		if (next == end || (colon && *next != ':') ||
			!scan_two_digits(next + colon, end, &part) || part >= SECS_PER_MINUTE)
			break;
		seconds += part * unit;
		next += colon + 2;
	}
	*offset = *text == '-' ? -seconds : seconds;
	return next;
}

const char *
zone_scan_abbreviation(const char *text, const char *end, int *offset)
{
	static const struct
	{
		const char *name;
		int hours;
	} known[] = {{"UTC", 0},  {"GMT", 0},  {"UT", 0},	{"EST", -5},
				 {"EDT", -4}, {"CST", -6}, {"CDT", -5}, {"MST", -7},
				 {"MDT", -6}, {"PST", -8}, {"PDT", -7}};

	for (size_t i = 0; i < lengthof(known); i++)
	{
		int length = strlen(known[i].name);

		if (end - text >= length && pg_strncasecmp(text, known[i].name, length) == 0)
		{
			*offset = known[i].hours * SECS_PER_HOUR;
			return text + length;
		}
	}
	return nullptr;
}

/* An offset with a sign, whose hour may be one digit: +2, -3:30, +0545. */
static bool
read_signed_offset(const char *text, int *offset)
{
	char padded[NAMEDATALEN + 1];

	if (text[0] != '+' && text[0] != '-')
		return false;
	if (text[1] != '\0' && (text[2] == '\0' || text[2] == ':'))
	{
		snprintf(padded, sizeof(padded), "%c0%s", text[0], text + 1);
		text = padded;
	}

	const char *end = text + strlen(text);

	return zone_scan_offset(text, end, offset) == end && abs(*offset) <= MAX_OFFSET &&
		   *offset % SECS_PER_MINUTE == 0;
}

static bool
read_fixed_zone(const char *key, int *offset)
{
	*offset = 0;
	if (strncmp(key, "utc", 3) == 0 || strncmp(key, "gmt", 3) == 0)
		return key[3] == '\0' || strcmp(key, "gmt0") == 0 ||
			   read_signed_offset(key + 3, offset);

	/* These are IANA's own names, and have the POSIX sign. */
	if (strncmp(key, "etc/gmt", 7) == 0 && read_signed_offset(key + 7, offset))
	{
		*offset = -*offset;
		return true;
	}
	return strcmp(key, "z") == 0 || read_signed_offset(key, offset);
}

static bool
may_name_rules(const char *key)
{
	static const char *const with_digits[] = {"est5edt", "cst6cdt", "mst7mdt", "pst8pdt",
											  "etc/gmt0"};

	for (size_t i = 0; i < lengthof(with_digits); i++)
		if (strcmp(key, with_digits[i]) == 0)
			return true;

	/* The system's folder has files that depend on the machine, or count leap seconds. */
	return key[strspn(key, "abcdefghijklmnopqrstuvwxyz/_-")] == '\0' &&
		   strcmp(key, "localtime") != 0 && strcmp(key, "factory") != 0 &&
		   strncmp(key, "posix", 5) != 0 && strncmp(key, "right/", 6) != 0;
}

static Zone
load_zone(const char *key)
{
	int offset;
	long constant;

	if (read_fixed_zone(key, &offset))
	{
		char name[16];
		int minutes = abs(offset) / SECS_PER_MINUTE;

		if (offset == 0)
			return zone_utc;
		snprintf(name, sizeof(name), "%c%02d:%02d", offset < 0 ? '-' : '+',
				 minutes / MINS_PER_HOUR, minutes % MINS_PER_HOUR);
		return (Zone){MemoryContextStrdup(TopMemoryContext, name), nullptr, offset};
	}

	pg_tz *rules = may_name_rules(key) ? pg_tzset(key) : nullptr;

	if (rules == nullptr)
		return (Zone){};
	if (pg_get_timezone_offset(rules, &constant))
		return (Zone){pg_get_timezone_name(rules), nullptr, constant};
	return (Zone){pg_get_timezone_name(rules), rules, 0};
}

const Zone *
zone_find(const char *name, int length)
{
	static HTAB *zones = nullptr;
	static int unknown_names = 0;
	char key[NAMEDATALEN] = "";

	if (length == 0 || length >= NAMEDATALEN)
		return nullptr;
	for (int i = 0; i < length; i++)
		key[i] = pg_ascii_tolower(name[i]);

	if (zones == nullptr)
		zones =
			hash_create("prepare time zones", 16,
						&(HASHCTL){.keysize = NAMEDATALEN, .entrysize = sizeof(ZoneEntry)},
						HASH_ELEM | HASH_STRINGS);

	ZoneEntry *entry = hash_search(zones, key, HASH_FIND, nullptr);

	if (entry == nullptr)
	{
		Zone zone = load_zone(key);

		if (zone.name == nullptr && unknown_names == MAX_UNKNOWN_NAMES)
			return nullptr;
		unknown_names += zone.name == nullptr;
		entry = hash_search(zones, key, HASH_ENTER, nullptr);
		entry->zone = zone;
	}
	return entry->zone.name ? &entry->zone : nullptr;
}

/* The offset at some time, and the next change of it. */
typedef struct Transition
{
	long before;
	pg_time_t at;
	long after;
} Transition;

static Transition
next_transition(const Zone *zone, pg_time_t time)
{
	Transition next = {};
	int is_dst;

	if (pg_next_dst_boundary(&time, &next.before, &is_dst, &next.at, &next.after, &is_dst,
							 zone->rules) <= 0)
		return (Transition){next.before, PG_INT64_MAX, next.before};
	return next;
}

int
zone_offset(const Zone *zone, TimestampTz instant)
{
	return zone->rules ? next_transition(zone, unix_seconds(instant)).before : zone->offset;
}

TimestampTz
zone_next_change(const Zone *zone, TimestampTz instant, TimestampTz limit)
{
	pg_time_t at =
		zone->rules ? next_transition(zone, unix_seconds(instant)).at : PG_INT64_MAX;

	return at > unix_seconds(limit) ? limit : (at - unix_seconds(0)) * USECS_PER_SEC;
}

const char *
zone_abbreviation(const Zone *zone, TimestampTz instant)
{
	pg_time_t time = unix_seconds(instant);
	struct pg_tm *local = zone->rules ? pg_localtime(&time, zone->rules) : nullptr;

	return local ? local->tm_zone : zone->name;
}

bool
zone_local_offset(const Zone *zone, Timestamp local, int *offset)
{
	if (zone->rules == nullptr)
	{
		*offset = zone->offset;
		return true;
	}

	/* As the server does, assume that changes are over two days apart. */
	pg_time_t wall = unix_seconds(local);
	Transition next = next_transition(zone, wall - SECS_PER_DAY);
	bool fits_before = wall - next.before < next.at;
	bool fits_after = wall - next.after >= next.at;

	*offset = fits_after && !fits_before ? next.after : next.before;
	return fits_before || fits_after;
}
