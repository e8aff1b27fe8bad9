CREATE FUNCTION prepare.json_members(cell text)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_members'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_members(text) IS 'internal: the keys of a JSON object, then its values';

CREATE FUNCTION prepare.json_members(cell jsonb)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_members'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_members(jsonb) IS 'internal: the keys of a JSON object, then its values';

CREATE FUNCTION prepare.json_path(cell text, path text, single_value boolean DEFAULT false)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_path'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_path(text, text, boolean) IS 'what a JSONPath matches';

CREATE FUNCTION prepare.json_path(cell jsonb, path text, single_value boolean DEFAULT false)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_path'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_path(jsonb, text, boolean) IS 'what a JSONPath matches';

CREATE FUNCTION prepare.json_match(cell text, path text, single_value boolean)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_match'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_match(text, text, boolean) IS 'internal: json_path(), but an empty match is not NULL';

CREATE FUNCTION prepare.json_match(cell jsonb, path text, single_value boolean)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_match'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_match(jsonb, text, boolean) IS 'internal: json_path(), but an empty match is not NULL';

CREATE FUNCTION prepare.json_nest(cells text[], names text[], kinds text)
RETURNS text AS 'MODULE_PATHNAME', 'prepare_json_nest'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_nest(text[], text[], text) IS 'internal: a JSON object of cells; kinds has a letter per cell, j for a JSON type';

