CREATE FUNCTION prepare.json_flatten(
    cell text, max_depth int DEFAULT 10, separator text DEFAULT '_',
    open_arrays boolean DEFAULT false, null_as_empty boolean DEFAULT true)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_flatten'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_flatten(text, int, text, boolean, boolean) IS 'the paths and values in a JSON object, as {path, value, ...}';

CREATE FUNCTION prepare.json_flatten(
    cell jsonb, max_depth int DEFAULT 10, separator text DEFAULT '_',
    open_arrays boolean DEFAULT false, null_as_empty boolean DEFAULT true)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_flatten'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_flatten(jsonb, int, text, boolean, boolean) IS 'the paths and values in a JSON object, as {path, value, ...}';

