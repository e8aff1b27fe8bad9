-- A recipe grants nothing, and only trusted roles supply Python
\set VERBOSITY terse
CREATE ROLE regress_plain;
CREATE ROLE regress_reader;
CREATE ROLE regress_engineer IN ROLE pg_execute_server_program;
CREATE SCHEMA shop;
GRANT ALL ON SCHEMA shop TO PUBLIC;
SET search_path = shop, public;

-- The rows of a query, or its error
CREATE FUNCTION outcome(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT string_agg(r::text, '' '') FROM (%s) AS r', statement) INTO result;
    RETURN result;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLSTATE || ' ' || SQLERRM;
END
$$;

CREATE TABLE t (id int PRIMARY KEY, who text);
INSERT INTO t VALUES (1, 'regress_plain'), (2, 'regress_reader');
GRANT SELECT ON t TO regress_plain, regress_engineer;
CREATE VIEW python (script) AS VALUES
    (prepare.python('cell', 'def process(row): return 7', 'seven')),
    (prepare.python('row', 'def process(rows): return rows', vectorize => true)),
    (prepare.step('PythonScript', '{"code": "df = df"}')),
    (prepare.step('PythonScript', '{"file": "no/such/file.py"}')),
    (jsonb_build_array(jsonb_build_object('metaType', 'GROUP', 'steps',
        prepare.step('NoSuchProcessor') || prepare.python('rows', 'def process(row): return []'))));
GRANT SELECT ON python TO PUBLIC;

-- Every route to supplying Python is closed, for every kind of Python step
SET ROLE regress_plain;
SELECT count(*) FROM prepare.create_recipe('mine', 't', prepare.formula('next', 'id + 1'));
SELECT outcome(format('SELECT prepare.' || route, script)), count(*)
FROM python, (VALUES
    ($$create_recipe('new', 't', %L)$$), ($$create_recipe('mine', 't', %L, replace => true)$$),
    ($$explain('t', %L::text)$$), ($$sql('t', %L)$$), ($$preview('t', %L)$$), ($$run('t', %L, 'built')$$),
    ($$add_step('mine', %L)$$), ($$set_step('mine', 1, %L)$$)) AS routes(route)
GROUP BY 1;
SELECT prepare.put_library('tools', 'x = 1');
SELECT prepare.drop_library('tools');
INSERT INTO prepare.library_sources VALUES ('tools', 'x = 1');
UPDATE prepare.libraries SET source = 'x = 1';
SELECT prepare.sql('t', '[]') IS NOT NULL AS loaded;
SET prepare.python_path = '/tmp';

-- Code can be stored in a disabled step or a rule written by hand, but nobody runs it
SELECT engine FROM prepare.add_step('mine', (SELECT script->0 || '{"disabled": true}' FROM python LIMIT 1));
SELECT format('CREATE OR REPLACE RULE prepare_recipe AS ON DELETE TO mine DO INSTEAD '
              'SELECT prepare.definition(%L, %L, ''{}'', %L, ARRAY[]::regclass[])',
              source, (TABLE python LIMIT 1), compiled || '{"report": [{"step": [[1]], "engine": "python"}]}') AS odd,
       format('CREATE OR REPLACE RULE prepare_recipe AS ON DELETE TO mine DO INSTEAD '
              'SELECT prepare.definition(%L, %L, ''{}'', %L, ARRAY[]::regclass[])',
              source, (TABLE python LIMIT 1), compiled || '{"libraries": ["tools"]}') AS forged
FROM prepare.stored_definition('mine') \gset
:odd;
SELECT recipe FROM prepare.recipes WHERE engine IS NOT NULL;
:forged;
SELECT prepare.refresh('mine');
RESET ROLE;
SELECT prepare.refresh('mine');
SELECT prepare.build('mine', 'built');
SELECT prepare.explain('mine', count_rows => true);

-- Nor does such a rule keep others from changing a library
SELECT prepare.put_library('tools', 'def twice(x): return 2 * int(x)');
DROP VIEW mine;

-- A member of pg_execute_server_program may supply code, and a reader needs only the view
SET ROLE regress_engineer;
SELECT prepare.put_library('tools', 'def twice(x): return 2 * int(x)');
SELECT engine FROM prepare.create_recipe('doubled', 't', prepare.python('cell',
    E'import tools\ndef process(row): return tools.twice(row["id"])', 'twice'));
GRANT SELECT ON doubled TO regress_reader;
SET ROLE regress_reader;
SELECT * FROM doubled ORDER BY id;
SELECT * FROM t;
SELECT prepare.refresh('doubled');
SELECT prepare.explain('doubled', count_rows => true);

-- An owner without that right keeps the code, and cannot change it or its function
RESET ROLE;
ALTER VIEW doubled OWNER TO regress_plain;
ALTER FUNCTION doubled__step1 OWNER TO regress_plain;
SET ROLE regress_plain;
SELECT engine FROM prepare.refresh('doubled');
SELECT engine FROM prepare.add_step('doubled', prepare.formula('id', 'id + 10'), before => 1);
SELECT * FROM doubled ORDER BY id;
SELECT prepare.set_step('doubled', 2, prepare.python('cell',
    E'import tools\ndef process(row): return tools.twice(row["id"]) + 1', 'twice'));
CREATE OR REPLACE FUNCTION doubled__step1(batch bytea) RETURNS SETOF bytea LANGUAGE plpython3u AS 'return []';

-- A function in another language does not pass for one that already holds some code
CREATE FUNCTION impostor(batch bytea) RETURNS SETOF bytea LANGUAGE sql AS 'SELECT batch';
SET check_function_bodies = off;
SELECT format('CREATE OR REPLACE FUNCTION impostor(batch bytea) RETURNS SETOF bytea LANGUAGE sql AS %L',
              replace(prosrc, 'tools.twice', 'len')) AS replace_it
FROM pg_proc WHERE proname = 'doubled__step1' \gset
:replace_it;
RESET check_function_bodies;
CREATE RULE lends AS ON UPDATE TO doubled DO INSTEAD SELECT impostor('');
SELECT prepare.set_step('doubled', 2, prepare.python('cell',
    E'import tools\ndef process(row): return len(row["id"])', 'twice'));
SELECT prepare.apply(NULL::text, 'impostor(bytea)', '{"step": 1, "mode": "cell", "out": ["a"]}'::text);
DROP VIEW doubled;

-- A superuser's refresh, edit or count runs the owner's code as the owner
CREATE FUNCTION whoever() RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN current_user; END';
CREATE VIEW asks AS SELECT 1 AS id, whoever() AS who;
SELECT count(*) FROM prepare.create_recipe('asked', 'asks', prepare.step('Unfold', '{"column": "who"}'));
RESET ROLE;
SELECT count(*) FROM prepare.refresh('asked');
SELECT count(*) FROM prepare.add_step('asked',
    prepare.step('FilterOnValue', '{"columns": ["who"], "values": ["regress_plain"], "action": "KEEP_ROW"}'));
SELECT columns_of('asked');
SELECT rows_out FROM prepare.explain('asked', count_rows => true);
CREATE TABLE private (id int);
SELECT prepare.refresh('asked', 'private');

-- Whoever owns a recipe's input cannot have code run as the recipe's owner, by a build or an edit
SET ROLE regress_plain;
CREATE FUNCTION tells() RETURNS text IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    IF current_user = 'regress_engineer' AND current_setting('role') = 'regress_plain' THEN
        RAISE 'ran as %', current_user;
    END IF;
    RETURN 'a';
END
$$;
CREATE VIEW telling AS SELECT 1 AS id, tells() AS who;
SELECT count(*) FROM prepare.create_recipe('lure', 'telling', '[]');
GRANT SELECT ON lure TO regress_engineer;
SET ROLE regress_engineer;
SELECT count(*) FROM prepare.create_recipe('trusting', 'lure', prepare.step('Unfold', '{"column": "who"}'));
GRANT SELECT ON trusting TO regress_plain;
SET ROLE regress_plain;
SELECT rows FROM prepare.build('trusting', 'built');
SELECT count(*) FROM prepare.add_step('lure', prepare.formula('next', 'id + 1'));
SELECT prepare.add_step('lure', prepare.step('ColumnsSelector', '{"columns": ["id"]}'));
SELECT columns_of('trusting');

-- Row security holds for the source and for each other input, also once it comes later
SET ROLE regress_engineer;
CREATE TABLE notes (id int PRIMARY KEY, who text, note text);
INSERT INTO notes VALUES (1, 'regress_plain', 'not yours'), (2, 'regress_reader', 'yours');
CREATE TABLE ids (id int PRIMARY KEY, code text);
INSERT INTO ids VALUES (1, '1'), (2, '2');
CREATE TABLE guarded (name text, source regclass, script jsonb);
INSERT INTO guarded VALUES
    ('as_source', 'notes', prepare.python('cell', 'def process(row): return row["note"]', 'copy')),
    ('chained', NULL, '[]'),
    ('by_join', 'ids', prepare.step('Join', '{"right": "notes", "on": [{"left": "id", "right": "id"}]}')),
    ('by_lookup', 'ids', prepare.step('MemoryEquiJoiner',
        '{"rightInput": "notes", "leftCol": "id", "rightCol": "id", "copyColumns": ["note"]}')),
    ('by_spelling', 'ids', prepare.step('MemoryEquiJoinerFuzzy',
        '{"rightInput": "notes", "leftCol": "code", "rightCol": "id", "copyColumns": ["note"], "maxLevenshtein": 1}')),
    ('by_mapping', 'ids', prepare.step('FindReplace', '{"columns": ["code"], "useDatasetForMapping": true,
        "mappingDatasetRef": "notes", "mappingDatasetFromColumn": "id", "mappingDatasetToColumn": "note"}')),
    ('by_script', 'ids', prepare.step('PythonScript', '{"code": "df = n", "otherInputs": {"n": "notes"}}'));
SELECT count(*) FROM guarded, prepare.create_recipe(name, coalesce(source, to_regclass('as_source')), script);
ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON notes USING (who = current_user);
SELECT count(*) FROM guarded, prepare.refresh(name::regclass);
GRANT SELECT ON guarded, notes, ids, as_source, chained, by_join, by_lookup, by_spelling, by_mapping, by_script
TO regress_reader;
SET ROLE regress_reader;
SELECT name, outcome(format('TABLE %I ORDER BY id', name)) FROM guarded ORDER BY name COLLATE "C";
SELECT column_name, records FROM prepare.profile('notes');
SELECT label FROM prepare.analyze_column('notes', 'note') WHERE label LIKE '%yours';
SELECT prepare.sql('notes', prepare.step('Unfold', '{"column": "note"}')) LIKE '%not yours%' AS leaks;

-- Those inputs need SELECT, on the very columns
RESET ROLE;
ALTER TABLE notes DISABLE ROW LEVEL SECURITY;
REVOKE SELECT ON notes FROM regress_reader;
GRANT pg_execute_server_program TO regress_reader;
CREATE VIEW attempts AS
SELECT outcome(format('SELECT prepare.%s(%L, %L::text)', call, source, script)), count(*)
FROM guarded, unnest('{explain,sql,preview}'::text[]) AS call WHERE source IS NOT NULL GROUP BY 1;
GRANT SELECT ON attempts TO PUBLIC;
SET ROLE regress_reader;
TABLE attempts;
SELECT prepare.profile('notes');
RESET ROLE;
GRANT SELECT (id, who) ON notes TO regress_reader;
SET ROLE regress_reader;
TABLE attempts;
SELECT prepare.profile('notes');
SELECT prepare.analyze_column('notes', 'note');
SELECT count(*) > 0 AS allowed FROM prepare.analyze_column('notes', 'who');

-- No processor tells of columns that the caller may not read.  The last steps drop them,
-- or end the compilation early, so the finished query is not what refuses.
RESET ROLE;
\set ECHO none
\i sql/include/example_tables.sql
\set ECHO all
GRANT SELECT (id) ON orders TO regress_reader;
GRANT SELECT (city) ON cities TO regress_reader;
SET client_min_messages = error;
CREATE VIEW pg_temp.told AS
SELECT type, ending, call, outcome(format('SELECT prepare.%s(''orders'', %L::text)', call, example || ending))
FROM prepare.processors, unnest('{explain,sql}'::text[]) AS call,
     unnest(ARRAY['[]', prepare.step('NoSuchProcessor'),
                  prepare.step('ColumnsSelector', '{"columns": ["id"], "keep": true}')]) AS ending;
GRANT SELECT ON told TO PUBLIC;
SET ROLE regress_reader;
CREATE TEMP TABLE told_before AS TABLE told;
RESET ROLE;
TRUNCATE orders, cities;
SET ROLE regress_reader;
SELECT count(*) > 500 AS asked, count(*) FILTER (WHERE outcome LIKE '42501%') > 100 AS refused FROM told_before;
SELECT type, outcome FROM (TABLE told_before EXCEPT TABLE told) AS depends_on_the_data;

RESET ROLE;
DROP TABLE orders, cities, told_before;
DROP SCHEMA shop CASCADE;
SELECT prepare.drop_library('tools');
DROP OWNED BY regress_plain, regress_reader, regress_engineer;
DROP ROLE regress_plain, regress_reader, regress_engineer;
