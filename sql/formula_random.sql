-- Random formulas over random dirty rows: built-in SQL and the evaluator agree, and neither raises
SET client_min_messages = error;
SET jit = off;
SELECT setseed(0.25) \g /dev/null

CREATE FUNCTION pg_temp.pick(VARIADIC choices text[]) RETURNS text LANGUAGE sql VOLATILE
RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE TEMP TABLE dirty AS
SELECT id,
       pg_temp.pick(NULL, '0', '1', '-1', '7', '-12', '2147483647', '-2147483648')::int AS i,
       pg_temp.pick(NULL, '0', '2', '-3', '32767')::smallint AS j,
       pg_temp.pick(NULL, '0', '-1', '5', '3000000000', '9223372036854775807',
                    '-9223372036854775808')::bigint AS big,
       pg_temp.pick(NULL, '0', '0.5', '-2.5', '19.99', '1e-3', '123456.75', 'NaN', 'Infinity',
                    '-Infinity')::float8 AS x,
       pg_temp.pick(NULL, '0', '1', '-0.25', '3.5')::float8 AS y,
       pg_temp.pick(NULL, '0.1', '7', 'NaN')::real AS r,
       pg_temp.pick(NULL, '0', '1.50', '-7.25', '9999.99')::numeric(6, 2) AS n,
       pg_temp.pick(NULL, '0', '2.5', '-0.001', '7')::numeric AS m,
       pg_temp.pick(NULL, 'true', 'false')::boolean AS b,
       pg_temp.pick(NULL, '2024-02-29', '2024-03-09', '0001-01-01', 'infinity')::date AS d,
       pg_temp.pick(NULL, '2024-03-09 00:00', '2024-03-09 23:30:00.5')::timestamp AS ts,
       pg_temp.pick(NULL, '2024-03-09 00:00Z', '2024-03-09 23:30-02', '-infinity')::timestamptz AS tz,
       pg_temp.pick(NULL, '', ' ', 'a', 'Zoé', 'true', '007', '-1.50', '1e3', 'a%b', '2024-03-09',
                    '[1, "a", null]', '{"a": [2]}', '<p>x', '😀z', '99999999999999999999') AS s,
       pg_temp.pick(NULL, '', 'a', 'b ', '12')::char(3) AS c
FROM generate_series(1, 60) AS id;

-- Near the ends of double precision the two round differently, so these rows only have to run.
INSERT INTO dirty (id, i, j, big, x, y, r, n, m, d)
SELECT -id, i, j, big,
       pg_temp.pick('1.7976931348623157e308', '-1e300', '1e160', '5e-324', '-1e-170')::float8,
       pg_temp.pick('1e308', '1e-300', '-1e155', '3')::float8,
       pg_temp.pick('3e38', '1e-45')::real, n,
       pg_temp.pick('1e400', '-1e-400', 'NaN', 'Infinity', '2')::numeric, '5874897-12-31'
FROM dirty WHERE id <= 30;

-- In a template, N is a number, B a condition, D a date, S a string and A anything.
CREATE FUNCTION pg_temp.random_formula(kind text, depth int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    formula text := CASE
        WHEN kind = 'A' THEN pg_temp.pick('@N', '@N', '@B', '@D', '@S', '@S', 'null')
        WHEN kind = 'N' AND depth <= 0 THEN pg_temp.pick(
            'i', 'i', 'j', 'big', 'x', 'y', 'y', 'n', 'm', '0', '1', '-1', '7', '0.5', '2.0', '100')
        WHEN kind = 'N' THEN pg_temp.pick(
            '(@N + @N)', '(@N - @N)', '(@N * @N)', '(@N / @N)', '(@N * @N + @N)', '(@N // @N)',
            '(@N % @N)', 'mod(@N, @N)', 'abs(@N)', 'round(@N)', 'floor(@N)', 'ceil(@N)', 'sqrt(@N)',
            'ln(@N)', 'acos(@N)', 'max(@N, @N)', 'min(@N, @N)', 'coalesce(@N, @N)', 'if(@B, @N, @N)',
            'if(@B, @N, "")', 'switch(i, 7, @N, 0, @N)', 'val("i", @N)', 'numval("n")', 'r', 'i')
        WHEN kind = 'B' AND depth <= 0 THEN pg_temp.pick(
            'b', 'b == "true"', 'i == 7', 'r > 0.1', 's == "a"', 's != "Zoé"', 'c == "b"', 'x == ""')
        WHEN kind = 'B' THEN pg_temp.pick(
            '(@N == @N)', '(@N != @N)', '(@N < @N)', '(@N >= @N)', '(@D < @D)', '(@D == @D)',
            '(@B && @B)', '(@B || @B)', 'not(@B)', '((@B) != (@B))', 'isTrue(@B)', 'isFalse(@B)',
            'isBlank(@A)', 'isNonBlank(@A)', 'isNull(@A)', 'isNotNull(@A)', '(@A == "")',
            '(@A != null)', '(@S == @S)', 'contains(@S, "%")', 'startsWith(@S, "Z")', 'endsWith(@S, "é")')
        WHEN kind = 'D' THEN pg_temp.pick(
            'd', 'ts', 'tz', 'asDateOnly("2024-03-09")', '"2024-03-09T01:30:00Z"',
            'coalesce(d, asDateOnly("2000-01-01"))', 'max(tz, tz)', 'if(b, d, ts)')
        WHEN depth <= 0 THEN pg_temp.pick('s', 'c', 'strval("s")', 'strval("c", "a")', '"a"', '""', '"7"')
        ELSE pg_temp.pick(
            '(@S + @S)', '(@S + @N)', 'concat(@A, @S)', 'if(@B, @S, @A)', 'coalesce(@S, @S)',
            'toString(@N)', 'switch(s, "a", @S, "true", @N, @S)', 'switch("true", @B, @S, @B, @S)')
        END;
    hole int;
BEGIN
    LOOP
        hole := strpos(formula, '@');
        EXIT WHEN hole = 0;
        formula := overlay(formula PLACING pg_temp.random_formula(
            substr(formula, hole + 1, 1), depth - 1 - floor(random() * 2)::int) FROM hole FOR 2);
    END LOOP;
    RETURN formula;
END
$$;

-- with() has no translation, so it sends its argument to the evaluator.
CREATE FUNCTION pg_temp.compare(formula text, OUT engine text, OUT disagreement text)
LANGUAGE plpgsql AS $$
DECLARE
    evaluated text := format('with(%s, v, v)', formula);
    script jsonb := prepare.formula('printed', formula) || prepare.formula('evaluated', evaluated)
        || prepare.step('FlagOnCustomFormula', jsonb_build_object('expression', formula, 'flagColumn', 'flag1'))
        || prepare.step('FlagOnCustomFormula', jsonb_build_object('expression', evaluated, 'flagColumn', 'flag2'));
BEGIN
    engine := (SELECT e.engine FROM prepare.explain('dirty', prepare.formula('printed', formula)) e);
    EXECUTE format($q$
        WITH r AS MATERIALIZED (%s)
        SELECT min(format('%%s and %%s in row %%s', printed, evaluated, id)) FROM r
        WHERE id > 0 AND (flag1 IS DISTINCT FROM flag2 OR NOT CASE
            WHEN printed::text IS NOT DISTINCT FROM evaluated::text THEN true
            WHEN pg_typeof(evaluated) IN ('float8', 'numeric') THEN coalesce(
                abs(printed::text::numeric - evaluated::text::numeric)
                    <= abs(evaluated::text::numeric) * 1e-13, false)
            ELSE false END)$q$, prepare.sql('dirty', script)) INTO disagreement;
EXCEPTION WHEN OTHERS THEN
    disagreement := SQLERRM;
END
$$;

-- The zone must make no difference to either.
SET TimeZone = 'Pacific/Auckland';
CREATE TEMP TABLE trial AS
SELECT formula, c.*
FROM (SELECT pg_temp.random_formula(pg_temp.pick('N', 'N', 'B', 'B', 'S'), 3) AS formula
      FROM generate_series(1, 600) OFFSET 0) f, pg_temp.compare(formula) c;

SELECT formula, disagreement FROM trial WHERE disagreement IS NOT NULL ORDER BY length(formula);
SELECT count(*) FILTER (WHERE engine = 'sql') > 250 AS many_are_sql,
       count(*) FILTER (WHERE engine = 'native') > 100 AS many_are_native
FROM trial;

-- Every function, with arguments of any kind: nothing raises, and each result fits its column.
CREATE FUNCTION pg_temp.failure(formula text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count(r::text) FROM (%s) r',
                   prepare.sql('dirty', prepare.formula('result', formula)));
    RETURN NULL;
EXCEPTION
    WHEN undefined_function THEN RETURN NULL; -- the wrong number of arguments
    WHEN OTHERS THEN RETURN SQLERRM;
END
$$;

SELECT formula, failure
FROM (SELECT format('%s(%s)', name, (
          SELECT string_agg(pg_temp.pick(
              's', 's', 's', 'c', 'i', 'j', 'big', 'x', 'r', 'n', 'm', 'b', 'd', 'tz', 'null', '""', '2', '-1.5',
              '"day"', '"%s %d"', '"url"', '/(a)|Z/', '[i, s, x, n]', '[n, j]', 'parseJson(s)', 'parseHtml(s)',
              'objectNew("a", s)', 'split(s, "a")', 'big * big', 'if(b, n, x)'), ', ')
          FROM generate_series(1, arguments) AS g WHERE g + attempt > 0)) AS formula
      FROM prepare.formula_functions, generate_series(1, 3) AS arguments,
           generate_series(1, 8) AS attempt
      WHERE family NOT IN ('Geometry', 'Columns') AND signature !~ ', [vk], '
      OFFSET 0) f, pg_temp.failure(formula) AS failure
WHERE failure IS NOT NULL ORDER BY formula;
