CREATE FUNCTION prepare.run_number(anyelement) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_run_number' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.run_number IS 'internal: counts up at each row whose value is distinct from the one before';

