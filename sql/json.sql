-- Reading and building arrays and JSON objects
\pset null '(null)'
\set SHOW_CONTEXT never
CREATE TEMP TABLE docs (id int PRIMARY KEY, j text, z int);
INSERT INTO docs VALUES
    (1, '{"t": [1, {"u": 2}], "p": {"y": null, "x": "é\n"}, "n": 19.90, "none": {}}'),
    (2, '{"n": 1e400, "p": "flat", "p_x": ""}'), (3, '[7]'), (4, '{"n": 1'), (5, ''), (6, NULL);

-- a column per path, after the input, in written order; numbers keep their digits; bad JSON is empty
SELECT try_step('docs', 'JSONFlattener', '{"inCol": "j"}'), columns_of('result');
SELECT id, j_t, j_p_y, to_json(j_p_x) AS j_p_x, j_n, j_p FROM result ORDER BY id;
SELECT try_step('docs', 'JSONFlattener', '{"inCol": "j", "maxDepth": 1, "prefixOutputs": false}');
SELECT id, t, p, n, "none", p_x FROM result WHERE id < 4 ORDER BY id;
SELECT try_step('docs', 'JSONFlattener', '{"inCol": "j", "flattenArrays": true, "nullAsEmpty": false, "separator": "."}'), columns_of('result');
SELECT id, "j.t.0", "j.t.1.u", "j.p.y", "j.0" FROM result WHERE id < 4 ORDER BY id;
SELECT prepare.sql('docs', prepare.step('JSONFlattener', '{"inCol": "j", "maxDepth": 0}'));
-- the cell is parsed once, however many columns come out of it
CREATE FUNCTION pg_temp.calls_in_plan(name text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE plan text;
BEGIN
    EXECUTE 'EXPLAIN (VERBOSE, FORMAT JSON) TABLE result' INTO plan;
    RETURN regexp_count(plan, name);
END
$$;
SELECT try_step('docs', 'JSONFlattener', '{"inCol": "j"}'), pg_temp.calls_in_plan('json_spread');
-- a later member is an error, unless it has no value to lose
INSERT INTO docs VALUES (7, '{"later": null}');
SELECT count(*) FROM result;
INSERT INTO docs VALUES (8, '{"n": 2, "p": {"later": 0}}');
SELECT count(*) FROM result;

-- of two paths with one name the later wins; an empty key has a column too
CREATE TEMP TABLE odd AS SELECT '{"a": {"b": 1}, "a_b": 2, "k": 3, "k": 4, "": 5}'::json AS j;
SELECT try_step('odd', 'JSONFlattener', '{"inCol": "j", "prefixOutputs": false}');
SELECT a_b, k, "(empty)" FROM result;
-- wide objects work up to the limit of a table
CREATE TEMP TABLE wide AS SELECT json_object_agg(n, n * 2) AS j FROM generate_series(1, 300) AS n;
SELECT try_step('wide', 'JSONFlattener', '{"inCol": "j"}');
SELECT j_1, j_150, j_300 FROM result ORDER BY j_2;
UPDATE wide SET j = (SELECT json_object_agg(n, n) FROM generate_series(1, 1600) AS n);
SELECT prepare.sql('wide', prepare.step('JSONFlattener', '{"inCol": "j"}'));
-- jsonb, and a row type
CREATE TYPE pg_temp.size AS (width int, unit text);
CREATE TEMP TABLE other AS SELECT '{"k": [1.50, true], "s": "\"q\""}'::jsonb AS b, (3, 'cm')::pg_temp.size AS r;
SELECT try('other', prepare.step('JSONFlattener', '{"inCol": "b"}') || prepare.step('JSONFlattener', '{"inCol": "r"}'));
SELECT b_k, b_s, r_width, r_unit FROM result;

-- what is read as JSON, and how it is written
SELECT cell, prepare.json_path(cell, '$') AS compact
FROM unnest(ARRAY[' [ 1.0 , -0 , 1E+2 , "\u00e9\/\t\u0001" ] ', '["\ud83d\ude00", "\ud83d", "\u0000"]',
                  $${'a': 'it\'s "x"', "b": "it's"}$$, '[1,]', '[01]', '{"a" 1}', '{a: 1}', '[1] 2', '[1}',
                  '["\x"]', '["\u12"]', '[''a]', '[NaN]', '[', '"a"']) AS cell;
-- nesting has a limit, past which the cell is not JSON
SELECT depth, length(prepare.json_path(repeat('[', depth) || repeat(']', depth), '$'))
FROM unnest(ARRAY[1000, 1001, 200000]) AS depth;
-- on seeded damage, the reader accepts just what the server's does, and gives the same values
CREATE FUNCTION pg_temp.server_reads(cell text) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    RETURN cell::jsonb;
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END
$$;
SELECT setseed(0.5) \gset
WITH damaged AS MATERIALIZED (
    SELECT '[' || overlay('{"a": [1, -2.5e3, true], "é": {"c": null, "d": "x\"\\\n"}}, []]'
                          PLACING substr('{}[],:"\ 0e.', ceil(random() * 13)::int, 1)
                          FROM ceil(random() * 62)::int FOR floor(random() * 3)::int) AS cell
    FROM generate_series(1, 2000))
SELECT count(pg_temp.server_reads(cell)) BETWEEN 100 AND 1900 AS mixed,
       bool_and(prepare.json_path(cell, '$')::jsonb IS NOT DISTINCT FROM pg_temp.server_reads(cell)) AS agrees
FROM damaged;

-- JSONPath
\set store '{"l": [{"n": 1, "s": "Ab", "t": ["x"]}, {"n": 2.50, "s": "cd", "t": []}, {"n": 9007199254740993}], "a b": {"n": null}, "top": 2}'
SELECT path, prepare.json_path(:'store', path) AS found
FROM unnest(ARRAY[
    '$.l[0].s', 'l[-1].n', $$$['a b']$$, '$.l[3]', '$.top.n', '$.l[*].n', '$.l[0].*', '$.l[2,0].n',
    '$.l[1:].n', '$.l[:-1].n', '$.l[::2].n', '$.l[0]["s", "n"]', '$..n', '$..t[0]', '$.l[*].none',
    '$.l.length()', '$..n.max()', '$.l[:2].n.sum()', '$.l[:2].n.avg()',
    '$.l[?(@.n > 1)].n', '$.l[?(@.n == 2.5)].s', '$.l[?(@.n == 9007199254740992)]', '$.l[?(@.n <= $.top)].n',
    $$$.l[?(@.s == 'cd' || @.n < 2 && !@.none)].n$$, $$$.l[?(@.s != 'cd')].n$$, '$.l[?(!(@.s))].n',
    '$.l[?(@.s =~ /a./i)].n', $$$.l[?(@.s in ['cd', 3])].n$$, '$.l[?(@.n nin [1, 2.5])].n',
    '$.l[?(@.t empty true)].n', '$.l[?(@.t size 1)].n', '$.l[?(@.t contains "x")].n',
    '$.l[?(@.t anyof ["x", "y"])].n', '$.l[?(@.t subsetof ["y"])].n', '$.l[?(@.t == ["x"])].n',
    '$..[?(@.n == null)]', '$..[?(@.s)].s']) AS path;
-- plain paths take a shorter way through jsonb, to the same results
SELECT count(*) FILTER (WHERE prepare.json_path(doc, path) IS NOT NULL) AS found,
       bool_and(prepare.json_path(doc, path) IS NOT DISTINCT FROM prepare.json_path(doc::text, path)) AS agree
FROM unnest(ARRAY[:'store', '[[1], "s"]', '7']::jsonb[]) AS doc,
     unnest(ARRAY['$', '$[0]', '$[-1]', '$[-3]', '$[0][0]', '$[1][0]', '$.l[1]', '$.l[1].n', '$.l.n',
                  '$.top.n', '$["a b"].n', '$.l.length()', '$[0].sum()', '$..s']) AS path;
SELECT prepare.json_path('{}', '$.a[');
SELECT prepare.json_path('{}', '$.');
SELECT prepare.json_path('{}', '$[?(@.a = 1)]');
SELECT prepare.json_path('{}', $$$['a]$$);
SELECT prepare.json_path('{}', '$[::0]');
SELECT prepare.json_path('{}', '');

CREATE TEMP TABLE stores (id int PRIMARY KEY, j text, old int);
INSERT INTO stores VALUES (1, :'store', 5), (2, 'junk', 6);
-- a single value is the first of an array, and never an object; no match keeps what the column had
SELECT try('stores', prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "first", "expression": "$.l[*].s"}')
    || prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "every", "expression": "$.l[*].s", "singleValue": false}')
    || prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "object", "expression": "$.l[0]"}')
    || prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "old", "expression": "$.top"}')), columns_of('result');
SELECT id, first, every, object, old FROM result ORDER BY id;
SELECT prepare.sql('stores', prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "v", "expression": "$.l[x]"}'));

-- a match that is empty replaces what the column had
CREATE TEMP TABLE blanks AS
SELECT j, j::jsonb AS b, 'old' AS of_text, 'old' AS of_jsonb, 'old' AS of_many
FROM unnest(ARRAY['{"a": null}', '{"a": ""}', '{"a": [null]}', '{"a": 0}', '{}']) AS j;
SELECT try('blanks', prepare.step('JSONPathExtractor', '{"inCol": "j", "outCol": "of_text", "expression": "$.a"}')
    || prepare.step('JSONPathExtractor', '{"inCol": "b", "outCol": "of_jsonb", "expression": "$.a"}')
    || prepare.step('JSONPathExtractor', '{"inCol": "b", "outCol": "of_many", "expression": "$.*"}'));
SELECT j, of_text, of_jsonb, of_many FROM result;

CREATE TEMP TABLE lists (id int PRIMARY KEY, t text, j json, b jsonb, a int[]);
INSERT INTO lists VALUES
    (1, '[10, "9", null, "é", 2.0, "Z", [1]]', '[3, 1.10]', '["b", "a"]', '[5:8]={10,NULL,9,2}'),
    (2, '[]', '{"a": 1}', '"a"', '{}'), (3, 'junk', NULL, NULL, '{{3,4},{1,2}}');
CREATE FUNCTION pg_temp.on_each(type text, params jsonb) RETURNS text LANGUAGE sql
RETURN try('lists', (SELECT jsonb_agg(prepare.step(type, params || jsonb_build_object('input', input)) -> 0)
                     FROM unnest('{t,j,b,a}'::text[]) AS input));
-- an element counts from 0 or from the end, whatever the subscripts of an SQL array
SELECT pg_temp.on_each('ArrayExtractProcessor', '{"mode": "INDEX"}'), columns_of('result');
SELECT * FROM result ORDER BY id;
SELECT pg_temp.on_each('ArrayExtractProcessor', '{"mode": "INDEX", "index": -1}');
SELECT * FROM result WHERE id = 1;
SELECT pg_temp.on_each('ArrayExtractProcessor', '{"mode": "INDEX", "index": -99999999999}');
SELECT * FROM result WHERE id = 1;
-- a range leaves out its end, is clamped, and keeps the type
SELECT pg_temp.on_each('ArrayExtractProcessor', '{"mode": "RANGE", "begin": 1, "end": 99999999999}'), columns_of('result');
SELECT * FROM result ORDER BY id;
SELECT pg_temp.on_each('ArrayExtractProcessor', '{"mode": "RANGE", "begin": -3, "end": -1}');
SELECT * FROM result ORDER BY id;

-- text sorts by code point; what has no rank goes last in either direction; other cells stay
SELECT pg_temp.on_each('ArraySortProcessor', '{}'), columns_of('result');
SELECT * FROM result ORDER BY id;
SELECT pg_temp.on_each('ArraySortProcessor', '{"sortingType": "NUM", "descending": true}');
SELECT * FROM result WHERE id = 1;
SELECT try_step('lists', 'ArraySortProcessor', '{"input": "t", "output": "sorted", "sortingType": "NUM"}'), columns_of('result');
SELECT sorted FROM result ORDER BY id;
SELECT prepare.json_sort('[9007199254740993, 1.0, 9007199254740992, 1]', by_number => true) AS exact_and_stable;

-- what is not an array adds nothing
SELECT try_step('lists', 'ConcatArrays', '{"inputColumns": ["a", "j", "b"], "outputColumn": "c"}'), columns_of('result');
SELECT c FROM result ORDER BY id;
SELECT try_step('lists', 'ConcatArrays', '{"inputColumns": ["b", "b"], "outputColumn": "c"}');
SELECT c, pg_typeof(c) FROM result ORDER BY id;
SELECT try_step('lists', 'ZipArrays', '{"inputColumns": ["j", "a"], "outputColumn": "z"}');
SELECT z FROM result ORDER BY id;

CREATE TEMP TABLE parts (s text, "q""é" float8, flag boolean, b jsonb, at timestamptz);
INSERT INTO parts VALUES ('007', 2, true, '"x"', '2024-07-05 10:00+02'), ('-1.50', 'NaN', NULL, 'false', NULL),
    ('[1, 2]', NULL, NULL, NULL, NULL), ('{oops "', NULL, NULL, NULL, NULL), ('', NULL, NULL, NULL, NULL);
-- numbers and JSON are embedded, all else is a string, and empty cells are left out
SELECT try_step('parts', 'NestProcessor', '{"appliesTo": "ALL", "outputColumn": "o"}');
SELECT o FROM result;
SELECT try_step('parts', 'NestProcessor', '{"columns": ["flag", "s"], "outputColumn": "o"}'), columns_of('result');

-- jsonb is read and written in place, to the same results as its text
WITH docs AS (
    SELECT jsonb_object_agg(repeat('é', n % 3) || n, item) AS object, jsonb_agg(item) AS list
    FROM generate_series(1, 70) AS n,
         jsonb_array_element('["odd", 1.50, null, {"k": [true, -2e3]}, "", false, []]', n % 7) AS item)
SELECT prepare.json_flatten(object, open_arrays => true) = prepare.json_flatten(object::text, open_arrays => true) AS flatten,
       prepare.json_members(object) = prepare.json_members(object::text) AS members,
       (SELECT bool_and(prepare.json_path(object, key) IS NOT DISTINCT FROM prepare.json_path(object::text, key))
        FROM jsonb_object_keys(object || '{"0": 0, "absent": 0}') AS key) AS member,
       prepare.json_elements(list) = prepare.json_elements(list::text) AS elements,
       prepare.json_element(list, -2) = prepare.json_element(list::text, -2) AS element,
       prepare.json_slice(list, 30, -3) = prepare.json_slice(list::text, 30, -3)::jsonb AS slice,
       prepare.json_sort(list) = prepare.json_sort(list::text)::jsonb AS sort,
       ROW(prepare.jsonb_concat(ARRAY[list, NULL, object, list]))::record *= ROW(list || list)::record AS concat_by_bytes,
       prepare.jsonb_zip(ARRAY[list, object], '{a,b}') = prepare.json_zip(ARRAY[list::text, object::text], '{a,b}') AS zip
FROM docs;

-- lists of different lengths, and NULLs in them, do no harm
SELECT prepare.json_zip('{[1],NULL,[3]}', '{NULL,b}'), prepare.json_nest('{1,2}', '{a}', ''),
       prepare.json_concat('{}'), prepare.json_flatten('{"a": {"b": 1}}', -1);
