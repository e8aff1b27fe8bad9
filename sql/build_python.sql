-- Edits and builds of recipes with Python steps
CREATE ROLE regress_builder;
CREATE SCHEMA coded;
GRANT ALL ON SCHEMA coded TO PUBLIC;
SET search_path = coded, public;
SET prepare.progress_interval = -1;
CREATE TABLE t (id int PRIMARY KEY, word text);
INSERT INTO t VALUES (1, 'a'), (2, 'bb');
CREATE VIEW functions AS
SELECT count(*) FROM pg_proc WHERE pronamespace IN ('coded'::regnamespace, pg_my_temp_schema());
\set shout 'prepare.python(''cell'', ''def process(row): return row["word"].upper()'', ''loud'')'
\set spread 'prepare.python(''row'', ''def process(row): return {**row, row["word"]: "x"}'')'

-- run() keeps no function
SELECT rows FROM prepare.run('t', :shout, 'once');
SELECT * FROM once ORDER BY id;
TABLE functions;

-- a dependent recipe keeps its function while its source's columns move
SELECT count(*) FROM prepare.create_recipe('first', 't', '[]');
SELECT count(*) FROM prepare.create_recipe('second', 'first', :shout);
SELECT count(*) FROM prepare.add_step('first', prepare.step('ColumnReorder', '{"columns": ["word"]}'));
SELECT * FROM second ORDER BY id;
TABLE functions;
SELECT * FROM prepare.flow ORDER BY output::text;

-- a build finds the columns that the code now returns, and leaves one function per step
SELECT count(*) FROM prepare.set_step('second', 1, :spread);
SELECT rows FROM prepare.build('second', 'wide');
INSERT INTO t VALUES (3, 'c');
SELECT rows FROM prepare.build('second', 'wide', 'replace');
SELECT * FROM wide ORDER BY id;
SELECT columns_of('second');
TABLE functions;

-- so does a reader's build, which may not change the recipe
INSERT INTO t VALUES (4, 'd');
GRANT SELECT ON second TO regress_builder;
SET ROLE regress_builder;
SELECT rows FROM prepare.build('second', 'wider');
SELECT columns_of('wider') UNION ALL SELECT columns_of('second');
RESET ROLE;
TABLE functions;

-- an owner who may not supply code can still build and edit around what is there
SELECT count(*) FROM prepare.set_step('second', 1, :shout);
GRANT SELECT ON first TO regress_builder;
ALTER VIEW second OWNER TO regress_builder;
SET ROLE regress_builder;
SELECT rows FROM prepare.build('second', 'own');
SELECT count(*) FROM prepare.add_step('second', prepare.step('RemoveRowsOnEmpty', '{"columns": ["loud"]}'));
SELECT prepare.add_step('second', :spread);
RESET ROLE;
SELECT count(*) FROM prepare.remove_step('second', 2);
SELECT count(*) FROM prepare.remove_step('first', 1);
SELECT count(*) FROM prepare.remove_step('second', 1);
TABLE functions;

SET client_min_messages = warning;
DROP SCHEMA coded CASCADE;
DROP ROLE regress_builder;
