/*-------------------------------------------------------------------------
 * convert.c
 *	  Converting a cell to any SQL type, the same under any setting.
 *
 * A value goes by its text.  Numbers, booleans and dates have readers of ours,
 * since what the server's accept varies with its version and settings.  Other
 * types go to their input function.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "functions/dates/date.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"
#include "functions/types/convert.h"
#include "util/typmod.h"

static bool
is_built_in(Oid typid)
{
	return typid < FirstGenbkiObjectId;
}

bool
type_is_convertible(Oid typid)
{
	typid = getBaseType(typid);
	switch (typid)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case FLOAT4OID:
		case FLOAT8OID:
		case NUMERICOID:
			return true;
		case NAMEOID:
		case ACLITEMOID:
			return false;
		default:
			break;
	}
	if (type_is_array(typid))
		return type_is_convertible(get_element_type(typid));

	/* The other built-in number types are money and the names of catalog objects. */
	TYPCATEGORY category = TypeCategory(typid);

	return get_typtype(typid) != TYPTYPE_PSEUDO &&
		   !(is_built_in(typid) &&
			 (category == TYPCATEGORY_NUMERIC || category == TYPCATEGORY_INTERNAL));
}

bool
type_converts_softly(Oid typid)
{
	if (type_is_array(typid))
		typid = get_element_type(typid);
	return type_is_convertible(typid) &&
		   (type_is_enum(typid) || (is_built_in(typid) && !type_is_rowtype(typid)));
}

static bool
by_input_function(Converter *converter, Slice cell, Datum *result)
{
	char *string = slice_to_cstring(cell);
	TextSettings saved = fix_input_settings(converter->typid, string);
	volatile bool fits = true;

	PG_TRY();
	{
		if (converter->is_soft)
			fits =
				input_function_call_safe(&converter->input, string, converter->input_param,
										 converter->typmod, result);
		else
			*result = InputFunctionCall(&converter->input, string, converter->input_param,
										converter->typmod);
	}
	PG_FINALLY();
	{
		restore_text_settings(&saved);
	}
	PG_END_TRY();
	return fits;
}

static bool
is_special_number(Slice cell)
{
	return slice_is_word(cell, "NaN") || slice_is_word(cell, "Infinity") ||
		   slice_is_word(cell, "-Infinity");
}

static bool
is_integer_type(Oid typid)
{
	return typid == INT2OID || typid == INT4OID || typid == INT8OID;
}

static bool
from_integer(Oid typid, int64 value, Datum *result)
{
	*result = typid == INT8OID ? Int64GetDatum(value) : Int32GetDatum((int32) value);
	return typid == INT8OID || value == (typid == INT4OID ? (int32) value : (int16) value);
}

static bool
to_integer(Converter *converter, Slice cell, Datum *result)
{
	Decimal decimal;
	int64 value;

	return (parse_integer(cell.data, cell.length, &value) ||
			(parse_decimal(cell.data, cell.length, NOTATION_RAW, &decimal) &&
			 decimal_to_integer(&decimal, &value))) &&
		   from_integer(converter->typid, value, result);
}

/* Zeros may be underflows, so the server reads all but the short ones. */
static bool
to_double(Converter *converter, Slice cell, Datum *result)
{
	double value;

	if (!parse_double(cell.data, cell.length, &value))
		return is_special_number(cell) && by_input_function(converter, cell, result);
	if (value == 0 && cell.length > (int) strlen("0.00"))
		return by_input_function(converter, cell, result);
	*result = Float8GetDatum(value);
	return true;
}

/* False on an overflow or an underflow. */
static bool
real_from_double(double value, Datum *result)
{
	float real = (float) value;

	*result = Float4GetDatum(real);
	return (!isinf(real) || isinf(value)) && (real != 0 || value == 0);
}

/* Rounding twice goes wrong only halfway between two reals, so the server reads those. */
static bool
to_real(Converter *converter, Slice cell, Datum *result)
{
	double value;

	if (!parse_double(cell.data, cell.length, &value))
		return is_special_number(cell) && by_input_function(converter, cell, result);
	if (value == 0 ||
		(float) (value * (1 - DBL_EPSILON)) != (float) (value * (1 + DBL_EPSILON)))
		return by_input_function(converter, cell, result);
	return real_from_double(value, result);
}

static bool
to_numeric(Converter *converter, Slice cell, Datum *result)
{
	Decimal decimal;
	DigitLimits limits;

	if (!parse_decimal(cell.data, cell.length, NOTATION_RAW, &decimal))
		return is_special_number(cell) && by_input_function(converter, cell, result);

	if (numeric_digit_limits(converter->typmod, &limits))
	{
		decimal_round(&decimal, limits.after, ROUND_NEAREST);
		if (decimal.count > 0 && decimal.count + decimal.exponent > limits.before)
			return false;
	}

	Numeric value = decimal_to_numeric(&decimal);

	*result = NumericGetDatum(value);
	return value != nullptr;
}

/* A plain amount, or else the server's own form, which has a currency sign. */
static bool
to_money(Converter *converter, Slice cell, Datum *result)
{
	Numeric amount = parse_numeric(cell.data, cell.length);

	if (amount == nullptr)
		return by_input_function(converter, cell, result);
	*result = DirectFunctionCall1(numeric_cash, NumericGetDatum(amount));
	return true;
}

static bool
to_boolean(Converter *converter, Slice cell, Datum *result)
{
	bool truth;

	if (!parse_boolean(cell.data, cell.length, &truth))
		return false;
	*result = BoolGetDatum(truth);
	return true;
}

static bool
is_date_type(Oid typid)
{
	return typid == DATEOID || typid == TIMESTAMPOID || typid == TIMESTAMPTZOID;
}

static Datum
from_date(Oid typid, DateValue value)
{
	return date_to_datum(date_as_kind(value, typid == DATEOID		 ? DATE_ONLY
											 : typid == TIMESTAMPOID ? DATE_NO_ZONE
																	 : DATE_INSTANT));
}

static bool
to_date_type(Converter *converter, Slice cell, Datum *result)
{
	DateValue value;

	/* The reader would take a year alone for its first day. */
	if (cell.length < (int) strlen("yyyy-mm-dd") ||
		!date_read_iso(cell.data, cell.length, &value))
		return (slice_is_word(cell, "infinity") || slice_is_word(cell, "-infinity")) &&
			   by_input_function(converter, cell, result);
	*result = from_date(converter->typid, value);
	return true;
}

/* Not "now" */
static bool
to_time(Converter *converter, Slice cell, Datum *result)
{
	return is_digit_at(cell.data, slice_end(cell)) &&
		   by_input_function(converter, cell, result);
}

/* Only a text with more bytes than the limit needs its characters counted. */
static bool
to_varchar(Converter *converter, Slice cell, Datum *result)
{
	if (converter->typmod >= VARHDRSZ && cell.length > converter->typmod - VARHDRSZ)
		return by_input_function(converter, cell, result);
	*result = PointerGetDatum(cstring_to_text_with_len(cell.data, cell.length));
	return true;
}

bool
convert_text(Converter *converter, Slice cell, Datum *result)
{
	return converter->read(converter, converter->trims ? slice_trim(cell) : cell, result);
}

/* Keeps the array's dimensions. */
static bool
convert_elements(Converter *element, Datum source, Datum *result)
{
	ArrayType *array = DatumGetArrayTypeP(source);
	Datum *values;
	bool *nulls;
	int count;
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &values,
					  &nulls, &count);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!nulls[i] && !convert_value(element, values[i], &values[i], nullptr))
			return false;
	}

	get_typlenbyvalalign(element->typid, &length, &by_value, &alignment);
	*result = PointerGetDatum(
		construct_md_array(values, nulls, ARR_NDIM(array), ARR_DIMS(array),
						   ARR_LBOUND(array), element->typid, length, by_value, alignment));
	return true;
}

static bool
from_json_array(Converter *element, const JsonNode *array, Datum *result)
{
	bool keeps_json = element->typid == JSONOID || element->typid == JSONBOID;
	ArrayBuildState *built = initArrayResult(element->typid, CurrentMemoryContext, false);

	foreach_ptr(JsonNode, item, array->items)
	{
		bool is_null = item->kind == JSON_KIND_NULL;
		Slice text = item->kind == JSON_KIND_STRING && !keeps_json
						 ? (Slice){item->text, item->length}
						 : slice_of_text(json_tree_to_text(item));
		Datum value = 0;

		CHECK_FOR_INTERRUPTS();
		if (!is_null && !convert_text(element, text, &value))
			return false;
		accumArrayResult(built, value, is_null, element->typid, CurrentMemoryContext);
	}
	*result = makeArrayResult(built, CurrentMemoryContext);
	return true;
}

/* Arrays in cells are JSON.  PostgreSQL's own form is read too. */
static bool
to_array(Converter *converter, Slice cell, Datum *result)
{
	JsonNode *array = json_tree_parse(cell.data, cell.length);

	if (json_tree_is(array, JSON_KIND_ARRAY))
		return from_json_array(converter->element, array, result);
	return by_input_function(converter, cell, result) &&
		   (converter->input_param == converter->element->typid ||
			convert_elements(converter->element, *result, result));
}

/* clang-format off */
static const struct
{
	Oid typid;
	bool trims;
	TextReader read;
} readers[] = {
	{INT2OID, true, to_integer},
	{INT4OID, true, to_integer},
	{INT8OID, true, to_integer},
	{FLOAT4OID, true, to_real},
	{FLOAT8OID, true, to_double},
	{NUMERICOID, true, to_numeric},
	{MONEYOID, true, to_money},
	{BOOLOID, true, to_boolean},
	{DATEOID, true, to_date_type},
	{TIMESTAMPOID, true, to_date_type},
	{TIMESTAMPTZOID, true, to_date_type},
	{TIMEOID, true, to_time},
	{TIMETZOID, true, to_time},
	{UUIDOID, true, by_input_function},
	{INETOID, true, by_input_function},
	{CIDROID, true, by_input_function},
	{VARCHAROID, false, to_varchar},
};
/* clang-format on */

/* Not int2vector and oidvector, which have elements but cannot hold every array of them. */
static bool
is_plain_array(Oid typid)
{
	return type_is_array(typid) && get_array_type(get_element_type(typid)) == typid;
}

Converter *
converter_create(Oid source, Oid target)
{
	Converter *converter = palloc0_object(Converter);
	Oid input;

	converter->source = cell_writer(source, CurrentMemoryContext);
	converter->typid = target;
	converter->typmod = -1;
	converter->is_soft = type_converts_softly(target);
	getTypeInputInfo(target, &input, &converter->input_param);
	fmgr_info(input, &converter->input);

	converter->read = by_input_function;
	for (size_t i = 0; i < lengthof(readers); i++)
	{
		if (readers[i].typid != target)
			continue;
		converter->read = readers[i].read;
		converter->trims = readers[i].trims;
	}
	if (!is_plain_array(target))
		return converter;

	Oid source_element = get_base_element_type(source);

	converter->read = to_array;
	converter->is_from_array = OidIsValid(source_element);
	converter->element = converter_create(
		converter->is_from_array ? source_element : TEXTOID, get_element_type(target));

	/* Where we have a reader, the server only cuts its form of an array into texts. */
	if (converter->element->read != by_input_function)
		converter->input_param = TEXTOID;
	return converter;
}

void
converter_set_typmod(Converter *converter, int32 typmod)
{
	converter->typmod = typmod;
	if (converter->element)
		converter->element->typmod = typmod;
}

static bool
from_double(Oid typid, double value, Datum *result)
{
	if (typid == FLOAT4OID)
		return real_from_double(value, result);
	return value == rint(value) && FLOAT8_FITS_IN_INT64(value) &&
		   from_integer(typid, (int64) value, result);
}

bool
convert_value(Converter *converter, Datum value, Datum *result, bool *is_empty)
{
	Oid source = converter->source->base_type;
	Oid target = converter->typid;
	DateValue date;

	if (converter->is_from_array)
		return convert_elements(converter->element, value, result);
	if (is_integer_type(target) && (source == INT8OID || source == INT4OID))
		return from_integer(target,
							source == INT8OID ? DatumGetInt64(value) : DatumGetInt32(value),
							result);
	if (source == FLOAT8OID && (is_integer_type(target) || target == FLOAT4OID))
		return from_double(target, DatumGetFloat8(value), result);
	if (is_date_type(target) && is_date_type(source))
	{
		if (!date_from_datum(value, source, &date))
			return false;
		*result = from_date(target, date);
		return true;
	}

	Slice cell = cell_slice(converter->source, value);

	if (is_empty && cell.length == 0)
	{
		*is_empty = true;
		return true;
	}
	return convert_text(converter, cell, result);
}

char *
convert_constant(const char *constant, Oid typid)
{
	Datum value;
	Oid output;
	bool is_varlena;
	char *volatile input = nullptr;
	DateValue date;

	/* A cast may drop the time of day, but a constant is to be kept whole. */
	if (typid == DATEOID && date_read_iso(constant, (int) strlen(constant), &date) &&
		date.kind != DATE_ONLY)
		return nullptr;
	if (!type_converts_softly(typid) ||
		!convert_text(converter_create(TEXTOID, typid), slice_of_cstring(constant), &value))
		return nullptr;
	getTypeOutputInfo(typid, &output, &is_varlena);

	TextSettings saved = fix_text_settings();

	PG_TRY();
	{
		input = OidOutputFunctionCall(output, value);
	}
	PG_FINALLY();
	{
		restore_text_settings(&saved);
	}
	PG_END_TRY();
	return input;
}
