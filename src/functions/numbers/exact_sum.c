/*-------------------------------------------------------------------------
 * exact_sum.c
 *	  Sum, mean and variance of floats, rounded only at the end.
 *
 * The built-in aggregates round after each value, so their last digits depend on
 * the order of the rows and the number of workers, and they raise on overflow.
 * Every double is an integer multiple of 2^-1074; these add those integers.
 * That can be undone too, so a moving window costs the same at any width.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "fmgr.h"
#include "libpq/pqformat.h"
#include "port/pg_bitutils.h"

#include "compat.h"

#define UNIT_EXPONENT (-1074)
#define FRACTION_BITS 52

#define LIMB_BITS 32
#define LIMB_MASK UINT64CONST(0xFFFFFFFF)

/* The bits of a uint64 that a double has no room for */
#define TAIL_MASK UINT64CONST(0x7FF)

/* A limb's spare bits take this many additions before it must carry. */
#define MAX_PENDING (1 << 28)

/* The sum of limbs[i] * 2^(32 * (first + i)).  Only the limbs in use are stored. */
typedef struct Wide
{
	int64 *limbs;
	int16 first;
	int16 count;
	int32 pending;
} Wide;

typedef struct ExactSum
{
	int64 values;
	int64 infinities[2]; /* above and below zero; a NaN counts as one of each */
	Wide sum;
	Wide squares; /* kept for the variance only */
	MemoryContext memory;
} ExactSum;

/* Makes room for the limbs from "first" up to "end". */
static void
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

/* Leaves 32 bits in each limb but the last, which has the sign. */
static void
wide_carry(Wide *wide)
{
	for (int i = 0; i + 1 < wide->count; i++)
	{
		wide->limbs[i + 1] += wide->limbs[i] >> LIMB_BITS;
		wide->limbs[i] &= LIMB_MASK;
	}
	wide->pending = 0;
}

/* Adds sign * magnitude * 2^position. */
static inline void
wide_add(Wide *wide, int64 sign, uint64 magnitude, int position, MemoryContext memory)
{
	int limb = position / LIMB_BITS;
	int shift = position % LIMB_BITS;

	if (magnitude == 0)
		return;

	/* Three limbs take the bits, and a fourth what they carry. */
	if (unlikely(wide->limbs == NULL || limb < wide->first ||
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

static void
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

/* Adds sign * |a| * |b|. */
static void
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

/* The quotient, rounded once, is the result times 2^exponent. */
static double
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

static inline ExactSum *
transition_state(FunctionCallInfo fcinfo)
{
	MemoryContext memory;

	if (!PG_ARGISNULL(0))
		return (ExactSum *) PG_GETARG_POINTER(0);
	if (!AggCheckCallContext(fcinfo, &memory))
		elog(ERROR, "aggregate function called in non-aggregate context");

	ExactSum *state = MemoryContextAllocZero(memory, sizeof(ExactSum));

	state->memory = memory;
	return state;
}

/* "times" is 1 to add the value, and -1 to take it out again. */
static pg_attribute_always_inline Datum
accumulate(FunctionCallInfo fcinfo, int64 times, bool with_squares)
{
	ExactSum *state = transition_state(fcinfo);
	MemoryContext memory = state->memory;

	if (PG_ARGISNULL(1))
		PG_RETURN_POINTER(state);

	double value = PG_GETARG_FLOAT8(1);
	uint64 bits;

	state->values += times;
	if (unlikely(!isfinite(value)))
	{
		state->infinities[0] += value < 0 ? 0 : times;
		state->infinities[1] += value > 0 ? 0 : times;
		PG_RETURN_POINTER(state);
	}

	memcpy(&bits, &value, sizeof(bits));

	int biased = (int) (bits >> FRACTION_BITS) & 0x7FF;
	int position = Max(biased - 1, 0);
	uint64 mantissa = (bits & ((UINT64CONST(1) << FRACTION_BITS) - 1)) |
					  (uint64) (biased > 0) << FRACTION_BITS;

	wide_add(&state->sum, value < 0 ? -times : times, mantissa, position, memory);
	if (with_squares)
	{
		uint64 low = mantissa & LIMB_MASK;
		uint64 high = mantissa >> LIMB_BITS;

		wide_add(&state->squares, times, low * low, 2 * position, memory);
		wide_add(&state->squares, times, 2 * low * high, 2 * position + LIMB_BITS, memory);
		wide_add(&state->squares, times, high * high, 2 * (position + LIMB_BITS), memory);
	}
	PG_RETURN_POINTER(state);
}

PG_FUNCTION_INFO_V1(prepare_exact_add);

Datum
prepare_exact_add(PG_FUNCTION_ARGS)
{
	return accumulate(fcinfo, 1, false);
}

PG_FUNCTION_INFO_V1(prepare_exact_remove);

Datum
prepare_exact_remove(PG_FUNCTION_ARGS)
{
	return accumulate(fcinfo, -1, false);
}

PG_FUNCTION_INFO_V1(prepare_exact_add_square);

Datum
prepare_exact_add_square(PG_FUNCTION_ARGS)
{
	return accumulate(fcinfo, 1, true);
}

PG_FUNCTION_INFO_V1(prepare_exact_remove_square);

Datum
prepare_exact_remove_square(PG_FUNCTION_ARGS)
{
	return accumulate(fcinfo, -1, true);
}

PG_FUNCTION_INFO_V1(prepare_exact_combine);

Datum
prepare_exact_combine(PG_FUNCTION_ARGS)
{
	ExactSum *state = transition_state(fcinfo);
	MemoryContext memory = state->memory;

	if (!PG_ARGISNULL(1))
	{
		const ExactSum *other = (ExactSum *) PG_GETARG_POINTER(1);

		state->values += other->values;
		state->infinities[0] += other->infinities[0];
		state->infinities[1] += other->infinities[1];
		wide_add_wide(&state->sum, &other->sum, memory);
		wide_add_wide(&state->squares, &other->squares, memory);
	}
	PG_RETURN_POINTER(state);
}

static void
send_wide(StringInfo message, const Wide *wide)
{
	pq_sendint16(message, wide->first);
	pq_sendint16(message, wide->count);
	for (int i = 0; i < wide->count; i++)
		pq_sendint64(message, wide->limbs[i]);
}

static void
receive_wide(StringInfo message, Wide *wide)
{
	wide->first = pq_getmsgint(message, 2);
	wide->count = pq_getmsgint(message, 2);
	wide->limbs = palloc_array(int64, wide->count);
	for (int i = 0; i < wide->count; i++)
		wide->limbs[i] = pq_getmsgint64(message);
}

PG_FUNCTION_INFO_V1(prepare_exact_serialize);

Datum
prepare_exact_serialize(PG_FUNCTION_ARGS)
{
	const ExactSum *state = (ExactSum *) PG_GETARG_POINTER(0);
	StringInfoData message;

	pq_begintypsend(&message);
	pq_sendint64(&message, state->values);
	pq_sendint64(&message, state->infinities[0]);
	pq_sendint64(&message, state->infinities[1]);
	send_wide(&message, &state->sum);
	send_wide(&message, &state->squares);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

PG_FUNCTION_INFO_V1(prepare_exact_deserialize);

Datum
prepare_exact_deserialize(PG_FUNCTION_ARGS)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	StringInfoData message = {.data = VARDATA_ANY(bytes), .len = VARSIZE_ANY_EXHDR(bytes)};
	ExactSum *state = palloc0_object(ExactSum);

	state->values = pq_getmsgint64(&message);
	state->infinities[0] = pq_getmsgint64(&message);
	state->infinities[1] = pq_getmsgint64(&message);
	receive_wide(&message, &state->sum);
	receive_wide(&message, &state->squares);
	pq_getmsgend(&message);
	PG_RETURN_POINTER(state);
}

static Datum
scaled_or_null(FunctionCallInfo fcinfo, double value, int exponent)
{
	double result = ldexp(value, exponent);

	if (isinf(result))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(result);
}

static Datum
final_sum(FunctionCallInfo fcinfo, bool divide)
{
	const ExactSum *state = (ExactSum *) PG_GETARG_POINTER(0);
	int exponent;

	if (state->values == 0)
		PG_RETURN_NULL();
	if (state->infinities[0] > 0)
		PG_RETURN_FLOAT8(state->infinities[1] > 0 ? NAN : INFINITY);
	if (state->infinities[1] > 0)
		PG_RETURN_FLOAT8(-INFINITY);

	double result =
		wide_divide(&state->sum, divide ? (double) state->values : 1, &exponent);

	return scaled_or_null(fcinfo, result, exponent + UNIT_EXPONENT);
}

/* (n * sum(x^2) - sum(x)^2) / (n * (n - 1)), whose subtraction is exact here. */
static Datum
final_variance(FunctionCallInfo fcinfo, bool take_root)
{
	const ExactSum *state = (ExactSum *) PG_GETARG_POINTER(0);
	Wide count = {0};
	Wide spread = {0};
	int exponent;

	if (state->values < 2)
		PG_RETURN_NULL();
	if (state->infinities[0] > 0 || state->infinities[1] > 0)
		PG_RETURN_FLOAT8(NAN);

	wide_add(&count, 1, state->values, 0, CurrentMemoryContext);
	wide_add_product(&spread, 1, &count, &state->squares);
	wide_add_product(&spread, -1, &state->sum, &state->sum);

	double variance = wide_divide(
		&spread, (double) state->values * (double) (state->values - 1), &exponent);

	if (take_root)
		return scaled_or_null(fcinfo, sqrt(ldexp(variance, exponent % 2)),
							  exponent / 2 + UNIT_EXPONENT);
	return scaled_or_null(fcinfo, variance, exponent + 2 * UNIT_EXPONENT);
}

PG_FUNCTION_INFO_V1(prepare_exact_sum_final);

Datum
prepare_exact_sum_final(PG_FUNCTION_ARGS)
{
	return final_sum(fcinfo, false);
}

PG_FUNCTION_INFO_V1(prepare_exact_avg_final);

Datum
prepare_exact_avg_final(PG_FUNCTION_ARGS)
{
	return final_sum(fcinfo, true);
}

PG_FUNCTION_INFO_V1(prepare_exact_variance_final);

Datum
prepare_exact_variance_final(PG_FUNCTION_ARGS)
{
	return final_variance(fcinfo, false);
}

PG_FUNCTION_INFO_V1(prepare_exact_stddev_final);

Datum
prepare_exact_stddev_final(PG_FUNCTION_ARGS)
{
	return final_variance(fcinfo, true);
}
