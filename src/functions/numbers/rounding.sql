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

