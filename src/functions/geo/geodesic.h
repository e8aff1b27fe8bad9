/*-------------------------------------------------------------------------
 * geodesic.h
 *	  Places on the earth, and distances between them on the WGS 84 ellipsoid.
 *-------------------------------------------------------------------------
 */
#ifndef PREPARE_GEODESIC_H
#define PREPARE_GEODESIC_H

#include <math.h>

constexpr double EQUATORIAL_RADIUS = 6378137.0; /* metres */
constexpr double FLATTENING = 1 / 298.257223563;
constexpr double METRES_PER_KILOMETRE = 1000.0;
constexpr double METRES_PER_MILE = 1609.344;
#define RADIANS(degrees) ((degrees) * (M_PI / 180))
#define DEGREES(radians) ((radians) * (180 / M_PI))

/* In degrees */
typedef struct GeoPoint
{
	double lon;
	double lat;
} GeoPoint;

/* Within 180 and 90 degrees, which NaN is not. */
extern bool is_on_earth(GeoPoint point);

/* In metres, to within a millimetre.  Both points must be on earth. */
extern double geodesic_distance(GeoPoint from, GeoPoint to);

#endif
