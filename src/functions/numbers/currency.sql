CREATE FUNCTION prepare.currency_code(price text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_currency_code' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.currency_code IS 'the ISO 4217 code of an amount with a symbol or code';

CREATE FUNCTION prepare.currency_amount(price text) RETURNS double precision
AS 'MODULE_PATHNAME', 'prepare_currency_amount' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.currency_amount IS 'the number in an amount with a symbol or code';

CREATE FUNCTION prepare.currency_digits(price text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_currency_digits' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.currency_digits IS 'the number in an amount with a symbol or code, as written';

