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

#include "compat.h"
#include "functions/numbers/wide.h"

constexpr int UNIT_EXPONENT = -1074;
constexpr int FRACTION_BITS = 52;

typedef struct ExactSum
{
	int64 values;
	int64 infinities[2]; /* above and below zero; a NaN counts as one of each */
	Wide sum;
	Wide squares; /* kept for the variance only */
	MemoryContext memory;
} ExactSum;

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
	wide_send(&message, &state->sum);
	wide_send(&message, &state->squares);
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
	wide_receive(&message, &state->sum);
	wide_receive(&message, &state->squares);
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
	Wide count = {};
	Wide spread = {};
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
