CREATE FUNCTION prepare.random_words(cell text, words jsonb) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_random_words' LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.random_words IS 'internal: replaces each word by a random one of a list';

