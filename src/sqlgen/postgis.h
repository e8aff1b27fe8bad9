/*-------------------------------------------------------------------------
 * postgis.h
 *	  SQL for geometries, through PostGIS where it is installed.
 *
 * PostGIS is found when a recipe is compiled, and the view then depends on it.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_SQL_POSTGIS_H
#define PREPARE_SQL_POSTGIS_H

#include "sqlgen/expr.h"

/* For a step that cannot run without it */
#define POSTGIS_REASON "needs PostGIS, which is not installed in this database"
#define POSTGIS_HINT "Run CREATE EXTENSION postgis."

/* The cell as text for the readers in functions/geo/geometry.h.  Needs no PostGIS. */
extern SqlExpr *cell_geometry_text(SqlExpr *value);

/* All that follows may be called only if this is true. */
extern bool postgis_is_installed(void);

/* The OID of "geometry". */
extern Oid postgis_type(void);

/* The qualified name of one of its objects, given in lower case. */
extern const char *postgis_name(const char *object);

#define postgis_call(typid, function, ...)                                                 \
	postgis_call_list(typid, function, SQL_LIST(__VA_ARGS__))
extern SqlExpr *postgis_call_list(Oid typid, const char *function, const List *args);

/*
 * The cell as a geometry with no SRID, no curves and finite coordinates; NULL if
 * it is none.  It may still be empty, or cross itself.
 */
extern SqlExpr *postgis_geometry(SqlExpr *value);

/*
 * A cell's geometry, repaired if it crosses itself and merged if it is a collection;
 * NULL if it still mixes points, lines and areas.  Predicates such as st_contains can
 * raise on all of these.
 */
extern SqlExpr *postgis_repaired(SqlExpr *cell);

/* A geometry as WKT; NULL if it is empty. */
extern SqlExpr *postgis_text(SqlExpr *geometry);

#endif
