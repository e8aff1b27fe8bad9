CREATE FUNCTION prepare.latest_step(internal, anyelement, bigint) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_latest_step' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.latest_step IS 'internal: transition function of latest()';

CREATE FUNCTION prepare.latest_final(internal, anyelement, bigint) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_latest_final' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.latest_final IS 'internal: final function of latest()';

CREATE AGGREGATE prepare.latest(anyelement, bigint) (
    SFUNC = prepare.latest_step, STYPE = internal, SSPACE = 64,
    FINALFUNC = prepare.latest_final, FINALFUNC_EXTRA, PARALLEL = SAFE
);
COMMENT ON AGGREGATE prepare.latest(anyelement, bigint) IS 'internal: the value at the greatest position';

