CREATE FUNCTION prepare.country_name(code text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_country_name' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION prepare.country_name IS 'the English name for a two-letter country code';

CREATE FUNCTION prepare.country_code3(code text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_country_code3' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 1;
COMMENT ON FUNCTION prepare.country_code3 IS 'the three-letter code for a two-letter country code';

