/*-------------------------------------------------------------------------
 * geometry_distance.c
 *	  The shortest distance over the earth between two geometries.
 *
 * Edges are arcs of great circles.  The closest pair of places is found on a
 * sphere and then measured on the ellipsoid, as for the geography type of PostGIS.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/common/call_state.h"
#include "functions/common/slice.h"
#include "functions/geo/geometry.h"
#include "functions/geo/vector.h"

/* A point, a line or a ring. */
typedef struct Trace
{
	int count;
	Vector *vertices;
	Vector *normals; /* of the edge that starts at each vertex; zero if there is none */
} Trace;

typedef struct Figure
{
	List *traces;
	List *polygons; /* each a list of traces */
} Figure;

typedef struct Closest
{
	double chord_squared;
	Vector one;
	Vector other;
} Closest;

static GeoPoint
vertex_point(const Shape *shape, int index)
{
	return (GeoPoint){shape->vertices[index].ordinates[0],
					  shape->vertices[index].ordinates[1]};
}

static Trace *
make_trace(const Shape *shape)
{
	Trace *trace = palloc_object(Trace);

	trace->count = shape->count;
	trace->vertices = palloc_array(Vector, shape->count);
	trace->normals = palloc0_array(Vector, shape->count);
	for (int i = 0; i < shape->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		trace->vertices[i] = zenith_of(vertex_point(shape, i));
		if (i == 0)
			continue;

		/* Crossing with the difference keeps the digits of a short edge. */
		Vector start = trace->vertices[i - 1];

		trace->normals[i - 1] =
			vector_unit(vector_cross(start, vector_mix(trace->vertices[i], 1, start, -1)));
	}
	return trace;
}

/* A line or an area may run on across the antimeridian; a point may not. */
static bool
lies_on_earth(const Shape *shape)
{
	for (int i = 0; i < shape->count; i++)
	{
		GeoPoint point = vertex_point(shape, i);

		if (fabs(point.lat) > 90 || fabs(point.lon) > (shape->count > 1 ? 360 : 180))
			return false;
	}
	return true;
}

static bool
add_shape(Figure *figure, const Shape *shape)
{
	int first_trace = list_length(figure->traces);

	if (shape->count > 0)
		figure->traces = lappend(figure->traces, make_trace(shape));
	foreach_ptr(Shape, part, shape->parts)
	{
		if (!add_shape(figure, part))
			return false;
	}
	if (shape->type == GEOMETRY_POLYGON)
		figure->polygons =
			lappend(figure->polygons, list_copy_tail(figure->traces, first_trace));
	return lies_on_earth(shape);
}

/* nullptr for what is no geometry, is empty, or is not on earth. */
static Figure *
read_figure(Slice text)
{
	Geometry geometry;
	Figure *figure = palloc0_object(Figure);

	if (!parse_geometry(text.data, text.length, &geometry) ||
		!add_shape(figure, geometry.shape) || figure->traces == NIL)
		return nullptr;
	return figure;
}

/* Counts crossings along the meridian, from the point to the pole further from the ring. */
static bool
ring_holds(const Trace *ring, Vector point)
{
	Vector east = vector_unit((Vector){{-point.y, point.x, 0}});
	Vector outward = {{east.y, -east.x, 0}};
	double northness = 0;
	int north = 0;
	int south = 0;

	CHECK_FOR_INTERRUPTS();
	for (int i = 1; i < ring->count; i++)
	{
		Vector from = ring->vertices[i - 1];
		Vector to = ring->vertices[i];
		double from_side = vector_dot(from, east);
		double to_side = vector_dot(to, east);

		northness += (from.z + to.z) * sqrt(vector_distance_squared(from, to));
		if ((from_side > 0) == (to_side > 0))
			continue;

		Vector crossing = vector_unit(vector_mix(from, fabs(to_side), to, fabs(from_side)));

		if (vector_dot(crossing, outward) > 0)
			*(crossing.z > point.z ? &north : &south) += 1;
	}
	return (northness > 0 ? south : north) % 2 == 1;
}

/* Where no edges cross, one vertex tells whether a whole trace is inside. */
static bool
holds_part_of(const Figure *figure, const Figure *other)
{
	foreach_ptr(List, rings, figure->polygons)
	{
		foreach_ptr(Trace, trace, other->traces)
		{
			bool is_inside = false;

			foreach_ptr(Trace, ring, rings)
				is_inside ^= ring_holds(ring, trace->vertices[0]);
			if (is_inside)
				return true;
		}
	}
	return false;
}

static void
consider(Closest *closest, Vector one, Vector other)
{
	double chord_squared = vector_distance_squared(one, other);

	if (chord_squared < closest->chord_squared)
		*closest = (Closest){chord_squared, one, other};
}

/* Considers each vertex of the trace, and the foot of the point on each edge. */
static void
approach(Closest *closest, Vector point, const Trace *trace)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < trace->count; i++)
	{
		Vector normal = trace->normals[i];
		double height = vector_dot(point, normal);

		consider(closest, point, trace->vertices[i]);
		if (i + 1 < trace->count && height * height < closest->chord_squared &&
			vector_dot(vector_cross(normal, trace->vertices[i]), point) > 0 &&
			vector_dot(vector_cross(normal, trace->vertices[i + 1]), point) < 0)
			consider(closest, point, vector_unit(vector_mix(point, 1, normal, -height)));
	}
}

/* Where an edge passes through a plane, if it does. */
static bool
pierces(const Trace *trace, int edge, Vector normal, Vector *crossing)
{
	double from_side = vector_dot(trace->vertices[edge], normal);
	double to_side = vector_dot(trace->vertices[edge + 1], normal);

	/* Nearer than this, rounding decides the sign, and approach() finds the contact. */
	if (from_side * to_side >= 0 || fmin(fabs(from_side), fabs(to_side)) < 1e-14)
		return false;
	*crossing = vector_mix(trace->vertices[edge], fabs(to_side), trace->vertices[edge + 1],
						   fabs(from_side));
	return true;
}

static bool
traces_cross(const Trace *one, const Trace *other)
{
	for (int i = 0; i + 1 < one->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		for (int j = 0; j + 1 < other->count; j++)
		{
			Vector here, there;

			if (pierces(other, j, one->normals[i], &there) &&
				pierces(one, i, other->normals[j], &here) && vector_dot(here, there) > 0)
				return true;
		}
	}
	return false;
}

static double
figure_distance(const Figure *one, const Figure *other)
{
	Closest closest = {.chord_squared = INFINITY};

	if (holds_part_of(one, other) || holds_part_of(other, one))
		return 0;

	foreach_ptr(Trace, a, one->traces)
	{
		foreach_ptr(Trace, b, other->traces)
		{
			if (traces_cross(a, b))
				return 0;
			for (int i = 0; i < a->count; i++)
				approach(&closest, a->vertices[i], b);
			for (int i = 0; i < b->count && a->count > 1; i++)
				approach(&closest, b->vertices[i], a);
		}
	}

	/* A point on an edge misses it by rounding alone: some nanometres. */
	if (closest.chord_squared < 1e-28)
		return 0;
	return geodesic_distance(point_below(closest.one), point_below(closest.other));
}

static void *
set_up_figure(const Datum *args)
{
	return read_figure(slice_of_text(DatumGetTextPP(args[1])));
}

/* Longer text is hardly one point, so it is not parsed twice to find out. */
constexpr int MAX_POINT_BYTES = 100;

static bool
is_plain_point(Slice text, GeoPoint *point)
{
	return text.length <= MAX_POINT_BYTES && parse_geopoint(text.data, text.length, point);
}

PG_FUNCTION_INFO_V1(prepare_geo_distance);

Datum
prepare_geo_distance(PG_FUNCTION_ARGS)
{
	Slice one = PG_GETARG_SLICE(0);
	Slice other = PG_GETARG_SLICE(1);
	GeoPoint from, to;

	if (is_plain_point(one, &from) && is_plain_point(other, &to))
		PG_RETURN_FLOAT8(geodesic_distance(from, to));

	/* The second argument is often one large outline for all rows. */
	Figure *first = read_figure(one);
	Figure *second = first ? call_state(fcinfo, 1, set_up_figure) : nullptr;

	if (second == nullptr)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(figure_distance(first, second));
}

PG_FUNCTION_INFO_V1(prepare_point_distance);

Datum
prepare_point_distance(PG_FUNCTION_ARGS)
{
	GeoPoint from = {.lat = PG_GETARG_FLOAT8(0), .lon = PG_GETARG_FLOAT8(1)};
	GeoPoint to = {.lat = PG_GETARG_FLOAT8(2), .lon = PG_GETARG_FLOAT8(3)};

	if (!is_on_earth(from) || !is_on_earth(to))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(geodesic_distance(from, to));
}
