/*-------------------------------------------------------------------------
 * geometry_wkt.c
 *	  Reads geometries from WKT, and points from "lat,lon".
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "functions/geo/geometry_read.h"
#include "functions/numbers/number.h"

typedef struct Reader
{
	const char *next;
	const char *end;
	Geometry *geometry;
} Reader;

static inline void
skip_spaces(Reader *reader)
{
	while (reader->next < reader->end && is_wkt_space(*reader->next))
		reader->next++;
}

static inline char
upper_case(char c)
{
	return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

/* In any case */
static inline bool
accept_token(Reader *reader, const char *token)
{
	skip_spaces(reader);

	const char *c = reader->next;

	for (; *token; token++, c++)
	{
		if (c == reader->end || upper_case(*c) != upper_case(*token))
			return false;
	}
	reader->next = c;
	return true;
}

static bool
accept_number(Reader *reader, double *result)
{
	skip_spaces(reader);

	const char *end = reader->next;

	while (end < reader->end && !is_wkt_space(*end) && *end != ',' && *end != ')' &&
		   *end != ';')
		end++;
	if (end == reader->next || !parse_double(reader->next, end - reader->next, result))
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

static Shape *read_tagged(Reader *reader, int depth);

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
		return is_valid ? shape : nullptr;
	}

	do
	{
		if (has_vertices(type))
			is_valid = read_wkt_vertex(reader, shape);
		else if (type == GEOMETRY_COLLECTION)
			is_valid = add_part(shape, read_tagged(reader, depth + 1));
		else
			is_valid = add_part(shape, read_wkt_body(reader, part_type(type),
													 type == GEOMETRY_MULTIPOINT, depth));
	} while (is_valid && accept_token(reader, ","));

	return is_valid && accept_token(reader, ")") ? shape : nullptr;
}

static Shape *
read_tagged(Reader *reader, int depth)
{
	for (GeometryType type = GEOMETRY_POINT;
		 type <= GEOMETRY_COLLECTION && depth < MAX_NESTING; type++)
	{
		if (!accept_token(reader, geometry_type_names[type]))
			continue;

		bool has_z = accept_token(reader, "Z");
		bool has_m = accept_token(reader, "M");

		reader->geometry->has_m |= has_m;
		if ((has_z || has_m) && !agree_on_dimensions(reader->geometry, 2 + has_z + has_m))
			return nullptr;
		return read_wkt_body(reader, type, false, depth);
	}
	return nullptr;
}

Shape *
read_wkt(Geometry *geometry, Slice text)
{
	Reader reader = {text.data, slice_end(text), geometry};
	double srid;

	if (accept_token(&reader, "SRID=") &&
		!(accept_number(&reader, &srid) && accept_token(&reader, ";")))
		return nullptr;

	Shape *shape = read_tagged(&reader, 0);

	return reader.next == reader.end ? shape : nullptr;
}

Shape *
read_latitude_longitude(Geometry *geometry, Slice text)
{
	Reader reader = {text.data, slice_end(text)};
	GeoPoint point;

	if (!accept_number(&reader, &point.lat) || !accept_token(&reader, ",") ||
		!accept_number(&reader, &point.lon) || reader.next < reader.end ||
		!is_on_earth(point))
		return nullptr;

	Shape *shape = new_shape(GEOMETRY_POINT);

	add_vertex(geometry, shape, &(Vertex){{point.lon, point.lat}}, 2);
	return shape;
}
