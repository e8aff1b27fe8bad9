-- Joining cells, and filling columns with constants, neighbours and statistics
\pset null '(null)'
\set VERBOSITY terse
CREATE TEMP TABLE t (id int PRIMARY KEY, s varchar(5), i smallint, b bigint, r real, n numeric(4, 1), yes boolean, d date, at timestamptz);
INSERT INTO t VALUES (1, 'é', 1, 9007199254740993, 0.1, 1.5, true, '2024-03-09', '2024-03-09 23:00+00'),
    (2, '', NULL, NULL, NULL, NULL, NULL, NULL, NULL), (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL), (4, ' ', 4, 4, 'NaN', 4, false, NULL, NULL);

-- empty cells are skipped with their delimiter, and typed ones are written the same under any setting
SET DateStyle = German; SET TimeZone = 'Asia/Tokyo'; SET extra_float_digits = -3;
SELECT try_step('t', 'ColumnsConcat', '{"columns": ["at", "d", "yes", "n", "r", "b", "s"], "join": "|", "outputColumn": "all"}'), columns_of('result');
SELECT "all" FROM result ORDER BY id;
RESET ALL; SET DateStyle = ISO; SET TimeZone = UTC;
SELECT try_step('t', 'ColumnsConcat', '{"columns": ["s", "i"], "outputColumn": "s"}');
SELECT s FROM result ORDER BY id;
SELECT try_step('t', 'ColumnsConcat', jsonb_build_object('columns', array_fill('i'::text, '{250}'), 'join', ',', 'outputColumn', 'many'));
SELECT length(many) FROM result ORDER BY id;

-- a column keeps its type if that holds the value, and else widens
CREATE FUNCTION pg_temp.filled(value text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try_step('t', 'FillEmptyWithValue', jsonb_build_object('appliesTo', 'PATTERN', 'appliesToPattern', '(?!id).*', 'value', value));
    RETURN concat_ws(E'\n', columns_of('result'), (SELECT string_agg(result::text, E'\n' ORDER BY id) FROM result WHERE id <= 2));
END
$$;
\pset format unaligned
SELECT value, pg_temp.filled(value)
FROM unnest(ARRAY['0', '40000', '99999999999999999999', '0.123456789', 'false', '2000-01-01', '2000-01-01 12:00', 'n/a', '']) AS value;
\pset format aligned
SELECT try_step('t', 'FillEmptyWithValue', '{"columns": ["s"], "value": "${gap}"}', '{"variables": {"gap": "it''s"}}');
SELECT s FROM result ORDER BY id;

-- a new column has the narrowest type for its value
SELECT try('t', (SELECT jsonb_agg(prepare.step('FillColumn', jsonb_build_object('column', c, 'value', v))->0)
                 FROM (VALUES ('year', '2024'), ('code', '007'), ('price', '1.50'), ('blank', ''), ('i', '-7'), ('n', ''), ('s', '1')) AS v(c, v))),
       columns_of('result');
SELECT DISTINCT year, code, price, blank, i, n, s FROM result;

-- filling down and up, by the row order
SELECT try('t', prepare.step('UpDownFiller', '{"columns": ["s", "d"]}') || prepare.step('UpDownFiller', '{"columns": ["i", "at"], "up": true}'));
SELECT id, s, d, i, at FROM result ORDER BY id;
SELECT s FROM result WHERE id = 3;
CREATE TEMP VIEW unordered AS TABLE t;
SELECT try_step('unordered', 'UpDownFiller', '{"columns": ["s"]}');

-- listed values stay
SELECT try('t', prepare.step('LongTailGrouper', '{"column": "s", "toKeep": ["é", ""], "replace": "rest"}')
             || prepare.step('LongTailGrouper', '{"column": "i", "toKeep": ["4"], "replace": "0"}')
             || prepare.step('TypeSetter', '{"column": "b", "type": "Text"}')), columns_of('result');
SELECT s, i FROM result ORDER BY id;

-- Statistics come from a subquery over a table, and from windows over a view.  Both must agree.
CREATE TEMP TABLE m (id int PRIMARY KEY, s text, i int, b bigint, r real, f float8, n numeric, j json, nothing int);
INSERT INTO m VALUES (1, '1', 1, 9007199254740993, 0.1, 1e308, 0.10, '[1]'), (2, '2.5', 2, 9007199254740994, 0.2, 1.5e308, 0.20, '[1]'),
    (3, 'x', 2, NULL, 'NaN', 'Infinity', 'NaN', '2'), (4, '10', 10, NULL, NULL, NULL, 0.60, NULL), (5, 'x', 10, NULL, NULL, NULL, NULL, NULL),
    (6, '', NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TEMP VIEW m_view AS TABLE m;
CREATE FUNCTION pg_temp.both_ways(script jsonb, ids int[]) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    by_window text[];
BEGIN
    PERFORM try('m_view', script, '{"order_by": ["id"]}');
    by_window := ARRAY(SELECT result::text FROM result ORDER BY id) || columns_of('result');
    PERFORM try('m', script);
    ASSERT by_window = ARRAY(SELECT result::text FROM result ORDER BY id) || columns_of('result'), by_window;
    RETURN QUERY SELECT result::text FROM result WHERE id = ANY (ids) ORDER BY id;
END
$$;
SELECT mode, pg_temp.both_ways(prepare.step('FillEmptyWithComputedValue', jsonb_build_object('appliesTo', 'ALL', 'mode', mode)), '{6}'), columns_of('result')
FROM unnest(ARRAY['MEAN', 'MEDIAN', 'MODE']) AS mode;
-- only the rows that reach the step count, and the value follows the data
SELECT pg_temp.both_ways(prepare.step('FilterOnNumericalRange', '{"columns": ["i"], "min": 10, "action": "REMOVE_ROW"}')
                      || prepare.step('FillEmptyWithComputedValue', '{"column": "i", "mode": "MEAN"}'), '{6}');
UPDATE m SET i = 5 WHERE id = 1;
SELECT i FROM result WHERE id = 6;

-- the most frequent values stay; ties go by value; empty cells stay
SELECT pg_temp.both_ways(prepare.step('MergeLongTailValues', '{"columns": ["s", "i"], "thresholdMode": "COUNT", "countThreshold": 2, "replacementValue": "rest"}')
                      || prepare.step('ColumnsSelector', '{"columns": ["id", "s", "i"], "keep": true}'), '{1,2,3,4,5,6}');
SELECT pg_temp.both_ways(prepare.step('MergeLongTailValues', '{"columns": ["s", "i", "j"], "thresholdMode": "CUM_RATIO", "cumRatioThreshold": 0.5}')
                      || prepare.step('ColumnsSelector', '{"columns": ["id", "s", "i", "j"], "keep": true}'), '{1,2,3,4,5,6}');
SELECT try_step('m', 'MergeLongTailValues', '{"columns": ["s"], "thresholdMode": "CUM_RATIO", "cumRatioThreshold": 80}');

-- a chain of statistics that read each other grows in proportion
SELECT length(prepare.sql('m', jsonb_agg(prepare.step('FillEmptyWithComputedValue', '{"column": "f", "mode": "MEAN"}')->0))) < 50000 AS is_short
FROM generate_series(1, 20);

-- buckets: numbers by value, then other text, then empty cells; ties by row order
SELECT try('m', prepare.step('ComputeNTile', '{"columns": ["s"], "n": 6, "outCol": "by_s"}') || prepare.step('ComputeNTile', '{"columns": ["i", "j"], "n": 2}'));
SELECT id, s, by_s, i, j FROM result ORDER BY id;
SELECT try_step('m', 'ComputeNTile', '{"columns": ["s"], "n": 0}');
