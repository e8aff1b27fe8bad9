-- Formulas against the SQL that a person would write.
CREATE TABLE typed AS
SELECT id, (id % 97)::int AS q1, (id % 89)::int AS q2, (id % 83)::int AS q3, nullif(id % 79, 0)::int AS q4,
       id::bigint * 1000 AS big, (id % 9973) / 100::float8 AS price, (id % 31) / 100::float8 AS rate,
       ((id % 9973) / 100.0)::numeric(8, 2) AS amount, (ARRAY['north', 'south', 'west'])[1 + id % 3] AS region
FROM generate_series(1, :rows) AS id;

CREATE TABLE untyped AS
SELECT id, CASE WHEN id % 50 = 0 THEN 'n/a' ELSE price::text END AS price, q1::text AS qty,
       ' Item ' || id % 1000 || ' ' AS label, (date '2020-01-01' + id % 1500)::text AS day
FROM typed;
VACUUM ANALYZE typed, untyped;

-- Leaves only the formula's column, as the peer does.
CREATE FUNCTION alone(expression text) RETURNS jsonb LANGUAGE sql
RETURN prepare.formula('result', expression)
    || prepare.step('ColumnsSelector', '{"columns": ["result"], "keep": true}');

-- The types show that these cannot overflow, so they print as the peer's text.
CALL compare('formula: sum of four integers', 'typed', alone('q1 + q2 + q3 + q4'),
             'plain SQL', 'SELECT q1 + q2 + q3 + q4 FROM typed', 0.91);
CALL compare('formula: numeric product', 'typed', alone('amount * q1 * 1.2'),
             'plain SQL', 'SELECT amount * q1 * 1.2 FROM typed', 0.91);
CALL compare('formula: ratio of integers', 'typed', alone('q1 / q2'),
             'plain SQL', 'SELECT q1::float8 / nullif(q2, 0) FROM typed', 0.91);
CALL compare('formula: if, and, or', 'typed',
             alone('if(q1 > 50 && region == "north" || isBlank(q4), "high", "low")'), 'plain SQL',
             $$SELECT CASE WHEN q1 > 50 AND region = 'north' OR q4 IS NULL THEN 'high' ELSE 'low' END FROM typed$$,
             0.91);

CALL compare('formula: four steps, each over the one before', 'typed',
             prepare.formula('a', 'q1 + q2') || prepare.formula('b', 'a * 2') || prepare.formula('c', 'b - q3')
             || prepare.formula('d', 'if(c > 100, "high", "low")')
             || prepare.step('ColumnsSelector', '{"columns": ["a", "b", "c", "d"], "keep": true}'), 'plain SQL',
             $$SELECT *, CASE WHEN c > 100 THEN 'high' ELSE 'low' END
               FROM (SELECT a, a * 2, a * 2 - q3 AS c FROM (SELECT q1::bigint + q2 AS a, q3 FROM typed) AS s) AS s$$, 0.91);

-- These test their operands, and the peer raises an error on an overflow.
CALL compare('formula: bigint plus one', 'typed', alone('big + 1'),
             'plain SQL', 'SELECT big + 1 FROM typed', 0.91);
CALL compare('formula: double times integer', 'typed', alone('price * q1'),
             'plain SQL', 'SELECT price * q1 FROM typed', 0.91);
CALL compare('formula: product of doubles', 'typed', alone('price * q1 * (1 - rate)'),
             'plain SQL', 'SELECT price * q1 * (1 - rate) FROM typed', 0.91);

\set number '''^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})?$'''
CALL compare('formula: product of text', 'untyped', alone('price * qty'), 'guarded casts',
             format('SELECT CASE WHEN price ~ %1$L AND qty ~ %1$L THEN price::float8 * qty::float8 END FROM untyped',
                    :number), 3);
CALL compare('formula: if over text', 'untyped', alone('if(price > 50, "high", "low")'), 'guarded casts',
             format($$SELECT CASE WHEN CASE WHEN price ~ %L THEN price::float8 END > 50 THEN 'high' ELSE 'low' END FROM untyped$$,
                    :number), 3);
CALL compare('formula: year of text', 'untyped', alone('datePart(day, "year")'), 'guarded casts',
             $$SELECT CASE WHEN day ~ '^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$'
                      THEN extract(year FROM day::date)::bigint END FROM untyped$$, 3);
CALL compare('formula: string functions', 'untyped', alone('label.trim().toLowercase().replace(" ", "_")'),
             'plain SQL', $$SELECT replace(lower(btrim(label)), ' ', '_') FROM untyped$$, NULL);

-- 200 formulas, each reading the one before: compiled, planned and a row read, against one second.
CREATE PROCEDURE time_chain(work text, source regclass, first text, template text) LANGUAGE plpgsql AS $$
DECLARE
    script jsonb := (SELECT jsonb_agg(prepare.formula('c' || n, format(template, CASE n WHEN 1 THEN first ELSE 'c' || n - 1 END)) -> 0
                                      ORDER BY n)
                     FROM generate_series(1, 200) AS n);
    started float8 := cpu_ms();
BEGIN
    PERFORM prepare.create_recipe('bench.chain', source, script);
    EXECUTE 'SELECT * FROM bench.chain LIMIT 1';
    INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
    VALUES (work, cpu_ms() - started, 'one second', 1000, 1);

    started := cpu_ms();
    PERFORM prepare.add_step('bench.chain', prepare.formula('early', first), before => 1);
    INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
    VALUES (work || ', edited', cpu_ms() - started, 'one second', 1000, 1);
    DROP VIEW bench.chain;
END
$$;
CALL time_chain('200 formulas: integers', 'typed', 'q1', '%s + 1');
CALL time_chain('200 formulas: bigints', 'typed', 'big', '%s + q1');
CALL time_chain('200 formulas: doubles', 'typed', 'price', '%s * 0.99 + rate');
CALL time_chain('200 formulas: if', 'typed', 'price', 'if(%1$s > 5, %1$s - 1, %1$s * 2)');
CALL time_chain('200 formulas: text', 'untyped', 'price', 'if(isBlank(%1$s), 0, %1$s + 1)');

DROP TABLE typed, untyped;
