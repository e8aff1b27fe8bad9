CREATE FUNCTION prepare.split(cell text, separator text, keep_empty boolean DEFAULT false,
    "limit" int DEFAULT 0) RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_split' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.split IS 'the chunks between separators; a negative limit keeps the last ones';

CREATE FUNCTION prepare.split_to_json(cell text, separator text, keep_empty boolean DEFAULT false,
    "limit" int DEFAULT 0) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_split_to_json' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.split_to_json IS 'the chunks between separators, as a JSON array';

CREATE FUNCTION prepare.split_chunk(cell text, separator text, keep_empty boolean,
    number int) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_split_chunk' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.split_chunk IS 'internal: one of the chunks between separators, from 1; -1 is the last';

CREATE FUNCTION prepare.split_count(cell text, separator text, keep_empty boolean) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_split_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.split_count IS 'internal: the number of chunks between separators';
