/*-------------------------------------------------------------------------
 * number_calls.c
 *	  The SQL functions that read a cell as one number or boolean.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/common/call_state.h"
#include "functions/common/choice.h"
#include "functions/common/slice.h"
#include "functions/numbers/number.h"

PG_FUNCTION_INFO_V1(prepare_to_double);

Datum
prepare_to_double(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	double value;

	if (!parse_double(cell.data, cell.length, &value))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(prepare_to_bigint);

Datum
prepare_to_bigint(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	int64 value;

	if (!parse_integer(cell.data, cell.length, &value))
		PG_RETURN_NULL();
	PG_RETURN_INT64(value);
}

PG_FUNCTION_INFO_V1(prepare_to_numeric);

Datum
prepare_to_numeric(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	Numeric value = parse_numeric(cell.data, cell.length);

	if (value == nullptr)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(value);
}

PG_FUNCTION_INFO_V1(prepare_to_boolean);

Datum
prepare_to_boolean(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	bool value;

	if (!parse_boolean(cell.data, cell.length, &value))
		PG_RETURN_NULL();
	PG_RETURN_BOOL(value);
}

typedef struct Conversion
{
	Notation from;
	Notation to;
} Conversion;

static Notation
notation_argument(Datum name)
{
	int position = choice_argument(name, "notation", NOTATION_NAMES);

	return position > NOTATION_GUESS ? NOTATION_EN : position;
}

static void *
set_up_reading(const Datum *args)
{
	Conversion *conversion = palloc0_object(Conversion);

	conversion->from = notation_argument(args[1]);
	return conversion;
}

static void *
set_up_conversion(const Datum *args)
{
	Conversion *conversion = set_up_reading(args);

	conversion->to = notation_argument(args[2]);
	return conversion;
}

static bool
read_cell(FunctionCallInfo fcinfo, const Conversion *conversion, Decimal *result)
{
	Slice cell = slice_trim(PG_GETARG_SLICE(0));

	return parse_decimal(cell.data, cell.length, conversion->from, result);
}

PG_FUNCTION_INFO_V1(prepare_to_double_in);

Datum
prepare_to_double_in(PG_FUNCTION_ARGS)
{
	const Conversion *conversion = call_state(fcinfo, 1, set_up_reading);
	Decimal decimal;
	double value;

	if (!read_cell(fcinfo, conversion, &decimal) || !decimal_to_double(&decimal, &value))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(prepare_to_numeric_in);

Datum
prepare_to_numeric_in(PG_FUNCTION_ARGS)
{
	const Conversion *conversion = call_state(fcinfo, 1, set_up_reading);
	Decimal decimal;
	Numeric value =
		read_cell(fcinfo, conversion, &decimal) ? decimal_to_numeric(&decimal) : nullptr;

	if (value == nullptr)
		PG_RETURN_NULL();
	PG_RETURN_NUMERIC(value);
}

PG_FUNCTION_INFO_V1(prepare_convert_number);

Datum
prepare_convert_number(PG_FUNCTION_ARGS)
{
	const Conversion *conversion = call_state(fcinfo, 1, set_up_conversion);
	Decimal decimal;

	if (!read_cell(fcinfo, conversion, &decimal))
		PG_RETURN_NULL();
	return decimal_to_text(&decimal, conversion->to);
}
