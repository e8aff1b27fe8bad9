-- A type, since the result's "target" is not the argument of that name.
CREATE TYPE prepare.build_result AS (target regclass, rows bigint, duration interval);
COMMENT ON TYPE prepare.build_result IS 'what a build wrote';

CREATE FUNCTION prepare.build(recipe regclass, target text, mode text DEFAULT 'create')
RETURNS prepare.build_result
AS 'MODULE_PATHNAME', 'prepare_build' LANGUAGE c;
COMMENT ON FUNCTION prepare.build IS 'writes the rows of a recipe to a table';

CREATE FUNCTION prepare.run(source regclass, script text, target text,
    options jsonb DEFAULT '{}', mode text DEFAULT 'create')
RETURNS prepare.build_result
AS 'MODULE_PATHNAME', 'prepare_run' LANGUAGE c;
COMMENT ON FUNCTION prepare.run(regclass, text, text, jsonb, text)
IS 'writes the result of a script to a table, and keeps no recipe';

CREATE FUNCTION prepare.run(source regclass, script jsonb, target text,
    options jsonb DEFAULT '{}', mode text DEFAULT 'create')
RETURNS prepare.build_result
AS 'MODULE_PATHNAME', 'prepare_run' LANGUAGE c;
COMMENT ON FUNCTION prepare.run(regclass, jsonb, text, jsonb, text)
IS 'writes the result of a script to a table, and keeps no recipe';

