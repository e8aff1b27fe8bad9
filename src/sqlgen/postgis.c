/*-------------------------------------------------------------------------
 * postgis.c
 *	  SQL for geometries, through PostGIS where it is installed.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "sqlgen/cell.h"
#include "sqlgen/level.h"
#include "sqlgen/postgis.h"
#include "util/query.h"

SqlExpr *
cell_geometry_text(SqlExpr *value)
{
	if (getBaseType(value->typid) == POINTOID)
		return sql_template(TEXTOID, "'POINT' || replace($1, ',', ' ')", cell_text(value));
	return cell_text(value);
}

bool
postgis_is_installed(void)
{
	return OidIsValid(get_extension_oid("postgis", true));
}

static Oid
postgis_schema(void)
{
	return atooid(query_value(
		"SELECT extnamespace::bigint FROM pg_extension WHERE extname = 'postgis'"));
}

Oid
postgis_type(void)
{
	NameData name;

	namestrcpy(&name, "geometry");
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, NameGetDatum(&name),
						   ObjectIdGetDatum(postgis_schema()));
}

const char *
postgis_name(const char *object)
{
	return quote_qualified_identifier(get_namespace_name(postgis_schema()), object);
}

SqlExpr *
postgis_call_list(Oid typid, const char *function, const List *args)
{
	return sql_call_list(typid, postgis_name(function), args);
}

SqlExpr *
postgis_geometry(SqlExpr *value)
{
	SqlExpr *wkb = sql_call(BYTEAOID, "prepare.to_wkb", cell_geometry_text(value));

	return sql_shared(postgis_call(postgis_type(), "st_geomfromwkb", wkb));
}

static SqlExpr *
kind_is(SqlExpr *geometry, const char *op, const char *kind)
{
	return sql_compare(postgis_call(TEXTOID, "st_geometrytype", geometry), op,
					   sql_string(kind));
}

static SqlExpr *
has_one_kind(SqlExpr *geometry)
{
	return kind_is(geometry, "<>", "ST_GeometryCollection");
}

static SqlExpr *
repaired_geometry(SqlExpr *cell)
{
	Oid type = postgis_type();
	SqlExpr *geometry = postgis_geometry(cell);

	/* With flags, st_isvalid sends no notice.  It is slow, so a point is spared it. */
	SqlExpr *is_valid = postgis_call(BOOLOID, "st_isvalid", geometry, sql_integer(0));
	SqlExpr *is_sound =
		sql_or(SQL_LIST(kind_is(geometry, "=", "ST_Point"),
						sql_and(SQL_LIST(has_one_kind(geometry), is_valid))));
	SqlExpr *merged =
		postgis_call(type, "st_unaryunion", postgis_call(type, "st_makevalid", geometry));
	SqlExpr *repaired = sql_shared(sql_if(is_sound, geometry, merged));

	return sql_shared(sql_if(has_one_kind(repaired), repaired, nullptr));
}

/* A constant goes in a subquery of its own, to be repaired once and not on every row. */
SqlExpr *
postgis_repaired(SqlExpr *cell)
{
	if (cell->constant == nullptr)
		return repaired_geometry(cell);

	SqlQuery *query = level_start(nullptr);
	SqlOutput shape = {"shape",
					   level_value(query, repaired_geometry(sql_string(cell->constant)))};
	SqlExpr *subquery = sql_verbatim(
		shape.value->typid, psprintf("(\n%s)", sql_print(query, list_make1(&shape))));

	subquery->is_native = true;
	return subquery;
}

SqlExpr *
postgis_text(SqlExpr *geometry)
{
	geometry = sql_shared(geometry);
	return sql_if(sql_not(postgis_call(BOOLOID, "st_isempty", geometry)),
				  postgis_call(TEXTOID, "st_astext", geometry), nullptr);
}
