CREATE FUNCTION prepare.round_number(value double precision, places integer DEFAULT 0,
                                     mode text DEFAULT 'ROUND', digits integer DEFAULT 0)
RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_round_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.round_number(double precision, integer, text, integer) IS
    'rounds to significant digits, then to decimal places; ties go away from zero';

CREATE FUNCTION prepare.round_number(value text, places integer DEFAULT 0,
                                     mode text DEFAULT 'ROUND', digits integer DEFAULT 0)
RETURNS text
AS 'MODULE_PATHNAME', 'prepare_round_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.round_number(text, integer, text, integer) IS
    'rounds a number written as text; other text stays as it is';

CREATE FUNCTION prepare.to_double(cell text, notation text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_to_double_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_double(text, text) IS
    'a number in the notation RAW, EN, FR, IT, CH or BEST_GUESS, or NULL';

CREATE FUNCTION prepare.to_numeric(cell text, notation text) RETURNS numeric
AS 'MODULE_PATHNAME', 'prepare_to_numeric_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_numeric(text, text) IS
    'a number in the notation RAW, EN, FR, IT, CH or BEST_GUESS with every digit kept, or NULL';

CREATE FUNCTION prepare.convert_number(cell text, from_notation text, to_notation text)
RETURNS text
AS 'MODULE_PATHNAME', 'prepare_convert_number' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.convert_number IS 'a number rewritten in another notation, or NULL';

CREATE FUNCTION prepare.bin_label(cell text, width text, origin text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_bin_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.bin_label(text, text, text) IS
    'internal: the bounds of the bin that a number is in';

CREATE FUNCTION prepare.bin_label(cell double precision, width text, origin text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_bin_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.bin_label(double precision, text, text) IS
    'internal: the bounds of the bin that a number is in';

