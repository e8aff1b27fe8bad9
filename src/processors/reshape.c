/*-------------------------------------------------------------------------
 * reshape.c
 *	  What the processors that fold, unfold and read JSON have in common.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"

#include "compiler/keys.h"
#include "processors/reshape.h"

Oid
cell_element_type(const SqlExpr *value)
{
	return get_element_type(getBaseType(value->typid));
}

SqlExpr *
cell_emptied(const SqlExpr *value)
{
	return sql_null(getBaseType(value->typid));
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

static Oid
common_type(const List *columns)
{
	Oid common = InvalidOid;

	foreach_ptr(Column, column, columns)
	{
		Oid typid = getBaseType(column->value->typid);

		if (!column->is_absent)
			common = OidIsValid(common) ? wider_type(common, typid) : typid;
	}
	return OidIsValid(common) && TypeCategory(common) != TYPCATEGORY_STRING ? common
																			: TEXTOID;
}

List *
expand_arrays(Pipeline *pipeline, const List *arrays, SqlExpr *count)
{
	List *calls = NIL;

	foreach_ptr(SqlExpr, array, arrays)
		calls = lappend(calls, sql_call(cell_element_type(array), "unnest", array));
	calls = lappend(calls, sql_call(INT4OID, "generate_series", sql_integer(1), count));
	number_tied_rows(pipeline);

	List *values = pipeline_expand(pipeline, calls);
	SqlExpr *position = llast(values);

	position->name = "part";
	extend_row_order(pipeline, list_make1(position));
	return values;
}

/* VALUES is quicker than unnest() over a new array, and can hold arrays. */
List *
expand_columns(Pipeline *pipeline, const List *columns, const List *names)
{
	Oid typid = common_type(columns);
	List *rows = NIL;

	foreach_ptr(Column, column, columns)
	{
		int i = foreach_current_index(column);
		const char *name = list_nth(names, i);
		SqlExpr *value =
			column->is_absent ? sql_null(typid) : value_as(column->value, typid);

		if (OidIsValid(value->collation))
			value = sql_template(typid, "$1 COLLATE \"default\"", value);
		rows = lappend(rows, sql_template(InvalidOid, "($1, $2, $3)",
										  name[0] ? sql_string(name) : sql_null(TEXTOID),
										  value, sql_integer(i + 1)));
	}

	SqlExpr *item = rows ? sql_template(InvalidOid, "(VALUES $1)", sql_commas(rows))
						 : sql_verbatim(InvalidOid, "(SELECT '', '', 0 WHERE false)");
	SqlJoin *join =
		sql_join(pipeline->query, "CROSS JOIN LATERAL", item, "name, value, part");

	sql_join_column(join, "name", TEXTOID, -1, InvalidOid);
	sql_join_column(join, "value", typid, -1, InvalidOid);
	number_tied_rows(pipeline);
	extend_row_order(pipeline,
					 list_make1(sql_join_column(join, "part", INT4OID, -1, InvalidOid)));
	pipeline_join(pipeline, join);
	return join->columns;
}
