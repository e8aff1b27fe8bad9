-- Large scripts work, and those past a limit are refused
\set VERBOSITY terse
CREATE TEMP TABLE t (id int PRIMARY KEY, qty int);
INSERT INTO t VALUES (1, 0), (2, 1000);
CREATE FUNCTION pg_temp.times(count int, script jsonb) RETURNS jsonb LANGUAGE sql
RETURN (SELECT jsonb_agg(script->0) FROM generate_series(1, count));

-- A chain too deep for the planner is cut into parts.  A filter between them still holds.
\set turn 'prepare.formula(''qty'', ''if(qty > 500, qty - 2, qty + 1)'')'
SELECT prepare.sql('t', pg_temp.times(200, :turn)) LIKE '%MATERIALIZED%' AS is_cut;
SELECT count(*) FROM prepare.create_recipe('chain', 't', pg_temp.times(400, :turn)
    || prepare.step('FilterOnCustomFormula', '{"action": "REMOVE_ROW", "expression": "qty == 400"}')
    || prepare.python('cell', 'def process(row): return int(row["qty"]) + 1', 'qty')
    || pg_temp.times(40, :turn));
SELECT prepare.sql('chain') LIKE '%MATERIALIZED%' AS is_cut, * FROM chain;
SELECT rows FROM prepare.build('chain', 'pg_temp.built');

-- statistics of many columns
SELECT format('CREATE TEMP TABLE wide AS SELECT %s FROM (VALUES (1), (3), (NULL)) AS v(n)',
              string_agg(format('n * %s AS c%1$s', i), ', ')) AS create_wide
FROM generate_series(1, 400) AS i \gset
:create_wide;
SELECT try_step('wide', 'FillEmptyWithComputedValue', '{"appliesTo": "ALL", "mode": "MEAN"}');
SELECT c1, c400 FROM result ORDER BY 1;

-- A script within the limits stays readable, though what is stored is larger.
SELECT count(*) FROM prepare.create_recipe('long', 't', prepare.step('FillColumn',
    jsonb_build_object('column', 'marks', 'value', repeat(E'\\', 4200000))));
SELECT engine FROM prepare.explain('long');

SELECT prepare.sql('t', repeat(' ', 16 * 1024 * 1024) || '[]');
SELECT prepare.sql('t', '[' || repeat('{}, ', 1000000) || '{}]');
SELECT prepare.sql('t', repeat('[', 3000) || repeat(']', 3000));
SELECT prepare.sql('t', pg_temp.times(2001, :turn));
SELECT prepare.sql('t', prepare.step('FillColumn', jsonb_build_object('column', 'x', 'value', repeat('${v}', 5000))),
                   jsonb_build_object('variables', jsonb_build_object('v', repeat('x', 5000))));
\set VERBOSITY default
SELECT prepare.explain('wide', pg_temp.times(1500, prepare.formula('c1', 'if(c1 > 1, c1 - 1, c1 + 1)')));
SELECT prepare.explain('wide', prepare.step('FindReplace', jsonb_build_object('appliesTo', 'ALL', 'matching', 'SUBSTRING',
    'mapping', jsonb_build_array(jsonb_build_object('from', '1', 'to', repeat('x', 50000))))));
