/*-------------------------------------------------------------------------
 * date_calls.c
 *	  Reading dates in SQL.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "fmgr.h"

#include "compat.h"
#include "functions/date.h"

static Datum
read_as(FunctionCallInfo fcinfo, DateKind kind)
{
	text *cell = PG_GETARG_TEXT_PP(0);
	DateValue value;

	if (!date_read(VARDATA_ANY(cell), VARSIZE_ANY_EXHDR(cell), &value))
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
