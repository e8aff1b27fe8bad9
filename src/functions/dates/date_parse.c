/*-------------------------------------------------------------------------
 * date_parse.c
 *	  Parsing text by a compiled pattern.
 *
 * The tokens first fill slots, where the last of a repeated field wins.  The
 * slots are then resolved into a time.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "functions/common/ascii.h"
#include "functions/dates/date_tokens.h"

constexpr uint32 DAY_SLOTS = SLOT_BIT(SLOT_MONTH) | SLOT_BIT(SLOT_DAY) |
							 SLOT_BIT(SLOT_DAY_OF_YEAR) | SLOT_BIT(SLOT_WEEK) |
							 SLOT_BIT(SLOT_WEEK_OF_MONTH) | SLOT_BIT(SLOT_WEEKDAY);

/* Most patterns have no others, and their slots are the parts of the time. */
constexpr uint32 PLAIN_SLOTS = SLOT_BIT(SLOT_YEAR) | SLOT_BIT(SLOT_MONTH) |
							   SLOT_BIT(SLOT_DAY) | SLOT_BIT(SLOT_HOUR) |
							   SLOT_BIT(SLOT_MINUTE) | SLOT_BIT(SLOT_SECOND) |
							   SLOT_BIT(SLOT_FRACTION) | SLOT_BIT(SLOT_ZONE);

typedef struct Parse
{
	const DatePattern *pattern;
	const char *start;
	const char *end;
	int first_year;
	int values[SLOTS]; /* set only for the pattern's slots */
	Zone zone;		   /* the text's own */
} Parse;

static inline bool
has_slot(const Parse *parse, Slot slot)
{
	return (parse->pattern->slots & SLOT_BIT(slot)) != 0;
}

static inline int
slot_value(const Parse *parse, Slot slot, int fallback)
{
	return has_slot(parse, slot) ? parse->values[slot] : fallback;
}

/* Each scanner returns where its text ends, or nullptr. */

static inline const char *
scan_number(const char *text, const char *end, int digits, int *result)
{
	const char *next = text;
	int value = 0;

	if (end - text > digits)
		end = text + digits;
	for (; next < end && is_ascii_digit(*next); next++)
		value = value * 10 + (*next - '0');
	*result = value;
	return next > text ? next : nullptr;
}

static inline const char *
scan_year(const Parse *parse, const DateToken *token, const char *text, int *year)
{
	bool has_sign = text < parse->end && (*text == '-' || *text == '+');
	const char *next = scan_number(text + has_sign, parse->end, token->digits[0], year);

	if (next == nullptr)
		return nullptr;
	if (has_sign)
		*year = *text == '-' ? -*year : *year;
	else if (token->type == TOKEN_SHORT_YEAR && next - text == 2)
		*year = parse->first_year + ((*year - parse->first_year) % 100 + 100) % 100;
	return next;
}

/* In milliseconds; further digits are dropped. */
static const char *
scan_fraction(const char *text, const char *end, int digits, int *result)
{
	const char *next = text;

	*result = 0;
	for (int unit = 100; next < end && next - text < digits && is_ascii_digit(*next);
		 unit /= 10)
		*result += (*next++ - '0') * unit;
	return next > text ? next : nullptr;
}

static inline const char *
scan_literal(const DateToken *token, const char *text, const char *end)
{
	if (end - text < token->count)
		return nullptr;
	for (int i = 0; i < token->count; i++)
		if (text[i] != token->text[i] &&
			pg_ascii_tolower(text[i]) != pg_ascii_tolower(token->text[i]))
			return nullptr;
	return text + token->count;
}

/* The longest run of words that is a zone's name. */
static const char *
scan_zone_id(const char *text, const char *end, Zone *result)
{
	const char *next = text;

	while (next < end && next - text < NAMEDATALEN &&
		   (is_ascii_alnum(*next) || strchr("/_+-:", *next)))
		next++;
	while (next > text)
	{
		const Zone *zone = zone_find(text, next - text);

		if (zone)
		{
			*result = *zone;
			return next;
		}
		while (--next > text && is_ascii_alnum(*next))
			continue;
	}
	return nullptr;
}

static const char *
scan_zone(const DateToken *token, const char *text, const char *end, Zone *zone)
{
	*zone = zone_utc;
	if (token->type == TOKEN_ZONE_ID)
		return scan_zone_id(text, end, zone);
	if (token->type == TOKEN_ZONE_NAME)
		return zone_scan_abbreviation(text, end, &zone->offset);
	return zone_scan_offset(text, end, &zone->offset);
}

static inline bool
scan_tokens(Parse *parse, const DateNames *names, int attempt)
{
	const DateToken *token = parse->pattern->tokens;
	const DateToken *last = token + parse->pattern->token_count;
	const char *next = parse->start;
	const char *end = parse->end;

	for (; token < last && next; token++)
	{
		int *value = &parse->values[token->slot];

		if (token->type == TOKEN_NUMBER)
			next = scan_number(next, end, token->digits[attempt], value);
		else if (token->type == TOKEN_LITERAL)
			next = scan_literal(token, next, end);
		else if (token->type == TOKEN_YEAR || token->type == TOKEN_SHORT_YEAR)
			next = scan_year(parse, token, next, value);
		else if (token->type == TOKEN_FRACTION)
			next = scan_fraction(next, end, token->digits[0], value);
		else if (token->type == TOKEN_NAME)
			next = date_scan_name(names, token->slot, next, end, value);
		else
			next = scan_zone(token, next, end, &parse->zone);
	}
	return next == end;
}

static bool
slots_in_range(const Parse *parse)
{
	static const struct
	{
		Slot slot;
		int min;
		int max;
	} ranges[] = {{SLOT_CENTURY, 0, 9999},	  {SLOT_YEAR_OF_ERA, 1, PG_INT32_MAX},
				  {SLOT_WEEK, 1, 53},		  {SLOT_WEEK_OF_MONTH, 1, 6},
				  {SLOT_DAY_OF_YEAR, 1, 366}, {SLOT_WEEKDAY, 1, 7},
				  {SLOT_CLOCK_HOUR, 1, 24},	  {SLOT_HALF_HOUR, 0, 11},
				  {SLOT_DIAL_HOUR, 1, 12}};

	for (size_t i = 0; i < lengthof(ranges); i++)
	{
		int value = slot_value(parse, ranges[i].slot, ranges[i].min);

		if (value < ranges[i].min || value > ranges[i].max)
			return false;
	}
	return true;
}

static int
resolve_year(const Parse *parse, int year)
{
	if (!has_slot(parse, SLOT_YEAR))
		year = slot_value(parse, SLOT_YEAR_OF_ERA, slot_value(parse, SLOT_WEEK_YEAR, year));
	if (has_slot(parse, SLOT_CENTURY) &&
		(parse->pattern->has_short_year ||
		 (parse->pattern->slots & YEAR_SLOTS) == SLOT_BIT(SLOT_CENTURY)))
		year = parse->values[SLOT_CENTURY] * 100 +
			   (parse->pattern->has_short_year ? year % 100 : 0);
	return slot_value(parse, SLOT_ERA, 1) == 0 && year > 0 ? 1 - year : year;
}

static int
resolve_hour(const Parse *parse)
{
	int of_half =
		slot_value(parse, SLOT_HALF_HOUR, slot_value(parse, SLOT_DIAL_HOUR, 0) % 12);
	int hour = 12 * slot_value(parse, SLOT_HALF, 0) + of_half;

	return slot_value(parse, SLOT_HOUR, slot_value(parse, SLOT_CLOCK_HOUR, hour) % 24);
}

static bool
add_days(Timestamp *time, int days)
{
	return date_shift(*time, (int64) days * SECS_PER_DAY, time);
}

/* Moves a time in the right year, or month, to the day that other slots give. */
static bool
resolve_day(const Parse *parse, const DateParts *parts, Timestamp *time)
{
	int weekday = time_field(*time, DATE_FIELD_DAY_OF_WEEK);

	if (has_slot(parse, SLOT_DAY))
		return true;
	if (has_slot(parse, SLOT_DAY_OF_YEAR))
		return add_days(time, parse->values[SLOT_DAY_OF_YEAR] -
								  time_field(*time, DATE_FIELD_DAY_OF_YEAR)) &&
			   time_field(*time, DATE_FIELD_YEAR) == parts->year;
	if (has_slot(parse, SLOT_WEEK))
	{
		int year = slot_value(parse, SLOT_WEEK_YEAR, parts->year);

		/* Week 1 holds 4 January. */
		DateParts fourth = *parts;

		fourth.year = year;
		fourth.month = 1;
		fourth.day = 4;
		return date_join(&fourth, time) &&
			   add_days(time, 7 * (parse->values[SLOT_WEEK] - 1) +
								  slot_value(parse, SLOT_WEEKDAY, 1) -
								  time_field(*time, DATE_FIELD_DAY_OF_WEEK)) &&
			   time_field(*time, DATE_FIELD_ISO_YEAR) == year;
	}
	if (has_slot(parse, SLOT_WEEK_OF_MONTH))
	{
		int days = 7 * (parse->values[SLOT_WEEK_OF_MONTH] - 1) +
				   slot_value(parse, SLOT_WEEKDAY, 7) % 7 - weekday % 7;

		return add_days(time, has_slot(parse, SLOT_WEEKDAY) ? days : Max(days, 0)) &&
			   time_field(*time, DATE_FIELD_MONTH) == parts->month;
	}
	return add_days(time, (slot_value(parse, SLOT_WEEKDAY, weekday) - weekday + 7) % 7);
}

static inline bool
resolve(const Parse *parse, Timestamp *time)
{
	/* 2000 is a leap year, so 29 February parses without one. */
	int default_year = parse->pattern->slots & DAY_SLOTS ? 2000 : 1970;
	DateParts parts = {
		.year = slot_value(parse, SLOT_YEAR, default_year),
		.month = slot_value(parse, SLOT_MONTH, 1),
		.day = slot_value(parse, SLOT_DAY, 1),
		.hour = slot_value(parse, SLOT_HOUR, 0),
		.minute = slot_value(parse, SLOT_MINUTE, 0),
		.second = slot_value(parse, SLOT_SECOND, 0),
		.microsecond = slot_value(parse, SLOT_FRACTION, 0) * 1000,
	};

	if ((parse->pattern->slots & ~PLAIN_SLOTS) == 0)
		return date_join(&parts, time);

	if (!slots_in_range(parse))
		return false;
	parts.year = resolve_year(parse, parts.year);
	parts.hour = resolve_hour(parse);
	if (!date_join(&parts, time) || !resolve_day(parse, &parts, time))
		return false;

	/* A weekday that contradicts a full date makes it impossible. */
	return !has_slot(parse, SLOT_WEEKDAY) || (parse->pattern->slots & YEAR_SLOTS) == 0 ||
		   time_field(*time, DATE_FIELD_DAY_OF_WEEK) == parse->values[SLOT_WEEKDAY];
}

static bool
parse_with_names(Parse *parse, const DateNames *names, Timestamp *time)
{
	for (int attempt = 0; attempt <= parse->pattern->has_second_try; attempt++)
		if (scan_tokens(parse, names, attempt) && resolve(parse, time))
			return true;
	return false;
}

bool
date_parse(const DatePattern *pattern, const char *text, int length, DateKind kind,
		   const Zone *zone, int first_year, DateValue *result)
{
	Parse parse = {pattern, text, text + length,
				   Max(Min(first_year, JULIAN_MAXYEAR), -JULIAN_MAXYEAR)};
	Timestamp time;

	if (!parse_with_names(&parse, pattern->names, &time) &&
		!(pattern->other_names && parse_with_names(&parse, pattern->other_names, &time)))
		return false;

	if (has_slot(&parse, SLOT_ZONE))
		zone = &parse.zone;
	else if (kind != DATE_INSTANT)
		zone = &zone_utc;
	if (!date_from_zone((DateValue){DATE_NO_ZONE, time}, zone, result))
		return false;
	*result = date_as_kind(*result, kind);
	return true;
}
