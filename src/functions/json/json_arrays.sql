CREATE FUNCTION prepare.json_elements(cell text, keep_empty boolean DEFAULT true)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_elements'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_elements(text, boolean) IS 'the elements of a JSON array';

CREATE FUNCTION prepare.json_elements(cell jsonb, keep_empty boolean DEFAULT true)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_elements'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_elements(jsonb, boolean) IS 'the elements of a JSON array';

CREATE FUNCTION prepare.json_element(cell text, index int)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_element'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_element(text, int) IS 'one element of a JSON array, counted from 0';

CREATE FUNCTION prepare.json_element(cell jsonb, index int)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_element'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_element(jsonb, int) IS 'one element of a JSON array, counted from 0';

CREATE FUNCTION prepare.json_slice(cell text, start int, stop int)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_slice'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_slice(text, int, int) IS 'part of a JSON array, without the element at stop';

CREATE FUNCTION prepare.json_slice(cell jsonb, start int, stop int)
RETURNS jsonb AS 'MODULE_PATHNAME', 'prepare_json_slice'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_slice(jsonb, int, int) IS 'part of a JSON array, without the element at stop';

CREATE FUNCTION prepare.json_concat(cells text[])
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_concat'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_concat(text[]) IS 'JSON arrays joined into one';

CREATE FUNCTION prepare.json_zip(cells text[], names text[])
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_zip'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_zip(text[], text[]) IS 'JSON arrays side by side, as an array of objects';

-- These are no overloads, which would leave a literal array ambiguous.
CREATE FUNCTION prepare.jsonb_concat(cells jsonb[])
RETURNS jsonb AS 'MODULE_PATHNAME', 'prepare_json_concat'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.jsonb_concat IS 'internal: json_concat() for jsonb';

CREATE FUNCTION prepare.jsonb_zip(cells jsonb[], names text[])
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_zip'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.jsonb_zip IS 'internal: json_zip() for jsonb';

