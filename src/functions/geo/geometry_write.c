/*-------------------------------------------------------------------------
 * geometry_write.c
 *	  Writes geometries as WKB, for PostGIS.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "libpq/pqformat.h"

#include "functions/common/slice.h"
#include "functions/geo/geometry.h"

static void
write_wkb_vertices(StringInfo out, const Geometry *geometry, const Shape *shape)
{
	if (shape->type == GEOMETRY_LINE)
		pq_sendint32(out, shape->count);
	for (int i = 0; i < Max(shape->count, shape->type == GEOMETRY_POINT); i++)
		for (int axis = 0; axis < geometry->dimensions; axis++)
			pq_sendfloat8(out, shape->count ? shape->vertices[i].ordinates[axis] : NAN);
}

/* GEOS crashes on some collections that have an empty member.  Says if anything is left. */
static bool
drop_empty_parts(Shape *shape)
{
	List *kept = NIL;

	foreach_ptr(Shape, part, shape->parts)
	{
		if (drop_empty_parts(part))
			kept = lappend(kept, part);
	}
	shape->parts = kept;
	return shape->count > 0 || kept != NIL;
}

static void
write_wkb(StringInfo out, const Geometry *geometry, const Shape *shape)
{
	bool has_z = geometry->dimensions - geometry->has_m > 2;

	pq_sendbyte(out, 0); /* big-endian */
	pq_sendint32(out, shape->type + has_z * ISO_WKB_Z + geometry->has_m * ISO_WKB_M);
	if (has_vertices(shape->type))
	{
		write_wkb_vertices(out, geometry, shape);
		return;
	}

	pq_sendint32(out, list_length(shape->parts));
	foreach_ptr(Shape, part, shape->parts)
	{
		if (shape->type == GEOMETRY_POLYGON)
			write_wkb_vertices(out, geometry, part);
		else
			write_wkb(out, geometry, part);
	}
}

PG_FUNCTION_INFO_V1(prepare_to_wkb);

Datum
prepare_to_wkb(PG_FUNCTION_ARGS)
{
	Slice cell = PG_GETARG_SLICE(0);
	Geometry geometry;
	StringInfoData wkb;

	if (!parse_geometry(cell.data, cell.length, &geometry))
		PG_RETURN_NULL();
	drop_empty_parts(geometry.shape);
	pq_begintypsend(&wkb);
	write_wkb(&wkb, &geometry, geometry.shape);
	PG_RETURN_BYTEA_P(pq_endtypsend(&wkb));
}
