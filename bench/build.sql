-- The cleaning recipe built into a table, against the other ways to get that table.
-- Times are by the wall clock, to the commit, so the machine must be quiet.  Every table is logged.
\ir data/cleaning.sql
SELECT count(*) AS steps
FROM prepare.create_recipe('clean_orders', :'cleaning_source', :'cleaning_script') \gset

-- Best of three runs of a statement that fills the table "built", each after "setup".
CREATE PROCEDURE time_build(statement text, setup text DEFAULT '', INOUT ms float8 DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz;
BEGIN
    FOR attempt IN 1..3 LOOP
        DROP TABLE IF EXISTS built;
        EXECUTE setup;
        COMMIT;
        CHECKPOINT;
        started := clock_timestamp();
        EXECUTE statement;
        COMMIT;
        ms := least(ms, 1000 * extract(epoch FROM clock_timestamp() - started));
    END LOOP;
END
$$;

-- Records a peer's time, once the table that it left is seen to have the recipe's rows.
CREATE PROCEDURE record_build(work text, prepare_ms float8, peer text, peer_ms float8, target numeric)
LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT sum(hashtext(r::text)) FROM built r) IS DISTINCT FROM
       (SELECT sum(hashtext(r::text)) FROM clean_orders r) THEN
        RAISE '%: the rows of % differ from the recipe''s', work, peer;
    END IF;
    INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
    VALUES (work, prepare_ms, peer, peer_ms, target);
END
$$;

\set build 'SELECT prepare.build(''clean_orders'', ''built'')'
\set by_hand 'CREATE TABLE built AS ' :cleaning_sql

CALL time_build(:'build') \gset alone_
CALL time_build(:'by_hand') \gset
CALL record_build('build, one process', :alone_ms, 'hand-written CREATE TABLE AS', :ms, 3);

RESET max_parallel_workers_per_gather;
CALL time_build(:'build') \gset build_
CALL record_build('build', :build_ms, 'build, one process', :alone_ms, NULL);
CALL time_build(:'by_hand') \gset
CALL record_build('build', :build_ms, 'hand-written CREATE TABLE AS', :ms, 3);

\set ms `bench/round-trip :'DBNAME' polars`
CALL record_build('build', :build_ms, 'COPY, Polars, COPY', :ms, 2);
\set ms `bench/round-trip :'DBNAME' duckdb`
CALL record_build('build', :build_ms, 'COPY, DuckDB, COPY', :ms, 2);

-- A nightly job.  The first peer locks readers out, and shows an empty table to older snapshots.
\set last_night 'SELECT prepare.build(''clean_orders'', ''built''); ALTER TABLE built ADD PRIMARY KEY (id)'
\set by_hand 'TRUNCATE built; INSERT INTO built ' :cleaning_sql
CALL time_build('SELECT prepare.build(''clean_orders'', ''built'', ''replace'')', :'last_night') \gset replace_
CALL time_build(:'by_hand', :'last_night') \gset
CALL record_build('replace an indexed table', :replace_ms, 'TRUNCATE, hand-written INSERT', :ms, 2);

-- This peer keeps the old rows for readers, as a build does.
\set by_hand 'DELETE FROM built; INSERT INTO built ' :cleaning_sql
CALL time_build(:'by_hand', :'last_night') \gset
CALL record_build('replace an indexed table', :replace_ms, 'DELETE, hand-written INSERT', :ms, 2);

DROP TABLE built;
SET max_parallel_workers_per_gather = 0;
