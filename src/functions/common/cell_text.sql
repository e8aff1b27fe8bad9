CREATE FUNCTION prepare.to_text(value anyelement) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.to_text IS 'the text of a value, the same under any setting';
