/*-------------------------------------------------------------------------
 * geopoint.c
 *	  SQL functions that make points, take them apart, and draw areas around them.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/common/slice.h"
#include "functions/geo/geometry.h"
#include "functions/numbers/number.h"

constexpr int DEGREES_PER_CIRCLE_VERTEX = 3;

/* A tenth of a millimetre.  Further digits would depend on the math library. */
constexpr int COMPUTED_PLACES = 9;

static void
append_ordinate(StringInfo out, double value, char terminator)
{
	Decimal decimal;

	decimal_from_double(value, &decimal);
	append_decimal(out, &decimal, NOTATION_RAW);
	appendStringInfoCharMacro(out, terminator);
}

static void
append_computed_ordinate(StringInfo out, double degrees, char terminator)
{
	Decimal decimal;

	decimal_from_integer(llround(degrees * powers_of_ten[COMPUTED_PLACES]),
						 -COMPUTED_PLACES, &decimal);
	decimal_trim(&decimal);
	append_decimal(out, &decimal, NOTATION_RAW);
	appendStringInfoCharMacro(out, terminator);
}

PG_FUNCTION_INFO_V1(prepare_geopoint);

Datum
prepare_geopoint(PG_FUNCTION_ARGS)
{
	GeoPoint point = {.lat = PG_GETARG_FLOAT8(0), .lon = PG_GETARG_FLOAT8(1)};
	StringInfoData wkt;

	if (!isfinite(point.lat) || !isfinite(point.lon))
		PG_RETURN_NULL();
	start_text(&wkt);
	appendStringInfoString(&wkt, "POINT(");
	append_ordinate(&wkt, point.lon, ' ');
	append_ordinate(&wkt, point.lat, ')');
	return finish_text(&wkt);
}

static bool
point_argument(FunctionCallInfo fcinfo, GeoPoint *point)
{
	Slice cell = PG_GETARG_SLICE(0);

	return parse_geopoint(cell.data, cell.length, point);
}

PG_FUNCTION_INFO_V1(prepare_latitude);

Datum
prepare_latitude(PG_FUNCTION_ARGS)
{
	GeoPoint point;

	if (!point_argument(fcinfo, &point))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(point.lat);
}

PG_FUNCTION_INFO_V1(prepare_longitude);

Datum
prepare_longitude(PG_FUNCTION_ARGS)
{
	GeoPoint point;

	if (!point_argument(fcinfo, &point))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(point.lon);
}

/* The first corner is repeated at the end. */
static Datum
polygon_text(const GeoPoint *corners, int count)
{
	StringInfoData wkt;

	start_text(&wkt);
	appendStringInfoString(&wkt, "POLYGON((");
	for (int i = 0; i <= count; i++)
	{
		GeoPoint corner = corners[i % count];

		append_computed_ordinate(&wkt, corner.lon, ' ');
		append_computed_ordinate(&wkt, corner.lat, i < count ? ',' : ')');
	}
	appendStringInfoChar(&wkt, ')');
	return finish_text(&wkt);
}

static bool
is_extent(double metres)
{
	return metres > 0 && isfinite(metres);
}

PG_FUNCTION_INFO_V1(prepare_geo_rectangle);

Datum
prepare_geo_rectangle(PG_FUNCTION_ARGS)
{
	GeoPoint centre;
	double width = PG_GETARG_FLOAT8(1);
	double height = PG_GETARG_FLOAT8(2);

	if (!point_argument(fcinfo, &centre) || !is_extent(width) || !is_extent(height))
		PG_RETURN_NULL();

	double up = DEGREES(height / 2 / EQUATORIAL_RADIUS);
	double across =
		fmin(DEGREES(width / 2 / EQUATORIAL_RADIUS) / cos(RADIANS(centre.lat)), 180);
	double north = fmin(centre.lat + up, 90);
	double south = fmax(centre.lat - up, -90);
	GeoPoint corners[] = {{centre.lon - across, north},
						  {centre.lon + across, north},
						  {centre.lon + across, south},
						  {centre.lon - across, south}};

	return polygon_text(corners, lengthof(corners));
}

/* On a sphere.  The longitude is not wrapped, so that a ring stays in one piece. */
static GeoPoint
travel(GeoPoint from, double bearing, double angle)
{
	double lat = RADIANS(from.lat);
	double northward = sin(angle) * cos(RADIANS(bearing));
	double x = cos(lat) * cos(angle) - sin(lat) * northward;
	double y = sin(angle) * sin(RADIANS(bearing));
	double z = sin(lat) * cos(angle) + cos(lat) * northward;

	return (GeoPoint){from.lon + DEGREES(atan2(y, x)), DEGREES(atan2(z, hypot(x, y)))};
}

PG_FUNCTION_INFO_V1(prepare_geo_circle);

Datum
prepare_geo_circle(PG_FUNCTION_ARGS)
{
	GeoPoint centre;
	double angle = PG_GETARG_FLOAT8(1) / EQUATORIAL_RADIUS;
	GeoPoint corners[360 / DEGREES_PER_CIRCLE_VERTEX + 3];
	int count = 0;

	if (!point_argument(fcinfo, &centre) || !(angle > 0 && angle < M_PI / 2))
		PG_RETURN_NULL();

	bool holds_pole = fabs(centre.lat) + DEGREES(angle) > 90;
	double pole = copysign(90, centre.lat);
	int start = holds_pole && pole < 0 ? -180 : 0;

	for (int turn = 0; turn < 360; turn += DEGREES_PER_CIRCLE_VERTEX)
		corners[count++] = travel(centre, start + turn, angle);

	/* Such a ring runs through every longitude, and is closed along the map's edge. */
	if (holds_pole)
	{
		corners[0].lon = centre.lon + 2 * pole;
		corners[count++] = (GeoPoint){centre.lon - 2 * pole, corners[0].lat};
		corners[count++] = (GeoPoint){centre.lon - 2 * pole, pole};
		corners[count++] = (GeoPoint){centre.lon + 2 * pole, pole};
	}
	return polygon_text(corners, count);
}
