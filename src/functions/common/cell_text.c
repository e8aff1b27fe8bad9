/*-------------------------------------------------------------------------
 * cell_text.c
 *	  The text of a typed value, the same under any setting of the connection.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "common/shortest_dec.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "functions/common/cell_text.h"

static void
append_float_digits(StringInfo out, const char *digits, int length)
{
	append_slice(out, (Slice){digits, length});
	if (strpbrk(digits, ".eNI") == nullptr)
		appendBinaryStringInfo(out, ".0", 2);
}

void
append_double_text(StringInfo out, double value)
{
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];

	append_float_digits(out, digits, double_to_shortest_decimal_buf(value, digits));
}

static void
append_field(StringInfo out, char lead, int value, int width)
{
	char field[16] = {lead};
	char *end = pg_ultostr_zeropad(field + (lead != '\0'), value, width);

	append_slice(out, slice_between(field, end));
}

static void
append_day(StringInfo out, int year, int month, int day)
{
	append_field(out, year < 0 ? '-' : '\0', abs(year), 4);
	append_field(out, '-', month, 2);
	append_field(out, '-', day, 2);
}

void
append_date_text(StringInfo out, int32 days)
{
	int year;
	int month;
	int day;

	if (DATE_NOT_FINITE(days))
	{
		appendStringInfoString(out, DATE_IS_NOBEGIN(days) ? EARLY : LATE);
		return;
	}
	j2date(days + POSTGRES_EPOCH_JDATE, &year, &month, &day);
	append_day(out, year, month, day);
}

void
append_timestamp_text(StringInfo out, Timestamp value, bool is_instant)
{
	struct pg_tm tm;
	fsec_t microseconds;

	if (TIMESTAMP_NOT_FINITE(value) ||
		timestamp2tm(value, nullptr, &tm, &microseconds, nullptr, nullptr) != 0)
	{
		appendStringInfoString(out, value < 0 ? EARLY : LATE);
		return;
	}

	append_day(out, tm.tm_year, tm.tm_mon, tm.tm_mday);
	append_field(out, is_instant ? 'T' : ' ', tm.tm_hour, 2);
	append_field(out, ':', tm.tm_min, 2);
	append_field(out, ':', tm.tm_sec, 2);
	if (microseconds % 1000 != 0)
		append_field(out, '.', microseconds, 6);
	else if (microseconds != 0 || is_instant)
		append_field(out, '.', microseconds / 1000, 3);
	if (is_instant)
		appendStringInfoChar(out, 'Z');
}

CellWriter *
cell_writer(Oid typid, MemoryContext memory)
{
	CellWriter *writer = MemoryContextAllocZero(memory, sizeof(CellWriter));
	Oid output;
	bool is_varlena;

	writer->base_type = getBaseType(typid);
	writer->names_objects = type_names_objects(writer->base_type);
	writer->gives_json = type_is_array(writer->base_type) || type_is_rowtype(typid);
	if (writer->gives_json)
		output = type_is_rowtype(typid) ? F_ROW_TO_JSON_RECORD : F_ARRAY_TO_JSON_ANYARRAY;
	else
		getTypeOutputInfo(writer->base_type, &output, &is_varlena);
	fmgr_info_cxt(output, &writer->output, memory);
	return writer;
}

static void
append_varlena(StringInfo out, Datum value)
{
	append_slice(out, slice_of_text(DatumGetTextPP(value)));
}

static void
append_output(StringInfo out, CellWriter *writer, Datum value)
{
	TextSettings saved = fix_output_settings(writer->names_objects);

	PG_TRY();
	{
		Datum result = FunctionCall1(&writer->output, value);

		if (writer->gives_json)
			append_varlena(out, result);
		else
			appendStringInfoString(out, DatumGetCString(result));
	}
	PG_FINALLY();
	{
		restore_text_settings(&saved);
	}
	PG_END_TRY();
}

void
append_cell_text(StringInfo out, CellWriter *writer, Datum value)
{
	char digits[32];

	switch (writer->base_type)
	{
		case TEXTOID:
		case VARCHAROID:
		case JSONOID:
			append_varlena(out, value);
			break;
		case BPCHAROID:
			append_varlena(out, DirectFunctionCall1(rtrim1, value));
			break;
		case BOOLOID:
			appendStringInfoString(out, DatumGetBool(value) ? "true" : "false");
			break;
		case INT2OID:
			appendBinaryStringInfo(out, digits, pg_ltoa(DatumGetInt16(value), digits));
			break;
		case INT4OID:
			appendBinaryStringInfo(out, digits, pg_ltoa(DatumGetInt32(value), digits));
			break;
		case INT8OID:
			appendBinaryStringInfo(out, digits, pg_lltoa(DatumGetInt64(value), digits));
			break;
		case FLOAT4OID:
			append_float_digits(
				out, digits, float_to_shortest_decimal_buf(DatumGetFloat4(value), digits));
			break;
		case FLOAT8OID:
			append_double_text(out, DatumGetFloat8(value));
			break;
		case NUMERICOID:
			appendStringInfoString(out, OutputFunctionCall(&writer->output, value));
			break;
		case MONEYOID:
			value = DirectFunctionCall1(cash_numeric, value);
			appendStringInfoString(
				out, DatumGetCString(DirectFunctionCall1(numeric_out, value)));
			break;
		case DATEOID:
			append_date_text(out, DatumGetDateADT(value));
			break;
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			append_timestamp_text(out, DatumGetTimestamp(value),
								  writer->base_type == TIMESTAMPTZOID);
			break;
		default:
			append_output(out, writer, value);
			break;
	}
}

Slice
cell_slice(CellWriter *writer, Datum value)
{
	StringInfoData buffer;

	if (writer->base_type == TEXTOID || writer->base_type == VARCHAROID)
		return slice_of_text(DatumGetTextPP(value));
	init_buffer(&buffer, 60);
	append_cell_text(&buffer, writer, value);
	return slice_of_buffer(&buffer);
}

PG_FUNCTION_INFO_V1(prepare_to_text);

Datum
prepare_to_text(PG_FUNCTION_ARGS)
{
	FmgrInfo *call = fcinfo->flinfo;
	StringInfoData out;

	if (call->fn_extra == nullptr)
		call->fn_extra = cell_writer(get_fn_expr_argtype(call, 0), call->fn_mcxt);

	start_text(&out);
	append_cell_text(&out, call->fn_extra, PG_GETARG_DATUM(0));
	return finish_text(&out);
}
