-- The step Window
\pset null '(null)'
\set SHOW_CONTEXT never
SET DateStyle = ISO;
CREATE TEMP TABLE t (id int PRIMARY KEY, g text, k int, v int, s text, d date, at timestamptz);
INSERT INTO t VALUES
    (5, 'a', NULL, 16, '', NULL, NULL),
    (4, 'a', 5, 8, '2024-03-15', '2024-03-15', '2024-03-11 12:00+00'),
    (3, 'a', 2, 4, '2024-03-10', '2024-03-10', '2024-03-10 12:00+00'),
    (2, 'a', 2, 2, 'junk', '2024-03-10', '2024-03-09 12:30+00'),
    (1, 'a', 1, 1, '2024-03-09', '2024-03-09', '2024-03-09 11:30+00'),
    (6, 'b', 2147483647, NULL, NULL, '5000000-01-01', '294276-12-31 00:00+00');

-- Adds the functions of column v, within g.
CREATE FUNCTION pg_temp.add(params jsonb, VARIADIC functions text[]) RETURNS text LANGUAGE sql
RETURN try_step('t', 'Window', params || jsonb_build_object('partitionBy', 'g', 'aggregates',
    (SELECT jsonb_agg(jsonb_build_object('function', f, 'column', 'v', 'output', f, 'buckets', 2)) FROM unnest(functions) AS f)));

-- without an order, aggregates cover the partition, and positions follow the row order
SELECT pg_temp.add('{}', 'sum', 'count', 'median', 'mode', 'count_distinct', 'concat', 'row_number', 'rank', 'lag');
SELECT id, sum, count, median, mode, count_distinct, concat, row_number, rank, lag FROM result ORDER BY id;
-- with one they run, through ties; empty cells come last in either direction
SELECT pg_temp.add('{"orderBy": [{"column": "k", "descending": true}]}', 'sum', 'first', 'last', 'lead', 'row_number', 'rank', 'dense_rank', 'percent_rank', 'cume_dist', 'ntile');
SELECT id, k, sum, first, last, lead, row_number, rank, dense_rank, percent_rank, cume_dist, ntile FROM result ORDER BY id;
-- a reader's filter does not change what the window sees
SELECT sum FROM result WHERE id = 1;

-- frames of rows, which may end before the row
SELECT pg_temp.add('{"orderBy": ["k"], "frame": {"mode": "rows", "preceding": 1, "following": 1}}', 'sum', 'min', 'concat');
SELECT id, sum, min, concat FROM result ORDER BY id;
SELECT pg_temp.add('{"orderBy": ["k"], "frame": {"following": -1}}', 'sum');
SELECT id, sum FROM result ORDER BY id;

-- frames of values
CREATE FUNCTION pg_temp.sums(order_by text, frame jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_temp.add(jsonb_build_object('orderBy', order_by::jsonb, 'frame', '{"mode": "range"}' || frame), 'sum');
    RETURN (SELECT string_agg(coalesce(sum::text, '-'), ' ' ORDER BY id) FROM result);
END
$$;
-- a day is 24 hours, also where the connection's clocks change on 10 March
SET TimeZone = 'America/New_York';
SELECT order_by, frame, pg_temp.sums(order_by, frame::jsonb)
FROM (VALUES ('"k"', '{"preceding": 1}'), ('"k"', '{"preceding": 0, "following": 3}'), ('"k"', '{"preceding": 2.5, "following": -0.5}'),
             ('{"column": "k", "descending": true}', '{"preceding": 3}'), ('"k"', '{"preceding": 0, "following": "unbounded"}'),
             ('"d"', '{"preceding": 1}'), ('"d"', '{"preceding": "0", "following": "5 days"}'),
             ('"at"', '{"preceding": "1 day"}'), ('"at"', '{"preceding": "1 hour", "following": "1 month"}'),
             ('"s"', '{"preceding": "P1D"}')) AS cases(order_by, frame);
-- dates in text are measured in days too; with no distance to measure, any text has its place
SELECT order_by, frame, pg_temp.sums(order_by, frame::jsonb)
FROM (VALUES ('"s"', '{"preceding": 1}'), ('"s"', '{"preceding": 0, "following": 4.5}'), ('"s"', '{}'),
    ('{"column": "s", "descending": true}', '{}'), ('"s"', '{"preceding": 0}')) AS cases(order_by, frame);

-- the first and last of tied rows go by the row order
SELECT pg_temp.add('{"orderBy": ["k"], "frame": {"mode": "range", "preceding": 0}}', 'first', 'last');
SELECT id, first, last FROM result ORDER BY id;

-- floats in a moving frame neither overflow nor drift; text is read as numbers; outputs may replace inputs
CREATE TEMP TABLE floats (f float8, s text);
INSERT INTO floats VALUES (1e308, '1.5'), (1e308, 'x'), (0.1, '2'), ('NaN', '4'), (0.25, '4.5'), (0.5, NULL);
SELECT try('floats', prepare.step('Window', '{"frame": {"preceding": 1}, "aggregates": [{"function": "avg", "column": "f", "output": "f"},
                                                {"function": "sum", "column": "f"}, {"function": "lag", "column": "s", "offset": 2}]}')
                  || prepare.step('Window', '{"orderBy": ["s"], "frame": {"mode": "range", "preceding": 0.5}, "aggregates": [{"function": "sum", "column": "s"}]}')
                  || prepare.step('Window', '{"aggregates": [{"function": "row_number"}]}'));
TABLE result ORDER BY row_number;

-- without a row order, the other columns break ties
CREATE TEMP VIEW unordered AS SELECT g, v FROM t;
SELECT try_step('unordered', 'Window', '{"orderBy": ["g"], "aggregates": [{"function": "row_number"}]}');
TABLE result ORDER BY row_number;
SELECT try_step('unordered', 'Window', '{"aggregates": [{"function": "row_number"}]}');

\set VERBOSITY terse
SELECT pg_temp.add('{"frame": {"mode": "range", "preceding": 1}}', 'sum');
SELECT pg_temp.add('{"orderBy": "k", "frame": {"mode": "range", "preceding": "1 day"}}', 'sum');
SELECT pg_temp.add('{"orderBy": "d", "frame": {"mode": "range", "preceding": "a while"}}', 'sum');
SELECT pg_temp.add('{"orderBy": "d", "frame": {"mode": "range", "preceding": "9999 years"}}', 'sum');
SELECT pg_temp.add('{"frame": {"preceding": 1.5}}', 'sum');
SELECT pg_temp.add('{"frame": {"preceding": 1}}', 'median');
SELECT pg_temp.add('{"frame": {"preceeding": 1}}', 'sum');
SELECT pg_temp.add('{"frame": {"preceding": -1}}', 'sum');
SELECT pg_temp.add('{"frame": [{"preceding": 1}]}', 'sum');
SELECT pg_temp.add('{"orderBy": [{"descending": true}]}', 'sum');
