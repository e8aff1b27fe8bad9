CREATE FUNCTION prepare.json_sort(
    cell text, by_number boolean DEFAULT false, descending boolean DEFAULT false)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_sort'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_sort(text, boolean, boolean) IS 'a JSON array, sorted';

CREATE FUNCTION prepare.json_sort(
    cell jsonb, by_number boolean DEFAULT false, descending boolean DEFAULT false)
RETURNS jsonb AS 'MODULE_PATHNAME', 'prepare_json_sort'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_sort(jsonb, boolean, boolean) IS 'a JSON array, sorted';

CREATE FUNCTION prepare.sort_elements(
    cell anyarray, by_number boolean DEFAULT false, descending boolean DEFAULT false)
RETURNS anyarray AS 'MODULE_PATHNAME', 'prepare_sort_elements'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.sort_elements(anyarray, boolean, boolean) IS 'an SQL array, sorted as json_sort() would';

