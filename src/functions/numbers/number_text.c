/*-------------------------------------------------------------------------
 * number_text.c
 *	  SQL functions that round, rewrite and bin numbers, digit by digit.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "fmgr.h"
#include "utils/builtins.h"

#include "compat.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"

/* More would let one call write a very long run of zeros. */
#define MAX_PLACES 1000

/* Sums of a few such numbers fit in 64 bits. */
#define MAX_SCALED_DIGITS 18

static Datum
decimal_as_text(const Decimal *decimal, Notation notation)
{
	StringInfoData out;

	start_text(&out);
	append_decimal(&out, decimal, notation);
	return finish_text(&out);
}

static bool
read_plain(const text *cell, Decimal *result)
{
	return parse_decimal(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell), NOTATION_RAW, result);
}

typedef struct Rounding
{
	int places;
	RoundMode mode;
	int digits;
} Rounding;

static Rounding
rounding_arguments(FunctionCallInfo fcinfo)
{
	static const char *const names[] = {
		[ROUND_NEAREST] = "ROUND", [ROUND_FLOOR] = "FLOOR", [ROUND_CEILING] = "CEIL"};
	Rounding rounding = {.places = PG_GETARG_INT32(1), .digits = PG_GETARG_INT32(3)};
	text *mode = PG_GETARG_TEXT_PP(2);
	size_t length = VARSIZE_ANY_EXHDR(mode);

	if (rounding.places < -MAX_PLACES || rounding.digits < 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("places must not be below %d, nor digits below 0", -MAX_PLACES)));
	for (; rounding.mode < lengthof(names); rounding.mode++)
	{
		if (length == strlen(names[rounding.mode]) &&
			pg_strncasecmp(VARDATA_ANY(mode), names[rounding.mode], length) == 0)
			return rounding;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid rounding mode: \"%s\"", text_to_cstring(mode)),
					errdetail("Valid values are ROUND, FLOOR, CEIL.")));
}

static void
apply_rounding(Decimal *decimal, Rounding rounding)
{
	if (rounding.digits > 0)
		decimal_round_significant(decimal, rounding.digits, rounding.mode);
	decimal_round(decimal, rounding.places, rounding.mode);
}

PG_FUNCTION_INFO_V1(prepare_round_double);

Datum
prepare_round_double(PG_FUNCTION_ARGS)
{
	double value = PG_GETARG_FLOAT8(0);
	Rounding rounding = rounding_arguments(fcinfo);
	Decimal decimal;
	double result;

	if (rounding.digits == 0 || !isfinite(value))
		PG_RETURN_FLOAT8(round_double(value, rounding.places, rounding.mode));
	decimal_from_double(value, &decimal);
	apply_rounding(&decimal, rounding);
	PG_RETURN_FLOAT8(decimal_to_double(&decimal, &result) ? result : value);
}

PG_FUNCTION_INFO_V1(prepare_round_text);

Datum
prepare_round_text(PG_FUNCTION_ARGS)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	Rounding rounding = rounding_arguments(fcinfo);
	Decimal decimal;

	if (!read_plain(cell, &decimal))
		PG_RETURN_TEXT_P(cell);
	apply_rounding(&decimal, rounding);
	return decimal_as_text(&decimal, NOTATION_RAW);
}

static Notation
notation_argument(FunctionCallInfo fcinfo, int number)
{
	text *name = PG_GETARG_TEXT_PP(number);
	Notation notation;

	if (!notation_by_name(VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name), &notation))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid notation: \"%s\"", text_to_cstring(name)),
						errdetail("Valid values are RAW, EN, FR, IT, CH, BEST_GUESS.")));
	return notation;
}

/* The first argument in the notation that the second names. */
static bool
read_in_notation(FunctionCallInfo fcinfo, Decimal *result)
{
	Slice cell = slice_trim(PG_GETARG_SLICE(0));

	return parse_decimal(cell.data, cell.length, notation_argument(fcinfo, 1), result);
}

PG_FUNCTION_INFO_V1(prepare_to_double_in);

Datum
prepare_to_double_in(PG_FUNCTION_ARGS)
{
	Decimal decimal;
	double value;

	if (!read_in_notation(fcinfo, &decimal) || !decimal_to_double(&decimal, &value))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(prepare_to_numeric_in);

Datum
prepare_to_numeric_in(PG_FUNCTION_ARGS)
{
	Decimal decimal;
	Numeric value =
		read_in_notation(fcinfo, &decimal) ? decimal_to_numeric(&decimal) : NULL;

	if (value == NULL)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(value);
}

PG_FUNCTION_INFO_V1(prepare_convert_number);

Datum
prepare_convert_number(PG_FUNCTION_ARGS)
{
	Notation target = notation_argument(fcinfo, 2);
	Decimal decimal;

	if (!read_in_notation(fcinfo, &decimal))
		PG_RETURN_NULL();
	return decimal_as_text(&decimal, target);
}

/* The value in units of 10^-places, if that is a small enough integer. */
static bool
scaled_integer(const Decimal *decimal, int places, int64 *result)
{
	Decimal scaled = *decimal;

	scaled.exponent += places;
	return scaled.count + scaled.exponent <= MAX_SCALED_DIGITS &&
		   decimal_to_integer(&scaled, result);
}

static void
append_bound(StringInfo out, const char *digits, int length, int places)
{
	Decimal bound;

	if (places == 0 && memchr(digits, '.', length) == NULL)
	{
		appendBinaryStringInfo(out, digits, length);
		return;
	}
	if (!parse_decimal(digits, length, NOTATION_RAW, &bound))
		elog(ERROR, "bound of a bin is not a number");
	bound.exponent -= places;
	decimal_trim(&bound);
	append_decimal(out, &bound, NOTATION_RAW);
}

static bool
append_small_bin(StringInfo out, const Decimal *value, const Decimal *width,
				 const Decimal *origin, int places)
{
	int64 units;
	int64 step;
	int64 start;
	char digits[MAXINT8LEN + 1];

	if (!scaled_integer(value, places, &units) || !scaled_integer(width, places, &step) ||
		!scaled_integer(origin, places, &start))
		return false;

	int64 offset = (units - start) % step;
	int64 lower = units - (offset < 0 ? offset + step : offset);

	append_bound(out, digits, pg_lltoa(lower, digits), places);
	appendStringInfoString(out, " : ");
	append_bound(out, digits, pg_lltoa(lower + step, digits), places);
	return true;
}

static void
append_numeric_bound(StringInfo out, Datum bound)
{
	char *digits = DatumGetCString(DirectFunctionCall1(numeric_out, bound));

	append_bound(out, digits, (int) strlen(digits), 0);
}

static bool
is_moderate(const Decimal *decimal)
{
	return decimal->count <= 2 * MAX_PLACES && abs(decimal->exponent) <= 2 * MAX_PLACES;
}

static bool
append_large_bin(StringInfo out, const Decimal *value, const Decimal *width,
				 const Decimal *origin)
{
	if (!is_moderate(value) || !is_moderate(width) || !is_moderate(origin))
		return false;

	Datum number = NumericGetDatum(decimal_to_numeric(value));
	Datum step = NumericGetDatum(decimal_to_numeric(width));
	Datum offset = DirectFunctionCall2(numeric_sub, number,
									   NumericGetDatum(decimal_to_numeric(origin)));

	/* The remainder has the dividend's sign; this makes it positive. */
	offset = DirectFunctionCall2(numeric_mod, offset, step);
	offset = DirectFunctionCall2(numeric_mod,
								 DirectFunctionCall2(numeric_add, offset, step), step);

	Datum lower = DirectFunctionCall2(numeric_sub, number, offset);

	append_numeric_bound(out, lower);
	appendStringInfoString(out, " : ");
	append_numeric_bound(out, DirectFunctionCall2(numeric_add, lower, step));
	return true;
}

static Datum
bin_label(FunctionCallInfo fcinfo, Decimal *value)
{
	Decimal width;
	Decimal origin;
	StringInfoData out;

	if (!read_plain(PG_GETARG_TEXT_PP(1), &width) || width.negative || width.count == 0 ||
		!read_plain(PG_GETARG_TEXT_PP(2), &origin))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("width and origin must be numbers, and width above zero")));

	/* No bound has more places than these, so further digits do not change the bin. */
	int places = Max(0, -Min(width.exponent, origin.exponent));

	decimal_round(value, places, ROUND_FLOOR);
	start_text(&out);
	if (!append_small_bin(&out, value, &width, &origin, places) &&
		!append_large_bin(&out, value, &width, &origin))
		PG_RETURN_NULL();
	return finish_text(&out);
}

PG_FUNCTION_INFO_V1(prepare_bin_text);

Datum
prepare_bin_text(PG_FUNCTION_ARGS)
{
	Decimal value;

	if (!read_plain(PG_GETARG_TEXT_PP(0), &value))
		PG_RETURN_NULL();
	return bin_label(fcinfo, &value);
}

static bool
is_whole(Slice number)
{
	int64 value;

	return parse_integer(number.data, number.length, &value);
}

PG_FUNCTION_INFO_V1(prepare_bin_double);

Datum
prepare_bin_double(PG_FUNCTION_ARGS)
{
	double number = PG_GETARG_FLOAT8(0);
	Decimal value;

	if (!isfinite(number))
		PG_RETURN_NULL();

	/* Whole bounds need only the whole part, whose digits are quick to find. */
	if (is_whole(PG_GETARG_SLICE(1)) && is_whole(PG_GETARG_SLICE(2)))
		number = floor(number);
	decimal_from_double(number, &value);
	return bin_label(fcinfo, &value);
}
