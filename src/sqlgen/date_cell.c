/*-------------------------------------------------------------------------
 * date_cell.c
 *	  A cell as a date: a typed one, or text in a standard form.
 *
 * UTC is written as an interval, which no set of abbreviations can redefine and
 * which the server need not look up for each row.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "functions/common/cell_text.h"
#include "sqlgen/date_cell.h"

#define AT_UTC "$1 AT TIME ZONE INTERVAL '0'"

DateKind
cell_date_kind(const SqlExpr *value)
{
	CellClass class = cell_class(value);

	if (class == CELL_DATE)
		return DATE_ONLY;
	return class == CELL_TIMESTAMP ? DATE_NO_ZONE : DATE_INSTANT;
}

SqlExpr *
cell_date_argument(SqlExpr *value)
{
	if (cell_is_temporal(value))
		return sql_cast(value, getBaseType(value->typid));
	return sql_typed(cell_text(value));
}

static SqlExpr *
typed_as_timestamp(SqlExpr *value)
{
	switch (cell_date_kind(value))
	{
		case DATE_ONLY:
			/* Dates reach further than timestamps, and there a cast raises. */
			return sql_template(
				TIMESTAMPOID,
				"CASE WHEN $1 < '294277-01-01' OR $1 = 'infinity' THEN $1::timestamp END",
				value);
		case DATE_INSTANT:
			return sql_template(TIMESTAMPOID, AT_UTC, value);
		default:
			return value;
	}
}

SqlExpr *
cell_as_kind(SqlExpr *value, DateKind kind)
{
	static const char *const readers[] = {"prepare.to_date", "prepare.to_timestamp",
										  "prepare.to_timestamptz"};
	Oid typid = date_kind_type(kind);

	value = cell_date_argument(value);
	if (value->typid == typid)
		return value;
	if (!cell_is_temporal(value))
		return sql_shared(sql_call(typid, readers[kind], value));
	if (kind == DATE_INSTANT)
		return sql_template(typid, AT_UTC, typed_as_timestamp(value));
	return sql_cast(typed_as_timestamp(value), typid);
}

SqlExpr *
cell_date(SqlExpr *value)
{
	return cell_as_kind(value, DATE_ONLY);
}

SqlExpr *
cell_timestamp(SqlExpr *value)
{
	return cell_as_kind(value, DATE_NO_ZONE);
}

SqlExpr *
cell_instant(SqlExpr *value)
{
	return cell_as_kind(value, DATE_INSTANT);
}

/* The server's own ISO output, which unlike ours writes early years as it reads them. */
SqlExpr *
sql_date_literal(DateValue value)
{
	static const PGFunction writers[] = {date_out, timestamp_out, timestamptz_out};
	TextSettings saved = fix_text_settings();
	char *volatile text = nullptr;

	PG_TRY();
	{
		text =
			DatumGetCString(DirectFunctionCall1(writers[value.kind], date_to_datum(value)));
	}
	PG_FINALLY();
	{
		restore_text_settings(&saved);
	}
	PG_END_TRY();
	return sql_literal(text, date_kind_type(value.kind));
}
