CREATE FUNCTION prepare.exact_add(internal, double precision) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_add IS 'internal: adds a value to a sum';

CREATE FUNCTION prepare.exact_remove(internal, double precision) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_remove' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_remove IS 'internal: takes a value out of a sum';

CREATE FUNCTION prepare.exact_add_square(internal, double precision) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_add_square' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_add_square IS 'internal: adds a value and its square';

CREATE FUNCTION prepare.exact_remove_square(internal, double precision) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_remove_square' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_remove_square IS 'internal: takes out a value and its square';

CREATE FUNCTION prepare.exact_combine(internal, internal) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_combine IS 'internal: adds two sums';

CREATE FUNCTION prepare.exact_serialize(internal) RETURNS bytea
AS 'MODULE_PATHNAME', 'prepare_exact_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_serialize IS 'internal: packs a sum for another process';

CREATE FUNCTION prepare.exact_deserialize(bytea, internal) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_exact_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_deserialize IS 'internal: unpacks a sum';

CREATE FUNCTION prepare.exact_sum_final(internal) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_exact_sum_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_sum_final IS 'internal: finishes exact_sum()';

CREATE AGGREGATE prepare.exact_sum(double precision) (
    STYPE = internal, SSPACE = 128, SFUNC = prepare.exact_add,
    FINALFUNC = prepare.exact_sum_final,
    MSTYPE = internal, MSFUNC = prepare.exact_add, MINVFUNC = prepare.exact_remove,
    MFINALFUNC = prepare.exact_sum_final,
    COMBINEFUNC = prepare.exact_combine, SERIALFUNC = prepare.exact_serialize,
    DESERIALFUNC = prepare.exact_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.exact_sum(double precision) IS
    'the sum, the same in any order of the rows; NULL if it is too large';

CREATE FUNCTION prepare.exact_avg_final(internal) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_exact_avg_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_avg_final IS 'internal: finishes exact_avg()';

CREATE AGGREGATE prepare.exact_avg(double precision) (
    STYPE = internal, SSPACE = 128, SFUNC = prepare.exact_add,
    FINALFUNC = prepare.exact_avg_final,
    MSTYPE = internal, MSFUNC = prepare.exact_add, MINVFUNC = prepare.exact_remove,
    MFINALFUNC = prepare.exact_avg_final,
    COMBINEFUNC = prepare.exact_combine, SERIALFUNC = prepare.exact_serialize,
    DESERIALFUNC = prepare.exact_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.exact_avg(double precision) IS
    'the mean, the same in any order of the rows; NULL if it is too large';

CREATE FUNCTION prepare.exact_variance_final(internal) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_exact_variance_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_variance_final IS 'internal: finishes exact_variance()';

CREATE AGGREGATE prepare.exact_variance(double precision) (
    STYPE = internal, SSPACE = 256, SFUNC = prepare.exact_add_square,
    FINALFUNC = prepare.exact_variance_final,
    MSTYPE = internal, MSFUNC = prepare.exact_add_square, MINVFUNC = prepare.exact_remove_square,
    MFINALFUNC = prepare.exact_variance_final,
    COMBINEFUNC = prepare.exact_combine, SERIALFUNC = prepare.exact_serialize,
    DESERIALFUNC = prepare.exact_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.exact_variance(double precision) IS
    'the sample variance, the same in any order of the rows; NULL if it is too large';

CREATE FUNCTION prepare.exact_stddev_final(internal) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_exact_stddev_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.exact_stddev_final IS 'internal: finishes exact_stddev()';

CREATE AGGREGATE prepare.exact_stddev(double precision) (
    STYPE = internal, SSPACE = 256, SFUNC = prepare.exact_add_square,
    FINALFUNC = prepare.exact_stddev_final,
    MSTYPE = internal, MSFUNC = prepare.exact_add_square, MINVFUNC = prepare.exact_remove_square,
    MFINALFUNC = prepare.exact_stddev_final,
    COMBINEFUNC = prepare.exact_combine, SERIALFUNC = prepare.exact_serialize,
    DESERIALFUNC = prepare.exact_deserialize, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.exact_stddev(double precision) IS
    'the sample standard deviation, the same in any order of the rows; NULL if it is too large';

