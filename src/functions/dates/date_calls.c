/*-------------------------------------------------------------------------
 * date_calls.c
 *	  The SQL functions on dates.
 *
 * A date argument is a date, a timestamp, a timestamptz or text in a standard
 * form.  A bad value or zone gives NULL, since both come from cells.  A bad
 * pattern, language, field or unit is an error.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type_d.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "functions/common/call_state.h"
#include "functions/common/slice.h"
#include "functions/dates/date_pattern.h"
#include "functions/dates/workdays.h"
#include "util/suggest.h"

/* What a call keeps between rows. */
typedef struct DateCall
{
	Oid types[2]; /* of the date arguments; found at first use */
	DatePattern *pattern;
	int choice; /* a field or a unit */

	/* The zone may be a cell, so a change of it must not cost a new setup. */
	const Zone *zone;
	char zone_name[NAMEDATALEN];
	int zone_length;
} DateCall;

/* The pattern is the second argument, and its language the third. */
static DateCall *
call_with_pattern(const Datum *args, DatePatternUse use)
{
	DateCall *call = palloc0_object(DateCall);

	call->pattern = date_pattern_compile(TextDatumGetCString(args[1]),
										 TextDatumGetCString(args[2]), use, false);
	return call;
}

static DateCall *
call_with_choice(Datum name, const char *what, const char *const *names)
{
	DateCall *call = palloc0_object(DateCall);
	const char *given = TextDatumGetCString(name);
	List *valid = NIL;

	for (; names[call->choice]; call->choice++)
	{
		if (pg_strcasecmp(given, names[call->choice]) == 0)
			return call;
		valid = lappend(valid, (void *) names[call->choice]);
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown date %s \"%s\"", what, given),
					errhint("Use one of: %s.", join_names(valid))));
}

static void *
set_up_parser(const Datum *args)
{
	return call_with_pattern(args, DATE_PARSING);
}

static void *
set_up_formatter(const Datum *args)
{
	return call_with_pattern(args, DATE_FORMATTING);
}

static void *
set_up_conversion(const Datum *args)
{
	return palloc0_object(DateCall);
}

static void *
set_up_field(const Datum *args)
{
	return call_with_choice(args[1], "field", date_field_names);
}

static void *
set_up_truncation(const Datum *args)
{
	return call_with_choice(args[1], "unit", date_unit_names);
}

static void *
set_up_arithmetic(const Datum *args)
{
	return call_with_choice(args[2], "unit", date_unit_names);
}

static void *
set_up_working_difference(const Datum *args)
{
	return call_with_choice(args[5], "unit", date_unit_names);
}

/* nullptr if there is no such zone. */
static inline const Zone *
zone_arg(FunctionCallInfo fcinfo, DateCall *call, int n)
{
	Slice name = PG_GETARG_SLICE(n);

	if (name.length >= NAMEDATALEN)
		return nullptr;
	if (!slice_equals(name, (Slice){call->zone_name, call->zone_length}))
	{
		call->zone = zone_find(name.data, name.length);
		call->zone_length = name.length;
		memcpy(call->zone_name, name.data, name.length);
	}
	return call->zone;
}

static inline bool
read_cell(FunctionCallInfo fcinfo, int n, DateValue *value)
{
	Slice cell = PG_GETARG_SLICE(n);

	return date_read(cell.data, cell.length, value);
}

static inline bool
date_arg(FunctionCallInfo fcinfo, DateCall *call, int n, DateValue *value)
{
	if (!OidIsValid(call->types[n]))
		call->types[n] = get_fn_expr_argtype(fcinfo->flinfo, n);

	switch (call->types[n])
	{
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return date_from_datum(PG_GETARG_DATUM(n), call->types[n], value);
		case TEXTOID:
		case VARCHAROID:
			return read_cell(fcinfo, n, value);
		case UNKNOWNOID:
			return date_read(PG_GETARG_CSTRING(n), strlen(PG_GETARG_CSTRING(n)), value);
		default:
			ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
							errmsg("a value of type %s is not a date",
								   format_type_be(call->types[n])),
							errhint("Cast it to date, timestamp, timestamptz or text.")));
	}
}

/* In the type of the first argument. */
static inline Datum
date_result(const DateCall *call, DateValue value)
{
	StringInfoData out;

	if (call->types[0] != TEXTOID && call->types[0] != VARCHAROID)
		return date_to_datum(value);
	start_text(&out);
	date_append(&out, value);
	return finish_text(&out);
}

static inline Datum
read_as(FunctionCallInfo fcinfo, DateKind kind)
{
	DateValue value;

	if (!read_cell(fcinfo, 0, &value))
		PG_RETURN_NULL();
	return date_to_datum(date_as_kind(value, kind));
}

PG_FUNCTION_INFO_V1(prepare_to_date);

Datum
prepare_to_date(PG_FUNCTION_ARGS)
{
	return read_as(fcinfo, DATE_ONLY);
}

PG_FUNCTION_INFO_V1(prepare_to_timestamp);

Datum
prepare_to_timestamp(PG_FUNCTION_ARGS)
{
	return read_as(fcinfo, DATE_NO_ZONE);
}

PG_FUNCTION_INFO_V1(prepare_to_timestamptz);

Datum
prepare_to_timestamptz(PG_FUNCTION_ARGS)
{
	return read_as(fcinfo, DATE_INSTANT);
}

PG_FUNCTION_INFO_V1(prepare_is_instant);

Datum
prepare_is_instant(PG_FUNCTION_ARGS)
{
	DateValue value;

	PG_RETURN_BOOL(read_cell(fcinfo, 0, &value) && value.kind == DATE_INSTANT);
}

static inline Datum
parse_as(FunctionCallInfo fcinfo, DateKind kind)
{
	DateCall *call = call_state_between(fcinfo, 1, 3, set_up_parser);
	const Zone *zone = kind == DATE_INSTANT ? zone_arg(fcinfo, call, 3) : &zone_utc;
	int first_year = PG_GETARG_INT32(kind == DATE_INSTANT ? 4 : 3);
	Slice cell = PG_GETARG_SLICE(0);
	DateValue value;

	if (zone == nullptr ||
		!date_parse(call->pattern, cell.data, cell.length, kind, zone, first_year, &value))
		PG_RETURN_NULL();
	return date_to_datum(value);
}

PG_FUNCTION_INFO_V1(prepare_parse_date);

Datum
prepare_parse_date(PG_FUNCTION_ARGS)
{
	return parse_as(fcinfo, DATE_ONLY);
}

PG_FUNCTION_INFO_V1(prepare_parse_timestamp);

Datum
prepare_parse_timestamp(PG_FUNCTION_ARGS)
{
	return parse_as(fcinfo, DATE_NO_ZONE);
}

PG_FUNCTION_INFO_V1(prepare_parse_timestamptz);

Datum
prepare_parse_timestamptz(PG_FUNCTION_ARGS)
{
	return parse_as(fcinfo, DATE_INSTANT);
}

PG_FUNCTION_INFO_V1(prepare_first_short_year);

Datum
prepare_first_short_year(PG_FUNCTION_ARGS)
{
	static TimestampTz seen = DT_NOBEGIN;
	static int year;

	if (seen != GetCurrentTransactionStartTimestamp())
	{
		seen = GetCurrentTransactionStartTimestamp();
		year = date_first_short_year(seen);
	}
	PG_RETURN_INT32(year);
}

PG_FUNCTION_INFO_V1(prepare_format_date);

Datum
prepare_format_date(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state_between(fcinfo, 1, 3, set_up_formatter);
	const Zone *zone = zone_arg(fcinfo, call, 3);
	StringInfoData out;
	DateValue value;

	if (zone == nullptr || !date_arg(fcinfo, call, 0, &value))
		PG_RETURN_NULL();
	start_text(&out);
	if (!date_format(&out, call->pattern, value, zone))
		PG_RETURN_NULL();
	return finish_text(&out);
}

static inline Datum
convert_zone(FunctionCallInfo fcinfo, bool (*convert)(DateValue, const Zone *, DateValue *))
{
	DateCall *call = call_state_between(fcinfo, 1, 1, set_up_conversion);
	const Zone *zone = zone_arg(fcinfo, call, 1);
	DateValue value;

	if (zone == nullptr || !date_arg(fcinfo, call, 0, &value) ||
		!convert(value, zone, &value))
		PG_RETURN_NULL();
	PG_RETURN_INT64(value.time);
}

PG_FUNCTION_INFO_V1(prepare_to_local_time);

Datum
prepare_to_local_time(PG_FUNCTION_ARGS)
{
	return convert_zone(fcinfo, date_in_zone);
}

PG_FUNCTION_INFO_V1(prepare_from_local_time);

Datum
prepare_from_local_time(PG_FUNCTION_ARGS)
{
	return convert_zone(fcinfo, date_from_zone);
}

PG_FUNCTION_INFO_V1(prepare_from_unix_time);

Datum
prepare_from_unix_time(PG_FUNCTION_ARGS)
{
	DateValue value;

	if (!date_from_unix(PG_GETARG_INT64(0), PG_GETARG_BOOL(1), &value))
		PG_RETURN_NULL();
	PG_RETURN_INT64(value.time);
}

PG_FUNCTION_INFO_V1(prepare_date_field);

Datum
prepare_date_field(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state_between(fcinfo, 1, 2, set_up_field);
	const Zone *zone = zone_arg(fcinfo, call, 2);
	DateField field = call->choice;
	bool is_time = field >= DATE_FIELD_HOUR && field <= DATE_FIELD_MILLISECOND;
	DateValue value;
	int64 result;

	if (zone == nullptr || !date_arg(fcinfo, call, 0, &value) ||
		(is_time && value.kind == DATE_ONLY) || !date_field(value, field, zone, &result))
		PG_RETURN_NULL();
	PG_RETURN_INT64(result);
}

PG_FUNCTION_INFO_V1(prepare_date_add);

Datum
prepare_date_add(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state(fcinfo, 2, set_up_arithmetic);
	DateValue value;

	if (!date_arg(fcinfo, call, 0, &value) ||
		!date_add(value, PG_GETARG_INT64(1), call->choice, &value))
		PG_RETURN_NULL();
	return date_result(call, value);
}

PG_FUNCTION_INFO_V1(prepare_date_truncate);

Datum
prepare_date_truncate(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state(fcinfo, 1, set_up_truncation);
	DateValue value;

	if (!date_arg(fcinfo, call, 0, &value) || !date_truncate(value, call->choice, &value))
		PG_RETURN_NULL();
	return date_result(call, value);
}

PG_FUNCTION_INFO_V1(prepare_date_difference);

Datum
prepare_date_difference(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state(fcinfo, 2, set_up_arithmetic);
	DateValue start;
	DateValue end;
	int64 result;

	if (!date_arg(fcinfo, call, 0, &start) || !date_arg(fcinfo, call, 1, &end) ||
		!date_difference(start, end, call->choice, &result))
		PG_RETURN_NULL();
	PG_RETURN_INT64(result);
}

PG_FUNCTION_INFO_V1(prepare_working_difference);

Datum
prepare_working_difference(PG_FUNCTION_ARGS)
{
	DateCall *call = call_state_between(fcinfo, 5, 6, set_up_working_difference);
	const Zone *zone = zone_arg(fcinfo, call, 6);
	ArrayType *holidays = PG_GETARG_ARRAYTYPE_P(2);
	DateValue start;
	DateValue end;
	int64 result;

	if (array_contains_nulls(holidays))
		ereport(ERROR, (errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("the list of holidays must not contain nulls")));

	DaysOff days_off = {
		.calendar = PG_GETARG_SLICE(3),
		.has_weekends = PG_GETARG_BOOL(4),
		.holidays = (const DateADT *) ARR_DATA_PTR(holidays),
		.holiday_count = ArrayGetNItems(ARR_NDIM(holidays), ARR_DIMS(holidays)),
	};

	if (zone == nullptr || !date_arg(fcinfo, call, 0, &start) ||
		!date_arg(fcinfo, call, 1, &end) ||
		!working_difference(start, end, call->choice, zone, &days_off, &result))
		PG_RETURN_NULL();
	PG_RETURN_INT64(result);
}

PG_FUNCTION_INFO_V1(prepare_is_weekend);

Datum
prepare_is_weekend(PG_FUNCTION_ARGS)
{
	if (DATE_NOT_FINITE(PG_GETARG_DATEADT(0)))
		PG_RETURN_NULL();
	PG_RETURN_BOOL(is_weekend(PG_GETARG_DATEADT(0), PG_GETARG_SLICE(1)));
}
