CREATE FUNCTION prepare.calculate(a double precision, operator "char", b double precision)
RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_calculate_double' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.calculate(double precision, "char", double precision) IS
    'internal: a + b, a - b, a * b or a / b; NULL on overflow or a zero divisor';

CREATE FUNCTION prepare.calculate(a numeric, operator "char", b numeric) RETURNS numeric
AS 'MODULE_PATHNAME', 'prepare_calculate_numeric' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.calculate(numeric, "char", numeric) IS
    'internal: a + b, a - b, a * b or a / b; NULL on overflow or a zero divisor';

CREATE FUNCTION prepare.mean_of(VARIADIC numbers "any") RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_mean_of' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.mean_of IS
    'internal: the mean of the finite floats, given singly or in arrays';

