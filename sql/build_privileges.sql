-- A build lends no privilege, to the builder or to the recipe's owner
CREATE ROLE regress_author;
CREATE ROLE regress_builder;
CREATE SCHEMA shop;
GRANT ALL ON SCHEMA shop TO PUBLIC;
SET search_path = shop, public;
SET prepare.progress_interval = -1;

SET ROLE regress_author;
CREATE TABLE t (id int, who text);
INSERT INTO t VALUES (1, 'regress_author'), (2, 'regress_builder');
CREATE VIEW stamped AS SELECT id, current_user::text AS read_by, current_setting('search_path') AS path FROM t;
SELECT count(*) FROM prepare.create_recipe('r', 't', '[]');
SELECT count(*) FROM prepare.create_recipe('stamps', 'stamped', '[]');
CREATE TABLE authors_own (LIKE t);
GRANT SELECT (id) ON r TO regress_builder;
GRANT SELECT ON stamps TO regress_builder;

-- the builder must be able to read all of the recipe, and to write the target
SET ROLE regress_builder;
SELECT prepare.build('r', 'mine');
SELECT prepare.run('t', '[]', 'mine');
RESET ROLE;
GRANT SELECT (who) ON r TO regress_builder;
SET ROLE regress_builder;
SELECT rows FROM prepare.build('r', 'mine');
SELECT relowner::regrole FROM pg_class WHERE oid = 'mine'::regclass;
SELECT prepare.build('r', 'prepare.mine');
SELECT prepare.build('r', 'authors_own', 'append');
RESET ROLE;
GRANT INSERT (id) ON authors_own TO regress_builder;
SET ROLE regress_builder;
\set VERBOSITY terse
SELECT prepare.build('r', 'authors_own', 'append');
\set VERBOSITY default
RESET ROLE;
GRANT INSERT ON authors_own TO regress_builder;
SET ROLE regress_builder;
SELECT rows FROM prepare.build('r', 'authors_own', 'append');
SELECT prepare.build('r', 'authors_own', 'replace');

-- Rows are read as the owner and written as the builder.  But a view that can tell its
-- readers apart shows a mere reader only what SELECT would.
CREATE TABLE both_roles (id int, read_by text, path text, written_by text DEFAULT current_user);
SELECT rows FROM prepare.build('stamps', 'both_roles', 'append');
RESET ROLE;
SELECT rows FROM prepare.build('stamps', 'both_roles', 'append');
SELECT DISTINCT read_by, path, written_by = 'regress_builder' AS by_builder FROM both_roles ORDER BY 3;

-- the recipe's code is restricted, and leaves no setting behind
SET ROLE regress_author;
CREATE FUNCTION makes_table() RETURNS int LANGUAGE plpgsql AS 'BEGIN CREATE TEMP TABLE x (); RETURN 1; END';
CREATE VIEW making AS SELECT makes_table();
CREATE VIEW setting AS SELECT set_config('search_path', 'nowhere', false);
SELECT count(*) FROM prepare.create_recipe('makes', 'making', '[]');
SELECT count(*) FROM prepare.create_recipe('sets', 'setting', '[]');
RESET ROLE;
\set VERBOSITY terse
SELECT prepare.build('makes', 'made');
\set VERBOSITY default
SELECT rows FROM prepare.build('sets', 'was_set');
SHOW search_path;

-- a column that the source gains stays hidden until the owner lets it in
ALTER TABLE t ADD salary int;
SET ROLE regress_builder;
SELECT rows FROM prepare.build('r', 'mine', 'replace');
SELECT columns_of('mine');
SET ROLE regress_author;
SELECT rows FROM prepare.build('r', 'authors_own', 'replace');
SELECT columns_of('authors_own');

-- with row security a builder gets its own rows, also at the end of a chain
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON t USING (who = current_user);
SELECT count(*) FROM prepare.refresh('r');
SELECT count(*) FROM prepare.create_recipe('later', 'r', '[]');
GRANT SELECT ON t, r, later TO regress_builder;
SELECT rows FROM prepare.build('later', 'all_rows');
SET ROLE regress_builder;
SELECT rows FROM prepare.build('r', 'mine', 'replace');
SELECT rows FROM prepare.build('later', 'mine', 'append');
SELECT id, who FROM mine;

-- the target's policies apply
ALTER TABLE mine ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY small ON mine USING (id < 2);
\set VERBOSITY terse
SELECT prepare.build('r', 'mine', 'append');

RESET ROLE;
SET client_min_messages = warning;
DROP SCHEMA shop CASCADE;
DROP ROLE regress_author, regress_builder;
