/*-------------------------------------------------------------------------
 * arithmetic.c
 *	  Arithmetic that gives NULL where PostgreSQL's own would raise.
 *
 * NaN and infinite operands keep their meaning, except that a mean skips them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type_d.h"
#include "fmgr.h"
#include "utils/array.h"
#include "utils/numeric.h"

#include "compat.h"

static int
errinvalid_operator(void)
{
	errcode(ERRCODE_INVALID_PARAMETER_VALUE);
	return errmsg("operator must be +, -, * or /");
}

PG_FUNCTION_INFO_V1(prepare_calculate_double);

Datum
prepare_calculate_double(PG_FUNCTION_ARGS)
{
	double a = PG_GETARG_FLOAT8(0);
	double b = PG_GETARG_FLOAT8(2);
	double result;

	switch (PG_GETARG_CHAR(1))
	{
		case '+':
			result = a + b;
			break;
		case '-':
			result = a - b;
			break;
		case '*':
			result = a * b;
			break;
		case '/':
			if (b == 0)
				PG_RETURN_NULL();
			result = a / b;
			break;
		default:
			ereport(ERROR, errinvalid_operator());
	}
	if (isinf(result) && !isinf(a) && !isinf(b))
		PG_RETURN_NULL();

	/* Adding zero turns -0 into 0. */
	PG_RETURN_FLOAT8(result + 0.0);
}

PG_FUNCTION_INFO_V1(prepare_calculate_numeric);

Datum
prepare_calculate_numeric(PG_FUNCTION_ARGS)
{
	Numeric a = PG_GETARG_NUMERIC(0);
	Numeric b = PG_GETARG_NUMERIC(2);
	Numeric result;
	bool failed = false;

	switch (PG_GETARG_CHAR(1))
	{
		case '+':
			result = numeric_add_opt_error(a, b, &failed);
			break;
		case '-':
			result = numeric_sub_opt_error(a, b, &failed);
			break;
		case '*':
			result = numeric_mul_opt_error(a, b, &failed);
			break;
		case '/':
			result = numeric_div_opt_error(a, b, &failed);
			break;
		default:
			ereport(ERROR, errinvalid_operator());
	}
	if (failed)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(result);
}

/* The second sum is scaled down, and stands in when the first overflows. */
typedef struct Mean
{
	double sum;
	double scaled_sum;
	int64 count;
} Mean;

constexpr double MEAN_SCALE = 0x1p-40;

static inline void
add_to_mean(Mean *mean, double value)
{
	if (!isfinite(value))
		return;
	mean->sum += value;
	mean->scaled_sum += value * MEAN_SCALE;
	mean->count++;
}

static void
add_array_to_mean(Mean *mean, ArrayType *array)
{
	ArrayIterator iterator = array_create_iterator(array, 0, nullptr);
	Datum value;
	bool is_null;

	while (array_iterate(iterator, &value, &is_null))
	{
		if (!is_null)
			add_to_mean(mean, DatumGetFloat8(value));
	}
}

/* Which arguments are arrays. */
static bool *
check_mean_arguments(FunctionCallInfo fcinfo)
{
	bool *is_array = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(bool) * PG_NARGS());

	for (int i = 0; i < PG_NARGS(); i++)
	{
		Oid typid = get_fn_expr_argtype(fcinfo->flinfo, i);

		is_array[i] = typid == FLOAT8ARRAYOID;
		if (typid != FLOAT8OID && !is_array[i])
			ereport(
				ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("arguments must be of type double precision, or arrays of it")));
	}
	return is_array;
}

PG_FUNCTION_INFO_V1(prepare_mean_of);

Datum
prepare_mean_of(PG_FUNCTION_ARGS)
{
	Mean mean = {};

	if (fcinfo->flinfo->fn_extra == nullptr)
		fcinfo->flinfo->fn_extra = check_mean_arguments(fcinfo);

	const bool *is_array = fcinfo->flinfo->fn_extra;

	for (int i = 0; i < PG_NARGS(); i++)
	{
		if (PG_ARGISNULL(i))
			continue;
		if (is_array[i])
			add_array_to_mean(&mean, PG_GETARG_ARRAYTYPE_P(i));
		else
			add_to_mean(&mean, PG_GETARG_FLOAT8(i));
	}

	if (mean.count == 0)
		PG_RETURN_NULL();
	if (isfinite(mean.sum))
		PG_RETURN_FLOAT8(mean.sum / (double) mean.count);
	PG_RETURN_FLOAT8(mean.scaled_sum / (double) mean.count / MEAN_SCALE);
}
