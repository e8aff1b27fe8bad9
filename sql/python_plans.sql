-- Recipes with Python steps give what equal SQL gives, under any shape of plan
CREATE SCHEMA plans;
SET search_path = plans, public;
CREATE TABLE t (id int PRIMARY KEY, grp int, word text);
INSERT INTO t SELECT i, i % 7, CASE WHEN i % 11 > 0 THEN 'w' || i % 13 END FROM generate_series(1, 3000) i;
CREATE TABLE parts (LIKE t) PARTITION BY RANGE (id);
CREATE TABLE parts_low PARTITION OF parts FOR VALUES FROM (0) TO (1500);
CREATE TABLE parts_high PARTITION OF parts FOR VALUES FROM (1500) TO (9999);
INSERT INTO parts TABLE t;
CREATE VIEW unioned AS SELECT * FROM parts_low UNION ALL SELECT * FROM parts_high;
CREATE TABLE picks AS SELECT generate_series(-2, 40, 3) AS k;
CREATE EXTENSION postgres_fdw;
SELECT format('CREATE SERVER self FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname %L, port %L, host %L)',
    current_database(), current_setting('port'), split_part(current_setting('unix_socket_directories'), ',', 1)) AS command \gset
:command;
CREATE USER MAPPING FOR CURRENT_USER SERVER self OPTIONS (user :'USER');
CREATE FOREIGN TABLE remote (id int, grp int, word text) SERVER self OPTIONS (table_name 't');
ANALYZE t, parts, picks;

-- Each script comes with its twin in SQL.
CREATE TABLE scripts (name text, script jsonb, twin text);
INSERT INTO scripts VALUES
    ('cell', prepare.step('RemoveRowsOnEmpty', '{"columns": ["word"]}')
        || prepare.python('cell', 'def process(row): return len(row["word"]) + int(row["id"])', 'x'),
     'SELECT *, length(word) + id AS x FROM t WHERE word IS NOT NULL'),
    ('row', prepare.python('row', E'def process(row):\n  row["word"] = row["word"] and row["word"].upper()\n  row["x"] = 5\n  return row'),
     'SELECT id, grp, upper(word) AS word, 5 AS x FROM t'),
    ('rows', prepare.python('rows', 'def process(row): return [{**row, "x": x} for x in range(int(row["id"]) % 3)]'),
     'SELECT *, generate_series(0, id % 3 - 1) AS x FROM t'),
    ('counter', prepare.python('cell', E'n = 0\ndef process(row):\n  global n\n  n += 2\n  return n', 'x'),
     'SELECT *, 2 * id AS x FROM t'),
    ('vectorized', prepare.python('cell', 'def process(rows): return rows.grp.cumsum()', 'x', true),
     'SELECT *, sum(grp) OVER (ORDER BY id) AS x FROM t');

CREATE TABLE queries AS SELECT unnest(ARRAY[
    'SELECT * FROM %s',
    'SELECT count(*) FROM %s',
    'SELECT r FROM %s r WHERE id = 8',
    'SELECT id FROM %s WHERE x %% 2 = 1',
    'SELECT * FROM %s WHERE false',
    'SELECT * FROM %s ORDER BY x DESC, id LIMIT 5',
    'SELECT grp, sum(x), min(word) FROM %s GROUP BY ROLLUP (grp)',
    'SELECT DISTINCT word, x %% 2 FROM %s',
    'SELECT k, x, word FROM picks LEFT JOIN %s ON id = k',
    'SELECT k, x FROM picks FULL JOIN (SELECT * FROM %s WHERE id < 50) r ON id = k',
    'SELECT a.id, b.x FROM %1$s a JOIN %1$s b ON a.id = b.id + 1 WHERE a.id < 30',
    'SELECT k FROM picks WHERE k NOT IN (SELECT x FROM %s)',
    'SELECT k, (SELECT sum(x) FROM %s WHERE id = k) FROM picks',
    'SELECT k FROM picks WHERE EXISTS (SELECT FROM %s WHERE id > k AND x > 3 OFFSET 0)',
    'SELECT k, x FROM picks, LATERAL (SELECT x FROM %s WHERE id > k ORDER BY id, x LIMIT 2) r',
    'SELECT id, x FROM %1$s WHERE id < 9 UNION ALL SELECT id, 0 FROM %1$s WHERE id > 2990',
    'SELECT id FROM %1$s WHERE id < 9 INTERSECT SELECT x FROM %1$s',
    'WITH r AS MATERIALIZED (TABLE %s) SELECT max(x), (SELECT min(id) FROM r) FROM r']) AS query;

CREATE FUNCTION digest(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT md5(string_agg(q::text, '';'' ORDER BY q::text)) FROM (%s) q', query) INTO result;
    RETURN result;
END
$$;

-- Counts the queries that agree, and names those that do not.
CREATE FUNCTION compare(source regclass, OUT agree int, OUT differ text) LANGUAGE plpgsql AS $$
DECLARE
    s record;
    query text;
BEGIN
    agree := 0;
    FOR s IN TABLE scripts LOOP
        PERFORM prepare.create_recipe('r', source, s.script, '{"order_by": ["id"]}');
        EXECUTE 'CREATE VIEW twin AS ' || s.twin;
        FOR query IN TABLE queries LOOP
            IF digest(format(query, 'r')) IS NOT DISTINCT FROM digest(format(query, 'twin')) THEN
                agree := agree + 1;
            ELSE
                differ := concat_ws(E'\n', differ, s.name || ': ' || query);
            END IF;
        END LOOP;
        DROP VIEW r, twin;
    END LOOP;
END
$$;

SELECT source, (c).* FROM unnest('{t, parts, unioned, remote}'::regclass[]) AS source, compare(source) AS c;
SET enable_hashjoin = off;
SET enable_material = off;
SET enable_hashagg = off;
SET jit = off;
SELECT * FROM compare('t');
RESET enable_hashjoin;
RESET enable_material;
RESET enable_hashagg;

-- What the planner makes of a row-wise step
SELECT count(*) FROM scripts, prepare.create_recipe('r', 't', script) WHERE name = 'cell';
SELECT count(*) FROM scripts, prepare.create_recipe('rp', 'parts', script) WHERE name = 'row';
EXPLAIN (COSTS OFF) SELECT * FROM r WHERE id = 7;
EXPLAIN (COSTS OFF) SELECT * FROM rp WHERE id < 100;
EXPLAIN (COSTS OFF) SELECT id, word FROM r;

CREATE FUNCTION counters(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
    node jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    node := jsonb_path_query_first(plan, 'strict $.** ? (exists (@.Batches))');
    RETURN jsonb_build_object('in', node->'Rows In', 'out', node->'Rows Out',
        'timed', (node->'Python Time')::float8 > 0, 'parallel', plan::text LIKE '%Gather%');
END
$$;
SELECT counters('SELECT * FROM r LIMIT 10');

-- Cursors, generic plans and materialized views
BEGIN;
DECLARE a SCROLL CURSOR FOR SELECT id, x FROM r;
DECLARE b CURSOR FOR SELECT id, x FROM r;
FETCH 2 a;
FETCH 1 b;
FETCH BACKWARD 1 a;
COMMIT;
SET plan_cache_mode = force_generic_plan;
PREPARE one(int) AS SELECT word, x FROM rp WHERE id = $1;
EXECUTE one(5);
EXECUTE one(2000);
CREATE MATERIALIZED VIEW kept AS TABLE r;
REFRESH MATERIALIZED VIEW kept;
SELECT digest('TABLE kept') = digest(twin) AS same FROM scripts WHERE name = 'cell';

-- A long chain, a wide table, and a step that reads nothing
SELECT count(*) FROM prepare.create_recipe('chain', 'picks',
    (SELECT jsonb_agg(prepare.python('cell', format('def process(row): return int(row["k"]) + %s', i), 'k')->0)
     FROM generate_series(1, 30) i));
SELECT digest('TABLE chain') = digest('SELECT k + 465 FROM picks') AS same;
SELECT format('CREATE TABLE wide AS SELECT %s FROM picks', string_agg(format('k + %s AS c%1$s', i), ', ')) AS command
FROM generate_series(1, 600) i \gset
:command;
SELECT count(*) FROM prepare.create_recipe('wider', 'wide',
    prepare.python('row', 'def process(row): return {name: -int(value) for name, value in row.items()}')
    || prepare.python('cell', 'def process(rows): return rows.sum(axis=1)', 'total', true));
SELECT digest('SELECT c600, total FROM wider') = digest('SELECT -k - 600, -600 * k - 180300 FROM picks') AS same;
SELECT count(*) FROM prepare.create_recipe('constant', 'picks', prepare.python('cell', 'def process(row): return 7', 'x'));
SELECT sum(x) FROM constant;

-- Parallel workers, as the first query of a connection
\connect
SET search_path = plans, public;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) SELECT sum(x) FROM r;
SELECT counters('SELECT sum(x) FROM r');
DROP MATERIALIZED VIEW kept;
DROP VIEW r;
DELETE FROM queries WHERE query !~ 'ROLLUP|DISTINCT|JOIN %s|ORDER BY x';
SELECT * FROM compare('parts');

-- Without the node, apply() sends one row at a time.
SELECT count(*) FROM prepare.create_recipe('doubled', 'picks', prepare.python('cell', 'def process(row): return row["k"] * 2', 'x', params => '{"outputColumns": [{"name": "x", "type": "text"}]}'));
SELECT * FROM (VALUES ('a'), ('b')) AS v(k), prepare.apply(NULL::text, 'doubled__step1(bytea)',
    '{"step": 1, "mode": "cell", "in": ["k"], "out": ["x"]}'::text, k) AS x;

SET client_min_messages = warning;
DROP SCHEMA plans CASCADE;
DROP EXTENSION IF EXISTS postgres_fdw CASCADE;
