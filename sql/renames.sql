-- A recipe with a Python step and a library outlasts renames and a change of owner.
\set SHOW_CONTEXT never
SET client_min_messages = warning;
CREATE SCHEMA renames;
CREATE SCHEMA elsewhere;
SET search_path = renames;
CREATE TABLE t (id int PRIMARY KEY, name text, qty int);
INSERT INTO t VALUES (1, 'ann', 2), (2, 'bo', NULL);
SELECT prepare.put_library('renames_shout', 'def shout(text): return text.upper()');
SELECT count(*) FROM prepare.create_recipe('r', 't', prepare.formula('twice', 'qty * 2')
    || prepare.python('cell', $py$
from renames_shout import shout
def process(row):
    return shout(row["name"])
$py$, output => 'loud'));
CREATE VIEW functions AS
SELECT oid::regproc AS function FROM pg_proc
WHERE pronamespace IN ('renames'::regnamespace, 'elsewhere'::regnamespace);

-- the view and its source, also into another schema
ALTER VIEW r RENAME TO clean;
ALTER VIEW clean SET SCHEMA elsewhere;
ALTER TABLE t RENAME TO people;
ALTER TABLE people SET SCHEMA elsewhere;
SELECT recipe, source FROM prepare.recipes WHERE recipe = 'elsewhere.clean'::regclass;
SELECT * FROM elsewhere.clean ORDER BY id;
SELECT prepare.sql('elsewhere.clean') ~ 'FROM elsewhere.people' AS prints_new_name;

-- a new version of the library still finds it, and the old function goes
SELECT prepare.put_library('renames_shout', 'def shout(text): return text.upper() + "!"');
SELECT * FROM elsewhere.clean ORDER BY id;
TABLE functions;

-- source columns: the view and a build keep the old names, and the code still gets its input
ALTER TABLE elsewhere.people RENAME name TO full_name;
ALTER TABLE elsewhere.people RENAME qty TO quantity;
SELECT * FROM elsewhere.clean ORDER BY id;
SELECT rows FROM prepare.build('elsewhere.clean', 'built');
SELECT * FROM built ORDER BY id;

-- the script has the old names, so compiling it again takes a step that gives them back
SELECT count(*) FROM prepare.refresh('elsewhere.clean');
SELECT count(*) FROM prepare.add_step('elsewhere.clean', prepare.step('ColumnRenamer',
    '{"renamings": [{"from": "full_name", "to": "name"}, {"from": "quantity", "to": "qty"}]}'), before => 1);
SELECT * FROM elsewhere.clean ORDER BY id;

-- a new owner, who may not supply Python, reads, refreshes and drops it
CREATE ROLE regress_heir;
GRANT ALL ON SCHEMA renames, elsewhere TO regress_heir;
GRANT SELECT ON elsewhere.people TO regress_heir;
ALTER VIEW elsewhere.clean OWNER TO regress_heir;
SET ROLE regress_heir;
SELECT count(*) FROM prepare.refresh('elsewhere.clean');
SELECT * FROM elsewhere.clean ORDER BY id;
DROP VIEW elsewhere.clean;
RESET ROLE;
TABLE functions;

DROP SCHEMA renames, elsewhere CASCADE;
DROP ROLE regress_heir;
SELECT prepare.drop_library('renames_shout');
