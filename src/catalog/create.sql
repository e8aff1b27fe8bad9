CREATE FUNCTION prepare.create_recipe(name text, source regclass, script text,
    options jsonb DEFAULT '{}', replace boolean DEFAULT false)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_create_recipe' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.create_recipe(text, regclass, text, jsonb, boolean)
IS 'compiles a script over a source into a view';

CREATE FUNCTION prepare.create_recipe(name text, source regclass, script jsonb,
    options jsonb DEFAULT '{}', replace boolean DEFAULT false)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_create_recipe' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.create_recipe(text, regclass, jsonb, jsonb, boolean)
IS 'compiles a script over a source into a view';

CREATE FUNCTION prepare.preview(source regclass, script text, options jsonb DEFAULT '{}',
    max_rows int DEFAULT 20, upto_step int DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_preview' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.preview(regclass, text, jsonb, int, int)
IS 'puts the first rows of a result in the temporary view "preview"';

CREATE FUNCTION prepare.preview(source regclass, script jsonb, options jsonb DEFAULT '{}',
    max_rows int DEFAULT 20, upto_step int DEFAULT NULL)
RETURNS SETOF prepare.report
AS 'MODULE_PATHNAME', 'prepare_preview' LANGUAGE c ROWS 10;
COMMENT ON FUNCTION prepare.preview(regclass, jsonb, jsonb, int, int)
IS 'puts the first rows of a result in the temporary view "preview"';

