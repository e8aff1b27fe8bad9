CREATE FUNCTION prepare.to_double(cell text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_to_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_double(text) IS 'a plain decimal number, or NULL';

CREATE FUNCTION prepare.to_bigint(cell text) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_to_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_bigint IS 'a plain integer, or NULL';

CREATE FUNCTION prepare.to_numeric(cell text) RETURNS numeric
AS 'MODULE_PATHNAME', 'prepare_to_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_numeric(text) IS 'a plain decimal number with every digit kept, or NULL';

CREATE FUNCTION prepare.to_boolean(cell text) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_to_boolean' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_boolean IS 'true, t, yes, y, 1 or their opposites in any case, or NULL';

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

