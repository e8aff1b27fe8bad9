/*-------------------------------------------------------------------------
 * lookup_place.c
 *	  Finds the point that is nearest to another, in a k-d tree.
 *
 * Points are positions in space, so the poles and the antimeridian are nothing
 * special.  Nearness is by the straight line between them.
 *
 * The tree is an array: the middle element of a range divides it in two.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include "miscadmin.h"

#include "functions/geo/geometry.h"
#include "functions/geo/vector.h"
#include "functions/rows/lookup_index.h"

/* A range of so few is not divided. */
constexpr int LEAF_SIZE = 8;

typedef struct Place
{
	Vector position;
	IndexKey key;

	/* If it divides a range: along which axis, and the box around that range */
	int axis;
	Vector low;
	Vector high;
} Place;

typedef struct PlaceIndex
{
	int32 vl_len_;
	int32 offset;
	int32 count;
} PlaceIndex;

typedef struct Nearest
{
	Vector target;
	double distance_squared;
	IndexKey key;
} Nearest;

/* On the ellipsoid, in equatorial radii. */
static Vector
position_of(GeoPoint point)
{
	const double eccentricity_squared = FLATTENING * (2 - FLATTENING);
	Vector up = zenith_of(point);
	double radius = 1 / sqrt(1 - eccentricity_squared * up.z * up.z);

	return (Vector){
		{up.x * radius, up.y * radius, up.z * radius * (1 - eccentricity_squared)}};
}

static int
compare_along(const void *left, const void *right, void *axis)
{
	double a = ((const Place *) left)->position.axes[*(int *) axis];
	double b = ((const Place *) right)->position.axes[*(int *) axis];

	CHECK_FOR_INTERRUPTS();
	return (a > b) - (a < b);
}

static void
build_tree(Place *places, int count)
{
	if (count <= LEAF_SIZE)
		return;

	Vector low = places[0].position;
	Vector high = low;
	int widest = 0;
	int middle = count / 2;

	for (int axis = 0; axis < 3; axis++)
	{
		for (int i = 1; i < count; i++)
		{
			low.axes[axis] = Min(low.axes[axis], places[i].position.axes[axis]);
			high.axes[axis] = Max(high.axes[axis], places[i].position.axes[axis]);
		}
		if (high.axes[axis] - low.axes[axis] > high.axes[widest] - low.axes[widest])
			widest = axis;
	}

	qsort_arg(places, count, sizeof(Place), compare_along, &widest);
	places[middle].axis = widest;
	places[middle].low = low;
	places[middle].high = high;
	build_tree(places, middle);
	build_tree(places + middle + 1, count - middle - 1);
}

PG_FUNCTION_INFO_V1(prepare_index_places);

Datum
prepare_index_places(PG_FUNCTION_ARGS)
{
	StringInfoData index;
	int count;
	IndexKey *keys =
		lookup_index_start(&index, sizeof(PlaceIndex), PG_GETARG_DATUM(0), &count);
	PlaceIndex header = {.offset = index.len};

	for (int i = 0; i < count; i++)
	{
		Slice key = lookup_index_key(index.data, keys[i]);
		GeoPoint point;

		CHECK_FOR_INTERRUPTS();
		if (!parse_geopoint(key.data, key.length, &point))
			continue;

		Place place = {.position = position_of(point), .key = keys[i]};

		appendBinaryStringInfo(&index, (const char *) &place, sizeof(place));
		header.count++;
	}
	build_tree((Place *) (index.data + header.offset), header.count);
	memcpy(index.data, &header, sizeof(header));
	return lookup_index_finish(&index);
}

/* No place in the range that this one divides is nearer. */
static inline double
box_distance_squared(const Place *box, Vector target)
{
	Vector corner;

	for (int axis = 0; axis < 3; axis++)
		corner.axes[axis] =
			Max(box->low.axes[axis], Min(target.axes[axis], box->high.axes[axis]));
	return vector_distance_squared(corner, target);
}

static inline void
consider(Nearest *nearest, const Place *place)
{
	double distance = vector_distance_squared(place->position, nearest->target);

	if (distance < nearest->distance_squared ||
		(distance == nearest->distance_squared && place->key.offset > nearest->key.offset))
	{
		nearest->distance_squared = distance;
		nearest->key = place->key;
	}
}

static void
search_tree(Nearest *nearest, const Place *places, int count)
{
	if (count <= LEAF_SIZE)
	{
		for (int i = 0; i < count; i++)
			consider(nearest, &places[i]);
		return;
	}

	int middle = count / 2;
	const Place *divider = &places[middle];

	if (box_distance_squared(divider, nearest->target) > nearest->distance_squared)
		return;

	const Place *halves[] = {places, divider + 1};
	int counts[] = {middle, count - middle - 1};
	double gap =
		nearest->target.axes[divider->axis] - divider->position.axes[divider->axis];
	int near = gap > 0;

	CHECK_FOR_INTERRUPTS();
	search_tree(nearest, halves[near], counts[near]);
	if (gap * gap <= nearest->distance_squared)
	{
		consider(nearest, divider);
		search_tree(nearest, halves[!near], counts[!near]);
	}
}

PG_FUNCTION_INFO_V1(prepare_closest_place);

Datum
prepare_closest_place(PG_FUNCTION_ARGS)
{
	const PlaceIndex *index = (PlaceIndex *) PG_GETARG_VARLENA_P(0);
	GeoPoint point = {.lat = PG_GETARG_FLOAT8(1), .lon = PG_GETARG_FLOAT8(2)};

	if (index->count == 0 || !is_on_earth(point))
		PG_RETURN_NULL();

	Nearest nearest = {position_of(point), INFINITY};

	search_tree(&nearest, (const Place *) ((const char *) index + index->offset),
				index->count);
	return slice_result(fcinfo, lookup_index_key(index, nearest.key));
}
