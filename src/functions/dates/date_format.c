/*-------------------------------------------------------------------------
 * date_format.c
 *	  Writing a date by a compiled pattern.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "functions/dates/date_tokens.h"

constexpr int MICROSECOND_DIGITS = 6;

typedef struct Moment
{
	DateValue local;
	DateParts parts;
	const Zone *zone;
	TimestampTz instant;
} Moment;

static int
slot_value(const Moment *moment, Slot slot)
{
	const DateParts *parts = &moment->parts;
	int year_of_era = parts->year > 0 ? parts->year : 1 - parts->year;

	switch (slot)
	{
		case SLOT_ERA:
			return parts->year > 0;
		case SLOT_CENTURY:
			return year_of_era / 100;
		case SLOT_YEAR:
			return parts->year;
		case SLOT_YEAR_OF_ERA:
			return year_of_era;
		case SLOT_WEEK_YEAR:
			return time_field(moment->local.time, DATE_FIELD_ISO_YEAR);
		case SLOT_MONTH:
			return parts->month;
		case SLOT_WEEK:
			return time_field(moment->local.time, DATE_FIELD_ISO_WEEK);
		case SLOT_WEEK_OF_MONTH:
			return time_field(moment->local.time, DATE_FIELD_US_WEEK_OF_MONTH);
		case SLOT_WEEKDAY_IN_MONTH:
			return (parts->day + 6) / 7;
		case SLOT_DAY_OF_YEAR:
			return time_field(moment->local.time, DATE_FIELD_DAY_OF_YEAR);
		case SLOT_DAY:
			return parts->day;
		case SLOT_WEEKDAY:
			return time_field(moment->local.time, DATE_FIELD_DAY_OF_WEEK);
		case SLOT_HALF:
			return parts->hour / 12;
		case SLOT_HOUR:
			return parts->hour;
		case SLOT_CLOCK_HOUR:
			return (parts->hour + 23) % 24 + 1;
		case SLOT_HALF_HOUR:
			return parts->hour % 12;
		case SLOT_DIAL_HOUR:
			return (parts->hour + 11) % 12 + 1;
		case SLOT_MINUTE:
			return parts->minute;
		case SLOT_SECOND:
			return parts->second;
		default:
			return parts->microsecond;
	}
}

/* appendBinaryStringInfo() and its like cost more than the byte or two of most tokens. */
static inline char *
reserve(StringInfo out, int bytes)
{
	if (unlikely(out->maxlen - out->len <= bytes))
		enlargeStringInfo(out, bytes);
	return out->data + out->len;
}

static inline void
end_at(StringInfo out, char *end)
{
	*end = '\0';
	out->len = end - out->data;
}

static inline void
append_number(StringInfo out, int value, int width)
{
	char *next = reserve(out, width + MAXINT8LEN);

	if (value < 0)
		*next++ = '-';
	end_at(out, pg_ultostr_zeropad(next, abs(value), width));
}

static inline void
append_literal(StringInfo out, const DateToken *token)
{
	char *next = reserve(out, token->count);

	for (int i = 0; i < token->count; i++)
		*next++ = token->text[i];
	end_at(out, next);
}

static void
append_fraction(StringInfo out, int microsecond, int digits)
{
	for (int i = digits; i < MICROSECOND_DIGITS; i++)
		microsecond /= 10;
	append_number(out, microsecond, Min(digits, MICROSECOND_DIGITS));
	if (digits > MICROSECOND_DIGITS)
		append_number(out, 0, digits - MICROSECOND_DIGITS);
}

static void
append_name(StringInfo out, const DateNames *names, const DateToken *token, int value)
{
	const char *name =
		token->count >= 4 ? date_name(names, token->slot, NAME_FULL, value) : nullptr;

	if (name == nullptr)
		name = date_name(names, token->slot, NAME_SHORT, value);
	appendStringInfoString(out, name ? name : "");
}

/* Z is +0100 and ZZ +01:00; X is +01, XX +0100 and XXX +01:00, or Z for UTC. */
static void
append_offset(StringInfo out, const DateToken *token, int offset)
{
	bool is_iso = token->type == TOKEN_ISO_OFFSET;
	const char *separator = token->count > (is_iso ? 2 : 1) ? ":" : "";
	int seconds = abs(offset);

	if (is_iso && offset == 0)
	{
		appendStringInfoChar(out, 'Z');
		return;
	}

	appendStringInfoChar(out, offset < 0 ? '-' : '+');
	append_number(out, seconds / SECS_PER_HOUR, 2);
	if (is_iso && token->count == 1 && seconds % SECS_PER_HOUR == 0)
		return;
	appendStringInfoString(out, separator);
	append_number(out, seconds / SECS_PER_MINUTE % MINS_PER_HOUR, 2);

	/* Local mean time, from before there were zones */
	if (seconds % SECS_PER_MINUTE != 0)
	{
		appendStringInfoString(out, separator);
		append_number(out, seconds % SECS_PER_MINUTE, 2);
	}
}

static void
append_token(StringInfo out, const DateNames *names, const DateToken *token,
			 const Moment *moment)
{
	switch (token->type)
	{
		case TOKEN_LITERAL:
			append_literal(out, token);
			break;
		case TOKEN_NUMBER:
		case TOKEN_YEAR:
			append_number(out, slot_value(moment, token->slot), token->count);
			break;
		case TOKEN_SHORT_YEAR:
			append_number(out, abs(slot_value(moment, token->slot)) % 100, 2);
			break;
		case TOKEN_FRACTION:
			append_fraction(out, slot_value(moment, token->slot), token->count);
			break;
		case TOKEN_NAME:
			append_name(out, names, token, slot_value(moment, token->slot));
			break;
		case TOKEN_OFFSET:
		case TOKEN_ISO_OFFSET:
			append_offset(out, token, zone_offset(moment->zone, moment->instant));
			break;
		case TOKEN_ZONE_ID:
			appendStringInfoString(out, moment->zone->name);
			break;
		case TOKEN_ZONE_NAME:
			if (token->count >= 4)
				append_zone_long_name(out, names, moment->zone, moment->instant);
			else
				appendStringInfoString(out,
									   zone_abbreviation(moment->zone, moment->instant));
			break;
	}
}

bool
date_format(StringInfo out, const DatePattern *pattern, DateValue value, const Zone *zone)
{
	Moment moment = {.zone = value.kind == DATE_INSTANT ? zone : &zone_utc,
					 .instant = value.time};

	if (TIMESTAMP_NOT_FINITE(value.time) || !date_in_zone(value, zone, &moment.local))
		return false;
	date_split(moment.local.time, &moment.parts);
	for (int i = 0; i < pattern->token_count; i++)
		append_token(out, pattern->names, &pattern->tokens[i], &moment);
	return true;
}
