-- Reading formulas: the grammar, variables, and what is refused
\pset null '(null)'
CREATE TEMP TABLE t (price int, "100_kg" text, "größe" text, "unit price" text, kind text);
INSERT INTO t VALUES (5, '7', '2.5', '007', 'price');

CREATE FUNCTION pg_temp.result(formula text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT r::text FROM (%s) q', prepare.sql('t', prepare.formula('r', formula),
        '{"variables": {"rate": 2, "name": "Jo", "limits": {"high": [10, 20]}}}')) INTO result;
    RETURN result;
END
$$;

-- precedence, literals, methods and indexes
SELECT formula, pg_temp.result(formula) FROM unnest(ARRAY[
    '2 + 3 * 4 - 10 / 5', '9 - 3 - 2', '9-3', '9 - -3', '7 // 2 * 2 + 7 % 2', '1 < 2 == true',
    'true || false && false', '!true == false', '!(1 > 2)', '5. + 1', '5.abs()', '-2.5.abs()',
    '99999999999999999999', E'1 +\n /* a comment */ 2', 'max (1 , 2)', $$'it\'s' + "\"\\\q"$$,
    'length("a\tb\n")', '"A/b".replace(/a\//i, "")', '"hello"[1]', '"hello"[-1]', '"hello"[1, -1]',
    '[[1, 2], []][0][1]', 'parseJson(''{"a": {"1": 4}}'').a.1', 'isnull(null)', 'touppercase("a")', ''
]) AS formula;

-- names of columns, and forms that exported scripts contain
SELECT formula, pg_temp.result(formula) FROM unnest(ARRAY[
    '100_kg * 2', 'größe * 2', 'PRICE', 'val("unit price")', 'strval("unit" + " price")',
    'val(kind) + 1', 'val(kind + "?", "none")', 'cells["price"].value', 'cells[kind].value',
    'cells.price.value', 'if(price > 1, "a", "b"))', 'with(1, price, price) + price',
    'forEach([1, 2], x, with(x * 10, x, x + price))'
]) AS formula;

-- ${name} is pasted as text; variables[...] is typed, and its numbers are decimals
SELECT formula, pg_temp.result(formula) FROM unnest(ARRAY[
    'price * ${rate}', '"Hi ${name}"', '"" + variables["rate"]', 'variables.limits.high[1]',
    'variables["other"]', 'variables[if(price > 1, "name", "rate")]'
]) AS formula;

-- only the variable that is read gets into the query
SELECT prepare.sql('t', prepare.formula('r', 'kind + variables["a"]'),
                   '{"variables": {"a": "shown", "b": "secret"}}') LIKE '%secret%' AS leaks;

-- mistakes are found when the script is compiled, and their place is shown
SELECT prepare.sql('t', prepare.formula('r', 'größe + lower(kind)'));
SELECT prepare.sql('t', prepare.formula('r', E'if(price > 1,\n   prise, 0)'));
SELECT prepare.sql('t', prepare.formula('r', 'round(price, 2)'));
SELECT prepare.sql('t', prepare.formula('r', '2 * -price'));

CREATE FUNCTION pg_temp.refusal(formula text, OUT message text, OUT hint text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM prepare.sql('t', prepare.formula('r', formula));
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS message = MESSAGE_TEXT, hint = PG_EXCEPTION_HINT;
END
$$;
SELECT left(formula, 24) AS formula, r.* FROM unnest(ARRAY[
    'price = 5', 'price <> 5', 'price > 1 and true', 'unit price', '(price', 'price +', '[1, 2', '"abc',
    '1 /* x', 'price > 1 ? 1 : 0', '$1', 'kind.', 'toTitleCase(kind)', 'orKeep(1, 2)', 'if(true, 1)',
    'substring(kind)', 'coalesce()', 'forEach([1], 2, 3)', 'val("prize")', 'match(kind, /(/)', '${rate}',
    repeat('(', 100000) || '1', '1' || repeat(' + 1', 100000), repeat('!', 100000) || 'true',
    'forRange(0, 9999999999, 1, i, i)'
]) AS formula, pg_temp.refusal(formula) r \g (format=unaligned)

-- long formulas work
SELECT pg_temp.result('price' || repeat(' + price', 900)) AS sum,
       pg_temp.result(repeat('if(price == 0, 0, ', 300) || 'größe' || repeat(')', 300)) AS chain;

-- a number in quotes is a string, which no cell of digits equals
\set VERBOSITY terse
SELECT try('t', prepare.formula('r', '100_kg == "7"'));

-- limits on work stop the query and name the step
SELECT try('t', prepare.formula('r', 'forRange(0, price * 1000000, 1, i, i).length()'));
SELECT r FROM result;
SELECT try('t', prepare.formula('r', 'forRange(0, price * 100000, 1, i, format("%99999s", i))'));
SELECT r FROM result;

-- the evaluator checks what it is called with
SELECT prepare.evaluate(NULL::bigint, f, 4, 'x'::text)
FROM unnest(ARRAY['$1 * 2', 'length($2)', NULL, '$0', 'val($1, 9, 1)']) AS f;
DO $$
DECLARE
    formula text;
BEGIN
    FOREACH formula IN ARRAY ARRAY['$1 + 1', '$1 * 3'] LOOP
        RAISE NOTICE '%', prepare.evaluate(NULL::bigint, formula, 4);
    END LOOP;
END
$$;
SELECT prepare.evaluate(NULL::text, 'errorMessage($1 * $1)', 1e100000);
SELECT prepare.evaluate(NULL::bigint, '$2', 1);
SELECT prepare.evaluate(NULL::bigint, 'price', 1);
SELECT prepare.evaluate(NULL::bigint, '"a" + $1', 1);
SELECT prepare.evaluate(NULL::text, 'geoEnvelope($1)', 1);
SELECT prepare.evaluate(NULL::text, 'uuid()', 1);
SELECT prepare.evaluate_in_order(NULL::bigint, f, 1) OVER () FROM unnest(ARRAY['1', '2']) AS f;
