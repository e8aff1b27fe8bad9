-- Formula steps: types of results, SQL's meaning for typed columns, and earlier rows
\pset null '(null)'
SET TimeZone = 'America/Lima';
CREATE TEMP TABLE t (id int PRIMARY KEY, qty int, big bigint, price float8, ratio real,
                     amount numeric(6, 2), paid boolean, day date, at timestamptz, note text);
INSERT INTO t VALUES
    (1, 2, 10, 2.5, 0.1, 19.99, true, '2024-03-09', '2024-03-09 02:00Z', '4'),
    (2, 0, 9223372036854775807, 1e308, 2, 0.10, false, 'infinity', '2024-03-08 23:00Z', 'n/a'),
    (3, 2147483647, -9223372036854775808, 5e-324, 'NaN', -5, true, '2024-01-01', NULL, ''),
    (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

CREATE FUNCTION pg_temp.results(formulas text, output text DEFAULT 'r')
RETURNS TABLE (formula text, engine text, type text, cells text) LANGUAGE plpgsql AS $$
BEGIN
    FOR formula IN SELECT string_to_table(btrim(formulas, E'\n'), E'\n') LOOP
        engine := try('t', prepare.formula(output, formula));
        EXECUTE format($q$SELECT min(pg_typeof(%1$I)::text),
                                 string_agg(coalesce(prepare.to_text(%1$I), '-'), ' ' ORDER BY id)
                          FROM result$q$, output) INTO type, cells;
        RETURN NEXT;
    END LOOP;
END
$$;

-- NULL gives NULL, and so do an overflow and a zero divisor; what fits is exact
SELECT * FROM pg_temp.results($$
qty + qty + id
qty * qty * qty
big + 1
big - 1
big * 2
big + big - big
big // -1
id / qty
id % qty
price * qty
price / 4
price - price
price * price
round(price)
round(0.7 - qty / 10)
amount * 1.1
amount * if(paid, 0.9, 1)
round(amount) + price
ratio * 10
sqrt(amount)
max(qty, amount)
$$);

-- conditions, emptiness, booleans, dates and text
SELECT * FROM pg_temp.results($$
qty > 1
qty != 2
qty == ""
isBlank(qty) || !paid
paid == "true"
ratio == 0.1
strval("ratio") == "2"
strval("amount") == "0.1"
strval("amount") == "0.10"
if(qty > 1, "many", "few")
if(paid, qty, "")
if(paid, qty, "free")
switch(qty, 0, "none", 2, "pair")
coalesce(qty, -1)
at < day
at >= "2024-03-09"
inc(day, 1, "day")
datePart(at, "hour")
"#" + qty
concat("#", qty, paid)
note == "n/a"
note * qty
length(note)
note + 1
toNumber(note)
split(note, "/")[0] + split(note, "/")[-1]
qty
7
$$);

-- in an existing column, null or an error leaves the cell as it was, and an empty value clears it
SELECT * FROM pg_temp.results($$
note * 2
if(id == 1, "", if(id == 2, null, "new"))
length(note)
$$, 'note');
SELECT * FROM pg_temp.results($$
if(id == 2, 7, null)
qty > 1
qty / 2
if(id == 1, val("big", 0, 1), qty)
abs(note)
$$, 'qty');

-- a whole number that an earlier step left in a float column suits %d
SELECT try('t', prepare.formula('a', 'note * 2') || prepare.formula('b', 'format("%03d", a)'));
SELECT pg_typeof(a), a, b FROM result WHERE id = 1;

-- there is no arithmetic on dates, and a blank filter does not remove every row
SELECT try('t', prepare.formula('r', 'day - 1'));
SELECT prepare.sql('t', prepare.step('FilterOnCustomFormula', '{"expression": "", "action": "KEEP_ROW"}'));

-- bounded operands need no guard, in later steps too
SELECT prepare.sql('t', prepare.formula('a', 'qty + id') || prepare.formula('b', 'if(a > 2 && paid, a * 10, 0)')
    || prepare.formula('c', 'big + 1') || prepare.formula('d', 'price * qty') || prepare.formula('e', 'note * 2')
    || prepare.step('ColumnsSelector', '{"columns": ["b", "c", "d", "e"], "keep": true}')) \g (format=unaligned tuples_only)

-- a new column follows the rightmost one that is named; the error column follows it
SELECT try_step('t', 'CreateColumnWithGREL',
                '{"column": "r", "errorColumn": "why", "expression": "abs(val(\"note\")) / qty"}');
SELECT id, r, why FROM result ORDER BY id;
SELECT try('t', prepare.formula('a', 'big - id') || prepare.formula('z', '1')
    || prepare.step('CreateColumnWithGREL', '{"column": "b", "errorColumn": "why", "expression": "id / qty"}')
    || prepare.step('CreateColumnWithGREL', '{"column": "nothing"}'));
SELECT * FROM result WHERE id = 2;

-- filters take true, "true" and numbers other than 0
CREATE FUNCTION pg_temp.kept(expression text, action text, OUT engine text, OUT ids int[]) LANGUAGE plpgsql AS $$
BEGIN
    engine := try_step('t', 'FilterOnCustomFormula', jsonb_build_object('expression', expression, 'action', action));
    EXECUTE 'SELECT array_agg(id ORDER BY id) FROM result' INTO ids;
END
$$;
SELECT expression, k.engine, k.ids AS kept, r.ids AS left_by_removal
FROM unnest(ARRAY['qty', 'note', '"TRUE"', 'qty > 1', 'id < 3 && length(note) > 1',
                  'abs(note) > 0 || id == 2']) AS expression,
     pg_temp.kept(expression, 'KEEP_ROW') k, pg_temp.kept(expression, 'REMOVE_ROW') r;

SELECT try('t', prepare.step('FlagOnCustomFormula', '{"expression": "id % 2", "flagColumn": "odd"}')
    || prepare.step('FilterOnCustomFormula', '{"expression": "paid", "action": "CLEAR_CELL", "clearColumn": "qty"}'));
SELECT id, qty, odd FROM result ORDER BY id;

-- a comparison reaches an index, beside a part that needs the evaluator
CREATE INDEX ON t (note);
CREATE INDEX ON t (at);
SET enable_seqscan = off;
SET enable_bitmapscan = off;
CREATE FUNCTION pg_temp.index_condition(expression text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan json;
BEGIN
    PERFORM try_step('t', 'FilterOnCustomFormula', jsonb_build_object('expression', expression, 'action', 'KEEP_ROW'));
    EXECUTE 'EXPLAIN (FORMAT json) TABLE result' INTO plan;
    RETURN plan -> 0 -> 'Plan' ->> 'Index Cond';
END
$$;
SELECT expression, pg_temp.index_condition(expression)
FROM unnest(ARRAY['id == 7', 'id == 7.0 && length(note) > 1', 'note == "n/a"', 'at >= "2024-03-09"']) AS expression;
RESET enable_seqscan;
RESET enable_bitmapscan;

-- earlier rows, and the step's own earlier results
SELECT * FROM pg_temp.results($$
val("qty", -1, 1)
strval("note", "none", 2)
numval("amount", 1)
val("id", 0, id - 1)
val("id", 0, 2 - id)
forRange(0, 3, 1, back, val("id", 0, back)).sum()
val("r", 0, 1) + id
val("r", 1, 1) + val("r", 1, 2)
val("r", 0, 1) + coalesce(amount, 0)
strval("r", "", 1) + id
val("r", 5, id - 1) + 1
$$);
SELECT * FROM pg_temp.results('if(isBlank(note), val("note", "", 1), note)', 'note');

-- they follow the order that is asked for, and see only rows that were kept
SELECT try('t', prepare.step('FilterOnCustomFormula', '{"expression": "id != 2", "action": "KEEP_ROW"}')
                || prepare.formula('total', 'val("total", 0, 1) + id'), '{"order_by": ["big"]}');
SELECT id, total FROM result WHERE id > 1 ORDER BY id;
CREATE TEMP VIEW unordered AS TABLE t;
SELECT prepare.sql('unordered', prepare.formula('r', 'val("id", 0, 1)'));

-- a random number is drawn once for each row, and the report says that the result varies
SELECT engine, reason FROM prepare.explain('t', prepare.formula('a', 'rand()') || prepare.formula('b', 'now()'));
SELECT try('t', prepare.formula('a', 'rand(0, 1000000000000)') || prepare.formula('b', 'a - a') || prepare.formula('c', 'uuid()'));
SELECT count(DISTINCT a) AS numbers, max(abs(b)) AS drift, count(DISTINCT c::uuid) AS uuids FROM result;

-- more columns than a function has arguments
SELECT string_agg(format('(id * %s)::text AS c%1$s', n), ', ') AS columns FROM generate_series(1, 150) AS n \gset
CREATE TEMP TABLE wide AS SELECT id, :columns FROM t;
SELECT try('wide', prepare.formula('a', 'val("c" + id * 30)') || prepare.formula('b', 'val("c" + id, 0, id - 1)'));
SELECT id, a, b FROM result ORDER BY id;
