-- build() and run(): modes, drift, and the kinds of target
\pset null '(null)'
CREATE SCHEMA build;
SET search_path = build, public;
SET prepare.progress_interval = -1;
CREATE TABLE t (id int, "Name é" varchar(5) COLLATE "C", amount numeric(6, 2));
INSERT INTO t VALUES (1, 'x', 1.25), (2, '', NULL), (3, NULL, -9999.99);
SELECT count(*) FROM prepare.create_recipe('r', 't', '[]');

-- a new table has the recipe's types and collations
SELECT target, rows, duration >= '0' AS timed FROM prepare.build('r', 'out');
SELECT columns_of('out'), collation for ("Name é") FROM out LIMIT 1;
SELECT rows FROM prepare.build('r', 'out', 'append');
SELECT * FROM out ORDER BY id;
SELECT rows FROM prepare.build('r', 'out', 'replace');
SELECT count(*) FROM out;
SELECT target, rows FROM prepare.build('r', 'build."A b"', 'replace');
SELECT target, rows FROM prepare.build('r', 'pg_temp.scratch', 'append');

SELECT prepare.build('r', 'out');
SELECT prepare.build('r', 'out', 'merge');
SELECT prepare.build('r', NULL);
SELECT prepare.build('t', 'x');
SELECT prepare.build('r', 'r', 'replace');
SELECT prepare.build('r', 'pg_catalog.pg_class', 'append');
BEGIN READ ONLY;
SELECT rows FROM prepare.build('r', 'scratch', 'append');
SELECT prepare.build('r', 'out', 'append');
ROLLBACK;

-- run() leaves only the table, so its source can be dropped
CREATE TEMP TABLE staging AS TABLE t;
SELECT target, rows FROM prepare.run('staging', prepare.step('RemoveRowsOnEmpty', '{"columns": ["Name é"]}'), 'once');
SELECT rows FROM prepare.run('staging', '[]', 'once', mode => 'append');
DROP TABLE staging;
SELECT count(*) FROM once;
SELECT recipe FROM prepare.recipes;

-- no rows, and no columns
CREATE TABLE nothing ();
SELECT rows FROM prepare.run('nothing', '[]', 'no_columns');
INSERT INTO nothing DEFAULT VALUES;
ALTER TABLE no_columns ADD n serial;
SELECT rows FROM prepare.run('nothing', '[]', 'no_columns', mode => 'replace');

-- Columns are filled by name.  Others may be identities, generated, or have defaults.
CREATE TABLE rich (
    n int GENERATED ALWAYS AS IDENTITY, amount numeric, gone int, "Name é" text,
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    twice bigint GENERATED ALWAYS AS (id * 2) STORED, origin text DEFAULT 'nightly');
ALTER TABLE rich DROP gone;
CREATE VIEW over_rich AS TABLE rich;
SELECT rows FROM prepare.build('r', 'rich', 'replace');
SELECT rows FROM prepare.build('r', 'rich', 'replace');
SELECT * FROM over_rich ORDER BY id;
SET enable_seqscan = off;
SELECT amount FROM rich WHERE id = 3;
RESET enable_seqscan;
CREATE TABLE shuffled AS SELECT amount, id, "Name é" FROM t WITH NO DATA;
SELECT rows FROM prepare.build('r', 'shuffled', 'append');
SELECT * FROM shuffled ORDER BY id;

-- a failure, in the target or in the query, leaves the old rows
\set VERBOSITY terse
SELECT prepare.build('r', 'rich', 'append');
CREATE VIEW failing AS SELECT id / (3 - id) AS id, "Name é", amount FROM t;
SELECT prepare.run('failing', '[]', 'out', mode => 'replace');
SELECT prepare.run('failing', '[]', 'never');
SELECT (SELECT sum(id) FROM rich) AS rich, (SELECT sum(id) FROM out) AS out, to_regclass('never');
\set VERBOSITY default

-- drift: replace adds columns, and the rest are errors
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
ALTER TABLE t ADD extra positive DEFAULT 7;
SELECT prepare.build('r', 'out', 'append');
SELECT rows FROM prepare.build('r', 'out', 'replace');
SELECT rows FROM prepare.build('r', 'rich', 'replace');
SELECT columns_of('r') UNION ALL SELECT columns_of('out');
SELECT id, out.extra, rich.extra FROM out JOIN rich USING (id) ORDER BY id;
SELECT prepare.run('t', prepare.step('ColumnsSelector', '{"columns": ["amount"]}'), 'out', mode => 'replace');
SELECT prepare.run('t', prepare.step('ColumnCopier', '{"inputColumn": "id", "outputColumn": "twice"}'), 'rich', mode => 'replace');
ALTER TABLE out ALTER amount TYPE numeric(6, 1);
SELECT prepare.build('r', 'out', 'replace');

-- a column may be wider than the recipe's, but never such that a value could change
CREATE FUNCTION fits(given text, stored text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TEMP TABLE given (c %s); CREATE TEMP TABLE stored (c %s)', given, stored);
    PERFORM prepare.run('given', '[]', 'stored', mode => 'append');
    DROP TABLE given, stored;
    RETURN true;
EXCEPTION WHEN datatype_mismatch THEN
    RETURN false;
END
$$;
SELECT given, stored, fits(given, stored) FROM (VALUES
    ('smallint', 'int'), ('int', 'bigint'), ('int', 'float8'), ('bigint', 'numeric'),
    ('int', 'numeric(12, 2)'), ('numeric(5, 1)', 'numeric(6, 2)'), ('varchar(3)', 'text'),
    ('varchar(3)', 'varchar(4)'), ('text', 'varchar'), ('int', 'positive'), ('timestamp(0)', 'timestamp'),
    ('bigint', 'int'), ('bigint', 'float8'), ('float8', 'bigint'), ('float8', 'real'), ('float8', 'numeric'),
    ('numeric', 'numeric(9, 2)'), ('numeric(6, 2)', 'numeric(6, 3)'), ('int', 'numeric(12, -1)'),
    ('text', 'varchar(9)'), ('char(3)', 'text'), ('int', 'text'), ('timestamp', 'timestamp(0)'),
    ('timestamptz', 'timestamp'), ('date', 'timestamptz')) AS types(given, stored);

-- a recipe whose columns were renamed builds as its view stands
ALTER TABLE t RENAME amount TO price;
SELECT rows FROM prepare.build('r', 'renamed');
SELECT columns_of('renamed');

-- a chain finds its columns again from the start
CREATE TABLE s (id int);
INSERT INTO s VALUES (1), (12);
SELECT count(*) FROM prepare.create_recipe('first', 's', '[]');
SELECT count(*) FROM prepare.create_recipe('second', 'first', '[]');
ALTER TABLE s ADD note text DEFAULT 'new';
SELECT rows FROM prepare.build('second', 'chained');
SELECT * FROM chained ORDER BY id;

-- a new value gets its column, in the views too; one that is gone is drift
CREATE TABLE votes AS SELECT 1 AS id, 'no' AS vote;
SELECT count(*) FROM prepare.create_recipe('unfolded', 'votes', prepare.step('Unfold', '{"column": "vote", "prefix": "v_"}'));
SELECT count(*) FROM prepare.create_recipe('after_unfolding', 'unfolded', '[]');
SELECT rows FROM prepare.build('after_unfolding', 'tally');
INSERT INTO votes VALUES (2, 'maybe');
SELECT rows FROM prepare.build('after_unfolding', 'tally', 'replace');
SELECT * FROM tally ORDER BY id;
SELECT * FROM unfolded ORDER BY id;
DELETE FROM votes WHERE id = 1;
SELECT prepare.build('after_unfolding', 'tally', 'replace');

-- partitioned, unlogged and published targets
CREATE TABLE parts (LIKE s) PARTITION BY RANGE (id);
CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (10);
CREATE TABLE high PARTITION OF parts DEFAULT;
CREATE UNLOGGED TABLE unlogged (LIKE s);
CREATE TABLE published (LIKE s, PRIMARY KEY (id));
SET client_min_messages = error;
CREATE PUBLICATION regress_build FOR TABLE published;
RESET client_min_messages;
SELECT name, (prepare.build('first', name, 'replace')).rows
FROM unnest('{parts, parts, unlogged, unlogged, published, published}'::text[]) AS name;
SELECT tableoid::regclass::text, id FROM parts
UNION ALL SELECT 'unlogged', id FROM unlogged UNION ALL SELECT 'published', id FROM published ORDER BY 1, 2;
DROP PUBLICATION regress_build;

-- constraints of every kind are enforced
CREATE TABLE checked (id int CHECK (id < 10), note text);
CREATE TABLE required (id int, note text NOT NULL);
CREATE VIEW blank AS SELECT 1 AS id, NULL::text AS note;
\set VERBOSITY terse
SELECT prepare.build('first', 'checked', 'append');
SELECT prepare.build('first', 'low', 'append');
SELECT prepare.run('blank', '[]', 'required', mode => 'append');
\set VERBOSITY default

-- a target that the recipe reads, by any route
CREATE TABLE child () INHERITS (unlogged);
SELECT prepare.build('second', 's', 'append');
SELECT prepare.run('parts', '[]', 'low', mode => 'replace');
SELECT prepare.run('low', '[]', 'parts', mode => 'replace');
SELECT prepare.run('unlogged', '[]', 'child', mode => 'append');

-- a function's reads are out of sight, but it sees the old rows throughout
CREATE TABLE counted AS SELECT 0::bigint AS n;
CREATE FUNCTION count_rows() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM counted';
CREATE VIEW counting AS SELECT count_rows() AS n FROM generate_series(1, 1500);
SELECT rows FROM prepare.run('counting', '[]', 'counted', mode => 'replace');
SELECT DISTINCT n FROM counted;

-- triggers fire once, under the caller's search path, and see their transition tables
CREATE TABLE watched AS TABLE s;
CREATE TABLE log (operation text, rows bigint);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN INSERT INTO log SELECT TG_OP, count(*) FROM changed; RETURN NULL; END';
CREATE TRIGGER added AFTER INSERT ON watched REFERENCING NEW TABLE AS changed EXECUTE FUNCTION note();
CREATE TRIGGER removed AFTER DELETE ON watched REFERENCING OLD TABLE AS changed EXECUTE FUNCTION note();
INSERT INTO s VALUES (3);
SELECT rows FROM prepare.build('first', 'watched', 'replace');
SELECT * FROM log ORDER BY operation;

-- foreign keys to the target are checked against the new rows, and never cascade
CREATE TABLE facts (id int REFERENCES published);
INSERT INTO facts VALUES (12);
SELECT rows FROM prepare.build('first', 'published', 'replace');
DELETE FROM s WHERE id = 12;
SELECT prepare.build('first', 'published', 'replace');
ALTER TABLE facts DROP CONSTRAINT facts_id_fkey, ADD FOREIGN KEY (id) REFERENCES published ON DELETE CASCADE;
SELECT prepare.build('first', 'published', 'replace');

-- many batches, long values and workers, on both ways of writing
CREATE TABLE big (id int, body text);
ALTER TABLE big ALTER body SET STORAGE EXTERNAL;
INSERT INTO big SELECT i, repeat(md5(i::text), CASE WHEN i % 500 = 0 THEN 3000 ELSE 1 END)
FROM generate_series(1, 5000) AS i;
SELECT sum(hashtext(id || body)) AS expected FROM big \gset
CREATE TABLE big_keyed (id int PRIMARY KEY, body text);
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SELECT rows FROM prepare.run('big', '[]', 'big_bare');
SELECT rows FROM prepare.run('big', '[]', 'big_keyed', mode => 'replace');
DROP TABLE big;
SELECT sum(hashtext(id || body)) = :expected AS same FROM big_bare
UNION ALL SELECT sum(hashtext(id || body)) = :expected FROM big_keyed;

-- Progress follows the scan, whatever the planner thinks of the filter.
SET max_parallel_workers_per_gather = 0;
CREATE TABLE pages (id int, padding char(1000)) WITH (fillfactor = 10);
INSERT INTO pages SELECT i, '' FROM generate_series(1, 10) AS i;
CREATE VIEW some_pages AS SELECT id FROM pages WHERE id % 4 = 2;
SET prepare.progress_interval = 0;
SELECT rows FROM prepare.run('some_pages', '[]', 'slow');
CREATE INDEX ON slow (id);
SELECT rows FROM prepare.run('some_pages', '[]', 'slow', mode => 'replace');

SET client_min_messages = warning;
DROP SCHEMA build CASCADE;
