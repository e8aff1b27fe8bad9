/*-------------------------------------------------------------------------
 * wide.c
 *	  Integers of a few thousand bits that are quick to add to.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "libpq/pqformat.h"
#include "port/pg_bitutils.h"

#include "compat.h"
#include "functions/numbers/wide.h"

/* The bits of a uint64 that a double has no room for */
constexpr uint64 TAIL_MASK = 0x7FF;

void
wide_reserve(Wide *wide, int first, int end, MemoryContext memory)
{
	if (wide->count > 0)
	{
		first = Min(first, wide->first);
		end = Max(end, wide->first + wide->count);
	}

	int64 *limbs = MemoryContextAllocZero(memory, sizeof(int64) * (end - first));

	if (wide->count > 0)
	{
		memcpy(limbs + wide->first - first, wide->limbs, sizeof(int64) * wide->count);
		pfree(wide->limbs);
	}
	wide->limbs = limbs;
	wide->first = first;
	wide->count = end - first;
}

void
wide_carry(Wide *wide)
{
	for (int i = 0; i + 1 < wide->count; i++)
	{
		wide->limbs[i + 1] += wide->limbs[i] >> LIMB_BITS;
		wide->limbs[i] &= LIMB_MASK;
	}
	wide->pending = 0;
}

void
wide_add_wide(Wide *wide, const Wide *other, MemoryContext memory)
{
	for (int i = 0; i < other->count; i++)
		wide_add(wide, other->limbs[i] < 0 ? -1 : 1, llabs(other->limbs[i]),
				 (other->first + i) * LIMB_BITS, memory);
}

/* A copy of the absolute value, with 32 bits in each limb and none spare on top. */
static Wide
wide_magnitude(const Wide *wide, bool *negative)
{
	Wide copy = {.limbs = palloc0_array(int64, wide->count + 1),
				 .first = wide->first,
				 .count = wide->count + 1};

	for (int i = 0; i < wide->count; i++)
		copy.limbs[i] = wide->limbs[i];
	wide_carry(&copy);

	*negative = copy.limbs[copy.count - 1] < 0;
	if (*negative)
	{
		for (int i = 0; i < copy.count; i++)
			copy.limbs[i] = -copy.limbs[i];
		wide_carry(&copy);
	}
	while (copy.count > 0 && copy.limbs[copy.count - 1] == 0)
		copy.count--;
	return copy;
}

void
wide_add_product(Wide *wide, int64 sign, const Wide *a, const Wide *b)
{
	bool negative;
	Wide left = wide_magnitude(a, &negative);
	Wide right = wide_magnitude(b, &negative);

	for (int i = 0; i < left.count; i++)
		for (int j = 0; j < right.count; j++)
			wide_add(wide, sign, (uint64) left.limbs[i] * (uint64) right.limbs[j],
					 (left.first + i + right.first + j) * LIMB_BITS, CurrentMemoryContext);
}

double
wide_divide(const Wide *wide, double divisor, int *exponent)
{
	bool negative;
	Wide value = wide_magnitude(wide, &negative);
	int top = value.count - 1;

	*exponent = 0;
	if (top < 0)
		return 0;

	int spare = LIMB_BITS - 1 - pg_leftmost_one_pos32(value.limbs[top]);
	uint64 second = top >= 1 ? value.limbs[top - 1] : 0;
	uint64 third = (top >= 2 ? (uint64) value.limbs[top - 2] : 0) << spare;
	uint64 bits =
		((uint64) value.limbs[top] << LIMB_BITS | second) << spare | third >> LIMB_BITS;

	/* The lowest bit stands for all that did not fit, which breaks a false tie. */
	bits |= (third & LIMB_MASK) != 0;
	for (int i = 0; i < top - 2; i++)
		bits |= value.limbs[i] != 0;

	*exponent = (value.first + top - 1) * LIMB_BITS - spare;

	/* Both parts are exact doubles, and so is the remainder of the first division. */
	double head = (double) (bits & ~TAIL_MASK);
	double quotient = head / divisor;

	quotient += (fma(-quotient, divisor, head) + (double) (bits & TAIL_MASK)) / divisor;
	return negative ? -quotient : quotient;
}

void
wide_send(StringInfo message, const Wide *wide)
{
	pq_sendint16(message, wide->first);
	pq_sendint16(message, wide->count);
	for (int i = 0; i < wide->count; i++)
		pq_sendint64(message, wide->limbs[i]);
}

void
wide_receive(StringInfo message, Wide *wide)
{
	wide->first = pq_getmsgint(message, 2);
	wide->count = pq_getmsgint(message, 2);
	wide->limbs = palloc_array(int64, wide->count);
	for (int i = 0; i < wide->count; i++)
		wide->limbs[i] = pq_getmsgint64(message);
}
