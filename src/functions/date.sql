CREATE FUNCTION prepare.to_date(cell text) RETURNS date
AS 'MODULE_PATHNAME', 'prepare_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_date IS 'the UTC day of a date in a standard form, or NULL';

CREATE FUNCTION prepare.to_timestamp(cell text) RETURNS timestamp
AS 'MODULE_PATHNAME', 'prepare_to_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_timestamp IS 'the UTC time of a date in a standard form, or NULL';

CREATE FUNCTION prepare.to_timestamptz(cell text) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'prepare_to_timestamptz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_timestamptz IS 'the instant of a date in a standard form, or NULL';

