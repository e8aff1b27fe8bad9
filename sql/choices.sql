-- VisualIfRule, SwitchCase, Coalesce and BooleanNot
\pset null '(null)'
SET TimeZone = 'Asia/Tokyo';
CREATE TEMP TABLE t (id int, s text, n int, x float8, num text, day date, at timestamptz, ok boolean, list text);
INSERT INTO t VALUES
    (1, 'Été', 5, 0.5, '5.0', '2024-03-09', '2024-03-09 23:00Z', true, '["a", 7]'),
    (2, 'a%b', 10, 'NaN', '9', '2024-03-10', '2024-03-10 00:00Z', false, '[]'),
    (3, '', -1, -1, 'Yes', '2023-01-01', '2024-03-09 08:00Z', true, 'junk'),
    (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE FUNCTION pg_temp.assign(output text, operator text, operand text) RETURNS jsonb LANGUAGE sql
RETURN jsonb_build_array(jsonb_build_object('outputColumnName', output, 'operator', 'ASSIGN_' || upper(operator), operator, operand));
CREATE FUNCTION pg_temp.branch(formula text, actions jsonb) RETURNS jsonb LANGUAGE sql
RETURN jsonb_build_object('filter', jsonb_build_object('uiData', '{"mode": "CUSTOM"}'::jsonb, 'expression', formula), 'actions', actions);
CREATE FUNCTION pg_temp.rule(first jsonb, others jsonb DEFAULT '[]', otherwise jsonb DEFAULT '[]') RETURNS jsonb LANGUAGE sql
RETURN prepare.step('VisualIfRule', jsonb_build_object('visualIfDesc',
    jsonb_build_object('ifThen', first, 'elseIfThens', others, 'elseActions', otherwise)));
CREATE FUNCTION pg_temp.filtered(filter jsonb) RETURNS jsonb LANGUAGE sql
RETURN pg_temp.rule(jsonb_build_object('filter', filter, 'actions', pg_temp.assign('hit', 'value', 'true')));

CREATE FUNCTION pg_temp.matching(condition jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    ids text;
BEGIN
    EXECUTE format('SELECT array_agg(id ORDER BY id) FROM (%s) q WHERE hit', prepare.sql('t', pg_temp.filtered(
        jsonb_build_object('uiData', jsonb_build_object('mode', '&&', 'conditions', jsonb_build_array(condition))))))
        INTO ids;
    RETURN ids;
EXCEPTION WHEN OTHERS THEN
    RETURN SQLERRM;
END
$$;

-- each operator; on an empty or unreadable cell only the negated ones hold
SELECT input, operator, operand, pg_temp.matching(operand::jsonb || jsonb_build_object('input', input, 'operator', operator))
FROM (VALUES
    ('s', 'is empty', '{"col": "stale"}'), ('n', 'not empty', '{}'), ('ok', 'false', '{}'), ('num', 'true', '{}'),
    ('s', '== [string]', '{"string": "été"}'), ('s', '== [string]i', '{"string": "éTÉ"}'),
    ('s', '!= [string]', '{"string": "Été"}'), ('n', '== [string]', '{"string": "10"}'),
    ('s', 'contains', '{"string": "%"}'), ('s', 'not contains [string]i', '{"string": "É"}'),
    ('s', 'starts with', '{"string": "a%"}'), ('s', 'ends with', '{"string": "té"}'),
    ('s', 'regex', '{"string": "a|.t."}'),
    ('num', '== [number]', '{"num": 5}'), ('num', '!= [number]', '{"num": 5}'), ('n', '>  [number]', '{"num": 4.5}'),
    ('x', '>= [number]', '{"num": 0}'), ('n', '<  [number]', '{"num": 5}'), ('n', '<= [number]', '{"num": "5"}'),
    ('num', '>< [number]', '{"num": 5, "num2": 9}'), ('n', '<> [number]', '{"num": 0, "num2": 5}'),
    ('at', '== [date]', '{"date": "2024-03-09", "time": "12:00"}'), ('at', '>  [date]', '{"date": "2024-03-09", "time": "12:00"}'),
    ('day', '<= [date]', '{"date": "2024-03-09"}'), ('s', '<  [date]', '{"date": "2024-03-09"}'),
    ('day', '>< [date]', '{"date": "2024-01-01", "date2": "2024-03-10"}'),
    ('n', '== [column]', '{"col": "num"}'), ('n', '>  [column]', '{"col": "num"}'), ('s', '>= [column]', '{"col": "num"}'),
    ('n', '!= [column]', '{"col": "x"}'), ('day', '<  [column]', '{"col": "at"}'), ('n', '== [NaNcolumn]', '{"col": "num"}'),
    ('s', 'in [string]', '{"items": [{"string": "Été"}, {"string": "b"}]}'), ('num', 'not in [number]', '{"items": [{"num": 5}, {"num": 9}]}'),
    ('at', 'in [date]', '{"items": [{"date": "2024-03-10"}]}'), ('s', 'in [string]', '{"items": []}'),
    ('list', 'array contains', '{"string": "7"}'), ('list', 'array not contains', '{"string": "a"}'), ('list', 'empty array', '{}'),
    ('s', 'regex', '{"string": "a)|(b"}'),
    ('s', '== [enum]', '{}'), ('n', '>  [number]', '{}'), ('day', '>  [date]', '{"date": "soon"}'), ('z', 'is empty', '{}')
) AS v (input, operator, operand) \g (format=unaligned)

-- groups nest, in either form
SELECT pg_temp.matching('{"mode": "||", "conditions": [{"input": "n", "operator": "is empty"}, {"subCondition":
    {"mode": "&&", "conditions": [{"input": "ok", "operator": "true"}, {"input": "s", "operator": "not empty"}]}}]}');
-- a filter that is switched off matches every row; raw SQL is refused
SELECT try('t', pg_temp.filtered('{"enabled": false, "uiData": {"mode": "SQL"}}'));
SELECT count(hit) FROM result;
SELECT engine, reason FROM prepare.explain('t', pg_temp.filtered('{"uiData": {"mode": "SQL"}, "expression": "true"}'));

-- only the first branch runs; filters see the old row, and actions what was written before them
SELECT try('t', pg_temp.rule(
    pg_temp.branch('n > 7', pg_temp.assign('n', 'value', '0') || pg_temp.assign('twice', 'formula', 'n * 2 + 1')),
    jsonb_build_array(pg_temp.branch('n >= 0', pg_temp.assign('label', 'column', 's') || pg_temp.assign('twice', 'formula', 'n * 2'))),
    pg_temp.assign('label', 'value', 'other') || pg_temp.assign('code', 'value', '007') || pg_temp.assign('x', 'value', '')));
SELECT columns_of('result');
SELECT id, n, x, twice, label, code FROM result ORDER BY id;

-- the first pair wins, "" matches empty cells, and other rows do not keep their input
SELECT try_step('t', 'SwitchCase', '{"inputColumn": "s", "outputColumn": "r", "normalization": "NORMALIZED",
    "mapping": [{"from": "ETE", "to": "summer"}, {"from": "été", "to": "late"}, {"from": "", "to": "none"}]}');
SELECT id, s, r FROM result ORDER BY id;
-- the same in a long mapping, over a typed column
SELECT try_step('t', 'SwitchCase', jsonb_build_object('inputColumn', 'n', 'outputColumn', 'r', 'defaultValue', 'other',
    'mapping', '[{"from": "5", "to": ""}, {"from": "", "to": "none"}]'::jsonb
               || (SELECT jsonb_agg(jsonb_build_object('from', i, 'to', '"' || i)) FROM generate_series(1, 99) AS i)));
SELECT id, n, r FROM result ORDER BY id;

-- Coalesce skips '' as well as NULL, and keeps a type where it can
SELECT try('t', prepare.step('Coalesce', '{"columns": ["s", "n"], "outputColumn": "a", "useDefaultValue": true, "defaultValue": " "}')
    || prepare.step('Coalesce', '{"columns": ["n", "id"], "outputColumn": "b", "defaultValue": "unused"}')
    || prepare.step('Coalesce', '{"columns": ["x", "n"], "outputColumn": "c", "useDefaultValue": true, "defaultValue": "0"}')
    || prepare.step('Coalesce', '{"columns": ["day", "at"], "outputColumn": "d"}')
    || prepare.step('ColumnsSelector', '{"columns": ["id", "a", "b", "c", "d"], "keep": true}')), columns_of('result');
SELECT id, quote_nullable(a) AS a, b, c, prepare.to_text(d) AS d FROM result ORDER BY id;

-- cells that are no booleans stay
SELECT try('t', prepare.step('BooleanNot', '{"column": "ok"}') || prepare.step('BooleanNot', '{"column": "num"}')
    || prepare.step('BooleanNot', '{"column": "s"}') || prepare.step('BooleanNot', '{"column": "id"}'));
SELECT id, ok, num, s FROM result ORDER BY n;

-- a word that a cast would read as a boolean or a number is written as it is
SELECT try('t', pg_temp.rule(pg_temp.branch('id == 1', pg_temp.assign('ok', 'value', 'yes') || pg_temp.assign('n', 'value', '007'))));
SELECT id, ok, n FROM result WHERE id <= 2 ORDER BY id;

-- columns of different collations compare by character code
CREATE TEMP TABLE collated (a text COLLATE "POSIX", b text COLLATE "C");
INSERT INTO collated VALUES ('a', 'B');
SELECT try('collated', pg_temp.filtered('{"uiData": {"conditions": [{"input": "a", "operator": "> [column]", "col": "b"}]}}'));
SELECT hit FROM result;
