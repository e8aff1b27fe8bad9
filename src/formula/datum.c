/*-------------------------------------------------------------------------
 * datum.c
 *	  Between SQL's values and a formula's.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "formula/datum.h"

static Value
date_cell(Oid typid, Datum datum)
{
	DateValue date;

	return date_from_datum(datum, typid, &date) ? value_from_date(date) : DATE_OUT_OF_RANGE;
}

static inline Value
text_cell(CellWriter *type, NullableDatum cell, bool as_text)
{
	if (cell.isnull)
		return EMPTY_VALUE;

	Slice text = cell_slice(type, cell.value);

	return as_text ? slice_value(text) : auto_typed(text.data, text.length);
}

Value
value_from_datum(CellWriter *type, NullableDatum cell, bool as_text)
{
	Datum datum = cell.value;

#define UNLESS_NULL(value) (cell.isnull ? MISSING_VALUE : (value))

	if (as_text || type->base_type == TEXTOID)
		return text_cell(type, cell, as_text);

	switch (type->base_type)
	{
		case INT2OID:
			return UNLESS_NULL(integer_value(DatumGetInt16(datum)));
		case INT4OID:
			return UNLESS_NULL(integer_value(DatumGetInt32(datum)));
		case INT8OID:
			return UNLESS_NULL(integer_value(DatumGetInt64(datum)));
		case FLOAT4OID:
			/* By its digits, since a cast would make 0.1 into 0.10000000149. */
			return UNLESS_NULL(isfinite(DatumGetFloat4(datum))
								   ? text_cell(type, cell, false)
								   : decimal_value(DatumGetFloat4(datum)));
		case FLOAT8OID:
			return UNLESS_NULL(decimal_value(DatumGetFloat8(datum)));
		case NUMERICOID:
			return UNLESS_NULL(numeric_value(DatumGetNumeric(datum)));
		case BOOLOID:
			return UNLESS_NULL(boolean_value(DatumGetBool(datum)));
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return UNLESS_NULL(date_cell(type->base_type, datum));
		default:
			return text_cell(type, cell, false);
	}
}

static Datum
text_datum(Value value)
{
	StringInfoData out;

	if (value.kind == KIND_STRING)
		return PointerGetDatum(cstring_to_text_with_len(value.text, value.length));
	start_text(&out);
	append_value(&out, value);
	return finish_text(&out);
}

static Datum
filled_datum(Value value, Oid typid)
{
	if (typid == TEXTOID)
		return text_datum(value);
	if (typid == FLOAT8OID && value.kind & KINDS_NUMBER)
		return Float8GetDatum(value_double(value));
	if (typid == INT8OID && value.kind == KIND_INTEGER)
		return Int64GetDatum(value.integer);
	if (typid == BOOLOID && value.kind == KIND_BOOLEAN)
		return BoolGetDatum(value.boolean);
	if (typid == NUMERICOID && value.kind & KINDS_NUMBER)
		return NumericGetDatum(value_numeric(value));
	if (typid == DATEOID && value.kind == KIND_DATE)
		return date_to_datum(value_to_date(value));
	if ((typid == TIMESTAMPOID || typid == TIMESTAMPTZOID) && value.kind & KINDS_DATE)
		return TimestampGetDatum(value.time);
	ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("type %s cannot hold the %s that the formula gave",
						   format_type_be(typid), kind_name(value.kind))));
}

NullableDatum
value_to_datum(Value value, Oid typid)
{
	if (is_blank(value))
		return (NullableDatum){.isnull = true};
	return (NullableDatum){.value = filled_datum(value, typid)};
}
