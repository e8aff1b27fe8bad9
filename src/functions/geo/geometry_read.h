/*-------------------------------------------------------------------------
 * geometry_read.h
 *	  What geometry.c and the reader of each notation share.
 *
 * A reader only builds shapes, and gives nullptr for text that is not wholly in its
 * notation.  geometry.c then judges them all alike.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_GEOMETRY_READ_H
#define PREPARE_GEOMETRY_READ_H

#include "functions/common/slice.h"
#include "functions/geo/geometry.h"

/* Of collections */
constexpr int MAX_NESTING = 32;

extern Shape *read_wkt(Geometry *geometry, Slice text);
extern Shape *read_latitude_longitude(Geometry *geometry, Slice text);
extern Shape *read_hex_wkb(Geometry *geometry, Slice text);
extern Shape *read_geojson(Geometry *geometry, Slice text);

/* As GeoJSON spells them */
extern const char *const geometry_type_names[];

extern Shape *new_shape(GeometryType type);

/* What a polygon or a multi-geometry consists of. */
extern GeometryType part_type(GeometryType type);

/* These return false for what makes the geometry invalid, such as a nullptr part. */
extern bool agree_on_dimensions(Geometry *geometry, int dimensions);
extern bool add_vertex(Geometry *geometry, Shape *shape, const Vertex *vertex,
					   int dimensions);
extern bool add_part(Shape *shape, Shape *part);

static inline bool
is_wkt_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

#endif
