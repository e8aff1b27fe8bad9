/*-------------------------------------------------------------------------
 * typmod.h
 *	  Reading the modifier of numeric(p, s), which the server keeps to itself.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_TYPMOD_H
#define PREPARE_TYPMOD_H

/* Digits on each side of the point.  One may be negative, as in numeric(2, -3). */
typedef struct DigitLimits
{
	int before;
	int after;
} DigitLimits;

/* False for a numeric with no modifier. */
static inline bool
numeric_digit_limits(int32 typmod, DigitLimits *limits)
{
	if (typmod < VARHDRSZ)
		return false;

	/* The precision is the upper half, and the scale the lowest 11 bits, signed. */
	limits->after = (((typmod - VARHDRSZ) & 0x7ff) ^ 1024) - 1024;
	limits->before = ((typmod - VARHDRSZ) >> 16) - limits->after;
	return true;
}

#endif
