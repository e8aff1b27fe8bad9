/*-------------------------------------------------------------------------
 * bins.c
 *	  The label of the bin that a number is in, among bins of one width.
 *
 * The arithmetic is decimal and exact.  It counts in units of the bounds' last
 * place, in 64 bits where they suffice and else in the type numeric.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"

/* Bounds the time that one label takes. */
constexpr int MAX_BOUND_DIGITS = 2000;

typedef struct Bins
{
	Decimal width;
	Decimal origin;
	int places; /* no bound has more */

	/* In units of 10^-places, if both fit */
	bool has_units;
	int64 width_units;
	int64 origin_units;
} Bins;

static bool
count_units(const Decimal *decimal, int places, int64 *result)
{
	Decimal scaled = *decimal;

	scaled.exponent += places;
	return scaled.count + scaled.exponent <= MAX_INT64_DIGITS &&
		   decimal_to_integer(&scaled, result);
}

static bool
read_number(Datum cell, Decimal *result)
{
	Slice digits = slice_of_text(DatumGetTextPP(cell));

	return parse_decimal(digits.data, digits.length, NOTATION_RAW, result);
}

static void *
set_up_bins(const Datum *args)
{
	Bins *bins = palloc_object(Bins);

	if (!read_number(args[1], &bins->width) || bins->width.negative ||
		bins->width.count == 0 || !read_number(args[2], &bins->origin))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("width and origin must be numbers, and width above zero")));

	bins->places = Max(0, -Min(bins->width.exponent, bins->origin.exponent));
	bins->has_units = count_units(&bins->width, bins->places, &bins->width_units) &&
					  count_units(&bins->origin, bins->places, &bins->origin_units);
	return bins;
}

static Datum
label(Decimal *lower, Decimal *upper)
{
	StringInfoData out;

	decimal_trim(lower);
	decimal_trim(upper);
	start_text(&out);
	append_decimal(&out, lower, NOTATION_RAW);
	appendBinaryStringInfo(&out, " : ", 3);
	append_decimal(&out, upper, NOTATION_RAW);
	return finish_text(&out);
}

static Datum
label_of_units(const Bins *bins, int64 units)
{
	int64 offset = (units - bins->origin_units) % bins->width_units;
	int64 start = units - (offset < 0 ? offset + bins->width_units : offset);
	Decimal lower;
	Decimal upper;

	decimal_from_integer(start, -bins->places, &lower);
	decimal_from_integer(start + bins->width_units, -bins->places, &upper);
	return label(&lower, &upper);
}

static Datum
label_of_numeric(const Bins *bins, Datum number)
{
	Datum width = NumericGetDatum(decimal_to_numeric(&bins->width));
	Datum origin = NumericGetDatum(decimal_to_numeric(&bins->origin));
	Datum offset = DirectFunctionCall2(numeric_sub, number, origin);

	/* The remainder has the dividend's sign; this makes it positive. */
	offset = DirectFunctionCall2(numeric_mod, offset, width);
	offset = DirectFunctionCall2(numeric_add, offset, width);
	offset = DirectFunctionCall2(numeric_mod, offset, width);

	Datum start = DirectFunctionCall2(numeric_sub, number, offset);
	Decimal lower;
	Decimal upper;

	decimal_from_numeric(start, &lower);
	decimal_from_numeric(DirectFunctionCall2(numeric_add, start, width), &upper);
	return label(&lower, &upper);
}

static bool
is_moderate(const Decimal *decimal)
{
	return decimal->count <= MAX_BOUND_DIGITS && abs(decimal->exponent) <= MAX_BOUND_DIGITS;
}

static Datum
label_of_decimal(FunctionCallInfo fcinfo, const Bins *bins, Decimal *value)
{
	int64 units;

	/* Further digits do not change the bin. */
	decimal_round(value, bins->places, ROUND_FLOOR);
	if (bins->has_units && count_units(value, bins->places, &units))
		return label_of_units(bins, units);
	if (!is_moderate(value) || !is_moderate(&bins->width) || !is_moderate(&bins->origin))
		PG_RETURN_NULL();
	return label_of_numeric(bins, NumericGetDatum(decimal_to_numeric(value)));
}

PG_FUNCTION_INFO_V1(prepare_bin_text);

Datum
prepare_bin_text(PG_FUNCTION_ARGS)
{
	const Bins *bins = call_state(fcinfo, 1, set_up_bins);
	Decimal value;

	if (!read_number(PG_GETARG_DATUM(0), &value))
		PG_RETURN_NULL();
	return label_of_decimal(fcinfo, bins, &value);
}

PG_FUNCTION_INFO_V1(prepare_bin_double);

Datum
prepare_bin_double(PG_FUNCTION_ARGS)
{
	const Bins *bins = call_state(fcinfo, 1, set_up_bins);
	double number = PG_GETARG_FLOAT8(0);
	int64 units;
	Decimal value;

	if (bins->has_units && round_to_units(number, bins->places, ROUND_FLOOR, &units))
		return label_of_units(bins, units);
	if (!isfinite(number))
		PG_RETURN_NULL();
	decimal_from_double(number, &value);
	return label_of_decimal(fcinfo, bins, &value);
}
