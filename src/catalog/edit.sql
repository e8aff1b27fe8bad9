CREATE FUNCTION prepare.refresh(recipe regclass, source regclass DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_refresh' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.refresh
IS 'compiles a recipe''s script again, optionally over another source';

