CREATE FUNCTION prepare.to_wkb(cell text) RETURNS bytea
AS 'MODULE_PATHNAME', 'prepare_to_wkb' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.to_wkb IS 'a geometry in WKT, GeoJSON or hexadecimal as WKB that PostGIS accepts, or NULL';

