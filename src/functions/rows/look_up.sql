CREATE FUNCTION prepare.look_up(key text, pairs text[]) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_look_up' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.look_up IS 'internal: the element after a key, in pairs of key and value';
