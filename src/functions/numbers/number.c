/*-------------------------------------------------------------------------
 * number.c
 *	  Plain numbers and booleans in text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "fmgr.h"

#include "compat.h"
#include "functions/numbers/number.h"

const double powers_of_ten[MAX_EXACT_POWER + 1] = {
	1e0,  1e1,	1e2,  1e3,	1e4,  1e5,	1e6,  1e7,	1e8,  1e9,	1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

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

Numeric
parse_numeric(const char *text, int length)
{
	Decimal decimal;

	return parse_decimal(text, length, NOTATION_RAW, &decimal)
			   ? decimal_to_numeric(&decimal)
			   : NULL;
}

bool
parse_boolean(const char *text, int length, bool *result)
{
	static const char *const words[] = {"true", "false", "yes", "no", "1", "0"};

	for (size_t i = 0; i < lengthof(words); i++)
	{
		int matched = 0;

		while (matched < length && words[i][matched] != '\0' &&
			   words[i][matched] == (char) pg_ascii_tolower(text[matched]))
			matched++;
		if (matched == length && (length == 1 || words[i][length] == '\0'))
		{
			*result = i % 2 == 0;
			return true;
		}
	}
	return false;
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

PG_FUNCTION_INFO_V1(prepare_to_numeric);

Datum
prepare_to_numeric(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	Numeric value = parse_numeric(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell));

	if (value == NULL)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(value);
}

PG_FUNCTION_INFO_V1(prepare_to_boolean);

Datum
prepare_to_boolean(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	bool value;

	if (!parse_boolean(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell), &value))
		PG_RETURN_NULL();
	PG_RETURN_BOOL(value);
}
