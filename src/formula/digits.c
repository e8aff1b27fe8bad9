/*-------------------------------------------------------------------------
 * digits.c
 *	  The digits of a number, for format() and toString() to lay out.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "formula/digits.h"

bool
read_digits(Value number, Decimal *digits)
{
	if (number.kind == KIND_INTEGER)
		decimal_from_integer(number.integer, 0, digits);
	else if (number.kind != KIND_DECIMAL)
		return decimal_from_numeric(NumericGetDatum(number.numeric), digits);
	else if (isfinite(number.decimal))
		decimal_from_double(number.decimal, digits);
	else
		return false;
	return true;
}

void
append_fixed(StringInfo out, const Decimal *number, int least_whole, int group, int places)
{
	int whole = number->count > 0 ? number->count + number->exponent : 0;

	for (int power = Max(whole, least_whole) - 1; power >= -places; power--)
	{
		if (power == -1)
			appendStringInfoCharMacro(out, '.');
		appendStringInfoCharMacro(out, digit_for(number, power));
		if (group > 0 && power > 0 && power % group == 0)
			appendStringInfoCharMacro(out, ',');
	}
}

int
take_exponent(Decimal *number, int whole)
{
	int exponent = number->count > 0 ? number->count + number->exponent - whole : 0;

	number->exponent -= exponent;
	return exponent;
}
