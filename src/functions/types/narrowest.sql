CREATE FUNCTION prepare.text_fits(cell text) RETURNS int AS 'MODULE_PATHNAME',
	'prepare_text_fits' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.text_fits
	IS 'internal: a bit for each type that holds the text without loss, for bit_and()';
