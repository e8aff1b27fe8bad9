/*-------------------------------------------------------------------------
 * geometry_wkb.c
 *	  Reads geometries from hexadecimal WKB, which is the text of PostGIS's own types.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/geo/geometry_read.h"

constexpr uint32 EWKB_Z = 0x80000000;
constexpr uint32 EWKB_M = 0x40000000;
constexpr uint32 EWKB_SRID = 0x20000000;

typedef struct Reader
{
	const char *next;
	const char *end;
	Geometry *geometry;
	bool is_little_endian;
} Reader;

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
	Vertex vertex = {};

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
	return is_valid ? shape : nullptr;
}

static Shape *
read_wkb(Reader *reader, int depth)
{
	uint64 order, code, srid;

	if (depth >= MAX_NESTING || !read_hex(reader, 1, &order) || order > 1)
		return nullptr;
	reader->is_little_endian = order;
	if (!read_hex(reader, sizeof(uint32), &code) ||
		((code & EWKB_SRID) && !read_hex(reader, sizeof(uint32), &srid)))
		return nullptr;

	int iso_code = code & ~(EWKB_Z | EWKB_M | EWKB_SRID);
	int type = iso_code % ISO_WKB_Z;
	bool has_z = (code & EWKB_Z) || iso_code / ISO_WKB_Z % 2 == 1;
	bool has_m = (code & EWKB_M) || iso_code >= ISO_WKB_M;

	reader->geometry->has_m |= has_m;
	if (type < GEOMETRY_POINT || type > GEOMETRY_COLLECTION ||
		!agree_on_dimensions(reader->geometry, 2 + has_z + has_m))
		return nullptr;
	return read_wkb_body(reader, type, depth);
}

Shape *
read_hex_wkb(Geometry *geometry, Slice text)
{
	Reader reader = {text.data, slice_end(text), geometry};
	Shape *shape = read_wkb(&reader, 0);

	return reader.next == reader.end ? shape : nullptr;
}
