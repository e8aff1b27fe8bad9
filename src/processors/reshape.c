/*-------------------------------------------------------------------------
 * reshape.c
 *	  What the processors that fold, unfold and read JSON have in common.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"

#include "processors/reshape.h"

Oid
cell_element_type(const SqlExpr *value)
{
	return get_element_type(getBaseType(value->typid));
}

SqlExpr *
cell_json(SqlExpr *value)
{
	return getBaseType(value->typid) == JSONBOID ? sql_cast(value, JSONBOID)
												 : cell_text(value);
}

/* From 1 for smallint to 6 for numeric; 0 if the type is no number. */
static int
number_rank(Oid typid)
{
	static const Oid widening[] = {INT2OID,	  INT4OID, FLOAT4OID,
								   FLOAT8OID, INT8OID, NUMERICOID};

	for (size_t i = 0; i < lengthof(widening); i++)
	{
		if (widening[i] == typid)
			return i + 1;
	}
	return 0;
}

static Oid
wider_type(Oid a, Oid b)
{
	if (a == b)
		return a;
	if (number_rank(a) == 0 || number_rank(b) == 0)
		return TEXTOID;

	Oid wider = number_rank(a) > number_rank(b) ? a : b;
	bool has_float = a == FLOAT4OID || a == FLOAT8OID || b == FLOAT4OID || b == FLOAT8OID;

	if (!has_float)
		return wider;

	/* A double would round a long bigint. */
	return number_rank(wider) > number_rank(FLOAT8OID) ? NUMERICOID : FLOAT8OID;
}

static SqlExpr *
value_as(SqlExpr *value, Oid typid)
{
	if (typid == TEXTOID)
		return cell_or_null(cell_text(value));

	/* A cast would change the digits of a float. */
	if (cell_class(value) == CELL_FLOAT && getBaseType(value->typid) != typid)
		value = cell_text(value);
	return sql_cast(value, typid);
}

static List *
values_in_common_type(const List *columns)
{
	Oid common = InvalidOid;
	List *values = NIL;

	foreach_ptr(Column, column, columns)
	{
		Oid typid = getBaseType(column->value->typid);

		if (!column->is_absent)
			common = OidIsValid(common) ? wider_type(common, typid) : typid;
	}

	/* No array can hold arrays. */
	if (!OidIsValid(common) || !OidIsValid(get_array_type(common)) ||
		TypeCategory(common) == TYPCATEGORY_STRING)
		common = TEXTOID;

	foreach_ptr(Column, column, columns)
		values = lappend(values, column->is_absent ? sql_null(common)
												   : value_as(column->value, common));
	return values;
}

SqlExpr *
column_names_array(const List *columns)
{
	List *names = NIL;

	foreach_ptr(Column, column, columns)
		names = lappend(names, (void *) column->name);
	return sql_strings(names);
}

List *
expand_arrays(Pipeline *pipeline, const List *arrays, SqlExpr *count)
{
	List *calls = NIL;

	foreach_ptr(SqlExpr, array, arrays)
		calls = lappend(calls, sql_call(cell_element_type(array), "unnest", array));
	calls = lappend(calls, sql_call(INT4OID, "generate_series", sql_integer(1), count));

	List *values = pipeline_expand(pipeline, calls);
	SqlExpr *position = llast(values);

	position->name = "part";
	if (pipeline->row_order != NIL)
		pipeline->row_order = lappend(list_copy(pipeline->row_order), position);
	return values;
}

List *
expand_columns(Pipeline *pipeline, const List *columns, SqlExpr *names)
{
	List *values = values_in_common_type(columns);
	Oid typid = values ? ((SqlExpr *) linitial(values))->typid : TEXTOID;

	return expand_arrays(pipeline, SQL_LIST(names, sql_array(typid, values)),
						 sql_integer(list_length(columns)));
}
