CREATE FUNCTION prepare.median_add(internal, double precision) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_median_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.median_add IS 'internal: keeps a value for median()';

CREATE FUNCTION prepare.median_final(internal) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_median_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.median_final IS 'internal: finishes median()';

-- An ordered-set aggregate is never hashed, so only one group's values are held at a time.
CREATE AGGREGATE prepare.median(ORDER BY double precision) (
    STYPE = internal, SFUNC = prepare.median_add, FINALFUNC = prepare.median_final, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.median(ORDER BY double precision) IS
    'the middle value, or the midpoint of the two middle values';

