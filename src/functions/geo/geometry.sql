CREATE FUNCTION prepare.to_wkb(cell text) RETURNS bytea
AS 'MODULE_PATHNAME', 'prepare_to_wkb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.to_wkb IS 'a geometry in WKT, GeoJSON or hexadecimal as WKB that PostGIS accepts, or NULL';

CREATE FUNCTION prepare.geopoint(latitude double precision, longitude double precision) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_geopoint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.geopoint IS 'a point as WKT';

CREATE FUNCTION prepare.latitude(point text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_latitude' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.latitude IS 'the latitude of a point';

CREATE FUNCTION prepare.longitude(point text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_longitude' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.longitude IS 'the longitude of a point';

CREATE FUNCTION prepare.geo_distance(one text, other text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_geo_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION prepare.geo_distance IS 'the shortest distance in metres between two geometries, on the WGS 84 ellipsoid';

CREATE FUNCTION prepare.point_distance(
    from_latitude double precision, from_longitude double precision, to_latitude double precision, to_longitude double precision)
RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_point_distance' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 15;
COMMENT ON FUNCTION prepare.point_distance IS 'geo_distance() between two points that are given as numbers';

CREATE FUNCTION prepare.geo_circle(centre text, radius double precision) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_geo_circle' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION prepare.geo_circle IS 'the polygon within so many metres of a point, as WKT';

CREATE FUNCTION prepare.geo_rectangle(centre text, width double precision, height double precision) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_geo_rectangle' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION prepare.geo_rectangle IS 'a rectangle of so many metres around a point, as WKT';

-- Parallel unsafe, as each call opens a subtransaction.
CREATE FUNCTION prepare.try_transform(geometry anyelement, srid integer) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_try_transform' LANGUAGE c STABLE STRICT COST 100;
COMMENT ON FUNCTION prepare.try_transform(anyelement, integer) IS 'internal: ST_Transform, or NULL where that fails';

CREATE FUNCTION prepare.try_transform(geometry anyelement, from_crs text, to_crs text) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_try_transform' LANGUAGE c STABLE STRICT COST 100;
COMMENT ON FUNCTION prepare.try_transform(anyelement, text, text) IS 'internal: ST_Transform, or NULL where that fails';
