-- What every benchmark file relies on.  One process, default settings otherwise.
\set ON_ERROR_STOP on
\set QUIET on
\if :{?rows}
\else
    \set rows 2000000
\endif
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;
CREATE EXTENSION IF NOT EXISTS plpython3u;

-- A file's own objects go in "bench"; what outlives the file is in "timing".
DROP SCHEMA IF EXISTS bench, timing CASCADE;
CREATE SCHEMA bench;
CREATE SCHEMA timing;
SET search_path = timing;

-- The backend's time on a processor, which other work on the machine does not inflate.
CREATE FUNCTION cpu_ms() RETURNS float8 LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_sleep(0.001);  -- the kernel brings the figure up to date when a process yields
    RETURN split_part(pg_read_file('/proc/self/schedstat', 0, 100), ' ', 1)::float8 / 1e6;
END
$$;

-- Every column of every row is computed, and none is sent.  The best of several attempts,
-- which stop once they have taken long enough for noise to matter little.
CREATE FUNCTION scan_ms(query text, attempts int DEFAULT 3, enough_ms float8 DEFAULT 500) RETURNS float8
LANGUAGE plpgsql AS $$
DECLARE
    best float8;
    started float8;
BEGIN
    FOR attempt IN 1..attempts LOOP
        started := cpu_ms();
        EXECUTE 'EXPLAIN (ANALYZE, TIMING OFF) ' || query;
        best := least(best, cpu_ms() - started);
        EXIT WHEN attempt * best > enough_ms;
    END LOOP;
    RETURN best;
END
$$;

-- The same for two queries, in turns, so that a busy spell of the machine slows both.
CREATE FUNCTION race(query text, peer_query text, peer_jit text DEFAULT current_setting('jit'),
                     OUT ms float8, OUT peer_ms float8)
LANGUAGE plpgsql AS $$
DECLARE
    jit text := current_setting('jit');
BEGIN
    FOR attempt IN 1..7 LOOP
        ms := least(ms, scan_ms(query, attempts => 1));
        PERFORM set_config('jit', peer_jit, true);
        peer_ms := least(peer_ms, scan_ms(peer_query, attempts => 1));
        PERFORM set_config('jit', jit, true);
        EXIT WHEN attempt > 1 AND attempt * (ms + peer_ms) > 2000;
    END LOOP;
END
$$;

-- What a script measures: its first step's type, and for Python the mode.
CREATE FUNCTION subject(script jsonb) RETURNS text LANGUAGE sql
RETURN concat_ws(' ', script #>> '{0,type}', CASE script #>> '{0,type}'
                     WHEN 'PythonScript' THEN script #>> '{0,params,input}'
                     WHEN 'PythonUDF' THEN replace(lower(script #>> '{0,params,mode}'), 'multi_', '') END,
                 CASE WHEN script @> '[{"params": {"vectorize": true}}]' THEN 'vectorized' END);

CREATE TABLE results (
    id serial, work text, prepare_ms float8, peer text, peer_ms float8, target numeric, subject text
);

CREATE VIEW summary AS
SELECT work, round(prepare_ms) AS prepare_ms, peer, round(peer_ms) AS peer_ms,
       round((peer_ms / prepare_ms)::numeric, 2) AS times_faster, target,
       CASE WHEN peer_ms / prepare_ms < target THEN 'MISSED' END AS verdict
FROM results ORDER BY id;

-- Times a script against a peer's query, once their first rows are seen to agree.
CREATE PROCEDURE compare(work text, source regclass, script jsonb, peer text, peer_query text,
                         target numeric)
LANGUAGE plpgsql AS $$
DECLARE
    differing bigint;
BEGIN
    PERFORM prepare.create_recipe('bench.timed', source, script);
    EXECUTE format('SELECT count(*) FROM (
                        (SELECT ROW(a.*)::text FROM (TABLE bench.timed LIMIT 5000) a)
                        EXCEPT ALL (SELECT ROW(b.*)::text FROM (%s LIMIT 5000) b)) d', peer_query)
        INTO differing;
    IF differing > 0 THEN
        RAISE '%: % of the first rows differ from the peer''s', work, differing;
    END IF;
    INSERT INTO results (work, prepare_ms, peer, peer_ms, target, subject)
    SELECT work, ms, peer, peer_ms, target, subject(script) FROM race('TABLE bench.timed', peer_query);
    DROP VIEW bench.timed;
END
$$;

\ir data/session.sql
