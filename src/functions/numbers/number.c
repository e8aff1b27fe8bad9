/*-------------------------------------------------------------------------
 * number.c
 *	  Plain numbers and booleans in text.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "port/pg_bitutils.h"

#include "functions/numbers/number.h"

constexpr uint64 MAX_EXACT_INTEGER = UINT64CONST(1) << 53;

/* Under half of the digits that the type numeric has before the point */
constexpr int MAX_OPERAND_DIGITS = 65'000;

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
scale_down_exactly(uint64 mantissa, int places, double *result)
{
	/* One operation on exact doubles rounds right. */
	if (mantissa <= MAX_EXACT_INTEGER && places <= MAX_EXACT_POWER)
	{
		*result = (double) (int64) mantissa / powers_of_ten[places];
		return true;
	}

#ifdef HAVE_INT128
	if (mantissa > 0 && places <= MAX_MANTISSA_DIGITS)
	{
		/* With the top bit of both set, the quotient has ten bits to spare. */
		uint64 power = (uint64) powers_of_ten[places];
		int mantissa_bit = pg_leftmost_one_pos64(mantissa);
		int power_bit = pg_leftmost_one_pos64(power);
		uint128 dividend = (uint128) mantissa << (126 - mantissa_bit);
		uint64 divisor = power << (63 - power_bit);
		uint64 quotient = (uint64) (dividend / divisor);

		/* The lowest stands for the remainder, which breaks a false tie. */
		quotient |= (uint128) quotient * divisor != dividend;
		*result = ldexp((double) quotient, mantissa_bit - power_bit - 63);
		return true;
	}
#endif
	return false;
}

static bool
is_exponent(const char *c, const char *end)
{
	if (*c != 'e' && *c != 'E')
		return false;
	c++;
	skip_sign(&c, end);
	return c < end && skip_digits(c, end) == end;
}

static double
read_with_library(const char *text, int length)
{
	char *terminated = pnstrdup(text, length);
	double value = strtod(terminated, nullptr);

	pfree(terminated);
	return value;
}

NumberForm
parse_plain_number(const char *text, int length, int64 *integer, double *decimal)
{
	const char *end = text + length;
	const char *c = text;
	bool negative = skip_sign(&c, end);
	uint64 mantissa = 0; /* wraps around if there are too many digits */
	int digits = 0;
	int places = 0;

	for (; is_digit_at(c, end); c++, digits++)
		mantissa = mantissa * 10 + (*c - '0');

	bool is_whole = c == end;

	if (!is_whole && *c == '.')
	{
		for (c++; is_digit_at(c, end); c++, digits++, places++)
			mantissa = mantissa * 10 + (*c - '0');
	}
	if (digits == 0 || (c < end && !is_exponent(c, end)))
		return NUMBER_NONE;

	if (c == end && digits <= MAX_MANTISSA_DIGITS &&
		scale_down_exactly(mantissa, places, decimal))
		*decimal = negative ? -*decimal : *decimal;
	else if (!isfinite(*decimal = read_with_library(text, length)))
		return NUMBER_NONE;

	if (is_whole && digits <= MAX_INT64_DIGITS)
		*integer = negative ? -(int64) mantissa : (int64) mantissa;
	else if (!is_whole || !parse_integer(text, length, integer))
		return NUMBER_DECIMAL;
	return NUMBER_INTEGER;
}

bool
parse_double(const char *text, int length, double *result)
{
	int64 integer;

	return parse_plain_number(text, length, &integer, result) != NUMBER_NONE;
}

Numeric
parse_numeric(const char *text, int length)
{
	Decimal decimal;

	if (!parse_decimal(text, length, NOTATION_RAW, &decimal) ||
		decimal.count + decimal.exponent > MAX_OPERAND_DIGITS)
		return nullptr;
	return decimal_to_numeric(&decimal);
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
