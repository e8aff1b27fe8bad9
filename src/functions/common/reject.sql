-- Volatile, so that the planner never moves it ahead of an earlier step's filter.
CREATE FUNCTION prepare.reject(problem text, value text, remedy text) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_reject' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.reject IS 'internal: raises an error about a value that would be lost';

