-- Editing a recipe, and what an edit keeps
\pset null '(null)'
CREATE ROLE regress_author;
CREATE ROLE regress_reader;
CREATE SCHEMA edit;
GRANT USAGE ON SCHEMA edit TO PUBLIC;
SET search_path = edit, public;
CREATE TABLE t (id int PRIMARY KEY, a text, b text COLLATE "C");
INSERT INTO t VALUES (1, 'x', 'p'), (2, '', 'q'), (3, 'z', NULL);
GRANT SELECT ON t TO regress_author;

CREATE FUNCTION copy_of(input text, output text) RETURNS jsonb LANGUAGE sql
RETURN prepare.step('ColumnCopier', jsonb_build_object('inputColumn', input, 'outputColumn', output));
CREATE FUNCTION without(name text) RETURNS jsonb LANGUAGE sql
RETURN prepare.step('ColumnsSelector', jsonb_build_object('columns', ARRAY[name]));

-- steps are added, replaced and removed by the report's numbers
SELECT count(*) FROM prepare.create_recipe('r', 't', '[]');
SELECT step, type FROM prepare.add_step('r', copy_of('a', 'a2'));
SELECT step, type FROM prepare.add_step('r', '{"type": "RemoveRowsOnEmpty", "params": {"columns": ["a"]}}', before => 1);
SELECT step, type FROM prepare.add_step('r', without('a'), before => 3);
SELECT * FROM r ORDER BY id;
SELECT step, type, rows_out FROM prepare.explain('r', count_rows => true);
SELECT step, type FROM prepare.set_step('r', 3, copy_of('id', 'n') || without('b'));
SELECT step, type FROM prepare.remove_step('r', 1);
SELECT * FROM r ORDER BY id;

-- a failed edit changes nothing
SELECT prepare.remove_step('r', 0);
SELECT prepare.set_step('r', 4, '[]');
SELECT prepare.add_step('r', '[]', before => 5);
SELECT prepare.remove_step('r', NULL);
SELECT prepare.add_step(NULL, '[]');
SELECT prepare.add_step('t', '[]');
SELECT prepare.add_step('r', copy_of('nope', 'x'));
SELECT columns_of('r');

-- groups are kept, with their names; a step joins the group of the one it goes before
SELECT count(*) FROM prepare.create_recipe('grouped', 't', jsonb_build_array(
    jsonb_build_object('metaType', 'GROUP', 'name', 'two', 'steps', copy_of('a', 'c1') || copy_of('a', 'c2')),
    jsonb_build_object('metaType', 'GROUP', 'name', 'lone', 'steps', copy_of('a', 'c3')->0)));
SELECT count(*) FROM prepare.add_step('grouped', copy_of('a', 'c4'), before => 3);
SELECT count(*) FROM prepare.set_step('grouped', 2, copy_of('a', 'c5'));
SELECT count(*) FROM prepare.remove_step('grouped', 1);
SELECT count(*) FROM prepare.add_step('grouped', copy_of('a', 'c6'));
SELECT node->>'name' AS "group", jsonb_path_query_array(node, 'strict $.**.outputColumn') AS outputs
FROM prepare.recipes, jsonb_array_elements(script->'steps') AS node WHERE recipe = 'grouped'::regclass;
DROP VIEW grouped;

-- Columns move and go, and the view keeps all that hangs on it.  Its owner needs no CREATE.
SELECT count(*) FROM prepare.create_recipe('r', 't', '[]', replace => true);
ALTER VIEW r OWNER TO regress_author;
ALTER VIEW r SET (security_barrier, security_invoker);
GRANT INSERT ON r TO regress_reader;
GRANT SELECT (a, b) ON r TO regress_reader WITH GRANT OPTION;
SET ROLE regress_reader;
GRANT SELECT (b) ON r TO PUBLIC;
RESET ROLE;
COMMENT ON VIEW r IS 'the view';
COMMENT ON COLUMN r.a IS 'goes';
COMMENT ON COLUMN r.b IS 'stays';
CREATE RULE ignore_updates AS ON UPDATE TO r DO INSTEAD NOTHING;
CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER skip INSTEAD OF INSERT ON r FOR EACH ROW EXECUTE FUNCTION skip();
SELECT 'r'::regclass::oid AS before \gset
SELECT count(*) FROM prepare.add_step('r', copy_of('id', 'n') || copy_of('id', 'm') || without('a'));
SELECT oid = :before AS same_view, relowner::regrole, reloptions, obj_description(oid, 'pg_class'),
       has_table_privilege('regress_reader', oid, 'INSERT') AS may_insert
FROM pg_class WHERE oid = 'r'::regclass;
SELECT attnum, attname, attacl, col_description(attrelid, attnum)
FROM pg_attribute WHERE attrelid = 'r'::regclass ORDER BY attnum;
SELECT objsubid FROM pg_shdepend
WHERE objid = 'r'::regclass AND refobjid = 'regress_reader'::regrole ORDER BY 1;
INSERT INTO r VALUES (9);
UPDATE r SET id = 9;
DELETE FROM r;
SELECT * FROM r ORDER BY id;

-- only the owner edits, and reads with no more than the owner's privileges
CREATE TABLE secret (LIKE t);
SELECT prepare.refresh('r', 'secret');
SET ROLE regress_reader;
SELECT prepare.refresh('r');
SELECT prepare.remove_step('r', 1);
RESET ROLE;
DROP VIEW r;

-- a source that gains row security makes the view security_invoker, for good
SELECT count(*) FROM prepare.create_recipe('r', 'secret', '[]');
ALTER TABLE secret ENABLE ROW LEVEL SECURITY;
SELECT count(*) FROM prepare.refresh('r');
SELECT count(*) FROM prepare.create_recipe('r', 't', '[]', replace => true);
SELECT reloptions FROM pg_class WHERE oid = 'r'::regclass;

-- dependent recipes follow, each as its own owner
SELECT count(*) FROM prepare.create_recipe('second', 'r', copy_of('b', 'b2'));
SELECT count(*) FROM prepare.create_recipe('third', 'second', without('id'));
GRANT SELECT ON second, t TO regress_author;
ALTER VIEW third OWNER TO regress_author;
SELECT count(*) FROM prepare.add_step('r', copy_of('id', 'n') || without('a'));
SELECT * FROM third ORDER BY n;
SELECT prepare.add_step('r', without('b'));
REVOKE SELECT ON second FROM regress_author;
SELECT prepare.refresh('r');
GRANT SELECT ON second TO regress_author;

-- a loop over the catalogue finds every recipe still there
ALTER TABLE t ADD c int;
SELECT recipe, (SELECT count(*) FROM prepare.refresh(recipe)) FROM prepare.recipes ORDER BY recipe::text;
SELECT columns_of('third');

-- cycles, and temporary inputs of permanent recipes, are refused
CREATE VIEW plain AS SELECT * FROM second;
SELECT prepare.refresh('r', 'r');
SELECT prepare.refresh('r', 'plain');
SELECT prepare.create_recipe('r', 'second', '[]', replace => true);
CREATE TEMP TABLE scratch (LIKE t);
SELECT prepare.refresh('r', 'scratch');

-- While something else depends on a recipe, its new columns go last; sql() says the same.
SELECT count(*) FROM prepare.add_step('r', copy_of('id', 'late'));
SELECT columns_of('r') UNION ALL SELECT columns_of('second');
SELECT prepare.sql('second') AS query \gset
SELECT * FROM (:query) AS result ORDER BY id;
CREATE FUNCTION takes_row(second) RETURNS int LANGUAGE sql RETURN 1;
SELECT prepare.add_step('second', without('c'));
SELECT prepare.add_step('r', copy_of('b', 'n'));

-- the flow has what recipes read and what reads them, and nothing else
CREATE VIEW unrelated AS SELECT * FROM t;
CREATE MATERIALIZED VIEW kept AS SELECT id FROM plain;
SELECT count(*) FROM prepare.create_recipe('last', 'kept', '[]');
SELECT * FROM prepare.flow ORDER BY input::text, output::text;
DROP VIEW last;
DROP MATERIALIZED VIEW kept;
DROP VIEW plain;
DROP FUNCTION takes_row;

-- with those gone, columns return to the script's order; a preview is no obstacle
SELECT count(*) FROM prepare.preview('second', '[]');
SELECT count(*) FROM prepare.add_step('second', without('c'));
SELECT columns_of('second');

-- an edit may run inside a command that an event trigger watches
CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql
AS 'BEGIN PERFORM FROM pg_event_trigger_ddl_commands(); END';
CREATE EVENT TRIGGER watch ON ddl_command_end EXECUTE FUNCTION watch();
CREATE TABLE report AS SELECT * FROM prepare.add_step('r', without('late'));
SELECT columns_of('third');

SET client_min_messages = warning;
DROP EVENT TRIGGER watch;
DROP SCHEMA edit CASCADE;
DROP ROLE regress_author, regress_reader;
