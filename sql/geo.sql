-- Points, distances and areas, with no PostGIS
\pset null '(null)'
CREATE TEMP TABLE site (id serial, la text, lo double precision, z real DEFAULT 0.1);
INSERT INTO site (la, lo) VALUES ('45.5', 4.25), ('-0', 4), ('1e-7', -179.123456789012), ('6e6', 2.5e15),
    ('45,5', 1), ('north', 1), ('1', 'NaN'), ('1', 'Infinity'), ('', 1), ('1', NULL);

-- longitude first, with every digit and no exponent, whatever the settings
SET extra_float_digits = -5;
SELECT try_step('site', 'GeoPointCreator', '{"lat_column": "la", "lon_column": "lo", "out_column": "p"}');
SELECT id, la, p FROM result ORDER BY id;
RESET extra_float_digits;
SELECT try_step('site', 'GeoPointCreator', '{"lat_column": "z", "lon_column": "id", "out_column": "p"}');
SELECT p FROM result WHERE id = 1;

-- every notation of a point; anything else gives nothing
CREATE TEMP TABLE place (id serial, p text, native point DEFAULT '(4.25, 45.5)');
INSERT INTO place (p) VALUES ('POINT(4.25 45.5)'), (' point z ( 4.25  45.5 7 ) '), ('SRID=4326;POINT(4.25 45.5)'),
    ('45.5, 4.25'), ('{"type": "Point", "coordinates": [4.25, 45.5]}'),
    ('0101000020E610000000000000000011400000000000C04640'),
    ('POINT(181 0)'), ('POINT(0 91)'), ('POINT EMPTY'), ('POINT(1)'), ('POINT(1 2, 3 4)'), ('POINT(1 2) x'),
    ('POINT(NaN 1)'), ('LINESTRING(0 0, 1 1)'), ('{"type": "Point"}'), ('01'), ('é'), (' '), (''), (NULL);
SELECT try_step('place', 'GeoPointExtractor', '{"column": "p", "lat_col": "la", "lon_col": "lo"}'), columns_of('result');
SELECT p, la, lo FROM result ORDER BY id;
SELECT try_step('place', 'GeoPointExtractor', '{"column": "native", "lat_col": "", "lon_col": "lo"}'), columns_of('result');
SELECT DISTINCT lo FROM result;

-- a degree of the equator is 111.319 km
SELECT try_step('place', 'GeoDistanceProcessor', '{"input1": "p", "compareTo": "GEOPOINT", "input2": "stale",
    "refLatitude": "0", "refLongitude": "2", "output": "d", "outputUnit": "KILOMETERS"}'), columns_of('result');
SELECT id, round(d::numeric) FROM result WHERE d IS NOT NULL ORDER BY id;
CREATE TEMP TABLE pair (id serial, a text, b text, what text);
INSERT INTO pair (a, b, what) VALUES
    ('POINT(1 0)', 'POINT(0 0)', 'a degree of the equator'),
    ('POINT(179.5 0)', 'POINT(-179.5 0)', 'the same, across the antimeridian'),
    ('POINT(0 90)', 'POINT(50 -90)', 'pole to pole'),
    ('POINT(0 0)', 'POINT(180 0)', 'antipodes, by way of a pole'),
    ('POINT(5 5)', 'POINT(5 5)', 'one place'),
    ('POINT(1 0)', 'LINESTRING(0 -1, 0 1)', 'to the middle of an edge'),
    ('POINT(0 0)', 'POLYGON((-2 -2, 2 -2, 2 2, -2 2, -2 -2))', 'inside'),
    ('POINT(0 0)', 'POLYGON((-2 -2, 2 -2, 2 2, -2 2, -2 -2), (-1 -1.5, 1 -1.5, 1 1.5, -1 1.5, -1 -1.5))', 'in a hole'),
    ('POLYGON((179 -1, -179 -1, -179 1, 179 1, 179 -1))', 'POINT(180 0)', 'inside, on the antimeridian'),
    ('POLYGON((0 80, 120 80, -120 80, 0 80))', 'POINT(0 90)', 'inside, at the pole'),
    ('LINESTRING(-1 -1, 1 1)', 'LINESTRING(-1 1, 1 -1)', 'crossing'),
    ('LINESTRING(0 0, 1 0)', 'LINESTRING(2 0, 3 0)', 'in line'),
    ('MULTIPOINT(9 9, 1 0)', 'GEOMETRYCOLLECTION(POINT EMPTY, POINT(0 0))', 'the nearest members'),
    ('POLYGON((0 0, 1 1, 1 0))', 'POINT(0 0)', 'an open ring'),
    ('POINT(0 0)', 'LINESTRING(0 0, 0 91)', 'off the earth'),
    ('POINT(0 0)', NULL, 'empty');
SELECT try_step('pair', 'GeoDistanceProcessor', '{"input1": "a", "compareTo": "COLUMN", "input2": "b",
    "output": "d", "outputUnit": "METERS"}'), columns_of('result');
SELECT what, round(d::numeric, 2) FROM result ORDER BY id;
SELECT try_step('pair', 'GeoDistanceProcessor', '{"input1": "a", "compareTo": "GEOMETRY",
    "refGeometry": "LINESTRING(0 -1, 0 1)", "output": "d", "outputUnit": "MILES"}');
SELECT round(d::numeric, 4) FROM result WHERE id = 1;
SELECT prepare.sql('pair', prepare.step('GeoDistanceProcessor', '{"input1": "a", "compareTo": "GEOMETRY", "refGeometry": "Paris", "output": "d"}'));
SELECT prepare.sql('pair', prepare.step('GeoDistanceProcessor', '{"input1": "a", "compareTo": "GEOPOINT", "refLatitude": 100, "refLongitude": 0, "output": "d"}'));

-- a rectangle widens with latitude, and stops at the pole
CREATE TEMP TABLE centre (id serial, p text);
INSERT INTO centre (p) VALUES ('POINT(0 0)'), ('POINT(180 60)'), ('POINT(10 90)'), ('POINT(10 -89.995)'), ('junk');
SELECT try_step('centre', 'GeoPointBufferProcessor', '{"inputColumn": "p", "outputColumn": "z",
    "shapeMode": "RECTANGLE", "unitMode": "KILOMETERS", "width": 2, "height": 2, "radius": 0}');
SELECT z FROM result ORDER BY id;
-- a circle starts in the north, turns east, and holds its centre even around a pole
SELECT try_step('centre', 'GeoPointBufferProcessor', '{"inputColumn": "p", "outputColumn": "z",
    "shapeMode": "CIRCLE", "unitMode": "MILES", "radius": 1}');
SELECT left(z, 70), cardinality(string_to_array(z, ',')) AS vertices, prepare.geo_distance(p, z) AS to_centre
FROM result ORDER BY id;
SELECT prepare.sql('centre', prepare.step('GeoPointBufferProcessor', '{"inputColumn": "p", "outputColumn": "z", "shapeMode": "CIRCLE", "radius": 0}'));
SELECT prepare.geo_circle('POINT(0 0)', 'NaN'), prepare.geo_rectangle('POINT(0 0)', -1, 'Infinity');

-- deep nesting is refused, not followed
SELECT prepare.to_wkb(repeat('GEOMETRYCOLLECTION(', 100000) || 'POINT(0 0)' || repeat(')', 100000)),
       prepare.to_wkb(repeat('010700000001000000', 100000)), prepare.to_wkb('0102000000FFFFFFFF');

SELECT engine, reason, hint
FROM prepare.explain('centre', prepare.step('GeometryInfoExtractor', '{"inputCol": "p", "areaCol": "a"}')
    || prepare.step('ChangeCRSProcessor', '{"geomCol": "p", "fromCRS": "EPSG:4326", "toCRS": "EPSG:3857"}'));
