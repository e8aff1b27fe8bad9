CREATE FUNCTION prepare.split_trimmed(cell text, separator text, trim_spaces boolean, keep_empty boolean)
RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_split_trimmed' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.split_trimmed IS 'internal: the pieces between separators, with NULL for an empty one; NULL if there are none';

