-- Merging rows, with a column per label
\pset null '(null)'
\set SHOW_CONTEXT never
CREATE DOMAIN pg_temp.filled AS int NOT NULL;
CREATE TEMP TABLE t (id pg_temp.filled PRIMARY KEY, i text, k text, v numeric, note text, day date, j json);
INSERT INTO t VALUES
    (9, '1', 'b', 9, 'last', NULL, NULL),
    (1, '1', 'é', 1, '', '2024-07-05', '{"a": 1}'), (2, '1', ' é ', 2.50, 'x', '2024-07-05', '[2]'),
    (3, '1', '', 3, 'x', '2024-07-06', NULL),
    (4, '2', 'b', 4, 'y', NULL, NULL), (5, '', 'lost', 5, NULL, NULL, NULL),
    (6, '2', 'b', 6, 'Y', NULL, NULL), (7, '2', 'é', NULL, 'y', NULL, NULL);
\set pivot '{"indexColumn": "i", "labelsColumn": "k", "valuesColumn": "v"}'

-- a row per run of the index, which an empty one ends; labels are trimmed; the last value wins
SELECT try_step('t', 'Pivot', :'pivot'), columns_of('result');
SELECT * FROM result;
-- the other columns, whose empty cells are no values
SELECT try_step('t', 'Pivot', :'pivot'::jsonb || '{"otherColumnsAction": "KEEP_FIRST"}');
SELECT id, note, day - date '2024-07-01' AS day, j FROM result;
SELECT try_step('t', 'Pivot', :'pivot'::jsonb || '{"otherColumnsAction": "KEEP_IF_CONSTANT"}');
SELECT id, note, day, j FROM result;
SELECT try_step('t', 'Pivot', :'pivot'::jsonb || '{"otherColumnsAction": "MAKE_ARRAY"}');
SELECT id, note, day, j FROM result;
-- ordering by the index gives a row per value
SELECT try_step('t', 'Pivot', :'pivot', '{"order_by": ["i", "id"]}');
SELECT i, é, b FROM result;
-- a reader's filter does not change the runs
SELECT try_step('t', 'Pivot', :'pivot');
SELECT i, é, b FROM result WHERE i = '1';
-- a later label is an error
INSERT INTO t VALUES (10, '3', 'c', 1);
SELECT i FROM result;
-- the rows need an order
CREATE TEMP VIEW unordered AS SELECT * FROM t;
SELECT prepare.sql('unordered', prepare.step('Pivot', :'pivot'));

-- an array of floats keeps its digits under any setting
CREATE TEMP TABLE floats AS SELECT 1 AS i, 'a' AS k, 1 AS v, 0.1::float8 + 0.2::float8 AS f;
SET extra_float_digits = -3;
SELECT try_step('floats', 'Pivot', :'pivot'::jsonb || '{"otherColumnsAction": "MAKE_ARRAY"}');
SELECT f FROM result;
RESET extra_float_digits;
-- an index that is a constant makes one run
SELECT try('t', prepare.formula('i', '5') || prepare.step('Pivot', :'pivot'));
SELECT i, é, b FROM result;

-- on seeded random rows, it agrees with plain SQL
SELECT setseed(0.25) \gset
CREATE TEMP TABLE random_rows AS
SELECT id, nullif(floor(random() * 3), 0)::int AS i, chr(97 + floor(random() * 2)::int) AS k, ARRAY[id] AS v
FROM generate_series(1, 500) AS id ORDER BY random();
SELECT try_step('random_rows', 'Pivot', :'pivot', '{"order_by": ["id"]}');
WITH runs AS (SELECT *, id - row_number() OVER (PARTITION BY i ORDER BY id) AS run FROM random_rows),
     expected AS (SELECT i, max(v) FILTER (WHERE k = 'a'), max(v) FILTER (WHERE k = 'b')
                  FROM runs WHERE i IS NOT NULL GROUP BY i, run ORDER BY min(id))
SELECT ARRAY(SELECT e::text FROM expected e) = ARRAY(SELECT (i, a, b)::text FROM result) AS agrees;

CREATE TEMP TABLE square (x int, k text, y bigint);
INSERT INTO square VALUES (1, 'q', 2), (3, 'p', NULL), (5, '', 6), (7, 'q', 8);
-- columns become rows; the last of a repeated key wins; an empty key is the row's position
SELECT try_step('square', 'Transpose', '{"column": "k"}'), columns_of('result');
SELECT * FROM result;
-- more rows than the limit are an error, at compile time or later, even with known keys
SELECT prepare.sql('random_rows', prepare.step('Transpose', '{"column": "k"}'));
SELECT try_step('random_rows', 'Transpose', '{"column": "id", "maxRows": 500}', '{"order_by": ["id"]}');
SELECT id, "500" FROM result WHERE id = 'v';
SELECT try_step('square', 'Transpose', '{"column": "k", "maxRows": 5}');
INSERT INTO square VALUES (9, 'r', 9);
SELECT * FROM result;
UPDATE square SET k = 'p' WHERE k = 'r';
INSERT INTO square VALUES (9, 'p', 9);
SELECT * FROM result;
-- with no other column there is no row
CREATE TEMP TABLE lone AS SELECT 'a' AS k;
SELECT try_step('lone', 'Transpose', '{"column": "k"}');
SELECT * FROM result;

CREATE TEMP TABLE events (at int PRIMARY KEY, who varchar(5), what text);
INSERT INTO events VALUES
    (1, 'ann', 'early'), (2, 'ann', 'open'), (3, 'bo', 'open'), (4, 'ann', 'pay'), (5, '', 'open'),
    (6, 'bo', 'open'), (7, 'ann', 'pay'), (8, 'bo', 'Open'), (9, 'ann', 'open'), (10, 'ann', NULL);
-- a row per trigger, as its group closes; keys interleave; events before a trigger make no column
SELECT try_step('events', 'RepeatableUnfold', '{"keyColumn": "who", "foldColumn": "what", "foldTrigger": "open", "dataColumn": "at"}'), columns_of('result');
SELECT * FROM result;
INSERT INTO events VALUES (11, 'bo', 'leave');
SELECT * FROM result;

-- runs are of values that are not distinct, within a partition
SELECT array_agg(run) FROM (SELECT prepare.run_number(v) OVER (PARTITION BY n > 5 ORDER BY n) AS run
                            FROM unnest('{NULL,NULL,1.0,1,2,2,NULL}'::numeric[]) WITH ORDINALITY AS rows(v, n)) AS runs;
SELECT prepare.run_number('{}'::json) OVER ();

-- the aggregate behind these skips rows without a position, and keeps a NULL value
SELECT prepare.latest(v, p) AS at_greatest, prepare.latest(v, -p) AS at_least, prepare.latest(v, NULL) AS none
FROM (VALUES ('b', 2), (NULL, 1), ('x', NULL), ('c', 3), ('d', 2)) AS rows(v, p);
