CREATE FUNCTION prepare.limit_jit_support(internal) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_limit_jit_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION prepare.limit_jit_support IS 'internal: planner support for limit_jit';

-- Not immutable, or the planner would call it without asking the support function.
CREATE FUNCTION prepare.limit_jit() RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_limit_jit' LANGUAGE c STABLE PARALLEL SAFE
SUPPORT prepare.limit_jit_support;
COMMENT ON FUNCTION prepare.limit_jit IS
    'true; a query that calls it is compiled by JIT only if it handles ten million rows';

