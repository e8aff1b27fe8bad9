-- Builds and edits beside other sessions, and across a foreign server.  All are this database.
CREATE SCHEMA sessions;
SET search_path = sessions, public;
SET prepare.progress_interval = -1;
CREATE EXTENSION dblink;
CREATE EXTENSION postgres_fdw;
SELECT current_database() AS db, current_setting('port') AS port,
       coalesce(host(inet_server_addr()), split_part(current_setting('unix_socket_directories'), ',', 1)) AS host \gset
\set password ''
\getenv password PGPASSWORD
CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname :'db', host :'host', port :'port');
CREATE USER MAPPING FOR CURRENT_USER SERVER here OPTIONS (user :'USER', password :'password');

CREATE FUNCTION ask(session text, query text) RETURNS text LANGUAGE sql
RETURN (SELECT answer FROM dblink(session, query) AS (answer text));

-- Sends a query, and returns once it waits for a lock.
CREATE PROCEDURE start(session text, query text) LANGUAGE plpgsql AS $$
DECLARE
    pid int = ask(session, 'SELECT pg_backend_pid()');
BEGIN
    PERFORM dblink_send_query(session, query);
    WHILE pg_blocking_pids(pid) = '{}' LOOP
        ASSERT dblink_is_busy(session) = 1, 'the query did not wait';
        PERFORM pg_sleep(0.01);
    END LOOP;
END
$$;

-- The answer to that query, or its SQLSTATE.
CREATE FUNCTION finish(session text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    BEGIN
        result := (SELECT answer FROM dblink_get_result(session) AS (answer text));
    EXCEPTION WHEN OTHERS OR query_canceled THEN
        result := 'error ' || SQLSTATE;
    END;
    PERFORM FROM dblink_get_result(session) AS (answer text);
    RETURN result;
END
$$;

SELECT dblink_connect(name, 'here'),
       dblink_exec(name, 'SET search_path = sessions; SET prepare.progress_interval = -1')
FROM unnest('{a, b}'::text[]) AS name;

-- A read of this recipe stops at its third row for as long as this session holds a lock.
CREATE TABLE t AS SELECT generate_series(1, 3) AS id;
CREATE VIEW gated AS SELECT id FROM t WHERE id < 3 OR pg_advisory_xact_lock_shared(1) IS NOT NULL;
SELECT count(*) FROM prepare.create_recipe('r', 'gated', '[]');
CREATE TABLE bare AS SELECT 100 AS id;
CREATE TABLE keyed (id int PRIMARY KEY);
INSERT INTO keyed VALUES (100);
\set totals 'SELECT format(''%s %s'', (SELECT sum(id) FROM bare), (SELECT sum(id) FROM keyed))'

-- in mid-build readers do not wait, and see the old rows; so they do after a cancel
SELECT pg_advisory_lock(1);
CALL start('a', $$SELECT rows FROM prepare.build('r', 'bare', 'replace')$$);
CALL start('b', $$SELECT rows FROM prepare.build('r', 'keyed', 'replace')$$);
:totals;
SELECT id FROM r LIMIT 1;
SELECT dblink_cancel_query(name), finish(name) FROM unnest('{a, b}'::text[]) AS name;
:totals;
SELECT pg_advisory_unlock(1);

-- an older snapshot keeps the old rows, even in tables that it has not yet touched
SELECT dblink_exec('a', 'BEGIN ISOLATION LEVEL REPEATABLE READ'), ask('a', 'SELECT 1');
ALTER TABLE t ADD note text;
SELECT name, (prepare.run('t', '[]', name, mode => 'replace')).rows FROM unnest('{bare, keyed}'::text[]) AS name;
SELECT ask('a', :'totals'), dblink_exec('a', 'COMMIT'), ask('a', :'totals');
ALTER TABLE bare DROP note;

-- a second build waits, and then replaces the rows of the first
BEGIN;
SELECT rows FROM prepare.build('r', 'bare', 'replace');
CALL start('a', $$SELECT rows FROM prepare.build('r', 'bare', 'replace')$$);
CALL start('b', $$SELECT rows FROM prepare.build('r', 'bare', 'replace')$$);
INSERT INTO t VALUES (4);
COMMIT;
SELECT finish('a'), finish('b');
SELECT count(*) FROM bare;

-- so it does when the table is not there yet
BEGIN;
SELECT rows FROM prepare.build('r', 'fresh', 'replace');
CALL start('a', $$SELECT rows FROM prepare.build('r', 'fresh', 'append')$$);
CALL start('b', $$SELECT rows FROM prepare.build('r', 'fresh', 'create')$$);
COMMIT;
SELECT finish('a'), finish('b');
SELECT count(*) FROM fresh;

-- a build that cannot see all the rows to replace fails, rather than leave them
SELECT dblink_exec('a', 'BEGIN ISOLATION LEVEL REPEATABLE READ');
BEGIN;
SELECT rows FROM prepare.build('r', 'fresh', 'append');
CALL start('a', $$SELECT rows FROM prepare.build('r', 'fresh', 'replace')$$);
COMMIT;
SELECT finish('a'), dblink_exec('a', 'ROLLBACK');

-- a build and an edit that wait for an edit both get the edited recipe
BEGIN;
SELECT count(*) FROM prepare.add_step('r', prepare.step('ColumnRenamer', '{"inCol": "id", "outCol": "n"}'));
CALL start('a', $$SELECT rows FROM prepare.build('r', 'edited')$$);
CALL start('b', $$SELECT count(*) FROM prepare.add_step('r', prepare.step('RemoveRowsOnEmpty', '{"columns": ["n"]}'))$$);
COMMIT;
SELECT finish('a'), finish('b');
SELECT columns_of('edited');
SELECT dblink_disconnect('a'), dblink_disconnect('b');

-- a foreign source is step 0 of the report, also behind a view
UPDATE t SET note = 'kept' WHERE id > 2;
CREATE FOREIGN TABLE far (id int, note text) SERVER here OPTIONS (table_name 't');
SELECT count(*) FROM prepare.create_recipe('from_far', 'far', prepare.step('RemoveRowsOnEmpty', '{"columns": ["note"]}'));
\x on
SELECT * FROM prepare.explain('from_far', count_rows => true);
\x off
SELECT step, type FROM prepare.explain('from_far', '[]');

-- the script's filter and the reader's reach that server
CREATE FUNCTION remote_sql(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) ' || query INTO plan;
    RETURN jsonb_path_query_first(plan, '$.**."Remote SQL"') #>> '{}';
END
$$;
SELECT remote_sql('SELECT id FROM from_far WHERE id > 3');
SELECT remote_sql(prepare.sql('far', script)) FROM (VALUES
    (prepare.step('RemoveRowsOnEmpty', '{"columns": ["note"], "keep": true}')),
    (prepare.step('FilterOnValue', '{"columns": ["note"], "values": ["a"], "action": "KEEP_ROW"}')),
    (prepare.step('FilterOnValue', '{"columns": ["note"], "values": ["a"], "action": "REMOVE_ROW"}')),
    (prepare.step('FilterOnNumericalRange', '{"columns": ["id"], "min": 2, "action": "REMOVE_ROW"}')),
    (prepare.step('FilterOnCustomFormula', '{"expression": "id > 1 && isNonBlank(note)", "action": "KEEP_ROW"}'))
) AS filters(script);

-- a build copies from a server and to one
SELECT rows FROM prepare.build('from_far', 'near');
CREATE FOREIGN TABLE far_out (id int, note text) SERVER here OPTIONS (table_name 'keyed');
SELECT rows FROM prepare.run('near', '[]', 'far_out', mode => 'replace');
SELECT * FROM keyed ORDER BY id;

SET client_min_messages = warning;
DROP SCHEMA sessions CASCADE;
