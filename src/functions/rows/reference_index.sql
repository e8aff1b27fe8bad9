-- Not in workers: the leader would build the index for them whether they need it or not.
-- Costly enough to limit JIT, which the cost of an index that is never built would bring on.
CREATE FUNCTION prepare.is_worth_indexing(reference regclass, rows_per_search int) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_is_worth_indexing' LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED COST 50;
COMMENT ON FUNCTION prepare.is_worth_indexing IS 'internal: true once a query has called it for every so many rows of the table';

CREATE TYPE prepare.ip_location AS (
    continent_code text, country_code text, region text, region_code text, region_hierarchy text,
    city text, postal_code text, latitude double precision, longitude double precision, timezone text
);

CREATE FUNCTION prepare.index_locations_step(internal, inet, inet, prepare.ip_location) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_index_locations_step' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.index_locations_step IS 'internal: transition function of index_locations()';

CREATE AGGREGATE prepare.index_locations(first_ip inet, last_ip inet, location prepare.ip_location) (
    SFUNC = prepare.index_locations_step, STYPE = internal,
    FINALFUNC = prepare.range_index_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
);
COMMENT ON AGGREGATE prepare.index_locations(inet, inet, prepare.ip_location) IS 'internal: indexes ranges of IPv4 addresses';

CREATE FUNCTION prepare.find_location(index prepare.range_index, address inet) RETURNS prepare.ip_location
AS 'MODULE_PATHNAME', 'prepare_find_location' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.find_location IS 'internal: where an IPv4 address is';

CREATE FUNCTION prepare.index_rates_step(internal, text, date, numeric) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_index_rates_step' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.index_rates_step IS 'internal: transition function of index_rates()';

CREATE AGGREGATE prepare.index_rates(currency text, day date, rate numeric) (
    SFUNC = prepare.index_rates_step, STYPE = internal,
    FINALFUNC = prepare.range_index_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
);
COMMENT ON AGGREGATE prepare.index_rates(text, date, numeric) IS 'internal: indexes exchange rates';

CREATE FUNCTION prepare.find_rate(index prepare.range_index, currency text, day date) RETURNS numeric
AS 'MODULE_PATHNAME', 'prepare_find_rate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.find_rate IS 'internal: the latest rate on or before a day, or 0';

