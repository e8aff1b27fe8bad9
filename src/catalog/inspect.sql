CREATE FUNCTION prepare.explain(source regclass, script text, options jsonb DEFAULT '{}')
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_explain_script' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.explain(regclass, text, jsonb)
IS 'how each step of a script would run';

CREATE FUNCTION prepare.explain(source regclass, script jsonb, options jsonb DEFAULT '{}')
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_explain_script' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.explain(regclass, jsonb, jsonb)
IS 'how each step of a script would run';

CREATE FUNCTION prepare.explain(recipe regclass, count_rows boolean DEFAULT false)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_explain_recipe' LANGUAGE c STRICT ROWS 10;
COMMENT ON FUNCTION prepare.explain(regclass, boolean)
IS 'how each step of a recipe runs';

CREATE FUNCTION prepare.sql(source regclass, script text, options jsonb DEFAULT '{}')
RETURNS text
AS 'MODULE_PATHNAME', 'prepare_sql_script' LANGUAGE c;
COMMENT ON FUNCTION prepare.sql(regclass, text, jsonb)
IS 'the SELECT that a script compiles to';

CREATE FUNCTION prepare.sql(source regclass, script jsonb, options jsonb DEFAULT '{}')
RETURNS text
AS 'MODULE_PATHNAME', 'prepare_sql_script' LANGUAGE c;
COMMENT ON FUNCTION prepare.sql(regclass, jsonb, jsonb)
IS 'the SELECT that a script compiles to';

CREATE FUNCTION prepare.sql(recipe regclass) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_sql_recipe' LANGUAGE c STRICT;
COMMENT ON FUNCTION prepare.sql(regclass) IS 'the SELECT behind a recipe';

