/*-------------------------------------------------------------------------
 * cell.c
 *	  Dataiku's view of a typed value: text, or empty.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"

#include "sqlgen/cell.h"

CellClass
cell_class(const SqlExpr *value)
{
	Oid typid = getBaseType(value->typid);

	switch (typid)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return CELL_INTEGER;
		case FLOAT4OID:
		case FLOAT8OID:
			return CELL_FLOAT;
		case NUMERICOID:
			return CELL_NUMERIC;
		case BOOLOID:
			return CELL_BOOLEAN;
		case DATEOID:
			return CELL_DATE;
		case TIMESTAMPOID:
			return CELL_TIMESTAMP;
		case TIMESTAMPTZOID:
			return CELL_TIMESTAMPTZ;
		default:
			return TypeCategory(typid) == TYPCATEGORY_STRING ? CELL_TEXT : CELL_OTHER;
	}
}

bool
cell_is_number(const SqlExpr *value)
{
	CellClass class = cell_class(value);

	return class == CELL_INTEGER || class == CELL_FLOAT || class == CELL_NUMERIC;
}

bool
cell_is_temporal(const SqlExpr *value)
{
	CellClass class = cell_class(value);

	return class == CELL_DATE || class == CELL_TIMESTAMP || class == CELL_TIMESTAMPTZ;
}

/* Does a cast give the cell's text, whatever the settings? */
static bool
casts_to_cell_text(const SqlExpr *value)
{
	Oid typid = getBaseType(value->typid);

	switch (cell_class(value))
	{
		case CELL_TEXT:
		case CELL_INTEGER:
		case CELL_NUMERIC:
		case CELL_BOOLEAN:
			return true;
		default:
			return typid == UUIDOID || typid == JSONOID || typid == JSONBOID ||
				   typid == TIMEOID || type_is_enum(typid);
	}
}

SqlExpr *
cell_text(SqlExpr *value)
{
	if (!casts_to_cell_text(value))
		return sql_call(TEXTOID, "prepare.to_text", value);

	SqlExpr *text = sql_cast(value, TEXTOID);

	if (OidIsValid(text->collation) && !get_collation_isdeterministic(text->collation))
	{
		text = sql_template(TEXTOID, "$1 COLLATE \"default\"", text);
		text->collation = InvalidOid;
	}
	return text;
}

SqlExpr *
cell_double(SqlExpr *value)
{
	Oid typid = getBaseType(value->typid);

	/* A cast would raise on a huge numeric, and read the real 0.1 as 0.10000000149. */
	if (typid == FLOAT8OID || cell_class(value) == CELL_INTEGER)
		return sql_cast(value, FLOAT8OID);
	return sql_shared(sql_call(FLOAT8OID, "prepare.to_double", cell_text(value)));
}

SqlExpr *
cell_is_empty(SqlExpr *value)
{
	SqlExpr *is_null = sql_compare(value, "IS", sql_verbatim(InvalidOid, "NULL"));

	/* This form reaches indexes and foreign servers, but reads the value twice. */
	if (cell_class(value) == CELL_TEXT && value->sharing == SQL_INPUT)
		return sql_or(
			list_make2(is_null, sql_compare(cell_text(value), "=", sql_string(""))));
	if (cell_class(value) == CELL_TEXT)
		return sql_compare(sql_call(TEXTOID, "coalesce", cell_text(value), sql_string("")),
						   "=", sql_string(""));
	return is_null;
}

SqlExpr *
cell_is_filled(SqlExpr *value)
{
	if (cell_class(value) == CELL_TEXT)
		return sql_compare(cell_text(value), "<>", sql_string(""));

	/* A row value with one NULL field is neither NULL nor NOT NULL. */
	if (type_is_rowtype(value->typid))
		return sql_not(cell_is_empty(value));
	return sql_compare(value, "IS NOT", sql_verbatim(InvalidOid, "NULL"));
}

SqlExpr *
cell_or_null(SqlExpr *value)
{
	if (cell_class(value) == CELL_TEXT)
		return sql_call(TEXTOID, "nullif", cell_text(value), sql_string(""));
	return sql_cast(value, getBaseType(value->typid));
}
