/*-------------------------------------------------------------------------
 * geometry.h
 *	  Points, lines and polygons in text.
 *
 * Input needs no terminator, and nothing raises.  Whatever is read here,
 * PostGIS accepts.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_GEOMETRY_H
#define PREPARE_GEOMETRY_H

#include "compat.h"
#include "functions/geo/geodesic.h"

/* Numbered as in WKB */
typedef enum GeometryType
{
	GEOMETRY_POINT = 1,
	GEOMETRY_LINE,
	GEOMETRY_POLYGON,
	GEOMETRY_MULTIPOINT,
	GEOMETRY_MULTILINE,
	GEOMETRY_MULTIPOLYGON,
	GEOMETRY_COLLECTION,
} GeometryType;

/* What WKB adds to the type for further dimensions */
constexpr int ISO_WKB_Z = 1000;
constexpr int ISO_WKB_M = 2000;

static inline bool
has_vertices(GeometryType type)
{
	return type == GEOMETRY_POINT || type == GEOMETRY_LINE;
}

typedef struct Vertex
{
	double ordinates[4]; /* x, y, then z and m as far as there are any */
} Vertex;

typedef struct Shape
{
	GeometryType type;
	int count; /* vertices of a point or a line */
	Vertex *vertices;
	List *parts; /* a polygon's rings as lines, or the members of the other types */
} Shape;

typedef struct Geometry
{
	Shape *shape;
	int dimensions; /* 2 to 4 */
	bool has_m;
} Geometry;

/* WKT, with or without "SRID=n;", GeoJSON, WKB in hexadecimal, or "lat,lon". */
extern bool parse_geometry(const char *text, int length, Geometry *result);

/* One point on earth in any of those notations.  The result may be nullptr. */
extern bool parse_geopoint(const char *text, int length, GeoPoint *result);

/* As parse_geometry(), but "lat,lon" does not count. */
extern bool is_geometry(const char *text, int length);

#endif
