-- What goes wrong in Python steps, and stopping them
\pset null '(null)'
CREATE TEMP TABLE t (id int PRIMARY KEY, cell text, other text);
INSERT INTO t VALUES (1, '10', 'a'), (2, '20', 'b');
CREATE FUNCTION pg_temp.fails(mode text, code text, vectorize boolean DEFAULT false) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    RETURN prepare.sql('t', prepare.python(mode, code, 'x', vectorize));
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(E'\n', SQLSTATE || ' ' || SQLERRM, nullif(hint, ''));
END
$$;

-- An exception gives the step, the message, the user's own lines and the row.
SELECT E'def half(text):\n    return int(text) // 2\ndef process(row):\n    return half(row["cell"])' AS halve \gset
SELECT try('t', prepare.formula('one', '1') || prepare.python('cell', :'halve', 'x'));
INSERT INTO t VALUES (3, 'oops', 'c'), (4, '40', 'd');
TABLE result;
\echo :LAST_ERROR_SQLSTATE

-- errorColumn and stopOnError keep the row as it came.
SELECT try('t', prepare.python('cell', :'halve', 'x', params => '{"errorColumn": "why"}'));
TABLE result;
SELECT try('t', prepare.python('cell', :'halve', 'cell', params => '{"stopOnError": false}'));
TABLE result;
SELECT try('t', prepare.python('row', E'def process(row):\n  row["other"] = "new"\n  row["n"] = int(row["cell"])\n  return row',
    params => '{"errorColumn": "why", "stopOnError": false}'));
TABLE result;
SELECT try('t', prepare.python('row', 'def process(row): return {"other": int(row["cell"])}', params => '{"errorColumn": "why"}'));
TABLE result;
SELECT try('t', prepare.python('rows', 'def process(row): return [{"id": row["id"], "other": int(row["cell"]) * "."}][:int(row["id"]) - 1]',
    params => '{"errorColumn": "why"}'));
SELECT id, left(other, 3), why FROM result;

-- Vectorized code that keeps no state goes on without the rows that it fails on, in each mode.
\set running 'def process(rows): return rows["cell"].map(int).cumsum()'
SELECT try('t', prepare.python('cell', :'running', 'x', true, '{"errorColumn": "why"}'));
TABLE result;
SELECT try('t', prepare.python('row', 'def process(rows): return rows.assign(other=rows["cell"].map(int))', NULL, true, '{"errorColumn": "why"}'));
TABLE result;
SELECT try('t', prepare.python('rows', 'def process(rows): return rows[rows["cell"].map(int) > 10]', NULL, true, '{"errorColumn": "why"}'));
TABLE result;
CREATE TEMP TABLE long AS SELECT i AS id, CASE WHEN i % 701 < 2 THEN 'oops' ELSE i::text END AS cell FROM generate_series(1, 3000) i;
SELECT try('long', prepare.python('cell', 'def process(rows): return rows["cell"].map(int)', 'x', true, '{"errorColumn": "why"}'));
SELECT cell = 'oops' AS is_bad, count(*), count(why) AS errors, bool_and(x = id) AS right FROM result GROUP BY 1 ORDER BY 1;
-- A row that fails only for being alone, here with no second part, is not to blame.
CREATE TEMP TABLE pairs AS SELECT * FROM (VALUES (1, '1'), (2, 'oops'), (3, '3-4'), (4, '5')) AS v(id, cell);
SELECT try('pairs', prepare.python('cell', $$
def process(rows):
    parts = rows["cell"].str.split("-", expand=True)
    return parts[1].fillna("0").map(int) + parts[0].map(int)
$$, 'x', true, '{"errorColumn": "why"}'));
TABLE result;
-- Where the error stops the query, it shows the row.
SELECT prepare.sql('t', prepare.python('cell', :'running', 'x', true));
-- Code that may keep state is not called twice on a row, unless it is declared row-wise.
\set counting 'calls = []\ndef process(rows):\n  calls.append(1)\n  return rows["cell"].map(int)'
SELECT reason FROM prepare.preview('t', prepare.python('cell', :'counting', 'x', true, '{"errorColumn": "why", "vectorSize": 2}'));
TABLE preview;
SELECT try('t', prepare.python('cell', :'counting', 'x', true, '{"errorColumn": "why", "rowwise": true}'));
TABLE result;
-- Some errors are no one row's: a wrong name, or two rows that clash.
SELECT try('t', prepare.python('cell', 'def process(rows): return rows["ohter"]', 'x', true, '{"errorColumn": "why"}'));
SELECT DISTINCT why FROM result;
SELECT try('t', prepare.python('cell', E'def process(rows):\n  assert rows.id.sum() < 5, "too much"\n  return rows.id', 'x', true, '{"errorColumn": "why"}'));
SELECT DISTINCT why FROM result;
DELETE FROM t WHERE id > 2;

\pset format unaligned
\pset tuples_only on
-- wrong shapes
SELECT pg_temp.fails('row', 'def process(row): row["x"] = 1');
SELECT pg_temp.fails('row', 'def process(row): return [row]');
SELECT pg_temp.fails('rows', 'def process(row): return row');
SELECT pg_temp.fails('rows', 'def process(row): return [1]');
SELECT pg_temp.fails('cell', 'def process(row): yield 1');
SELECT pg_temp.fails('cell', 'async def process(row): return 1');
SELECT pg_temp.fails('cell', 'def process(rows): return rows.id.head(1)', true);
SELECT pg_temp.fails('row', 'def process(rows): return rows.id', true);
SELECT pg_temp.fails('rows', 'def process(rows): return rows[["id", "id"]]', true);
-- code for the other calling style
SELECT pg_temp.fails('cell', 'def process(rows): return rows["id"].fillna(0)');
SELECT pg_temp.fails('cell', 'def process(row): return row["other"].upper()', true);
SELECT pg_temp.fails('cell', 'def process(row): return 1', true);
-- Python 2
SELECT pg_temp.fails('cell', E'def process(row):\n    print "row"') ~ '^42601 .*line 2.*Python 2';
SELECT pg_temp.fails('cell', 'def process(row): return unicode(row["id"])');
-- other slips
SELECT pg_temp.fails('cell', E'x = 1\ny = = 2');
SELECT pg_temp.fails('cell', 'def run(row): return 1');
SELECT pg_temp.fails('cell', 'process_a = process_b = len');
SELECT pg_temp.fails('cell', 'def process(row): return row["ohter"]');
SELECT pg_temp.fails('cell', E'\nlimit = 1 // 0') ~ '^38000 step 1 failed at line 2: ZeroDivisionError';
SELECT pg_temp.fails('cell', E'import sys\ndef process(row): sys.exit(3)');
SELECT pg_temp.fails('cell', 'def process(row): raise BaseException("deep")');
SELECT pg_temp.fails('cell', 'def process(row): raise ValueError("a\0b " + r"\u0000")');
SELECT pg_temp.fails('cell', 'def process(row): return next(iter([]))');
SELECT pg_temp.fails('cell', 'def process(row): return process(row)') ~ 'RecursionError';

-- A missing module names the interpreter and its path.
DO $$
DECLARE
    detail text;
BEGIN
    PERFORM prepare.sql('t', prepare.python('cell', 'import no_such_module', 'x'));
EXCEPTION WHEN undefined_object THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    RAISE NOTICE '%; %', SQLERRM, detail ~ '^The interpreter is Python 3\.\d+.* with the path .*/';
END
$$;

-- print() is a notice, except while the code is tried out.
SELECT try('t', prepare.python('cell', E'def process(row):\n  print("at", row["id"], end="")\n  print("!")', 'x'));
SELECT count(x) FROM result;

-- A timeout stops a loop, a sleep, a regex, and code that catches everything.
CREATE FUNCTION pg_temp.stuck(body text) RETURNS text LANGUAGE sql
RETURN try('t', prepare.python('cell', E'import re, time\ndef process(row) -> int:\n  ' || body, 'x', params => '{"stopOnError": false}'));
SELECT pg_temp.stuck('while True: pass');
SET statement_timeout = 200;
TABLE result;
RESET statement_timeout;
SELECT pg_temp.stuck('time.sleep(3600)');
SET statement_timeout = 200;
TABLE result;
RESET statement_timeout;
SELECT pg_temp.stuck('re.match("(a+)+$", "a" * 64 + "!")');
SET statement_timeout = 200;
TABLE result;
RESET statement_timeout;
SELECT pg_temp.stuck(E'while True:\n    try: time.sleep(9)\n    except: pass');
SET statement_timeout = 200;
TABLE result;
RESET statement_timeout;
-- It is not taken for a row's error when it strikes in a query that the code runs.
SELECT pg_temp.stuck('import plpy; plpy.execute("SELECT pg_sleep(3600)")');
SET statement_timeout = 200;
DO $$ BEGIN PERFORM x FROM result; EXCEPTION WHEN query_canceled THEN RAISE NOTICE 'cancelled'; END $$;
RESET statement_timeout;

-- The connection works afterwards, and a reader may stop an endless step.
SELECT try('t', prepare.python('rows', E'import itertools\ndef process(row): return ({"n": n} for n in itertools.count())'));
SELECT * FROM result LIMIT 2;

-- pg_terminate_backend() ends a connection that is busy in Python.
CREATE EXTENSION dblink;
CREATE TABLE spin AS SELECT 1 AS id;
SELECT count(*) FROM prepare.create_recipe('spinning', 'spin', prepare.python('cell', $$
import plpy
def process(row) -> int:
    plpy.execute("SELECT pg_advisory_lock(4242)")
    while True: pass
$$, 'x'));
SELECT dblink_connect('busy', format('dbname=%s port=%s host=%s user=%s', current_database(), current_setting('port'),
    split_part(current_setting('unix_socket_directories'), ',', 1), current_user));
SELECT dblink_send_query('busy', 'TABLE spinning');
DO $$
BEGIN
    FOR attempt IN 1..3000 LOOP
        EXIT WHEN EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 4242);
        PERFORM pg_sleep(0.01);
    END LOOP;
END
$$;
SELECT pg_terminate_backend(pid, 30000) FROM pg_locks WHERE locktype = 'advisory' AND objid = 4242;
SELECT dblink_disconnect('busy');
DROP VIEW spinning;
DROP TABLE spin;
DROP EXTENSION dblink;

-- a step that writes nothing still runs: it may check rows, or drop a cell only from some
CREATE TEMP TABLE audited AS SELECT 1 AS id, 'a' AS secret;
\set VERBOSITY terse
SELECT try('audited', prepare.python('row', E'def process(row):\n assert row["id"] == "1", "bad id"\n return row'));
INSERT INTO audited VALUES (2, 'b');
TABLE result;
DELETE FROM audited WHERE id = 2;
SELECT try('audited', prepare.python('row', E'def process(row):\n if row["id"] == "1": del row["secret"]\n return row'));
INSERT INTO audited VALUES (2, 'b');
TABLE result;
