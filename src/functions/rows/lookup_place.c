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

typedef struct Place
{
	Vector position;
	Vector low; /* the box around the range that this place divides */
	Vector high;
	IndexKey key;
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
static bool
read_position(Slice text, Vector *position)
{
	const double eccentricity_squared = FLATTENING * (2 - FLATTENING);
	GeoPoint point;

	if (!parse_geopoint(text.data, text.length, &point))
		return false;

	Vector up = zenith_of(point);
	double radius = 1 / sqrt(1 - eccentricity_squared * up.z * up.z);

	*position = (Vector){
		{up.x * radius, up.y * radius, up.z * radius * (1 - eccentricity_squared)}};
	return true;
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
	if (count == 0)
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
		Place place = {.key = keys[i]};

		if (!read_position(lookup_index_key(index.data, keys[i]), &place.position))
			continue;
		appendBinaryStringInfo(&index, (const char *) &place, sizeof(place));
		header.count++;
	}
	build_tree((Place *) (index.data + header.offset), header.count);
	memcpy(index.data, &header, sizeof(header));
	return lookup_index_finish(&index);
}

/* No place in the range is nearer than this, squared. */
static double
range_distance(const Place *places, int count, Vector target)
{
	if (count == 0)
		return INFINITY;

	const Place *box = &places[count / 2];
	Vector corner;

	for (int axis = 0; axis < 3; axis++)
		corner.axes[axis] =
			Max(box->low.axes[axis], Min(target.axes[axis], box->high.axes[axis]));
	return vector_distance_squared(corner, target);
}

static void
search_tree(Nearest *nearest, const Place *places, int count)
{
	int middle = count / 2;
	double distance = vector_distance_squared(places[middle].position, nearest->target);

	if (distance < nearest->distance_squared ||
		(distance == nearest->distance_squared &&
		 places[middle].key.offset > nearest->key.offset))
	{
		nearest->distance_squared = distance;
		nearest->key = places[middle].key;
	}

	const Place *halves[] = {places, places + middle + 1};
	int counts[] = {middle, count - middle - 1};
	double bounds[] = {range_distance(halves[0], counts[0], nearest->target),
					   range_distance(halves[1], counts[1], nearest->target)};
	int closer = bounds[1] < bounds[0];

	CHECK_FOR_INTERRUPTS();
	for (int turn = 0; turn < 2; turn++)
	{
		int half = closer ^ turn;

		if (bounds[half] <= nearest->distance_squared)
			search_tree(nearest, halves[half], counts[half]);
	}
}

PG_FUNCTION_INFO_V1(prepare_closest_place);

Datum
prepare_closest_place(PG_FUNCTION_ARGS)
{
	const PlaceIndex *index = (PlaceIndex *) PG_GETARG_VARLENA_P(0);
	Nearest nearest = {.distance_squared = INFINITY};

	if (index->count == 0 || !read_position(PG_GETARG_SLICE(1), &nearest.target))
		PG_RETURN_NULL();
	search_tree(&nearest, (const Place *) ((const char *) index + index->offset),
				index->count);
	return slice_result(fcinfo, lookup_index_key(index, nearest.key));
}
