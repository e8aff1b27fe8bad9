CREATE FUNCTION prepare.normalize_measure(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_normalize_measure' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.normalize_measure IS
    'a mass in kg, a volume in l or a surface in m²; other text stays as it is';

