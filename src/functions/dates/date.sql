CREATE FUNCTION prepare.to_date(cell text) RETURNS date
AS 'MODULE_PATHNAME', 'prepare_to_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_date IS 'the UTC day of a date in a standard form, or NULL';

CREATE FUNCTION prepare.to_timestamp(cell text) RETURNS timestamp
AS 'MODULE_PATHNAME', 'prepare_to_timestamp' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_timestamp IS 'the UTC time of a date in a standard form, or NULL';

CREATE FUNCTION prepare.to_timestamptz(cell text) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'prepare_to_timestamptz' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_timestamptz IS 'the instant of a date in a standard form, or NULL';

CREATE FUNCTION prepare.is_instant(cell text) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_is_instant' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.is_instant IS
    'internal: is it a date in a standard form, with a zone?';

CREATE FUNCTION prepare.parse_date(
    cell text, pattern text, lang text DEFAULT 'auto', first_year integer DEFAULT 1970
) RETURNS date
AS 'MODULE_PATHNAME', 'prepare_parse_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.parse_date IS 'the day that text gives by a Joda pattern, or NULL';

CREATE FUNCTION prepare.parse_timestamp(
    cell text, pattern text, lang text DEFAULT 'auto', first_year integer DEFAULT 1970
) RETURNS timestamp
AS 'MODULE_PATHNAME', 'prepare_parse_timestamp'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.parse_timestamp IS
    'the wall-clock time that text gives by a Joda pattern, or NULL';

CREATE FUNCTION prepare.parse_timestamptz(
    cell text, pattern text, lang text DEFAULT 'auto', zone text DEFAULT 'UTC',
    first_year integer DEFAULT 1970
) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'prepare_parse_timestamptz'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.parse_timestamptz IS
    'the instant that text gives by a Joda pattern, or NULL';

CREATE FUNCTION prepare.first_short_year() RETURNS integer
AS 'MODULE_PATHNAME', 'prepare_first_short_year' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.first_short_year IS
    '80 years ago: where Joda starts reading two-digit years';

CREATE FUNCTION prepare.format_date(
    value anycompatible, pattern text, lang text DEFAULT 'auto', zone text DEFAULT 'UTC'
) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_format_date' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.format_date IS 'a date written by a Joda pattern';

CREATE FUNCTION prepare.to_local_time(value anycompatible, zone text) RETURNS timestamp
AS 'MODULE_PATHNAME', 'prepare_to_local_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.to_local_time IS 'the wall-clock time of an instant in a zone';

CREATE FUNCTION prepare.from_local_time(value anycompatible, zone text) RETURNS timestamptz
AS 'MODULE_PATHNAME', 'prepare_from_local_time'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.from_local_time IS 'the instant of a wall-clock time in a zone';

CREATE FUNCTION prepare.from_unix_time(count bigint, milliseconds boolean DEFAULT false)
RETURNS timestamptz
AS 'MODULE_PATHNAME', 'prepare_from_unix_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.from_unix_time IS
    'the instant so many seconds, or milliseconds, after 1970';

CREATE FUNCTION prepare.date_field(value anycompatible, field text, zone text DEFAULT 'UTC')
RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_date_field' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.date_field IS 'one field of a date, such as its ISO week';

CREATE FUNCTION prepare.date_add(value anycompatible, amount bigint, unit text)
RETURNS anycompatible
AS 'MODULE_PATHNAME', 'prepare_date_add' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.date_add IS 'a date plus some units, in UTC; NULL if out of range';

CREATE FUNCTION prepare.date_truncate(value anycompatible, unit text) RETURNS anycompatible
AS 'MODULE_PATHNAME', 'prepare_date_truncate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.date_truncate IS 'the start of the unit that holds a date, in UTC';

-- With one polymorphic type, a date beside a timestamptz would be cast by the TimeZone.
CREATE FUNCTION prepare.date_difference(start "any", finish "any", unit text) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_date_difference'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.date_difference IS 'the whole units from one date to another';

CREATE FUNCTION prepare.working_difference(
    start "any", finish "any", sorted_holidays date[], calendar text, skip_weekends boolean,
    unit text, zone text
) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_working_difference'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.working_difference IS
    'internal: date_difference() without the time on days off';

CREATE FUNCTION prepare.is_weekend(day date, calendar text) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_is_weekend' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.is_weekend IS 'internal: is the day in that country''s weekend?';

