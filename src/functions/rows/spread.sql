CREATE FUNCTION prepare.spread(pairs text[], columns text[]) RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_spread' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.spread IS 'internal: the last value for each column in {name, value, ...}, then the first name that has a value and no column';

CREATE FUNCTION prepare.tally(names text[], columns text[]) RETURNS bigint[]
AS 'MODULE_PATHNAME', 'prepare_tally' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.tally IS 'internal: how often each column is named, then how many names have no column';

CREATE FUNCTION prepare.column_number(name text, columns text[]) RETURNS int
AS 'MODULE_PATHNAME', 'prepare_column_number' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.column_number IS 'internal: the position of a name from 1; one past the last if it has no column, and NULL if it is empty';

CREATE FUNCTION prepare.first_unknown(names text[], columns text[]) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_first_unknown' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.first_unknown IS 'internal: the first name that has no column';

CREATE FUNCTION prepare.split_trimmed(cell text, separator text, trim_spaces boolean, keep_empty boolean)
RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_split_trimmed' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.split_trimmed IS 'internal: the pieces between separators, with NULL for an empty one; NULL if there are none';

