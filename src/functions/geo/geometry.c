/*-------------------------------------------------------------------------
 * geometry.c
 *	  Tells which notation a geometry is in, and whether it is well formed.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/common/ascii.h"
#include "functions/geo/geometry_read.h"

/* Beyond any map, and low enough that areas and buffers do not overflow. */
constexpr double MAX_ORDINATE = 1e15;

/* Anything smaller reads as 0, as it makes the arithmetic of GEOS underflow and raise. */
constexpr double MIN_ORDINATE = 1e-30;

const char *const geometry_type_names[] = {
	[GEOMETRY_POINT] = "Point",
	[GEOMETRY_LINE] = "LineString",
	[GEOMETRY_POLYGON] = "Polygon",
	[GEOMETRY_MULTIPOINT] = "MultiPoint",
	[GEOMETRY_MULTILINE] = "MultiLineString",
	[GEOMETRY_MULTIPOLYGON] = "MultiPolygon",
	[GEOMETRY_COLLECTION] = "GeometryCollection",
};

Shape *
new_shape(GeometryType type)
{
	Shape *shape = palloc0_object(Shape);

	shape->type = type;
	return shape;
}

GeometryType
part_type(GeometryType type)
{
	if (type == GEOMETRY_MULTIPOINT)
		return GEOMETRY_POINT;
	return type == GEOMETRY_MULTIPOLYGON ? GEOMETRY_POLYGON : GEOMETRY_LINE;
}

/* A whole geometry has one number of dimensions. */
bool
agree_on_dimensions(Geometry *geometry, int dimensions)
{
	if (geometry->dimensions == 0)
		geometry->dimensions = dimensions;
	return dimensions >= 2 && geometry->dimensions == dimensions;
}

bool
add_vertex(Geometry *geometry, Shape *shape, const Vertex *vertex, int dimensions)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < dimensions; i++)
		if (!(fabs(vertex->ordinates[i]) <= MAX_ORDINATE))
			return false;

	/* The array is full whenever the count is a power of two. */
	if (shape->count == 0)
		shape->vertices = palloc_object(Vertex);
	else if ((shape->count & (shape->count - 1)) == 0)
		shape->vertices = repalloc_huge(shape->vertices, sizeof(Vertex) * shape->count * 2);

	/* This turns -0 into 0 too.  PostGIS compares the ends of a ring by their bytes. */
	for (int i = 0; i < dimensions; i++)
		shape->vertices[shape->count].ordinates[i] =
			fabs(vertex->ordinates[i]) < MIN_ORDINATE ? 0 : vertex->ordinates[i];
	shape->count++;
	return agree_on_dimensions(geometry, dimensions);
}

bool
add_part(Shape *shape, Shape *part)
{
	CHECK_FOR_INTERRUPTS();
	shape->parts = lappend(shape->parts, part);
	return part != nullptr;
}

static bool
is_ring(const Shape *line)
{
	if (line->count < 4)
		return false;

	const double *first = line->vertices[0].ordinates;
	const double *last = line->vertices[line->count - 1].ordinates;

	return first[0] == last[0] && first[1] == last[1];
}

static bool
is_well_formed(const Shape *shape)
{
	if (has_vertices(shape->type))
		return shape->type == GEOMETRY_POINT ? shape->count <= 1 : shape->count != 1;

	foreach_ptr(Shape, part, shape->parts)
	{
		if (shape->type != GEOMETRY_COLLECTION && part->type != part_type(shape->type))
			return false;
		if (shape->type == GEOMETRY_POLYGON ? !is_ring(part) : !is_well_formed(part))
			return false;
	}
	return true;
}

static bool
parse_notations(const char *text, int length, bool allow_pair, Geometry *result)
{
	const char *end = text + length;

	while (text < end && is_wkt_space(*text))
		text++;
	while (text < end && is_wkt_space(end[-1]))
		end--;
	if (text == end)
		return false;

	Slice cell = slice_between(text, end);

	*result = (Geometry){};
	if (*text == '{')
		result->shape = read_geojson(result, cell);
	else if (is_ascii_letter(*text))
		result->shape = read_wkt(result, cell);
	else if (memchr(text, ',', cell.length) == nullptr)
		result->shape = read_hex_wkb(result, cell);
	else if (allow_pair)
		result->shape = read_latitude_longitude(result, cell);

	result->dimensions = Max(result->dimensions, 2);
	result->has_m |= result->dimensions == 4;
	return result->shape && is_well_formed(result->shape);
}

bool
parse_geometry(const char *text, int length, Geometry *result)
{
	return parse_notations(text, length, true, result);
}

bool
is_geometry(const char *text, int length)
{
	Geometry geometry;

	return parse_notations(text, length, false, &geometry);
}

bool
parse_geopoint(const char *text, int length, GeoPoint *result)
{
	Geometry geometry;

	if (!parse_geometry(text, length, &geometry) ||
		geometry.shape->type != GEOMETRY_POINT || geometry.shape->count == 0)
		return false;

	const double *ordinates = geometry.shape->vertices[0].ordinates;
	GeoPoint point = {ordinates[0], ordinates[1]};

	if (result)
		*result = point;
	return is_on_earth(point);
}
