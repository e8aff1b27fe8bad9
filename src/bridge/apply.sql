-- The planner calls this before it plans a Python step, which loads the library and its hooks.
CREATE FUNCTION prepare.apply_support(internal) RETURNS internal
AS 'MODULE_PATHNAME', 'prepare_apply_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION prepare.apply_support IS 'internal: planner support for Python steps';

CREATE FUNCTION prepare.apply(result anyelement, step regprocedure, VARIADIC signature_and_cells "any")
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'prepare_apply' LANGUAGE c IMMUTABLE PARALLEL SAFE
COST 10 ROWS 1 SUPPORT prepare.apply_support;
COMMENT ON FUNCTION prepare.apply IS 'internal: runs a row-wise Python step';

CREATE FUNCTION prepare.apply_in_order(result anyelement, step regprocedure,
                                       VARIADIC signature_and_cells "any")
RETURNS SETOF anyelement
AS 'MODULE_PATHNAME', 'prepare_apply' LANGUAGE c VOLATILE PARALLEL RESTRICTED
COST 2 ROWS 1 SUPPORT prepare.apply_support;
COMMENT ON FUNCTION prepare.apply_in_order IS 'internal: runs a Python step that may keep state';

CREATE FUNCTION prepare.field(result record, number int, type anyelement) RETURNS anyelement
AS 'MODULE_PATHNAME', 'prepare_field' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.field IS 'internal: one of the outputs of a Python step';

