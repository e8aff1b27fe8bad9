CREATE FUNCTION prepare.bin_label(cell text, width text, origin text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_bin_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.bin_label(text, text, text) IS
    'internal: the bounds of the bin that a number is in';

CREATE FUNCTION prepare.bin_label(cell double precision, width text, origin text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_bin_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.bin_label(double precision, text, text) IS
    'internal: the bounds of the bin that a number is in';

