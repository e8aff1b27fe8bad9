-- Stable, because the labels of an enum can change.
CREATE FUNCTION prepare.try_cast(value "any", target anyelement, typmod integer DEFAULT -1)
RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_try_cast' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.try_cast IS
    'the value in the type of the second argument, or NULL if it does not fit';

-- Volatile, so that the planner never moves it ahead of an earlier step's filter.
CREATE FUNCTION prepare.cast_or_reject(value "any", target anyelement, typmod integer,
                                       problem text, remedy text, domain regtype DEFAULT 0)
RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_cast_or_reject' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.cast_or_reject IS
    'internal: as try_cast(), but a value that does not fit is an error';

CREATE FUNCTION prepare.cast_losslessly(cell text, target anyelement) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_cast_losslessly' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.cast_losslessly(text, anyelement) IS
    'internal: as try_cast(), but a text such as 007, which the type would change, does not fit';

CREATE FUNCTION prepare.cast_losslessly(cell text, target anyelement, problem text, remedy text)
RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_cast_losslessly' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.cast_losslessly(text, anyelement, text, text) IS
    'internal: the same, but a text that does not fit is an error';
