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
#include "utils/datetime.h"

#include "compat.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"
#include "functions/types/narrowest.h"

/* Well inside what numeric takes */
#define MAX_NUMBER_LENGTH 1000

/* Copies up to "room" digits of a number, less the zeros at both ends, and counts them all.
 */
static int
significant_digits(const char *text, const char *end, char *digits, int room)
{
	int seen = 0;
	int count = 0;

	for (; text < end && *text != 'e' && *text != 'E'; text++)
	{
		if (!isdigit((unsigned char) *text) || (seen == 0 && *text == '0'))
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

	while (c < end && isdigit((unsigned char) *c))
		c++;

	bool is_padded = c - first > 1 && *first == '0';
	bool is_code = c + 1 < end && (*c == 'e' || *c == 'E') && isdigit((unsigned char) c[1]);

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

/* Steps over a lead character, unless that is '\0', and a number of fixed width. */
static bool
read_field(const char **c, const char *end, char lead, int width, int max, int *value)
{
	const char *digit = *c + (lead != '\0');

	if (end - digit < width || (lead != '\0' && **c != lead))
		return false;
	for (*value = 0; width > 0; width--, digit++)
	{
		if (!isdigit((unsigned char) *digit))
			return false;
		*value = *value * 10 + (*digit - '0');
	}
	*c = digit;
	return *value <= max;
}

static int
zone_fits(const char *c, const char *end)
{
	int field;

	if (c == end)
		return FITS_TIMESTAMP;
	if (*c == 'Z')
		c++;
	else if ((*c != '+' && *c != '-') ||
			 !read_field(&c, end, *c, 2, MAX_TZDISP_HOUR, &field) ||
			 (c < end && !read_field(&c, end, *c == ':' ? ':' : '\0', 2, 59, &field)))
		return 0;
	return c == end ? FITS_TIMESTAMPTZ : 0;
}

static int
date_fits(const char *c, const char *end)
{
	int year;
	int month;
	int field;

	if (!read_field(&c, end, '\0', 4, 9999, &year) || year == 0 ||
		!read_field(&c, end, '-', 2, MONTHS_PER_YEAR, &month) || month == 0 ||
		!read_field(&c, end, '-', 2, day_tab[isleap(year)][month - 1], &field) ||
		field == 0)
		return 0;
	if (c == end)
		return FITS_DATE | FITS_TIMESTAMP;

	if (!read_field(&c, end, *c == 'T' ? 'T' : ' ', 2, 23, &field) ||
		!read_field(&c, end, ':', 2, 59, &field) ||
		(c < end && *c == ':' && !read_field(&c, end, ':', 2, 59, &field)))
		return 0;

	if (c < end && *c == '.' && c[-6] == ':')
	{
		const char *fraction = ++c;

		while (c < end && c - fraction < MAX_TIMESTAMP_PRECISION &&
			   isdigit((unsigned char) *c))
			c++;
		if (c == fraction)
			return 0;
	}
	return zone_fits(c, end);
}

int
text_fits(const char *text, int length)
{
	Slice cell = {text, length};

	if (length == 0)
		return 0;
	if (length >= strlen("yyyy-mm-dd") && text[4] == '-' && text[7] == '-')
		return date_fits(text, text + length);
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
	text *cell = PG_GETARG_TEXT_PP(0);

	if (VARSIZE_ANY_EXHDR(cell) == 0)
		PG_RETURN_NULL();
	PG_RETURN_INT32(text_fits(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell)));
}
