/*-------------------------------------------------------------------------
 * narrowest.c
 *	  Which SQL types hold a text without loss.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "catalog/pg_type_d.h"
#include "common/shortest_dec.h"
#include "fmgr.h"

#include "functions/common/slice.h"
#include "functions/dates/date.h"
#include "functions/numbers/number.h"
#include "functions/types/narrowest.h"

/* Well inside what numeric takes */
constexpr int MAX_NUMBER_LENGTH = 1000;

/* Counts a number's digits, less the zeros at both ends, and copies up to "room". */
static int
significant_digits(const char *text, const char *end, char *digits, int room)
{
	int seen = 0;
	int count = 0;

	for (; text < end && *text != 'e' && *text != 'E'; text++)
	{
		if (!is_digit_at(text, end) || (seen == 0 && *text == '0'))
			continue;
		if (seen < room)
			digits[seen] = *text;
		seen++;
		if (*text != '0')
			count = seen;
	}
	return count;
}

static bool
is_exact_double(const char *text, int length, double value)
{
	char given[DBL_DECIMAL_DIG];
	char kept[DBL_DECIMAL_DIG];
	char shortest[DOUBLE_SHORTEST_DECIMAL_LEN];
	int count = significant_digits(text, text + length, given, sizeof(given));

	if (count == 0 || (count <= DBL_DIG && fabs(value) >= DBL_MIN))
		return true;

	int shortest_length = double_to_shortest_decimal_buf(value, shortest);

	return count == significant_digits(shortest, shortest + shortest_length, kept,
									   sizeof(kept)) &&
		   memcmp(given, kept, count) == 0;
}

static int
number_fits(const char *text, int length)
{
	const char *end = text + length;
	const char *first = text + (text[0] == '-');
	const char *c = first;
	int64 integer;
	double value;

	while (is_digit_at(c, end))
		c++;

	bool is_padded = c - first > 1 && *first == '0';
	bool is_code = c < end && (*c == 'e' || *c == 'E') && is_digit_at(c + 1, end);

	if (is_padded || is_code || *text == '+' || length > MAX_NUMBER_LENGTH)
		return 0;

	if (c == end && parse_integer(text, length, &integer))
	{
		bool is_exact = length <= DBL_DIG || (integer >= -(INT64CONST(1) << DBL_MANT_DIG) &&
											  integer <= INT64CONST(1) << DBL_MANT_DIG);

		return FITS_BIGINT | FITS_NUMERIC | (is_exact ? FITS_DOUBLE : 0);
	}
	if (c == end && c > first)
		return FITS_NUMERIC;
	if (!parse_double(text, length, &value))
		return 0;

	/* An exponent that underflows a double may be past numeric's range too. */
	if (value == 0 && (memchr(text, 'e', length) || memchr(text, 'E', length)))
		return 0;
	return FITS_NUMERIC | (is_exact_double(text, length, value) ? FITS_DOUBLE : 0);
}

/* Z, +02, +0200 or +02:00, within the server's range. */
static bool
is_plain_offset(const char *c, const char *end)
{
	int64 hours;

	if (*c == 'Z')
		return true;
	return (end - c == 3 || end - c == 5 || (end - c == 6 && c[3] == ':')) &&
		   parse_integer(c, 3, &hours) && llabs(hours) <= MAX_TZDISP_HOUR;
}

/* The server reads less of ISO 8601 than we do, and keeps only microseconds. */
static int
date_fits(const char *text, int length)
{
	const char *end = text + length;
	DateValue date;

	if (!date_read_iso(text, length, &date) || memcmp(text, "0000", 4) == 0)
		return 0;
	if (date.kind == DATE_ONLY)
		return FITS_DATE | FITS_TIMESTAMP;
	if (length < (int) strlen("yyyy-mm-dd hh:mm") || text[strlen("yyyy-mm-dd hh")] != ':')
		return 0;

	const char *zone = text + strlen("yyyy-mm-dd hh:mm");

	while (is_digit_at(zone, end) || (zone < end && (*zone == ':' || *zone == '.')))
		zone++;
	if (zone - text > (int) strlen("yyyy-mm-dd hh:mm:ss.") + MAX_TIMESTAMP_PRECISION)
		return 0;
	if (zone == end)
		return FITS_TIMESTAMP;
	return is_plain_offset(zone, end) ? FITS_TIMESTAMPTZ : 0;
}

int
text_fits(const char *text, int length)
{
	Slice cell = {text, length};

	if (length == 0)
		return 0;
	if (length >= strlen("yyyy-mm-dd") && text[4] == '-' && text[7] == '-')
		return date_fits(text, length);
	if (!isalpha((unsigned char) text[length - 1]))
		return number_fits(text, length);
	if (slice_is_word(cell, "true") || slice_is_word(cell, "false"))
		return FITS_BOOLEAN;
	if ((slice_is_word(cell, "NaN") && text[2] == 'N') || slice_is_word(cell, "Infinity") ||
		slice_is_word(cell, "-Infinity"))
		return FITS_DOUBLE | FITS_NUMERIC;
	return 0;
}

/* In the order of their bits */
static const Oid types[] = {BOOLOID, INT8OID,	   FLOAT8OID,	  NUMERICOID,
							DATEOID, TIMESTAMPOID, TIMESTAMPTZOID};

int
type_fits_bit(Oid typid)
{
	for (size_t i = 0; i < lengthof(types); i++)
		if (types[i] == typid)
			return 1 << i;
	return 0;
}

Oid
narrowest_type(int fits)
{
	for (size_t i = 0; i < lengthof(types) && fits != FITS_ALL; i++)
		if (fits & (1 << i))
			return types[i];
	return TEXTOID;
}

PG_FUNCTION_INFO_V1(prepare_text_fits);

Datum
prepare_text_fits(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);

	if (cell.length == 0)
		PG_RETURN_NULL();
	PG_RETURN_INT32(text_fits(cell.data, cell.length));
}
