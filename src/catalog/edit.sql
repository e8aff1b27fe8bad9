CREATE FUNCTION prepare.add_step(recipe regclass, script text, before int DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_add_step' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.add_step(regclass, text, int)
IS 'adds steps to a recipe, at the end or before a step';

CREATE FUNCTION prepare.add_step(recipe regclass, script jsonb, before int DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_add_step' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.add_step(regclass, jsonb, int)
IS 'adds steps to a recipe, at the end or before a step';

CREATE FUNCTION prepare.set_step(recipe regclass, step int, script text)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_set_step' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.set_step(regclass, int, text)
IS 'replaces one step of a recipe';

CREATE FUNCTION prepare.set_step(recipe regclass, step int, script jsonb)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_set_step' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.set_step(regclass, int, jsonb)
IS 'replaces one step of a recipe';

CREATE FUNCTION prepare.remove_step(recipe regclass, step int)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_remove_step' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.remove_step IS 'removes one step from a recipe';

CREATE FUNCTION prepare.refresh(recipe regclass, source regclass DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_refresh' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.refresh
IS 'compiles a recipe''s script again, optionally over another source';

