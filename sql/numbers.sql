-- Rounding, combining, rewriting and extracting numbers
\pset null '(null)'
\set VERBOSITY terse
CREATE TEMP TABLE t (id int PRIMARY KEY, s text, i int, b bigint, r real, f float8, n numeric, d date);
INSERT INTO t VALUES
    (1, '2.5', 25, 9007199254740993, 2.5, 2.5, 2.5, '2024-01-31'),
    (2, '-2.675', -25, -15, -2.675, -2.675, -2.675, NULL),
    (3, '99999999999999999999.95', 2147483647, 9223372036854775807, 3.4e38, 1.7976931348623157e308, 99999999999999999999.95, NULL),
    (4, '-0.004', 0, 0, -0.004, 0.49999999999999994, -0.004, NULL),
    (5, 'zwölf', NULL, NULL, 'NaN', '-Infinity', 'NaN', NULL),
    (6, '', NULL, NULL, NULL, NULL, NULL, NULL),
    (7, ' ', NULL, NULL, NULL, -0.3, NULL, NULL);
\set scope '"columns": ["s", "i", "b", "r", "f", "n", "d"]'
SET DateStyle = ISO;

-- ties go away from zero, types stay, and what is not a number stays
SELECT try_step('t', 'RoundProcessor', ('{' || :'scope' || '}')::jsonb), columns_of('result');
TABLE result ORDER BY id;
SELECT try_step('t', 'RoundProcessor', ('{"places": 2, ' || :'scope' || '}')::jsonb), columns_of('result');
TABLE result ORDER BY id;
-- rounding the whole part widens a type rather than overflow it
SELECT try_step('t', 'RoundProcessor', ('{"places": -1, "mode": "CEIL", ' || :'scope' || '}')::jsonb), columns_of('result');
TABLE result ORDER BY id;
SELECT try_step('t', 'RoundProcessor', ('{"places": 1, "mode": "FLOOR", ' || :'scope' || '}')::jsonb);
TABLE result ORDER BY id;
-- significant digits apply before places
SELECT try_step('t', 'RoundProcessor', ('{"precision": 1, "places": 2, ' || :'scope' || '}')::jsonb);
TABLE result ORDER BY id;
-- typed columns need no function of ours
SELECT try_step('t', 'RoundProcessor', '{"columns": ["i", "r", "f", "n"]}');
SELECT try_step('t', 'RoundProcessor', '{"columns": ["f"], "precision": -1}');

-- a mean skips what is not a number, does not overflow, and keeps a bigint's digits
SELECT try('t', prepare.step('MeanProcessor', '{"columns": ["s", "i"], "outputColumn": "s_i"}')
             || prepare.step('ColumnCopier', '{"inputColumn": "f", "outputColumn": "g"}')
             || prepare.step('MeanProcessor', '{"columns": ["f", "g"], "outputColumn": "f_g"}')
             || prepare.step('MeanProcessor', '{"columns": ["b", "i"], "outputColumn": "b_i", "useDefaultValue": true, "defaultValue": -1}')),
       columns_of('result');
SELECT s_i, f_g, b_i FROM result ORDER BY id;

-- more columns than a function has arguments
SELECT 'CREATE TEMP TABLE wide AS SELECT ' || string_agg(format('%s AS i%1$s, %1$s::numeric AS n%1$s', i), ', ') AS command
FROM generate_series(1, 120) AS i \gset
:command;
SELECT try('wide', prepare.step('MeanProcessor', '{"appliesTo": "PATTERN", "appliesToPattern": "i.*", "outputColumn": "a"}')
                || prepare.step('MeanProcessor', '{"appliesTo": "PATTERN", "appliesToPattern": "n.*", "outputColumn": "b"}'));
SELECT a, b FROM result;

-- combinations are empty on overflow and on a zero divisor
SELECT try_step('t', 'NumericalCombinator', '{"columns": ["f", "i"], "prefix": "c_"}'), columns_of('result');
SELECT c_add_f_i, c_sub_f_i, c_mul_f_i, c_div_f_i FROM result ORDER BY id;
SELECT try_step('t', 'NumericalCombinator', '{"columns": ["id", "i", "b"], "sub": false}'), columns_of('result');
SELECT mul_id_i, div_id_i, add_i_b, mul_i_b FROM result WHERE id <= 5 ORDER BY id;
CREATE TEMP TABLE huge AS SELECT 1e100000 AS a, 1e100000 AS b;
SELECT try_step('huge', 'NumericalCombinator', '{"appliesTo": "ALL"}');
SELECT sub_a_b, mul_a_b, div_a_b FROM result;
SELECT try_step('t', 'NumericalCombinator', '{"columns": ["f"]}');
SELECT try_step('t', 'NumericalCombinator', '{"columns": ["f", "i"], "add": false, "sub": false, "mul": false, "div": false}');

-- the longest numerics have no mean, and stay if rounding would overflow; text that long is no number
CREATE TEMP TABLE longest AS SELECT s, s::numeric AS a, s::numeric AS b FROM repeat('9', 131072) AS s, generate_series(1, 2);
SELECT try('longest', prepare.step('MeanProcessor', '{"columns": ["a", "b"], "outputColumn": "mean"}')
                   || prepare.step('RoundProcessor', '{"columns": ["b"], "precision": 1}')
                   || prepare.step('Window', '{"aggregates": [{"function": "variance", "column": "s"}]}'));
SELECT DISTINCT mean, b = a AS stays, s_variance FROM result;

-- notations: a typed column is read as it is
CREATE TEMP TABLE prices (id int, p text, f float8);
INSERT INTO prices VALUES (1, '1.250,50', 1250.5), (2, '12345678901234567890,1', 1e21), (3, '1.5', 'NaN'), (4, '', NULL);
SELECT try_step('prices', 'NumericalFormatConverter', '{"columns": ["p"], "inFormat": "IT", "outFormat": "RAW", "outCol": "raw"}');
TABLE result ORDER BY id;
SELECT try_step('prices', 'NumericalFormatConverter', '{"columns": ["p", "f"], "inFormat": "IT", "outFormat": "FR"}');
TABLE result ORDER BY id;

-- numbers in running text
CREATE TEMP TABLE notes (id serial PRIMARY KEY, s text);
INSERT INTO notes (s) VALUES ('1.5k to 20 M'), ('-3 or A-4, é-5, €-6, 7-8'), ('1,234 and 1,23 and 1.234,5'), ('1 250,50 €'),
    ('5km 2k€ 3mé'), ('1,2,3'), ('v10.0.0.1'), ('.5 No.5 1...5'), ('id 12345678901234567890123'), ('none'), (''), (NULL);
SELECT try('notes', prepare.step('ExtractNumbers', '{"input": "s", "output": "first"}')
    || prepare.step('ExtractNumbers', '{"input": "s", "output": "comma", "multipleValues": true, "extractToJson": true, "delimiter": "COMMA"}')
    || prepare.step('ExtractNumbers', '{"input": "s", "output": "guess", "multipleValues": true, "extractToJson": true, "replaceMultipliers": true}')),
    columns_of('result');
TABLE result ORDER BY id;
-- a column for each; a later row with more is an error, not a loss
DELETE FROM notes WHERE id NOT IN (1, 10);
SELECT try_step('notes', 'ExtractNumbers', '{"input": "s", "multipleValues": true, "delimiter": "DOT"}');
TABLE result ORDER BY id;
INSERT INTO notes (s) VALUES ('1 2 3');
TABLE result;
SELECT try_step('prices', 'ExtractNumbers', '{"input": "f", "delimiter": "COMMA"}');
SELECT f FROM result ORDER BY id;

-- measures
TRUNCATE notes;
INSERT INTO notes (s) VALUES ('500 g'), (' 2LBS '), ('1,5 l'), ('33cl'), ('12 fl oz'), ('1 ha'), ('1,000 sq ft'), ('-2 m³'), ('5 µg'),
    ('5'), ('g'), ('5 g|gr'), ('5 parsecs'), (''), (NULL);
SELECT try_step('notes', 'MeasureNormalize', '{"column": "s"}');
SELECT notes.s, result.s FROM notes JOIN result USING (id) ORDER BY id;

-- rounded texts that are the same number are the same text
SELECT s, prepare.round_number(s, 2) FROM unnest('{2.3, 2.304, 2.30, 2.996, 300}'::text[]) AS s;

-- a mean skips floats that are not finite
CREATE TEMP TABLE odd (id int, f float8, r real);
INSERT INTO odd VALUES (1, 'NaN', 'NaN'), (2, 'Infinity', 4);
SELECT try_step('odd', 'MeanProcessor', '{"appliesTo": "ALL", "outputColumn": "mean"}');
SELECT mean FROM result ORDER BY id;
