-- What a recipe costs before its first row: compiling the script, and PostgreSQL's JIT.
\ir data/orders.sql
CALL make_orders('few', 50000, true);
CREATE UNLOGGED TABLE orders AS
SELECT few.* FROM generate_series(1, greatest(:rows / 2 / 50000, 1)), few;
SELECT format('CREATE UNLOGGED TABLE wide AS SELECT %s FROM generate_series(1, %s) AS i',
              string_agg(format('((i + %s) %% 1000)::text AS c%1$s', n), ', '), :rows / 10)
FROM generate_series(1, 200) AS n \gexec
VACUUM ANALYZE few, orders, wide;

CREATE FUNCTION examples(VARIADIC types text[]) RETURNS jsonb LANGUAGE sql
RETURN (SELECT jsonb_agg(example ORDER BY array_position(types, type)) FROM prepare.processors WHERE type = ANY (types));

CREATE FUNCTION formulas(steps int, template text) RETURNS jsonb LANGUAGE sql
RETURN (SELECT jsonb_agg(prepare.formula('r' || n, format(template, n, CASE n WHEN 1 THEN 'price' ELSE 'r' || n - 1 END)) -> 0
                         ORDER BY n)
        FROM generate_series(1, steps) AS n);

CREATE TABLE scripts (name, source, script) AS VALUES
    ('20 mixed steps', 'orders'::regclass,
     examples('StringTransformer', 'FillEmptyWithValue', 'CreateColumnWithGREL', 'DateParser', 'EmailSplitter',
              'URLSplitter', 'RegexpExtractor', 'NumericalFormatConverter', 'BinnerProcessor', 'RoundProcessor',
              'FlagOnValue', 'SwitchCase', 'FindReplace', 'VisualIfRule', 'JSONPathExtractor', 'FlagOnBadType',
              'ColumnsConcat', 'RemoveRowsOnEmpty', 'ColumnRenamer', 'ColumnsSelector')),
    ('one JSON step', 'orders', examples('JSONPathExtractor')),
    ('2 typed formulas', 'orders', formulas(2, 'price * lon + lat * %s')),
    ('one distance', 'orders', examples('GeoDistanceProcessor')),
    ('20 typed formulas', 'orders', formulas(20, 'price * qty + lat * %s')),
    ('20 formulas over text', 'orders', formulas(20, 'length(name) + %s')),
    ('200 typed formulas, small table', 'few', formulas(200, 'price * lon + lat * %s')),
    ('200 chained formulas, small table', 'few', formulas(200, '%2$s * 0.99 + lat')),
    ('200 columns trimmed', 'wide', prepare.step('StringTransformer', '{"mode": "TRIM", "appliesTo": "ALL"}')),
    ('200 columns filled', 'wide', prepare.step('FillEmptyWithValue', '{"value": "0", "appliesTo": "ALL"}'));

INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
SELECT 'compile ' || name, scan_ms(format('SELECT prepare.sql(%L::regclass, %L::jsonb)', source, script)), 'a budget of 10 ms', 10, 1
FROM scripts WHERE jsonb_array_length(script) = 20;

SELECT FROM scripts, prepare.create_recipe(format('bench.%I', name), source, script) \g /dev/null

INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
SELECT 'scan ' || name, ms, 'jit = off', peer_ms, 0.91
FROM scripts, format('TABLE %I', name) AS query, race(query, query, peer_jit => 'off');
