/*-------------------------------------------------------------------------
 * date_read.c
 *	  Reading dates in their standard forms: ISO 8601 and RFC 822.
 *
 * Any cell may be offered, so text that is no date must fail quickly.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/dates/date_tokens.h"

typedef struct Reader
{
	const char *next;
	const char *end;
} Reader;

static inline bool
read_char(Reader *reader, char wanted)
{
	if (reader->next == reader->end || *reader->next != wanted)
		return false;
	reader->next++;
	return true;
}

static inline bool
read_digits(Reader *reader, int count, int *result)
{
	int value = 0;

	if (reader->end - reader->next < count)
		return false;
	for (int i = 0; i < count; i++)
	{
		unsigned digit = reader->next[i] - '0';

		if (digit > 9)
			return false;
		value = value * 10 + digit;
	}
	reader->next += count;
	*result = value;
	return true;
}

/* A separator and two digits, or nothing. */
static inline bool
read_part(Reader *reader, char separator, int *result)
{
	Reader ahead = *reader;

	if (!read_char(&ahead, separator) || !read_digits(&ahead, 2, result))
		return false;
	*reader = ahead;
	return true;
}

static bool
read_fraction(Reader *reader, int *microsecond)
{
	const char *start = reader->next;
	int digit;

	for (int unit = USECS_PER_SEC / 10; read_digits(reader, 1, &digit); unit /= 10)
		*microsecond += digit * unit;
	return reader->next > start;
}

static bool
join_instant(const DateParts *parts, int offset, DateValue *result)
{
	result->kind = DATE_INSTANT;
	return date_join(parts, &result->time) &&
		   date_shift(result->time, -offset, &result->time);
}

static bool
read_iso(Reader reader, bool may_be_partial, DateValue *result)
{
	DateParts parts = {.month = 1, .day = 1};
	int offset;

	if (!read_digits(&reader, 4, &parts.year))
		return false;

	bool has_day =
		read_part(&reader, '-', &parts.month) && read_part(&reader, '-', &parts.day);

	result->kind = DATE_ONLY;
	if (reader.next == reader.end)
		return (has_day || may_be_partial) && date_join(&parts, &result->time);

	bool has_t = read_part(&reader, 'T', &parts.hour);

	if (!has_day || !(has_t || read_part(&reader, ' ', &parts.hour)))
		return false;

	bool has_minute = read_part(&reader, ':', &parts.minute);
	bool has_second = has_minute && read_part(&reader, ':', &parts.second);

	if (has_second && read_char(&reader, '.') &&
		!read_fraction(&reader, &parts.microsecond))
		return false;

	result->kind = DATE_NO_ZONE;
	if (reader.next == reader.end)
		return ((has_second && !has_t) || may_be_partial) &&
			   date_join(&parts, &result->time);
	return (has_second || (has_minute && has_t) || may_be_partial) &&
		   zone_scan_offset(reader.next, reader.end, &offset) == reader.end &&
		   join_instant(&parts, offset, result);
}

static bool
read_name(Reader *reader, Slot slot, int *value)
{
	const char *next =
		date_scan_name(&english_names, slot, reader->next, reader->end, value);

	if (next)
		reader->next = next;
	return next != nullptr;
}

/* [Sat, ]9 Mar 2024 14:05[:00] GMT */
static bool
read_rfc822(Reader reader, DateValue *result)
{
	DateParts parts = {};
	int weekday;
	int offset;

	if (reader.next[3] == ',' && !(read_name(&reader, SLOT_WEEKDAY, &weekday) &&
								   read_char(&reader, ',') && read_char(&reader, ' ')))
		return false;
	if (!(read_digits(&reader, 2, &parts.day) || read_digits(&reader, 1, &parts.day)) ||
		!read_char(&reader, ' ') || !read_name(&reader, SLOT_MONTH, &parts.month) ||
		!read_char(&reader, ' ') || !read_digits(&reader, 4, &parts.year) ||
		!read_part(&reader, ' ', &parts.hour) || !read_part(&reader, ':', &parts.minute))
		return false;
	read_part(&reader, ':', &parts.second);
	return read_char(&reader, ' ') &&
		   (zone_scan_offset(reader.next, reader.end, &offset) == reader.end ||
			zone_scan_abbreviation(reader.next, reader.end, &offset) == reader.end) &&
		   join_instant(&parts, offset, result);
}

bool
date_read(const char *text, int length, DateValue *result)
{
	Reader reader = {text, text + length};

	if (length < (int) strlen("2024-03-09"))
		return false;
	return text[4] == '-' ? read_iso(reader, false, result) : read_rfc822(reader, result);
}

bool
date_read_iso(const char *text, int length, DateValue *result)
{
	return read_iso((Reader){text, text + length}, true, result) ||
		   date_read(text, length, result);
}
