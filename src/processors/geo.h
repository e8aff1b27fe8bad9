/*-------------------------------------------------------------------------
 * geo.h
 *	  Points and distances, for steps outside geo.c.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_GEO_H
#define PREPARE_GEO_H

#include "compiler/pipeline.h"

#define DISTANCE_UNITS "KILOMETERS|MILES|METERS|FEET|YARDS|NAUTICAL_MILES"

/* For a param whose choices are DISTANCE_UNITS. */
extern double step_metres_per_unit(const Step *step, const char *param);

/* A WKT point from two cells; NULL unless both are numbers. */
extern SqlExpr *sql_geopoint(SqlExpr *latitude, SqlExpr *longitude);

/* Between two places, each a list of latitude and longitude as double precision. */
extern SqlExpr *sql_point_distance(const List *from, const List *to,
								   double metres_per_unit);

#endif
