-- Only the function below can make a value of this type, so it can be trusted.
CREATE TYPE prepare.range_index;

CREATE FUNCTION prepare.range_index_in(cstring) RETURNS prepare.range_index
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.range_index_in IS 'internal: raises an error';

CREATE FUNCTION prepare.range_index_out(prepare.range_index) RETURNS cstring
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.range_index_out IS 'internal: raises an error';

CREATE TYPE prepare.range_index (
    INPUT = prepare.range_index_in, OUTPUT = prepare.range_index_out, ALIGNMENT = double
);

CREATE FUNCTION prepare.range_index_final(internal) RETURNS prepare.range_index
AS 'MODULE_PATHNAME', 'prepare_range_index_final' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.range_index_final IS 'internal: final function of index_locations() and index_rates()';

