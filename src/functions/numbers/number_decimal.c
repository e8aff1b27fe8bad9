/*-------------------------------------------------------------------------
 * number_decimal.c
 *	  Numbers as strings of decimal digits: converting and rounding them.
 *
 * Working on the digits keeps numbers of any length exact, and is several times
 * quicker than a round trip through the type numeric.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "common/shortest_dec.h"
#include "fmgr.h"
#include "utils/builtins.h"

#include "compat.h"
#include "functions/numbers/number.h"

/* The documented range of the type numeric */
constexpr int NUMERIC_INTEGER_DIGITS = 131'072;
constexpr int NUMERIC_FRACTION_DIGITS = 16'383;

void
decimal_init(Decimal *decimal, int capacity)
{
	decimal->negative = false;
	decimal->digits =
		capacity <= (int) sizeof(decimal->space) ? decimal->space : palloc(capacity);
	decimal->count = 0;
	decimal->exponent = 0;
}

void
decimal_from_integer(int64 units, int exponent, Decimal *result)
{
	decimal_init(result, MAXINT8LEN);
	result->negative = units < 0;
	result->exponent = exponent;
	if (units != 0)
		result->count =
			pg_ulltoa_n(units < 0 ? -(uint64) units : (uint64) units, result->digits);
}

void
decimal_from_double(double value, Decimal *result)
{
	char text[DOUBLE_SHORTEST_DECIMAL_LEN];

	if (!parse_decimal(text, double_to_shortest_decimal_bufn(value, text), NOTATION_RAW,
					   result))
		elog(ERROR, "%g has no decimal digits", value);
}

bool
decimal_from_numeric(Datum value, Decimal *result)
{
	char *text = DatumGetCString(DirectFunctionCall1(numeric_out, value));

	return parse_decimal(text, (int) strlen(text), NOTATION_RAW, result);
}

/* The digits as an integer.  There must be few enough of them. */
static uint64
mantissa_of(const Decimal *decimal)
{
	uint64 mantissa = 0;

	for (int i = 0; i < decimal->count; i++)
		mantissa = mantissa * 10 + (decimal->digits[i] - '0');
	return mantissa;
}

static char *
scientific_text(const Decimal *decimal)
{
	return psprintf("%s0%se%d", decimal->negative ? "-" : "",
					pnstrdup(decimal->digits, decimal->count), decimal->exponent);
}

bool
decimal_to_double(const Decimal *decimal, double *result)
{
	int zeros = Max(decimal->exponent, 0);

	if (decimal->count + zeros <= MAX_MANTISSA_DIGITS &&
		scale_down_exactly(mantissa_of(decimal) * (uint64) powers_of_ten[zeros],
						   zeros - decimal->exponent, result))
	{
		/* Subtracting from zero never gives -0. */
		*result = decimal->negative ? 0 - *result : *result;
		return true;
	}
	*result = strtod(scientific_text(decimal), nullptr);
	return isfinite(*result);
}

bool
decimal_to_integer(const Decimal *decimal, int64 *result)
{
	int whole = decimal->count > 0 ? decimal->count + decimal->exponent : 0;
	int sign = decimal->negative ? -1 : 1;

	for (int i = Max(whole, 0); i < decimal->count; i++)
	{
		if (decimal->digits[i] != '0')
			return false;
	}

	*result = 0;
	for (int i = 0; i < whole; i++)
	{
		int digit = i < decimal->count ? decimal->digits[i] - '0' : 0;

		if (pg_mul_s64_overflow(*result, 10, result) ||
			pg_add_s64_overflow(*result, sign * digit, result))
			return false;
	}
	return true;
}

Numeric
decimal_to_numeric(const Decimal *decimal)
{
	if (decimal->count + decimal->exponent > NUMERIC_INTEGER_DIGITS ||
		-decimal->exponent > NUMERIC_FRACTION_DIGITS)
		return nullptr;

	/* Leaves room for the three digits by which the server may scale the mantissa. */
	if (decimal->count <= MAX_INT64_DIGITS - 3 && decimal->exponent <= 0)
	{
		int64 mantissa = (int64) mantissa_of(decimal);

		return int64_div_fast_to_numeric(decimal->negative ? -mantissa : mantissa,
										 -decimal->exponent);
	}
	return DatumGetNumeric(
		DirectFunctionCall3(numeric_in, CStringGetDatum(scientific_text(decimal)),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

/* Does the magnitude grow when the digits from "kept" on are dropped? */
static bool
rounds_away(const Decimal *decimal, int64 kept, RoundMode mode)
{
	if (mode == ROUND_NEAREST)
		return kept >= 0 && decimal->digits[kept] >= '5';
	if (decimal->negative != (mode == ROUND_FLOOR))
		return false;
	for (int64 i = Max(kept, 0); i < decimal->count; i++)
	{
		if (decimal->digits[i] != '0')
			return true;
	}
	return false;
}

/* Adds one to the last digit.  A dropped digit has left room for a carry. */
static void
increment(Decimal *decimal)
{
	for (int i = decimal->count - 1; i >= 0; i--)
	{
		if (decimal->digits[i]++ != '9')
			return;
		decimal->digits[i] = '0';
	}
	decimal->digits[decimal->count++] = '0';
	decimal->digits[0] = '1';
}

void
decimal_round(Decimal *decimal, int places, RoundMode mode)
{
	/* No number that we can read or hold reaches further. */
	places = Max(places, -NUMERIC_INTEGER_DIGITS);

	int64 kept = (int64) decimal->count + decimal->exponent + places;

	if (kept >= decimal->count)
		return;

	bool away = decimal->count > 0 && rounds_away(decimal, kept, mode);

	decimal->count = (int) Max(kept, 0);
	decimal->exponent = -places;
	if (away)
		increment(decimal);
}

void
decimal_round_significant(Decimal *decimal, int digits, RoundMode mode)
{
	if (digits < decimal->count)
		decimal_round(decimal, digits - decimal->count - decimal->exponent, mode);
}

void
decimal_trim(Decimal *decimal)
{
	if (decimal->count == 0)
		decimal->exponent = 0;
	while (decimal->exponent < 0 && decimal->digits[decimal->count - 1] == '0')
	{
		decimal->count--;
		decimal->exponent++;
	}
}
