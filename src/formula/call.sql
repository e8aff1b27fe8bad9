-- The first argument gives only the result's type.  The inputs are the formula's $1, $2, ...
-- A comment at the start of the formula names its step in errors.
CREATE FUNCTION prepare.evaluate(result anyelement, formula text, VARIADIC inputs "any")
RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_evaluate' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION prepare.evaluate IS 'internal: the value of a formula over its inputs';

CREATE FUNCTION prepare.evaluate_in_order(result anyelement, formula text, VARIADIC inputs "any")
RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_evaluate_in_order' LANGUAGE c WINDOW IMMUTABLE PARALLEL SAFE COST 4;
COMMENT ON FUNCTION prepare.evaluate_in_order IS 'internal: the value of a formula that reads earlier rows';

