-- Those that raise on purpose are volatile as reject() is.
CREATE FUNCTION prepare.spread(pairs text[], columns text[], problem text, remedy text) RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_spread' LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.spread IS 'internal: the last value for each column in {name, value, ...}';

CREATE FUNCTION prepare.json_spread(
    cell text, columns text[], problem text, remedy text,
    max_depth int, separator text, open_arrays boolean, null_as_empty boolean)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_spread' LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_spread(text, text[], text, text, int, text, boolean, boolean) IS 'internal: spread() of json_flatten()';

CREATE FUNCTION prepare.json_spread(
    cell jsonb, columns text[], problem text, remedy text,
    max_depth int, separator text, open_arrays boolean, null_as_empty boolean)
RETURNS text[] AS 'MODULE_PATHNAME', 'prepare_json_spread' LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.json_spread(jsonb, text[], text, text, int, text, boolean, boolean) IS 'internal: spread() of json_flatten()';

CREATE FUNCTION prepare.cell_at(cells text[], column_number int) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_cell_at' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.cell_at IS 'internal: one cell from spread()';

CREATE FUNCTION prepare.tally(names text[], columns text[], problem text, remedy text, count_repeats boolean)
RETURNS bigint[]
AS 'MODULE_PATHNAME', 'prepare_tally' LANGUAGE c VOLATILE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.tally IS 'internal: how often each column is named';

CREATE FUNCTION prepare.tallied(tally bigint[], column_number int) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_tallied' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.tallied IS 'internal: one count from tally(), or NULL for 0';

CREATE FUNCTION prepare.column_number(name text, columns text[], problem text, remedy text) RETURNS int
AS 'MODULE_PATHNAME', 'prepare_column_number' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.column_number IS 'internal: the position of a name among the columns, from 1; NULL if it is empty';

