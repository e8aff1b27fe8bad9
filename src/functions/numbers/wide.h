/*-------------------------------------------------------------------------
 * wide.h
 *	  Integers of a few thousand bits that are quick to add to.
 *
 * Carries are put off, so an addition touches three limbs at any width.  A zeroed
 * struct is zero.  "memory" is where the limbs live, and must not change.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_WIDE_H
#define PREPARE_WIDE_H

#include "lib/stringinfo.h"

constexpr int LIMB_BITS = 32;
constexpr uint64 LIMB_MASK = 0xFFFFFFFF;

/* A limb's spare bits take this many additions before it must carry. */
constexpr int MAX_PENDING = 1 << 28;

/* The sum of limbs[i] * 2^(32 * (first + i)).  Only the limbs in use are stored. */
typedef struct Wide
{
	int64 *limbs;
	int16 first;
	int16 count;
	int32 pending;
} Wide;

/* Makes room for the limbs from "first" up to "end". */
extern void wide_reserve(Wide *wide, int first, int end, MemoryContext memory);

/* Leaves 32 bits in each limb but the last, which has the sign. */
extern void wide_carry(Wide *wide);

/* Adds sign * magnitude * 2^position. */
static inline void
wide_add(Wide *wide, int64 sign, uint64 magnitude, int position, MemoryContext memory)
{
	int limb = position / LIMB_BITS;
	int shift = position % LIMB_BITS;

	Assert(position >= 0);
	if (magnitude == 0)
		return;

	/* Three limbs take the bits, and a fourth what they carry. */
	if (unlikely(wide->limbs == nullptr || limb < wide->first ||
				 limb + 4 > wide->first + wide->count))
		wide_reserve(wide, limb, limb + 4, memory);

	int64 *limbs = wide->limbs + (limb - wide->first);
	uint64 upper = magnitude >> (LIMB_BITS - shift);

	limbs[0] += sign * (int64) ((magnitude << shift) & LIMB_MASK);
	limbs[1] += sign * (int64) (upper & LIMB_MASK);
	limbs[2] += sign * (int64) (upper >> LIMB_BITS);
	if (unlikely(++wide->pending == MAX_PENDING))
		wide_carry(wide);
}

extern void wide_add_wide(Wide *wide, const Wide *other, MemoryContext memory);

/* Adds sign * |a| * |b|, in the current memory context. */
extern void wide_add_product(Wide *wide, int64 sign, const Wide *a, const Wide *b);

/* The quotient, rounded once, is the result times 2^exponent. */
extern double wide_divide(const Wide *wide, double divisor, int *exponent);

extern void wide_send(StringInfo message, const Wide *wide);
extern void wide_receive(StringInfo message, Wide *wide);

#endif
