/*-------------------------------------------------------------------------
 * output.c
 *	  Turns the columns of a reply into values of a step's output types.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "bridge/batch.h"
#include "bridge/output.h"
#include "functions/common/cell_text.h"
#include "functions/common/slice.h"
#include "functions/dates/date.h"
#include "functions/numbers/number.h"
#include "functions/types/narrowest.h"

void
output_init(Output *output, int step, const char *name, Oid typid, int32 typmod,
			bool is_declared)
{
	Oid input;

	*output = (Output){step, name, typid, typmod, is_declared};
	if (!is_declared)
		output->lossless_bit = type_fits_bit(typid == FLOAT4OID ? FLOAT8OID : typid);
	getTypeInputInfo(typid, &input, &output->input_parameter);
	fmgr_info(input, &output->input);

	/* Money's input function would take the point in 1.5 for a thousands mark in German. */
	if (getBaseType(typid) == MONEYOID || getBaseType(typid) == MONEYARRAYOID)
		output->money = converter_create(TEXTOID, getBaseType(typid));
}

[[noreturn]] static void
does_not_fit(const Output *output, const char *cell, int length)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_DATA_EXCEPTION),
		 errmsg("step %d returned \"%s\" for column \"%s\", which is of type %s",
				output->step, slice_abbreviated((Slice){cell, length}), output->name,
				format_type_with_typemod(output->typid, output->typmod)),
		 output->is_declared
			 ? errhint("Declare a type that holds every value, or change the code.")
			 : (errdetail("The type was found from a sample when the recipe was compiled."),
				errhint(
					"Give the column's type in the step's \"outputColumns\", or call prepare.refresh() if the first rows now have such values."))));
}

static Datum
read_with_input_function(Output *output, const char *cell, int length, int32 typmod)
{
	MemoryContext memory = CurrentMemoryContext;
	char *string = pnstrdup(cell, length);
	TextSettings saved = fix_input_settings(output->typid, string);
	Datum value = 0;

	PG_TRY();
	{
		value = InputFunctionCall(&output->input, string, output->input_parameter, typmod);
	}
	PG_CATCH();
	{
		restore_text_settings(&saved);
		MemoryContextSwitchTo(memory);
		if (ERRCODE_TO_CATEGORY(geterrcode()) != ERRCODE_DATA_EXCEPTION)
			PG_RE_THROW();
		FlushErrorState();
		does_not_fit(output, cell, length);
	}
	PG_END_TRY();
	restore_text_settings(&saved);
	return value;
}

/* Returns false if the type is not an integer's, or is too small. */
static inline bool
integer_datum(Oid typid, int64 number, Datum *value)
{
	*value = Int64GetDatum(number);
	return typid == INT8OID || (typid == INT4OID && number == (int32) number) ||
		   (typid == INT2OID && number == (int16) number);
}

static Datum
read_integer(Output *output, const char *cell, int length)
{
	int digits =
		length > 2 && memcmp(cell + length - 2, ".0", 2) == 0 ? length - 2 : length;
	int64 number;
	Datum value = 0;

	if (output->is_declared)
		return read_with_input_function(output, cell, digits, -1);
	if (!(text_fits(cell, digits) & FITS_BIGINT) || !parse_integer(cell, digits, &number) ||
		!integer_datum(output->typid, number, &value))
		does_not_fit(output, cell, length);
	return value;
}

static bool
is_infinity(const char *cell, int length)
{
	int sign = cell[0] == '-';

	return length - sign == strlen(LATE) && memcmp(cell + sign, LATE, strlen(LATE)) == 0;
}

/* Did a real's few digits, or a precision such as numeric(6, 2), round the value? */
static bool
was_rounded(Output *output, Datum value, const char *cell, int length)
{
	double exact;

	if (output->typid == FLOAT4OID)
		return parse_double(cell, length, &exact) &&
			   exact != real_as_double(DatumGetFloat4(value));
	if (output->typmod < 0 || output->lossless_bit == 0)
		return false;

	Datum unrounded = read_with_input_function(output, cell, length, -1);

	if (output->typid == NUMERICOID)
		return !DatumGetBool(DirectFunctionCall2(numeric_eq, value, unrounded));
	return value != unrounded;
}

/* An inferred type must hold the value without loss; a declared one need not. */
static inline bool
may_read(const Output *output, const char *cell, int length)
{
	return output->lossless_bit == 0 || (text_fits(cell, length) & output->lossless_bit) ||
		   is_infinity(cell, length);
}

static Datum
read_exactly(Output *output, const char *cell, int length)
{
	Datum value = read_with_input_function(output, cell, length, output->typmod);

	if (!output->is_declared && was_rounded(output, value, cell, length))
		does_not_fit(output, cell, length);
	return value;
}

/*
 * A cell's text counts years as ISO 8601 does, where 1 BC is 0 and 2 BC is -1, and
 * text_fits() knows only those from 1 to 9999.  Returns false for those.
 */
static bool
read_far_moment(Output *output, const char *cell, int length, Datum *value)
{
	const char *rest = memchr(cell + 1, '-', length - 1);
	int64 year;

	if (rest == nullptr || rest - cell < 4 || !parse_integer(cell, rest - cell, &year) ||
		(year >= 1 && year <= 9999) || year != (int32) year)
		return false;

	char *after_year = slice_to_cstring(slice_between(rest, cell + length));
	char *in_leap_year = psprintf("2000%s", after_year);

	if (!may_read(output, in_leap_year, strlen(in_leap_year)))
		return false;

	char *text = psprintf("%04lld%s%s", (long long) (year > 0 ? year : 1 - year),
						  after_year, year > 0 ? "" : " BC");

	*value = read_exactly(output, text, strlen(text));
	return true;
}

static Datum
read_moment(Output *output, const char *cell, int length)
{
	DateValue moment;
	Datum value;

	/* What text_fits() passes has no more digits than date_read() keeps. */
	if (output->typmod < 0 && (text_fits(cell, length) & type_fits_bit(output->typid)) &&
		date_read(cell, length, &moment) && date_kind_type(moment.kind) == output->typid)
		return date_to_datum(moment);
	if (read_far_moment(output, cell, length, &value))
		return value;
	if (!may_read(output, cell, length))
		does_not_fit(output, cell, length);
	return read_exactly(output, cell, length);
}

static Datum
read_money(Output *output, const char *cell, int length)
{
	Datum value = 0;

	if (!convert_text(output->money, (Slice){cell, length}, &value))
		does_not_fit(output, cell, length);
	if (output->typid != output->money->typid)
		domain_check(value, false, output->typid, nullptr, nullptr);
	return value;
}

static Datum
read_text(Output *output, const char *cell, int length)
{
	Oid typid = output->typid;
	double number;

	if (typid == INT2OID || typid == INT4OID || typid == INT8OID)
		return read_integer(output, cell, length);
	if (typid == DATEOID || typid == TIMESTAMPOID || typid == TIMESTAMPTZOID)
		return read_moment(output, cell, length);
	if (output->money)
		return read_money(output, cell, length);
	if (!may_read(output, cell, length))
		does_not_fit(output, cell, length);
	if (typid == FLOAT8OID && parse_double(cell, length, &number))
		return Float8GetDatum(number);
	return read_exactly(output, cell, length);
}

static void
read_texts(Output *output, const WireColumn *column, int rows)
{
	bool is_ascii = slice_is_ascii((Slice){column->data, column->size});
	bool is_plain = output->typid == TEXTOID;
	char *states = output->states;
	int offset = 0;

	/* One allocation holds all of a text column, each value aligned behind its header. */
	char *space = is_plain ? palloc_extended(column->size + (Size) rows * 2 * VARHDRSZ,
											 MCXT_ALLOC_HUGE)
						   : nullptr;

	for (int row = 0, length; row < rows; row++)
	{
		const char *cell = wire_next_text(column, &offset, &length);

		if (length == 0 && states[row] == 0)
			states[row] = MASK_NULL;
		if (states[row] != 0)
			continue;
		if (!is_ascii)
			pg_verifymbstr(cell, length, false);

		if (is_plain)
		{
			SET_VARSIZE(space, length + VARHDRSZ);
			memcpy(VARDATA(space), cell, length);
			output->values[row] = PointerGetDatum(space);
			space += INTALIGN(length + VARHDRSZ);
		}
		else
		{
			CHECK_FOR_INTERRUPTS();
			output->values[row] = read_text(output, cell, length);
		}
	}

	/* A NUL in a cell looks like the start of one more. */
	if (rows > 0 && offset <= column->size)
		ereport(ERROR,
				(errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
				 errmsg("step %d returned text with a NUL character for column \"%s\"",
						output->step, output->name),
				 errhint("Remove the character, or return bytes.")));
}

/* A number that its column cannot take as it is goes by way of its text. */
static Datum
read_raw_integer(Output *output, int64 number)
{
	StringInfoData text;
	Datum value;

	if (integer_datum(output->typid, number, &value))
		return value;
	if (output->typid == BOOLOID)
		return BoolGetDatum(number != 0);
	if (output->typid == DATEOID && IS_VALID_DATE(number))
		return DateADTGetDatum(number);

	bool is_timestamp = output->typid == TIMESTAMPOID || output->typid == TIMESTAMPTZOID;

	if (is_timestamp && output->typmod < 0 && IS_VALID_TIMESTAMP(number))
		return TimestampGetDatum(number);

	initStringInfo(&text);
	if (is_timestamp && IS_VALID_TIMESTAMP(number))
		append_timestamp_text(&text, number, output->typid == TIMESTAMPTZOID);
	else
		appendStringInfo(&text, INT64_FORMAT, number);
	if (output->typid == DATEOID || (is_timestamp && !IS_VALID_TIMESTAMP(number)))
		does_not_fit(output, text.data, text.len);

	value = read_text(output, text.data, text.len);
	pfree(text.data);
	return value;
}

static Datum
read_raw_double(Output *output, double number)
{
	StringInfoData text;

	init_buffer(&text, DOUBLE_SHORTEST_DECIMAL_LEN);
	append_double_text(&text, number);
	return read_text(output, text.data, text.len);
}

static void
read_numbers(Output *output, const WireColumn *column, int rows)
{
	bool is_integers = column->encoding == WIRE_INTEGERS;

	memcpy(output->values, column->data, column->size);
	if (output->typid == (is_integers ? INT8OID : FLOAT8OID))
		return;

	for (int row = 0; row < rows; row++)
	{
		Datum raw = output->values[row];

		if (output->states[row] == 0)
			output->values[row] = is_integers
									  ? read_raw_integer(output, DatumGetInt64(raw))
									  : read_raw_double(output, DatumGetFloat8(raw));
	}
}

void
output_read(Output *output, const WireColumn *column, int rows)
{
	output->values = palloc_array(Datum, rows);
	output->states = palloc(rows);
	if (column->mask)
		memcpy(output->states, column->mask, rows);
	else
		memset(output->states, column->encoding == WIRE_UNCHANGED ? MASK_UNCHANGED : 0,
			   rows);

	if (column->encoding == WIRE_TEXT)
		read_texts(output, column, rows);
	else if (column->encoding != WIRE_UNCHANGED)
		read_numbers(output, column, rows);
	else if (column->mask)
		malformed_reply();
}
