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

#include <math.h>

#include "access/transam.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "functions/common/cell_text.h"
#include "functions/common/reject.h"
#include "functions/common/slice.h"
#include "functions/dates/date.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"
#include "functions/types/convert.h"

typedef struct Converter
{
	Oid typid;
	int32 typmod;
	bool is_soft;
	FmgrInfo input;
	Oid input_param;
	struct Converter *element; /* for an array */
} Converter;

/* What a call site keeps between rows. */
typedef struct Conversion
{
	Oid source_type;
	CellWriter *writer;
	Converter *converter;
	void *domain_cache;
} Conversion;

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

static Converter *
make_converter(Oid typid, int32 typmod, MemoryContext memory)
{
	Converter *converter = MemoryContextAllocZero(memory, sizeof(Converter));
	Oid input;

	converter->typid = typid;
	converter->typmod = typmod;
	converter->is_soft = type_converts_softly(typid);
	getTypeInputInfo(typid, &input, &converter->input_param);
	fmgr_info_cxt(input, &converter->input, memory);
	if (type_is_array(typid))
		converter->element = make_converter(get_element_type(typid), typmod, memory);
	return converter;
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
to_integer(const Converter *converter, Slice cell, Datum *result)
{
	Decimal decimal;
	int64 value;

	return (parse_integer(cell.data, cell.length, &value) ||
			(parse_decimal(cell.data, cell.length, NOTATION_RAW, &decimal) &&
			 decimal_to_integer(&decimal, &value))) &&
		   from_integer(converter->typid, value, result);
}

/* The server reads what is rare or delicate: zeros may be underflows, and reals round once.
 */
static bool
to_float(Converter *converter, Slice cell, Datum *result)
{
	double value;

	if (!parse_double(cell.data, cell.length, &value))
		return is_special_number(cell) && by_input_function(converter, cell, result);
	if (converter->typid == FLOAT4OID || (value == 0 && cell.length > (int) strlen("0.00")))
		return by_input_function(converter, cell, result);
	*result = Float8GetDatum(value);
	return true;
}

static bool
to_numeric(Converter *converter, Slice cell, Datum *result)
{
	Decimal decimal;

	if (!parse_decimal(cell.data, cell.length, NOTATION_RAW, &decimal))
		return is_special_number(cell) && by_input_function(converter, cell, result);

	if (converter->typmod >= (int32) VARHDRSZ)
	{
		/* The precision is in the upper half, and the scale in 11 bits with a sign. */
		int32 packed = converter->typmod - VARHDRSZ;
		int scale = ((packed & 0x7FF) ^ 1024) - 1024;

		decimal_round(&decimal, scale, ROUND_NEAREST);
		if (decimal.count > 0 && decimal.count + decimal.exponent > (packed >> 16) - scale)
			return false;
	}

	Numeric value = decimal_to_numeric(&decimal);

	*result = NumericGetDatum(value);
	return value != NULL;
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

static bool convert(Converter *converter, Slice cell, Datum *result);

/* Arrays in cells are JSON.  PostgreSQL's own form is read too. */
static bool
to_array(Converter *converter, Slice cell, Datum *result)
{
	JsonNode *array = json_tree_parse(cell.data, cell.length);

	if (!json_tree_is(array, JSON_KIND_ARRAY))
		return by_input_function(converter, cell, result);

	Converter *element = converter->element;
	bool keeps_json = element->typid == JSONOID || element->typid == JSONBOID;
	ArrayBuildState *built = initArrayResult(element->typid, CurrentMemoryContext, false);

	foreach_ptr(JsonNode, item, array->items)
	{
		bool is_null = item->kind == JSON_KIND_NULL;
		Datum value = 0;

		CHECK_FOR_INTERRUPTS();
		if (!is_null && !convert(element,
								 item->kind == JSON_KIND_STRING && !keeps_json
									 ? (Slice){item->text, item->length}
									 : slice_of_text(json_tree_to_text(item)),
								 &value))
			return false;
		accumArrayResult(built, value, is_null, element->typid, CurrentMemoryContext);
	}
	*result = makeArrayResult(built, CurrentMemoryContext);
	return true;
}

static bool
convert(Converter *converter, Slice cell, Datum *result)
{
	Slice trimmed = slice_trim(cell);
	bool truth;

	switch (converter->typid)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return to_integer(converter, trimmed, result);
		case FLOAT4OID:
		case FLOAT8OID:
			return to_float(converter, trimmed, result);
		case NUMERICOID:
			return to_numeric(converter, trimmed, result);
		case BOOLOID:
			if (!parse_boolean(trimmed.data, trimmed.length, &truth))
				return false;
			*result = BoolGetDatum(truth);
			return true;
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return to_date_type(converter, trimmed, result);
		case TIMEOID:
		case TIMETZOID:
			/* Not "now" */
			return is_digit_at(trimmed.data, slice_end(trimmed)) &&
				   by_input_function(converter, trimmed, result);
		case UUIDOID:
		case INETOID:
		case CIDROID:
			return by_input_function(converter, trimmed, result);
		default:
			return converter->element ? to_array(converter, cell, result)
									  : by_input_function(converter, cell, result);
	}
}

char *
convert_constant(const char *constant, Oid typid)
{
	Datum value;
	Oid output;
	bool is_varlena;
	char *volatile input = NULL;
	DateValue date;

	/* A cast may drop the time of day, but a constant is to be kept whole. */
	if (typid == DATEOID && date_read_iso(constant, (int) strlen(constant), &date) &&
		date.kind != DATE_ONLY)
		return NULL;
	if (!type_converts_softly(typid) ||
		!convert(make_converter(typid, -1, CurrentMemoryContext),
				 slice_of_cstring(constant), &value))
		return NULL;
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

static Conversion *
conversion_for(FunctionCallInfo fcinfo, bool must_be_soft)
{
	FmgrInfo *call = fcinfo->flinfo;
	Conversion *conversion = call->fn_extra;
	int32 typmod = PG_ARGISNULL(2) ? -1 : PG_GETARG_INT32(2);

	if (conversion == NULL)
	{
		Oid target = get_fn_expr_argtype(call, 1);

		if (!(must_be_soft ? type_converts_softly : type_is_convertible)(target))
			ereport(ERROR, (errcode(ERRCODE_CANNOT_COERCE),
							errmsg("cannot convert to type %s", format_type_be(target))));

		conversion = MemoryContextAllocZero(call->fn_mcxt, sizeof(Conversion));
		conversion->writer = cell_writer(get_fn_expr_argtype(call, 0), call->fn_mcxt);
		conversion->source_type = conversion->writer->base_type;
		conversion->converter = make_converter(target, typmod, call->fn_mcxt);
		call->fn_extra = conversion;
	}

	conversion->converter->typmod = typmod;
	if (conversion->converter->element)
		conversion->converter->element->typmod = typmod;
	return conversion;
}

/* Returns false if the first argument does not fit.  The result is null if it is empty. */
static bool
convert_argument(FunctionCallInfo fcinfo, Conversion *conversion, Datum *result)
{
	Oid source = conversion->source_type;
	Oid target = conversion->converter->typid;
	Datum value = PG_GETARG_DATUM(0);
	DateValue date;

	*result = 0;
	fcinfo->isnull = PG_ARGISNULL(0);
	if (fcinfo->isnull)
		return true;

	if (is_integer_type(target) && (source == INT8OID || source == INT4OID))
		return from_integer(target,
							source == INT8OID ? DatumGetInt64(value) : DatumGetInt32(value),
							result);
	if (is_integer_type(target) && source == FLOAT8OID)
	{
		double number = DatumGetFloat8(value);

		return number == rint(number) && FLOAT8_FITS_IN_INT64(number) &&
			   from_integer(target, (int64) number, result);
	}
	if (is_date_type(target) && is_date_type(source))
	{
		if (!date_from_datum(value, source, &date))
			return false;
		*result = from_date(target, date);
		return true;
	}

	Slice cell = cell_slice(conversion->writer, value);

	fcinfo->isnull = cell.length == 0;
	return fcinfo->isnull || convert(conversion->converter, cell, result);
}

PG_FUNCTION_INFO_V1(prepare_try_cast);

Datum
prepare_try_cast(PG_FUNCTION_ARGS)
{
	Datum result;

	if (!convert_argument(fcinfo, conversion_for(fcinfo, true), &result))
		PG_RETURN_NULL();
	return result;
}

static char *
rejected_value(FunctionCallInfo fcinfo)
{
	const Conversion *conversion = fcinfo->flinfo->fn_extra;

	return PG_ARGISNULL(0)
			   ? ""
			   : slice_to_cstring(cell_slice(conversion->writer, PG_GETARG_DATUM(0)));
}

/* A domain, or a type from an extension, raises its own error.  This says where. */
static void
rejection_context(void *arg)
{
	FunctionCallInfo fcinfo = arg;
	char *value = rejected_value(fcinfo);

	errcontext("%s: \"%s\"", text_to_cstring(PG_GETARG_TEXT_PP(3)),
			   slice_abbreviated(slice_of_cstring(value)));
}

PG_FUNCTION_INFO_V1(prepare_cast_or_reject);

Datum
prepare_cast_or_reject(PG_FUNCTION_ARGS)
{
	Conversion *conversion = conversion_for(fcinfo, false);
	Oid domain = PG_ARGISNULL(5) ? InvalidOid : PG_GETARG_OID(5);
	ErrorContextCallback context = {error_context_stack, rejection_context, fcinfo};
	Datum result;

	if (PG_ARGISNULL(3) || PG_ARGISNULL(4))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("problem and remedy must not be null")));
	if (OidIsValid(domain) && (get_typtype(domain) != TYPTYPE_DOMAIN ||
							   getBaseType(domain) != conversion->converter->typid))
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("type %s is not a domain over the target type",
						format_type_extended(domain, -1, FORMAT_TYPE_ALLOW_INVALID))));

	if (OidIsValid(domain) || !conversion->converter->is_soft)
		error_context_stack = &context;

	bool fits = convert_argument(fcinfo, conversion, &result);

	if (fits && OidIsValid(domain))
		domain_check(result, fcinfo->isnull, domain, &conversion->domain_cache,
					 fcinfo->flinfo->fn_mcxt);
	error_context_stack = context.previous;

	if (!fits)
		reject_value(PG_GETARG_TEXT_PP(3), slice_of_cstring(rejected_value(fcinfo)),
					 PG_GETARG_TEXT_PP(4));
	return result;
}
