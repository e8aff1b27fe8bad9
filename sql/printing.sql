-- The SQL that scripts come to
\pset format unaligned
\pset tuples_only on
CREATE TEMP TABLE t (id int PRIMARY KEY, name text, qty int, s text);
INSERT INTO t SELECT i, 'n' || i, i % 7, NULL FROM generate_series(1, 2000) i;
ANALYZE t;

-- one SELECT, with the steps behind each line; what is dropped later is never computed
SELECT prepare.sql('t', prepare.formula('unused', 'qty + 1') || prepare.formula('twice', 'qty * 2')
    || prepare.step('RemoveRowsOnEmpty', '{"columns": ["name"]}')
    || prepare.step('ColumnsSelector', '{"columns": ["unused"]}')
    || '{"type": "ColumnCopier", "disabled": true, "comment": "two\nlines */"}');

-- a value that is used twice is computed once, unless that is slower than repeating it
SELECT prepare.sql('t', prepare.formula('a', 'length(trim(name))') || prepare.formula('b', 'a > 1 && a < 4'));
SELECT prepare.sql('t', prepare.formula('a', 'qty * 3') || prepare.formula('b', 'a + a'));

-- a window waits for earlier filters, and later filters wait for it
SELECT prepare.sql('t', prepare.step('RemoveRowsOnEmpty', '{"columns": ["name"]}')
    || prepare.step('Window', '{"orderBy": ["id"], "aggregates": [{"function": "lag", "column": "qty", "output": "before"}]}')
    || prepare.step('RemoveRowsOnEmpty', '{"columns": ["before"]}'));

-- A long chain in which each step reads its input three times plans at all, and
-- a filter on an untouched column still reaches the index.
SELECT count(*) FROM prepare.create_recipe('chain', 't',
    (SELECT jsonb_agg(prepare.formula('qty', format('if(qty > %s, qty - 1, qty + 1)', i % 5))->0)
     FROM generate_series(1, 40) i));
CREATE FUNCTION pg_temp.plan_has(query text, node text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan json;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    RETURN plan::text LIKE '%' || node || '%';
END
$$;
SELECT pg_temp.plan_has('SELECT * FROM chain WHERE id = 7 AND qty > 0', 't_pkey');
WITH RECURSIVE by_hand AS (
    SELECT id, qty::bigint, 1 AS i FROM t WHERE id < 8
    UNION ALL
    SELECT id, CASE WHEN qty > i % 5 THEN qty - 1 ELSE qty + 1 END, i + 1 FROM by_hand WHERE i <= 40)
SELECT count(*) FROM by_hand JOIN chain USING (id, qty) WHERE i = 41;

-- Text stays text: in names, values and comments, and whatever the settings.
CREATE TEMP TABLE "odd ""name" ("a'b" text, "x\y" text, s int, "select" int);
INSERT INTO "odd ""name" VALUES ('', 'v', 1, 2);
SELECT prepare.sql('"odd ""name"', $json$[
    {"type": "FillEmptyWithValue", "comment": "\r; DROP TABLE t; -- $$",
     "params": {"columns": ["a'b"], "value": "it's \\ $1 $$\n*/ --"}},
    {"type": "ColumnCopier", "params": {"inputColumn": "x\\y", "outputColumn": "q\"\n; --"}}]$json$) AS query \gset
SET standard_conforming_strings = off;
SELECT to_json(q) FROM (:query) AS q;

-- Deep in a chain, cheap formulas share a SELECT; one with a regex is still written once.
CREATE FUNCTION pg_temp.chain(template text) RETURNS text LANGUAGE sql
RETURN (SELECT prepare.sql('t', jsonb_agg(prepare.formula('c' || i, format(template, coalesce('c' || nullif(i - 1, 0), 'id')))->0))
        FROM generate_series(1, 60) i);
SELECT pg_temp.chain('%s + 2') AS query \gset
SELECT regexp_count(:'query', 'FROM') AS selects, bool_and((c9, c10, c31, c60) = (id + 18, id + 20, id + 62, id + 120)) AS is_right
FROM (:query) AS result;
SELECT regexp_count(pg_temp.chain('replace(%s, /a/, "b")'), 'prepare.evaluate') AS calls;

-- An operand that only the planner knows to be constant overflows to NULL too.
CREATE TEMP VIEW huge AS SELECT id, 1e200::float8 AS x, id::float8 AS y, 4e18::bigint AS big FROM t WHERE id = 2;
SELECT prepare.sql('huge', prepare.formula('f', 'x * x * y') || prepare.formula('g', 'x * y')
                           || prepare.formula('h', 'big * big * id') || prepare.formula('i', 'big * id')) AS query \gset
SELECT f, g, h, i FROM (:query) AS result;

-- A long recipe is kept from JIT over few rows.  The marker is in neither its plan nor its text.
RESET standard_conforming_strings;
SET jit_above_cost = 0;
SELECT pg_temp.plan_has('SELECT * FROM chain', '"JIT"') AS has_jit,
       pg_temp.plan_has('SELECT * FROM chain', 'limit_jit') AS has_marker,
       pg_temp.plan_has('SELECT count(*) FROM chain, generate_series(1, 100000)', '"JIT"') =
       pg_temp.plan_has('SELECT count(*) FROM t', '"JIT"') AS many_rows_are_left_alone;
RESET jit_above_cost;
ALTER TABLE t RENAME qty TO quantity;
SELECT pg_get_viewdef('chain') ~ 'limit_jit' AS in_view, prepare.sql('chain') ~ 'limit_jit' AS in_text;
