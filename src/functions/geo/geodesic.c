/*-------------------------------------------------------------------------
 * geodesic.c
 *	  The length of the shortest path on the WGS 84 ellipsoid.
 *
 * A geodesic maps to a great circle on an auxiliary sphere.  The task is to find
 * the circle whose longitude, once corrected for flattening, spans the two points;
 * Vincenty's series give that correction and the length.
 *-------------------------------------------------------------------------
 */
#include "postgres.h"

#include <math.h>

#include "functions/geo/geodesic.h"

constexpr double POLAR_RADIUS = EQUATORIAL_RADIUS * (1 - FLATTENING);
constexpr int MAX_ITERATIONS = 20;
constexpr int BISECTIONS = 60;
constexpr double TOLERANCE = 1e-12; /* relative, so 0.02 mm at most */
constexpr double GENTLE_SLOPE = 0.1;

typedef struct Angle
{
	double sin;
	double cos;
} Angle;

/* An arc of a great circle on the auxiliary sphere. */
typedef struct Arc
{
	double length;
	Angle span;			/* of the length */
	double sin_azimuth; /* where the circle crosses the equator */
	double cos_middle;	/* of twice the angle from there to the arc's middle */
} Arc;

bool
is_on_earth(GeoPoint point)
{
	return fabs(point.lon) <= 180 && fabs(point.lat) <= 90;
}

static Angle
reduced_latitude(double degrees)
{
	double y = (1 - FLATTENING) * sin(RADIANS(degrees));
	double x = cos(RADIANS(degrees));
	double norm = sqrt(x * x + y * y);

	return (Angle){y / norm, x / norm};
}

/* How much more longitude the arc spans on the sphere than on the ellipsoid. */
static double
longitude_excess(const Arc *arc)
{
	double cos2 = 1 - arc->sin_azimuth * arc->sin_azimuth;
	double c = FLATTENING / 16 * cos2 * (4 + FLATTENING * (4 - 3 * cos2));
	double m = arc->cos_middle;

	return (1 - c) * FLATTENING * arc->sin_azimuth *
		   (arc->length + c * arc->span.sin * (m + c * arc->span.cos * (2 * m * m - 1)));
}

static double
arc_metres(const Arc *arc)
{
	double ratio = EQUATORIAL_RADIUS / POLAR_RADIUS;
	double u2 = (1 - arc->sin_azimuth * arc->sin_azimuth) * (ratio * ratio - 1);
	double a = 1 + u2 / 16384 * (4096 + u2 * (-768 + u2 * (320 - 175 * u2)));
	double b = u2 / 1024 * (256 + u2 * (-128 + u2 * (74 - 47 * u2)));
	double m = arc->cos_middle;
	double s = arc->span.sin;
	double inner =
		arc->span.cos * (2 * m * m - 1) - b / 6 * m * (4 * s * s - 3) * (4 * m * m - 3);

	return POLAR_RADIUS * a * (arc->length - b * s * (m + b / 4 * inner));
}

/*
 * Refines the longitude on the sphere.  This fails to settle near the antipode.  Away
 * from there the excess is nearly a straight line, so a secant saves half the rounds.
 */
static bool
solve_for_longitude(Angle from, Angle to, double longitude, Arc *arc)
{
	double guess = longitude;
	double last_guess = 0;
	double last_excess = 0;

	for (int i = 0; i < MAX_ITERATIONS && guess <= M_PI; i++)
	{
		double east = to.cos * sin(guess);
		double north = from.cos * to.sin - from.sin * to.cos * cos(guess);

		arc->span.sin = sqrt(east * east + north * north);
		arc->span.cos = from.sin * to.sin + from.cos * to.cos * cos(guess);
		arc->length = atan2(arc->span.sin, arc->span.cos);
		arc->sin_azimuth = arc->span.sin > 0 ? from.cos * east / arc->span.sin : 0;

		double cos2 = 1 - arc->sin_azimuth * arc->sin_azimuth;

		arc->cos_middle = cos2 > 0 ? arc->span.cos - 2 * from.sin * to.sin / cos2 : 0;

		double excess = longitude_excess(arc);
		double shortfall = longitude + excess - guess;
		double slope = i > 0 ? (excess - last_excess) / (guess - last_guess) : 0;

		if (fabs(shortfall) <= TOLERANCE * guess)
			return true;
		last_guess = guess;
		last_excess = excess;
		guess += fabs(slope) < GENTLE_SLOPE ? shortfall / (1 - slope) : shortfall;
	}
	return false;
}

/*
 * Bisects on the starting azimuth.  Seen from the point that is further from the
 * equator, mirrored into the south, the longitude reached grows with it.
 */
static void
solve_for_azimuth(Angle one, Angle other, double longitude, Arc *arc)
{
	Angle from = fabs(one.sin) >= fabs(other.sin) ? one : other;
	Angle to = fabs(one.sin) >= fabs(other.sin) ? other : one;
	double low = 0;
	double high = M_PI;

	if (!signbit(from.sin))
	{
		from.sin = -from.sin;
		to.sin = -to.sin;
	}

	for (int i = 0; i < BISECTIONS; i++)
	{
		double azimuth = (low + high) / 2;
		double north_from = cos(azimuth) * from.cos;
		double north_to =
			sqrt(north_from * north_from + (from.sin - to.sin) * (from.sin + to.sin));
		double start = atan2(from.sin, north_from);
		double end = atan2(to.sin, north_to);

		arc->length = end - start;
		arc->span = (Angle){sin(arc->length), cos(arc->length)};
		arc->sin_azimuth = sin(azimuth) * from.cos;
		arc->cos_middle = cos(start + end);

		double reached = atan2(arc->sin_azimuth * to.sin, north_to) -
						 atan2(arc->sin_azimuth * from.sin, north_from) -
						 longitude_excess(arc);

		*(reached < longitude ? &low : &high) = azimuth;
	}
}

double
geodesic_distance(GeoPoint from, GeoPoint to)
{
	double degrees = fabs(to.lon - from.lon);
	double longitude = RADIANS(degrees > 180 ? 360 - degrees : degrees);
	Angle from_latitude = reduced_latitude(from.lat);
	Angle to_latitude = reduced_latitude(to.lat);
	Arc arc;

	if (!solve_for_longitude(from_latitude, to_latitude, longitude, &arc))
		solve_for_azimuth(from_latitude, to_latitude, longitude, &arc);
	return arc_metres(&arc);
}
