/*-------------------------------------------------------------------------
 * geometry.c
 *	  Reads geometries from WKT, GeoJSON and hexadecimal WKB.
 *
 * Each reader only builds shapes; is_well_formed() then judges them all alike.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "parser/scansup.h"

#include "functions/geo/geometry.h"
#include "functions/json/json_tree.h"
#include "functions/numbers/number.h"

#define MAX_NESTING 32

/* Beyond any map, and low enough that areas and buffers do not overflow. */
#define MAX_ORDINATE 1e15

/* Anything smaller reads as 0, as it makes the arithmetic of GEOS underflow and raise. */
#define MIN_ORDINATE 1e-30

#define EWKB_Z 0x80000000
#define EWKB_M 0x40000000
#define EWKB_SRID 0x20000000

static const char *const type_names[] = {
	[GEOMETRY_POINT] = "Point",
	[GEOMETRY_LINE] = "LineString",
	[GEOMETRY_POLYGON] = "Polygon",
	[GEOMETRY_MULTIPOINT] = "MultiPoint",
	[GEOMETRY_MULTILINE] = "MultiLineString",
	[GEOMETRY_MULTIPOLYGON] = "MultiPolygon",
	[GEOMETRY_COLLECTION] = "GeometryCollection",
};

typedef struct Reader
{
	const char *next;
	const char *end;
	Geometry *geometry;
	bool is_little_endian;
} Reader;

static Shape *
new_shape(GeometryType type)
{
	Shape *shape = palloc0_object(Shape);

	shape->type = type;
	return shape;
}

/* What a polygon or a multi-geometry consists of. */
static GeometryType
part_type(GeometryType type)
{
	return type == GEOMETRY_POLYGON ? GEOMETRY_LINE
									: type - GEOMETRY_MULTIPOINT + GEOMETRY_POINT;
}

/* A whole geometry has one number of dimensions. */
static bool
agree_on_dimensions(Geometry *geometry, int dimensions)
{
	if (geometry->dimensions == 0)
		geometry->dimensions = dimensions;
	return dimensions >= 2 && geometry->dimensions == dimensions;
}

static bool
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

static bool
add_part(Shape *shape, Shape *part)
{
	CHECK_FOR_INTERRUPTS();
	shape->parts = lappend(shape->parts, part);
	return part != NULL;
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

/*
 * WKT
 */

static void
skip_spaces(Reader *reader)
{
	while (reader->next < reader->end && scanner_isspace(*reader->next))
		reader->next++;
}

static bool
accept_token(Reader *reader, const char *token)
{
	int length = strlen(token);

	skip_spaces(reader);
	if (reader->end - reader->next < length ||
		pg_strncasecmp(reader->next, token, length) != 0)
		return false;
	reader->next += length;
	return true;
}

static bool
accept_number(Reader *reader, double *result)
{
	skip_spaces(reader);

	const char *end = reader->next;

	while (end < reader->end && !scanner_isspace(*end) && *end != ',' && *end != ')' &&
		   *end != ';')
		end++;
	if (!parse_double(reader->next, end - reader->next, result))
		return false;
	reader->next = end;
	return true;
}

static bool
read_wkt_vertex(Reader *reader, Shape *shape)
{
	Vertex vertex;
	int count = 0;

	while (count < 4 && accept_number(reader, &vertex.ordinates[count]))
		count++;
	return add_vertex(reader->geometry, shape, &vertex, count);
}

static Shape *read_wkt(Reader *reader, int depth);

/* What follows the name of the type. */
static Shape *
read_wkt_body(Reader *reader, GeometryType type, bool may_be_bare, int depth)
{
	Shape *shape = new_shape(type);
	bool is_valid;

	if (!accept_token(reader, "("))
	{
		is_valid = accept_token(reader, "EMPTY") ||
				   (may_be_bare && read_wkt_vertex(reader, shape));
		return is_valid ? shape : NULL;
	}

	do
	{
		if (has_vertices(type))
			is_valid = read_wkt_vertex(reader, shape);
		else if (type == GEOMETRY_COLLECTION)
			is_valid = add_part(shape, read_wkt(reader, depth + 1));
		else
			is_valid = add_part(shape, read_wkt_body(reader, part_type(type),
													 type == GEOMETRY_MULTIPOINT, depth));
	} while (is_valid && accept_token(reader, ","));

	return is_valid && accept_token(reader, ")") ? shape : NULL;
}

static Shape *
read_wkt(Reader *reader, int depth)
{
	for (GeometryType type = GEOMETRY_POINT;
		 type <= GEOMETRY_COLLECTION && depth < MAX_NESTING; type++)
	{
		if (!accept_token(reader, type_names[type]))
			continue;

		bool has_z = accept_token(reader, "Z");
		bool has_m = accept_token(reader, "M");

		reader->geometry->has_m |= has_m;
		if ((has_z || has_m) && !agree_on_dimensions(reader->geometry, 2 + has_z + has_m))
			return NULL;
		return read_wkt_body(reader, type, false, depth);
	}
	return NULL;
}

static Shape *
read_extended_wkt(Reader *reader)
{
	double srid;

	if (accept_token(reader, "SRID=") &&
		!(accept_number(reader, &srid) && accept_token(reader, ";")))
		return NULL;
	return read_wkt(reader, 0);
}

static Shape *
read_latitude_longitude(Reader *reader)
{
	GeoPoint point;

	if (!accept_number(reader, &point.lat) || !accept_token(reader, ",") ||
		!accept_number(reader, &point.lon) || !is_on_earth(point))
		return NULL;

	Shape *shape = new_shape(GEOMETRY_POINT);

	add_vertex(reader->geometry, shape, &(Vertex){{point.lon, point.lat}}, 2);
	return shape;
}

/*
 * Hexadecimal WKB, which is the text of PostGIS's own types
 */

static bool
read_hex(Reader *reader, int bytes, uint64 *result)
{
	*result = 0;
	if (reader->end - reader->next < 2 * bytes)
		return false;

	for (int i = 0; i < 2 * bytes; i++)
	{
		unsigned char digit = *reader->next++;
		int byte = reader->is_little_endian ? i / 2 : bytes - 1 - i / 2;

		if (!isxdigit(digit))
			return false;
		*result |= (uint64) (digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10)
				   << (8 * byte + (i % 2 ? 0 : 4));
	}
	return true;
}

static bool
read_wkb_vertex(Reader *reader, Shape *shape)
{
	int dimensions = reader->geometry->dimensions;
	Vertex vertex = {0};

	for (int i = 0; i < dimensions; i++)
	{
		uint64 bits;

		if (!read_hex(reader, sizeof(double), &bits))
			return false;
		memcpy(&vertex.ordinates[i], &bits, sizeof(double));
	}

	/* An empty point is written as NaN. */
	return (shape->type == GEOMETRY_POINT && isnan(vertex.ordinates[0])) ||
		   add_vertex(reader->geometry, shape, &vertex, dimensions);
}

static Shape *read_wkb(Reader *reader, int depth);

static Shape *
read_wkb_body(Reader *reader, GeometryType type, int depth)
{
	Shape *shape = new_shape(type);
	uint64 count = 1;
	bool is_valid = type == GEOMETRY_POINT || read_hex(reader, sizeof(uint32), &count);

	while (is_valid && count-- > 0)
	{
		if (has_vertices(type))
			is_valid = read_wkb_vertex(reader, shape);
		else if (type == GEOMETRY_POLYGON)
			is_valid = add_part(shape, read_wkb_body(reader, GEOMETRY_LINE, depth));
		else
			is_valid = add_part(shape, read_wkb(reader, depth + 1));
	}
	return is_valid ? shape : NULL;
}

static Shape *
read_wkb(Reader *reader, int depth)
{
	uint64 order, code, srid;

	if (depth >= MAX_NESTING || !read_hex(reader, 1, &order) || order > 1)
		return NULL;
	reader->is_little_endian = order;
	if (!read_hex(reader, sizeof(uint32), &code) ||
		((code & EWKB_SRID) && !read_hex(reader, sizeof(uint32), &srid)))
		return NULL;

	int iso_code = code & ~(EWKB_Z | EWKB_M | EWKB_SRID);
	int type = iso_code % ISO_WKB_Z;
	bool has_z = (code & EWKB_Z) || iso_code / ISO_WKB_Z % 2 == 1;
	bool has_m = (code & EWKB_M) || iso_code >= ISO_WKB_M;

	reader->geometry->has_m |= has_m;
	if (type < GEOMETRY_POINT || type > GEOMETRY_COLLECTION ||
		!agree_on_dimensions(reader->geometry, 2 + has_z + has_m))
		return NULL;
	return read_wkb_body(reader, type, depth);
}

/*
 * GeoJSON
 */

static bool
read_json_vertex(Geometry *geometry, Shape *shape, const JsonNode *position)
{
	Vertex vertex;

	if (!json_tree_is(position, JSON_KIND_ARRAY) || list_length(position->items) > 4)
		return false;
	foreach_ptr(JsonNode, number, position->items)
	{
		if (number->kind != JSON_KIND_NUMBER ||
			!parse_double(number->text, number->length,
						  &vertex.ordinates[foreach_current_index(number)]))
			return false;
	}
	return add_vertex(geometry, shape, &vertex, list_length(position->items));
}

static Shape *read_json(Geometry *geometry, const JsonNode *object, int depth);

static Shape *
read_json_body(Geometry *geometry, GeometryType type, const JsonNode *array, int depth)
{
	Shape *shape = new_shape(type);

	if (!json_tree_is(array, JSON_KIND_ARRAY))
		return NULL;
	if (type == GEOMETRY_POINT && array->items)
		return read_json_vertex(geometry, shape, array) ? shape : NULL;

	foreach_ptr(JsonNode, item, array->items)
	{
		bool is_valid;

		if (type == GEOMETRY_LINE)
			is_valid = read_json_vertex(geometry, shape, item);
		else if (type == GEOMETRY_COLLECTION)
			is_valid = add_part(shape, read_json(geometry, item, depth + 1));
		else
			is_valid =
				add_part(shape, read_json_body(geometry, part_type(type), item, depth));
		if (!is_valid)
			return NULL;
	}
	return shape;
}

static Shape *
read_json(Geometry *geometry, const JsonNode *object, int depth)
{
	const JsonNode *name = json_tree_member(object, "type");

	if (depth >= MAX_NESTING || !json_tree_is(name, JSON_KIND_STRING))
		return NULL;
	if (strcmp(name->text, "Feature") == 0)
		return read_json(geometry, json_tree_member(object, "geometry"), depth + 1);

	for (GeometryType type = GEOMETRY_POINT; type <= GEOMETRY_COLLECTION; type++)
	{
		const char *member = type == GEOMETRY_COLLECTION ? "geometries" : "coordinates";

		if (strcmp(name->text, type_names[type]) == 0)
			return read_json_body(geometry, type, json_tree_member(object, member), depth);
	}
	return NULL;
}

static bool
parse_notations(const char *text, int length, bool allow_pair, Geometry *result)
{
	Reader reader = {text, text + length, result};

	*result = (Geometry){0};
	skip_spaces(&reader);
	if (reader.next == reader.end)
		return false;

	if (*reader.next == '{')
	{
		result->shape = read_json(result, json_tree_parse(text, length), 0);
		reader.next = reader.end;
	}
	else if (isalpha((unsigned char) *reader.next))
		result->shape = read_extended_wkt(&reader);
	else if (memchr(text, ',', length) == NULL)
		result->shape = read_wkb(&reader, 0);
	else if (allow_pair)
		result->shape = read_latitude_longitude(&reader);

	skip_spaces(&reader);
	result->dimensions = Max(result->dimensions, 2);
	result->has_m |= result->dimensions == 4;
	return result->shape && reader.next == reader.end && is_well_formed(result->shape);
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
