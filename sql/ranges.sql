-- Filters, limits and bins on numbers, and the actions that all filters share
\pset null '(null)'
\set VERBOSITY terse
CREATE TEMP TABLE t (id int PRIMARY KEY, s text, i int, r real, f float8, n numeric);
INSERT INTO t VALUES (1, '0.1', 0, 0.1, 0.1, 0.1), (2, '5', 5, 5, 5, 5), (3, '5.5', 6, 5.5, 5.5, 5.5), (4, '-1e1', -10, -10, -10, -10),
    (5, 'cinq', NULL, 'NaN', 'NaN', 'NaN'), (6, '', NULL, NULL, NULL, NULL), (7, ' ', 3, 'Infinity', '-Infinity', 'Infinity');

CREATE FUNCTION pg_temp.kept(source regclass, params jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try_step(source, 'FilterOnNumericalRange', '{"action": "KEEP_ROW"}' || params);
    RETURN (SELECT string_agg(id::text, ' ' ORDER BY id) FROM result);
END
$$;

-- bounds are included, 0 is a bound, and what is not a finite number is in no range
SELECT bounds, c, pg_temp.kept('t', bounds::jsonb || jsonb_build_object('columns', c))
FROM unnest(ARRAY['{"min": 0.1, "max": 5}', '{"min": 0, "max": ""}', '{"max": 5.5}', '{"min": "-1e300", "max": "1e300"}',
                  '{}', '{"min": 5.25, "includeEmptyValues": true}']) WITH ORDINALITY AS b(bounds, n),
     unnest(ARRAY['s', 'i', 'r', 'f', 'n']) WITH ORDINALITY AS c(c, m)
ORDER BY n, m;

-- neighbours beyond a float's digits are told apart
CREATE TEMP TABLE big AS
SELECT id, v AS b, v::text AS s, v::float8 AS f FROM (VALUES (1, 9007199254740992), (2, 9007199254740993)) AS v(id, v);
SELECT c, pg_temp.kept('big', '{"min": 9007199254740993}' || jsonb_build_object('columns', c)) FROM unnest(ARRAY['b', 's', 'f']) AS c;

-- several columns; removing keeps the rows that cannot be compared
SELECT pg_temp.kept('t', '{"columns": ["s", "i"], "min": 1, "max": 5}') AS all_match,
       pg_temp.kept('t', '{"columns": ["s", "i"], "min": 1, "max": 5, "booleanMode": "OR"}') AS any_matches,
       pg_temp.kept('t', '{"columns": ["s", "i"], "min": 1, "max": 5, "action": "REMOVE_ROW"}') AS removed,
       pg_temp.kept('t', '{"columns": [], "min": 1}') AS no_columns;
-- clearing goes cell by cell
SELECT try_step('t', 'FilterOnNumericalRange', '{"columns": ["s", "i"], "min": 1, "max": 5, "action": "CLEAR_CELL"}');
SELECT id, s, i FROM result ORDER BY id;
SELECT try_step('t', 'FilterOnNumericalRange', '{"columns": ["s", "i"], "min": 1, "max": 5, "action": "DONTCLEAR_CELL"}');
SELECT id, s, i FROM result ORDER BY id;
-- a flag is 1 or empty, after the last column tested
SELECT try_step('t', 'FlagOnNumericalRange', '{"columns": ["i"], "min": 5, "flagColumn": "high"}'), columns_of('result');
SELECT id, high FROM result ORDER BY id;
SELECT try_step('t', 'FlagOnNumericalRange', '{"columns": ["i"], "min": 5}');
SELECT try_step('t', 'FilterOnNumericalRange', '{"columns": ["i"], "min": 5}');
SELECT try_step('t', 'FilterOnNumericalRange', '{"columns": ["i"], "min": "five", "action": "KEEP_ROW"}');

-- a filter reaches the index, even with a fraction for a bound
SET enable_seqscan = off; SET enable_bitmapscan = off;
SELECT try_step('t', 'FilterOnNumericalRange', '{"columns": ["id"], "min": 1.5, "max": 3.0, "action": "KEEP_ROW"}');
EXPLAIN (COSTS OFF) SELECT id, s FROM result;
RESET ALL;

-- outliers become the bound, in a type that holds it, or are cleared
SELECT try_step('t', 'MinMaxProcessor', '{"columns": ["s", "i", "r", "f", "n"], "lowerBound": "0", "upperBound": "5.25"}'), columns_of('result');
TABLE result ORDER BY id;
SELECT try_step('t', 'MinMaxProcessor', '{"columns": ["s", "i", "f"], "lowerBound": "", "upperBound": "5.25", "clear": true}'), columns_of('result');
SELECT id, s, i, f FROM result ORDER BY id;
SELECT try_step('t', 'MinMaxProcessor', '{"columns": ["i"]}');
SELECT try_step('t', 'MinMaxProcessor', '{"columns": ["i"], "lowerBound": "2", "upperBound": "1"}');

-- bins hold their lower bound, and have decimal edges
SELECT try('t', prepare.step('BinnerProcessor', '{"input": "s", "output": "by_5", "mode": "WIDTH", "width": 5}')
    || prepare.step('BinnerProcessor', '{"input": "f", "output": "tenths", "mode": "WIDTH", "width": 0.1}')
    || prepare.step('BinnerProcessor', '{"input": "i", "output": "ends", "mode": "WIDTH", "width": 2, "useMin": true, "min": -1.0, "useMax": true, "max": 6}')
    || prepare.step('BinnerProcessor', '{"input": "n", "mode": "CUSTOM", "bins": [{"sup": 0}, {"inf": 1, "sup": 5.5, "name": "mid"}, {"inf": 5}]}'));
SELECT id, by_5, tenths, ends, n FROM result ORDER BY id;
SELECT prepare.bin_label('-9223372036854775808', '10', '0'), prepare.bin_label('1e30', '0.7', '0'), prepare.bin_label(repeat('9', 5000), '1', '0');
SELECT prepare.bin_label(-0.5::float8, '10', '0'), prepare.bin_label(-0::float8, '10', '0'), prepare.bin_label(9.99::float8, '5', '-1');
SELECT try_step('t', 'BinnerProcessor', '{"input": "i", "mode": "WIDTH", "width": 0}');
SELECT try_step('t', 'BinnerProcessor', '{"input": "i", "mode": "CUSTOM", "bins": [{"min": 1}]}');
