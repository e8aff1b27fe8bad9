-- Python steps against hand-written PL/Python functions with scalar arguments.

CREATE TABLE sales AS
SELECT i AS id, 'region ' || i % 97 AS region,
       (i % 1000) / 8.0::float8 AS q1, (i % 773) / 4.0::float8 AS q2,
       (i % 911) * 1.5::float8 AS q3, (i % 617)::float8 AS q4
FROM generate_series(1, :rows) i;
VACUUM (FREEZE, ANALYZE) sales;

CREATE FUNCTION best(q1 float8, q2 float8, q3 float8, q4 float8) RETURNS float8
LANGUAGE plpython3u IMMUTABLE AS $$ return max(q1, q2, q3, q4) $$;

CALL compare('Python cell, four floats', 'sales', prepare.python('cell', $$
def process(row):
    return max(float(row["q1"]), float(row["q2"]), float(row["q3"]), float(row["q4"]))
$$, 'best'), 'PL/Python', 'SELECT *, best(q1, q2, q3, q4) FROM sales', 3);

CREATE FUNCTION titled(region text) RETURNS text
LANGUAGE plpython3u IMMUTABLE AS $$ return region.title() $$;

CALL compare('Python cell, text', 'sales', prepare.python('cell', $$
def process(row):
    return row["region"].title()
$$, 'label'), 'PL/Python', 'SELECT *, titled(region) FROM sales', 3);

CREATE FUNCTION totalled(region text, q1 float8, q2 float8, OUT label text, OUT half float8)
LANGUAGE plpython3u IMMUTABLE AS $$ return region.upper(), q1 + q2 $$;

CALL compare('Python row, two outputs', 'sales', prepare.python('row', $$
def process(row):
    row["region"] = row["region"].upper()
    row["half"] = float(row["q1"]) + float(row["q2"])
    return row
$$), 'PL/Python',
    'SELECT id, (t).label, q1, q2, q3, q4, (t).half
     FROM (SELECT *, totalled(region, q1, q2) AS t FROM sales OFFSET 0) s', 3);

CREATE FUNCTION quarters(region text, q1 float8, q2 float8, q3 float8, q4 float8)
RETURNS TABLE (place text, quarter text, amount float8)
LANGUAGE plpython3u IMMUTABLE AS $$
return [(region, "q1", q1), (region, "q2", q2), (region, "q3", q3), (region, "q4", q4)]
$$;

CALL compare('Python rows, one to four', 'sales', prepare.python('rows', $$
def process(row):
    return [{"region": row["region"], "quarter": "q1", "amount": float(row["q1"])},
            {"region": row["region"], "quarter": "q2", "amount": float(row["q2"])},
            {"region": row["region"], "quarter": "q3", "amount": float(row["q3"])},
            {"region": row["region"], "quarter": "q4", "amount": float(row["q4"])}]
$$), 'PL/Python',
    'SELECT (q).* FROM (SELECT quarters(region, q1, q2, q3, q4) AS q FROM sales) s', 5);

CREATE FUNCTION weighted(q1 float8, q2 float8, q3 float8, q4 float8) RETURNS float8
LANGUAGE plpython3u IMMUTABLE AS $$ return (q1 + 2 * q2 + 3 * q3 + 4 * q4) / 10 $$;

CALL compare('Python vectorized, four floats', 'sales', prepare.python('cell', $$
def process(rows):
    return (rows["q1"] + 2 * rows["q2"] + 3 * rows["q3"] + 4 * rows["q4"]) / 10
$$, 'mean', vectorize => true), 'PL/Python', 'SELECT *, weighted(q1, q2, q3, q4) FROM sales', 8);

DROP TABLE sales;

CREATE TABLE guests AS
SELECT i AS id, 'Zoë Ångström 東京 ' || i AS name, CASE WHEN i % 5 = 0 THEN md5(i::text) END AS note
FROM generate_series(1, :rows) i;
VACUUM (FREEZE, ANALYZE) guests;

CREATE FUNCTION shortened(name text) RETURNS text
LANGUAGE plpython3u IMMUTABLE AS $$ return name and name[1:] $$;

CALL compare('Python cell, non-ASCII text', 'guests', prepare.python('cell', $$
def process(row):
    return row["name"] and row["name"][1:]
$$, 'short'), 'PL/Python', 'SELECT *, shortened(name) FROM guests', 3);

SELECT prepare.python('cell', $$
def process(row):
    return row["note"] and row["note"][1:]
$$, 'short') AS sparse \gset
CALL compare('Python cell, mostly NULL', 'guests', :'sparse', 'PL/Python', 'SELECT *, shortened(note) FROM guests', 3);

-- Now the peer is not called for four rows in five, and most of either time is the scan.
ALTER FUNCTION shortened STRICT;
CALL compare('Python cell, mostly NULL', 'guests', :'sparse', 'strict PL/Python', 'SELECT *, shortened(note) FROM guests', 1);

DROP TABLE guests;

-- Columns that the code does not name never cross, so row mode costs what cell mode does.
SELECT format('CREATE TABLE wide AS SELECT %s FROM generate_series(1, %s) i',
              string_agg(format('''value '' || (i + %s) %% 1000 AS c%s', n, n), ', '), :rows / 4)
FROM generate_series(1, 60) n \gexec
VACUUM (FREEZE, ANALYZE) wide;

SELECT FROM prepare.create_recipe('by_cell', 'wide', prepare.python('cell', $$
def process(row):
    return row["c30"].upper()
$$, 'c30')) \g /dev/null

CALL compare('Python row, one column of 60', 'wide', prepare.python('row', $$
def process(row):
    row["c30"] = row["c30"].upper()
    return row
$$), 'cell mode', 'SELECT * FROM by_cell', 0.85);

DROP TABLE wide CASCADE;

-- A whole-table script against a round trip through CSV, both into a new table
CREATE TABLE events AS
SELECT i AS id, 'user ' || i % 5003 AS who, i / 7.0::float8 AS score, i % 2 = 0 AS flag,
       date '2020-01-01' + i % 1500 AS day, md5(i::text) AS token
FROM generate_series(1, :rows / 2) i;
VACUUM (FREEZE, ANALYZE) events;

CREATE FUNCTION through_csv() RETURNS void LANGUAGE plpython3u AS $$
import pandas, tempfile
with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
    plpy.execute(f"COPY events TO '{folder}/in.csv' (FORMAT csv, HEADER)")
    pandas.read_csv(f"{folder}/in.csv").to_csv(f"{folder}/out.csv", index=False)
    plpy.execute("CREATE TABLE copied (LIKE events)")
    plpy.execute(f"COPY copied FROM '{folder}/out.csv' (FORMAT csv, HEADER)")
$$;

CREATE FUNCTION copy_ms(statement text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    best float8;
    started float8;
BEGIN
    FOR attempt IN 1..3 LOOP
        started := cpu_ms();
        EXECUTE statement;
        best := least(best, cpu_ms() - started);
        DROP TABLE copied;
    END LOOP;
    RETURN best;
END
$$;

INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
VALUES ('Python script, identity, into a table',
        copy_ms($$SELECT prepare.run('events', prepare.step('PythonScript', '{"code": "pass"}'), 'bench.copied')$$),
        'CSV and pandas', copy_ms('SELECT through_csv()'), 3);

DROP TABLE events;

-- Peak memory at ten times the rows; these results are megabytes.  The process is a new one,
-- and the rows come from no table, so that shared buffers do not count.
\connect
\ir data/session.sql

CREATE TABLE size AS SELECT 1000 AS rows;
CREATE VIEW stream AS
SELECT i AS id, 'town ' || i AS city, 'new,gift' AS tags, i / 8.0::float8 AS amount
FROM (SELECT generate_series(1, rows) FROM size) AS series (i);

CREATE FUNCTION peak_mb(query text, row_count int) RETURNS float8 LANGUAGE plpython3u AS $$
import pathlib, re
plpy.execute(f"UPDATE size SET rows = {row_count}")
pathlib.Path("/proc/self/clear_refs").write_text("5")  # forgets the earlier peak
plpy.execute(f"EXPLAIN (ANALYZE, TIMING OFF) {query}")
return int(re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1]) / 1024
$$;

CREATE PROCEDURE compare_peak(script jsonb, row_count int) LANGUAGE plpgsql AS $$
DECLARE
    fewer float8;
BEGIN
    UPDATE size SET rows = 1000;
    PERFORM prepare.create_recipe('bench.timed', 'stream', script);
    fewer := peak_mb('TABLE timed', row_count / 10);
    INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
    VALUES ('peak MB, ' || subject(script), peak_mb('TABLE timed', row_count), 'a tenth of the rows', fewer, 0.91);
    DROP VIEW timed;
END
$$;

-- A script over all rows holds them by design, and one per row would take an hour.
\ir data/python_modes.sql
SELECT format('CALL compare_peak(%L, %s)', script, greatest(:rows, 2000000))
FROM python_modes WHERE subject(script) NOT IN ('PythonScript all', 'PythonScript row') \gexec
