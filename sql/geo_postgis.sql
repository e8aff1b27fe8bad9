-- Steps that need PostGIS, and our own geometry checked against it
SELECT NOT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'postgis') AS skip \gset
\if :skip
\quit
\endif
\pset null '(null)'
CREATE SCHEMA "Gis";
CREATE EXTENSION postgis SCHEMA "Gis";

CREATE TEMP TABLE shape (id serial, g text, z int);
INSERT INTO shape (g) VALUES ('POLYGON((0 0,2 0,2 2,0 2,0 0))'), ('LINESTRING(0 0, 3 4)'), ('POINT(1 0)'),
    ('{"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": [[[[0,0],[4,0],[0,3],[0,0]]]]}}'),
    ('POINT Z (1 0 5)'), ('POINT(0 100)'), ('POLYGON EMPTY'), ('POLYGON((0 0, 1 1, 1 0))'),
    ('LINESTRING(0 0)'), ('LINESTRING(0 0, 1 1 1)'), ('POINT(1e300 0)'), ('junk'), (''), (NULL);

-- PostGIS is found off the search path; a measure that does not apply is empty
SELECT try_step('shape', 'GeometryInfoExtractor', '{"inputCol": "g", "centroidCol": "c", "lengthCol": "l", "areaCol": "a"}'),
       columns_of('result');
SELECT id, regexp_replace(c, '(\.\d{3})\d+', '\1', 'g') AS c, l, a FROM result ORDER BY id;

-- a cell that is invalid or cannot be projected is unchanged
SELECT try_step('shape', 'ChangeCRSProcessor', '{"geomCol": "g", "fromCRS": "EPSG:4326", "toCRS": "epsg:3857"}');
SELECT id, regexp_replace(g, '\.\d+(e-\d+)?', '', 'g') AS g FROM result ORDER BY id;
-- a definition that PostGIS does not list
SELECT replace(srtext, 'Pseudo-Mercator', 'own') AS own FROM "Gis".spatial_ref_sys WHERE srid = 3857 \gset
SELECT try_step('shape', 'ChangeCRSProcessor', jsonb_build_object('geomCol', 'g', 'fromCRS', 'EPSG:4326', 'toCRS', :'own'));
SELECT id, regexp_replace(g, '\.\d+(e-\d+)?', '', 'g') AS g FROM result WHERE id IN (3, 6, 12) ORDER BY id;
-- an unknown system is refused when the recipe is compiled
SELECT prepare.sql('shape', prepare.step('ChangeCRSProcessor', '{"geomCol": "g", "fromCRS": "EPSG:4326", "toCRS": "EPSG:1"}'));
\set VERBOSITY sqlstate
SELECT prepare.sql('shape', prepare.step('ChangeCRSProcessor', '{"geomCol": "g", "fromCRS": "EPSG:4326", "toCRS": "PROJCS[junk"}'));
SELECT prepare.try_transform(1, 4326);
\set VERBOSITY default

-- columns of PostGIS's types are read, and a geometry stays one
SET search_path = public, "Gis";
CREATE TEMP TABLE typed AS
SELECT 'SRID=4326;POINT(1 0)'::geometry(Point, 4326) AS g, 'LINESTRING(0 -1, 0 1)'::geography AS h;
SELECT try('typed', prepare.step('GeoDistanceProcessor', '{"input1": "g", "input2": "h", "output": "d"}')
    || prepare.step('ChangeCRSProcessor', '{"geomCol": "g", "fromCRS": "EPSG:4326", "toCRS": "EPSG:3857"}'));
SELECT ST_SRID(g), round(ST_X(g)), round(d::numeric, 3) FROM result;

-- we read each notation as PostGIS does
SELECT count(*) AS cases,
       count(*) FILTER (WHERE ST_AsText(ST_GeomFromWKB(prepare.to_wkb(cell))) = ST_AsText(g)) AS same
FROM unnest(ARRAY['POINT EMPTY', 'POINT M (1 2 3)', 'POINT(1 2 3 4)', 'MULTIPOINT((1 2), (3 4))', 'MULTIPOINT(1 2, 3 4)',
                  'LINESTRING Z (0 0 1, 1 1 2)', 'MULTILINESTRING((0 0, 1 1), (2 2, 3 3))',
                  'MULTIPOLYGON(((0 0, 9 0, 9 9, 0 0), (5 1, 8 1, 8 4, 5 1)))',
                  'GEOMETRYCOLLECTION(POINT(1 2), GEOMETRYCOLLECTION(LINESTRING(0 0, 1 1)))']) AS wkt,
     LATERAL (SELECT wkt::geometry AS g) AS parsed,
     unnest(ARRAY[wkt, ST_AsEWKT(g), g::text, encode(ST_AsBinary(g, 'XDR'), 'hex')]) AS cell;

-- what PostGIS would refuse or crash on is made harmless
SELECT ST_AsText(ST_GeomFromWKB(prepare.to_wkb(cell)))
FROM unnest(ARRAY['POLYGON((-0 0, 1 1e-300, 1 1, 0 0))', 'MULTIPOINT(EMPTY)',
                  'GEOMETRYCOLLECTION(POINT EMPTY, POLYGON EMPTY, LINESTRING(0 0, 1 1))']) AS cell;

-- a predicate repairs what it can, and does not raise on the rest
CREATE TEMP TABLE tangle (id serial, g text);
INSERT INTO tangle (g) VALUES ('POLYGON((0 0, 4 4, 4 0, 0 4, 0 0))'), ('GEOMETRYCOLLECTION(POINT(1 1), POINT(2 2))'),
    ('GEOMETRYCOLLECTION(LINESTRING(0 0, -1 1), POLYGON((0 0, 4 4, 4 0, 0 4, 0 0)))');
SELECT try('tangle', prepare.formula('within', 'geoWithin(g, g)'));
SELECT id, within FROM result ORDER BY id;

-- distances between points agree to a millimetre, also near the antipode
SELECT setseed(0.5);
SELECT count(*) AS pairs, max(abs(prepare.geo_distance(a, b) - ST_Distance(a::geography, b::geography))) < 0.001 AS agree
FROM (SELECT prepare.geopoint(lat, lon) AS a,
             CASE i % 3 WHEN 0 THEN prepare.geopoint(random() * 178 - 89, random() * 360 - 180)
                        WHEN 1 THEN prepare.geopoint(lat + random() / 1e3, lon - random() / 1e3)
                        ELSE prepare.geopoint((random() - 0.5) * (i % 2) - lat, lon - 180 + random()) END AS b
      FROM (SELECT i, (random() * 178 - 89) * sign(i % 5) AS lat, random() * 179 AS lon
            FROM generate_series(1, 6000) AS i) AS starts) AS pairs;

-- so do those between lines and areas, to a thousandth
WITH spot AS (SELECT i, ST_Point(random() * 20, 40 + random() * 20) AS p FROM generate_series(1, 60) AS i),
figure AS (SELECT i, ST_AsText(CASE i % 3 WHEN 0 THEN p
                                          WHEN 1 THEN ST_MakeLine(p, ST_Translate(p, random() * 9, random() * 9))
                                          ELSE ST_Buffer(p, 1 + random() * 4, 2) END) AS wkt FROM spot)
SELECT count(*) AS pairs, count(*) FILTER (WHERE ours = 0) > 200 AS some_overlap,
       count(*) FILTER (WHERE abs(ours - theirs) <= theirs / 1000) AS agree
FROM (SELECT prepare.geo_distance(a.wkt, b.wkt) AS ours, ST_Distance(a.wkt::geography, b.wkt::geography) AS theirs
      FROM figure a JOIN figure b ON a.i <> b.i) AS pairs;

RESET search_path;
DROP VIEW result;
DROP TABLE typed;
DROP EXTENSION postgis;
DROP SCHEMA "Gis";
