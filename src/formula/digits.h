/*-------------------------------------------------------------------------
 * digits.h
 *	  The digits of a number, for format() and toString() to lay out.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_FORMULA_DIGITS_H
#define PREPARE_FORMULA_DIGITS_H

#include "formula/value.h"

/* Those that the number prints with.  False for NaN and the infinities. */
extern bool read_digits(Value number, Decimal *digits);

/* The digit for a power of ten. */
static inline char
digit_for(const Decimal *number, int power)
{
	int index = number->count + number->exponent - 1 - power;

	return index >= 0 && index < number->count ? number->digits[index] : '0';
}

/* Without a sign.  "group" is the number of digits between commas, or 0. */
extern void append_fixed(StringInfo out, const Decimal *number, int least_whole, int group,
						 int places);

/* Leaves "whole" digits before the point, and returns the power of ten taken out. */
extern int take_exponent(Decimal *number, int whole);

#endif
