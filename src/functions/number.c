/*-------------------------------------------------------------------------
 * number.c
 *	  Plain numbers in text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "fmgr.h"

#include "compat.h"
#include "functions/number.h"

/* Up to these, digits and power of ten are exact doubles, so one operation rounds right. */
#define MAX_EXACT_DIGITS 15
#define MAX_EXACT_POWER 22

static const double powers_of_ten[MAX_EXACT_POWER + 1] = {
	1e0,  1e1,	1e2,  1e3,	1e4,  1e5,	1e6,  1e7,	1e8,  1e9,	1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static inline bool
is_digit_at(const char *c, const char *end)
{
	return c < end && (unsigned char) (*c - '0') <= 9;
}

/* Steps over a sign, and says whether it was a minus. */
static inline bool
skip_sign(const char **c, const char *end)
{
	return *c < end && (**c == '-' || **c == '+') && *(*c)++ == '-';
}

bool
parse_integer(const char *text, int length, int64 *result)
{
	const char *end = text + length;
	bool negative = skip_sign(&text, end);
	int64 value = 0; /* kept negative, which has the larger range */

	if (text == end)
		return false;
	for (; text < end; text++)
	{
		if (!is_digit_at(text, end) || pg_mul_s64_overflow(value, 10, &value) ||
			pg_sub_s64_overflow(value, *text - '0', &value))
			return false;
	}
	if (!negative && value == PG_INT64_MIN)
		return false;
	*result = negative ? value : -value;
	return true;
}

bool
parse_double(const char *text, int length, double *result)
{
	const char *end = text + length;
	const char *c = text;
	bool negative = skip_sign(&c, end);
	uint64 mantissa = 0;
	int digits = 0;
	int places = 0;

	for (; is_digit_at(c, end); c++, digits++)
		mantissa = mantissa * 10 + (*c - '0');
	if (c < end && *c == '.')
	{
		for (c++; is_digit_at(c, end); c++, digits++, places++)
			mantissa = mantissa * 10 + (*c - '0');
	}
	if (digits == 0)
		return false;

	if (c == end && digits <= MAX_EXACT_DIGITS)
	{
		double value = (double) mantissa / powers_of_ten[places];

		*result = negative ? -value : value;
		return true;
	}

	if (c < end && (*c == 'e' || *c == 'E'))
	{
		c++;
		skip_sign(&c, end);
		if (!is_digit_at(c, end))
			return false;
		while (is_digit_at(c, end))
			c++;
	}
	if (c != end)
		return false;

	char *terminated = pnstrdup(text, length);

	*result = strtod(terminated, NULL);
	pfree(terminated);
	return isfinite(*result);
}

PG_FUNCTION_INFO_V1(prepare_to_double);

Datum
prepare_to_double(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	double value;

	if (!parse_double(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell), &value))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(prepare_to_bigint);

Datum
prepare_to_bigint(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	int64 value;

	if (!parse_integer(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell), &value))
		PG_RETURN_NULL();
	PG_RETURN_INT64(value);
}
