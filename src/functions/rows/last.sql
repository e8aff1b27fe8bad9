CREATE FUNCTION prepare.take_latest(anyelement, anyelement) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_take_latest' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.take_latest IS 'internal: the second argument';

CREATE AGGREGATE prepare.last(anyelement) (
    STYPE = anyelement, SFUNC = prepare.take_latest, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.last(anyelement) IS 'the last value, even if it is NULL';

-- The executor skips NULLs for a strict transition function.
CREATE FUNCTION prepare.take_latest_filled(anyelement, anyelement) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_take_latest' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.take_latest_filled IS 'internal: the second argument';

CREATE AGGREGATE prepare.last_filled(anyelement) (
    STYPE = anyelement, SFUNC = prepare.take_latest_filled, PARALLEL = SAFE);
COMMENT ON AGGREGATE prepare.last_filled(anyelement) IS 'the last value that is not NULL';

