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
has_one_kind(SqlExpr *geometry)
{
	return sql_compare(postgis_call(TEXTOID, "st_geometrytype", geometry), "<>",
					   sql_string("ST_GeometryCollection"));
}

SqlExpr *
postgis_repaired(SqlExpr *geometry)
{
	Oid type = postgis_type();

	geometry = sql_shared(geometry);

	/* With flags, st_isvalid sends no notice. */
	SqlExpr *is_sound =
		sql_and(SQL_LIST(has_one_kind(geometry),
						 postgis_call(BOOLOID, "st_isvalid", geometry, sql_integer(0))));
	SqlExpr *merged =
		postgis_call(type, "st_unaryunion", postgis_call(type, "st_makevalid", geometry));
	SqlExpr *repaired = sql_shared(sql_if(is_sound, geometry, merged));

	return sql_shared(sql_if(has_one_kind(repaired), repaired, NULL));
}

SqlExpr *
postgis_text(SqlExpr *geometry)
{
	geometry = sql_shared(geometry);
	return sql_if(sql_not(postgis_call(BOOLOID, "st_isempty", geometry)),
				  postgis_call(TEXTOID, "st_astext", geometry), NULL);
}
