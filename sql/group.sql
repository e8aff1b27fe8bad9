-- The steps Group and Sample
\pset null '(null)'
\set SHOW_CONTEXT never
SET DateStyle = ISO;
CREATE TEMP TABLE t (id int PRIMARY KEY, g text, s text, i int, b bigint, f float8, n numeric, yes boolean, d date, j json);
INSERT INTO t VALUES
    (1, 'a', '10', 2147483647, 9223372036854775807, 1e308, 0.10, true, '2024-01-02', '[1]'),
    (2, 'a', '9.5', 2147483647, 9223372036854775806, 1.5e308, 0.20, false, '2024-01-01', '[1]'),
    (3, 'a', 'Été', 1, NULL, NULL, 0.60, true, NULL, '{}'),
    (4, 'a', '', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
    (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

-- one function over columns of every type: the types, and a line per group
CREATE FUNCTION pg_temp.grouped(function text, VARIADIC columns text[]) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try_step('t', 'Group', jsonb_build_object('by', 'g', 'aggregates',
        (SELECT jsonb_agg(jsonb_build_object('function', function, 'column', c)) FROM unnest(columns) AS c)));
    RETURN concat_ws(E'\n', columns_of('result'), (SELECT string_agg(result::text, E'\n' ORDER BY g) FROM result));
END
$$;
\pset format unaligned
\pset tuples_only on
SELECT pg_temp.grouped(f, 's', 'i', 'b', 'f', 'n', 'yes') FROM unnest(ARRAY['sum', 'avg', 'median', 'stddev', 'variance']) AS f;
SELECT pg_temp.grouped(f, 's', 'b', 'yes', 'd', 'j')
FROM unnest(ARRAY['count', 'count_distinct', 'min', 'max', 'mode', 'first', 'last', 'concat']) AS f;
SELECT pg_temp.grouped(f, 'yes', 'i') FROM unnest(ARRAY['bool_and', 'bool_or']) AS f;
\pset format aligned
\pset tuples_only off

-- with no keys there is one row, even of no rows; later steps see the groups
SELECT try('t', prepare.step('FilterOnNumericalRange', '{"columns": ["id"], "min": 99, "action": "KEEP_ROW"}')
             || prepare.step('Group', '{"aggregates": [{"function": "count"}, {"function": "sum", "column": "i", "output": "total"}]}')
             || prepare.step('FillEmptyWithValue', '{"columns": ["total"], "value": "0"}')
             || prepare.step('Sample', '{"rows": 5}'));
TABLE result;
-- computed and constant keys; a filter on an aggregate
SELECT try('t', prepare.step('FillEmptyWithValue', '{"columns": ["g"], "value": "none"}') || prepare.step('FillColumn', '{"column": "k", "value": "2"}')
             || prepare.step('Group', '{"by": ["k", "g"], "aggregates": [{"function": "count", "column": "*"}]}')
             || prepare.step('FilterOnNumericalRange', '{"columns": ["count"], "max": 1, "action": "KEEP_ROW"}'));
TABLE result;
-- no aggregates gives distinct rows, also of a type with no equality
SELECT try_step('t', 'Group', '{"by": ["j", "g"]}'), columns_of('result');
SELECT * FROM result ORDER BY j::text, g;
SELECT try('t', prepare.step('ColumnsSelector', '{"columns": ["g", "yes"], "keep": true}') || prepare.step('Group'));
TABLE result ORDER BY g, yes;
-- the least text has the collation of its column
SELECT try_step('t', 'Group', '{"aggregates": [{"function": "min", "column": "s"}]}');
SELECT collation for (s_min) FROM result;

SELECT try_step('t', 'Group', '{"aggregates": [{"function": "summ", "column": "i"}]}');
SELECT try_step('t', 'Group', '{"aggregates": [{"function": "sum", "colum": "i"}]}');
SELECT try_step('t', 'Group', '{"aggregates": [{"function": "sum"}]}');
SELECT try_step('t', 'Group', '{"aggregates": [{"function": "sum", "column": "d"}]}');
SELECT try_step('t', 'Group', '{"aggregates": [{"function": "count"}, {"function": "count"}]}');
SELECT try_step('t', 'Group', '{"by": ["g"], "aggregates": [{"function": "count", "output": "g"}]}');

-- the first rows by the row order; a reader's filter applies to them
CREATE TABLE population (id int PRIMARY KEY, parity int);
INSERT INTO population SELECT i, i % 2 FROM generate_series(10000, 1, -1) AS i;
SELECT try_step('population', 'Sample', '{"rows": 3}');
SELECT * FROM result WHERE parity = 1 ORDER BY id;

-- a random sample is spread evenly, and depends on the seed but not on the plan or the physical order
SELECT try_step('population', 'Sample', '{"method": "random", "rows": 1000, "seed": 1}');
CREATE TEMP TABLE drawn AS TABLE result;
SELECT count(*) AS rows, count(DISTINCT id) AS different, avg(id) BETWEEN 4700 AND 5300 AS is_centred, sum(parity) BETWEEN 440 AND 560 AS is_balanced FROM drawn;
CLUSTER population USING population_pkey;
SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
SELECT count(*) AS again FROM result JOIN drawn USING (id);
SELECT try_step('population', 'Sample', '{"method": "random", "rows": 1000, "seed": 2}');
SELECT count(*) BETWEEN 60 AND 140 AS overlaps_by_chance FROM result JOIN drawn USING (id);
-- identical rows are drawn one by one
CREATE TEMP VIEW parities AS SELECT parity, '{}'::json AS j FROM population;
SELECT try_step('parities', 'Sample', '{"method": "random", "rows": 1000}');
SELECT count(*) AS rows, sum(parity) BETWEEN 440 AND 560 AS is_balanced FROM result;
SELECT try_step('parities', 'Sample', '{"rows": 1}');
SELECT try_step('t', 'Sample', '{"rows": -1}');
SELECT try_step('t', 'Sample', '{"method": "random", "rows": 99}');
SELECT id FROM result ORDER BY id;
DROP VIEW parities;
DROP TABLE population;
