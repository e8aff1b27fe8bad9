/*-------------------------------------------------------------------------
 * vector.h
 *	  Vectors in three dimensions, for work on the globe.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_VECTOR_H
#define PREPARE_VECTOR_H

#include <math.h>

#include "functions/geo/geodesic.h"

typedef union Vector
{
	struct
	{
		double x, y, z;
	};
	double axes[3];
} Vector;

static inline double
vector_dot(Vector a, Vector b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector
vector_cross(Vector a, Vector b)
{
	return (Vector) {{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}};
}

/* a * s + b * t */
static inline Vector
vector_mix(Vector a, double s, Vector b, double t)
{
	return (Vector) {{a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t}};
}

static inline double
vector_distance_squared(Vector a, Vector b)
{
	Vector difference = vector_mix(a, 1, b, -1);

	return vector_dot(difference, difference);
}

/* The zero vector stays as it is. */
static inline Vector
vector_unit(Vector a)
{
	double length = sqrt(vector_dot(a, a));

	return length > 0 ? (Vector) {{a.x / length, a.y / length, a.z / length}} : a;
}

/* The unit vector that points straight up from a place. */
static inline Vector
zenith_of(GeoPoint point)
{
	double lat = RADIANS(point.lat);
	double lon = RADIANS(point.lon);

	return (Vector) {{cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)}};
}

static inline GeoPoint
point_below(Vector zenith)
{
	return (GeoPoint) {DEGREES(atan2(zenith.y, zenith.x)),
					   DEGREES(atan2(zenith.z, hypot(zenith.x, zenith.y)))};
}

#endif
