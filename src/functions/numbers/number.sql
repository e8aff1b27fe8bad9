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

