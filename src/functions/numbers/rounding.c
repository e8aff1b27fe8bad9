/*-------------------------------------------------------------------------
 * rounding.c
 *	  Rounding floats and text to decimal places and significant digits.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/common/call_state.h"
#include "functions/common/choice.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"

/* Below so many units, the error of scaling a float is far less than this part of one. */
constexpr double MAX_UNITS = 1e11;
constexpr double MARGIN = 1e-3;

static void
apply_rounding(Decimal *decimal, Rounding rounding)
{
	if (rounding.digits > 0)
		decimal_round_significant(decimal, rounding.digits, rounding.mode);
	decimal_round(decimal, rounding.places, rounding.mode);
}

bool
round_to_units(double value, int places, RoundMode mode, int64 *result)
{
	if (places < 0 || places > MAX_EXACT_POWER)
		return false;

	double scaled = value * powers_of_ten[places];
	double shifted = mode == ROUND_NEAREST ? scaled + 0.5 : scaled;
	double below = floor(shifted);

	if (!(fabs(scaled) < MAX_UNITS))
		return false;
	if (value == floor(value))
		*result = (int64) scaled;
	else if (shifted - below > MARGIN && shifted - below < 1 - MARGIN)
		*result = (int64) below + (mode == ROUND_CEILING);
	else
		return false;
	return true;
}

static double
round_float(double value, Rounding rounding)
{
	int64 units;
	Decimal decimal;
	double result;

	if (rounding.digits == 0 &&
		round_to_units(value, rounding.places, rounding.mode, &units))
		return (double) units / powers_of_ten[rounding.places];
	if (!isfinite(value))
		return value;
	decimal_from_double(value, &decimal);
	apply_rounding(&decimal, rounding);

	/* Adding zero turns -0 into 0. */
	return decimal_to_double(&decimal, &result) ? result + 0.0 : value;
}

double
round_double(double value, int places, RoundMode mode)
{
	return round_float(value, (Rounding){.mode = mode, .places = places});
}

static void *
set_up_rounding(const Datum *args)
{
	Rounding *rounding = palloc_object(Rounding);

	rounding->places = DatumGetInt32(args[1]);
	rounding->mode = choice_argument(args[2], "mode", ROUND_MODE_NAMES);
	rounding->digits = DatumGetInt32(args[3]);
	if (rounding->places < -MAX_ROUND_PLACES || rounding->digits < 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("places must not be below %d, nor digits below 0",
							   -MAX_ROUND_PLACES)));
	return rounding;
}

PG_FUNCTION_INFO_V1(prepare_round_double);

Datum
prepare_round_double(PG_FUNCTION_ARGS)
{
	const Rounding *rounding = call_state(fcinfo, 1, set_up_rounding);

	PG_RETURN_FLOAT8(round_float(PG_GETARG_FLOAT8(0), *rounding));
}

PG_FUNCTION_INFO_V1(prepare_round_text);

Datum
prepare_round_text(PG_FUNCTION_ARGS)
{
	const Rounding *rounding = call_state(fcinfo, 1, set_up_rounding);
	Slice cell = PG_GETARG_SLICE(0);
	Decimal decimal;

	if (!parse_decimal(cell.data, cell.length, NOTATION_RAW, &decimal))
		return PG_GETARG_DATUM(0);
	apply_rounding(&decimal, *rounding);

	/* Texts are equal only if written alike, and 2.304 must join 2.3. */
	decimal_trim(&decimal);
	return decimal_to_text(&decimal, NOTATION_RAW);
}
