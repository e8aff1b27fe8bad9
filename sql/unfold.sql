-- Columns that are named by values in the data
\pset null '(null)'
CREATE TEMP TABLE t (id int PRIMARY KEY, c text, z int);
INSERT INTO t VALUES (3, 'A'), (2, 'a'), (1, 'z é'), (4, NULL), (5, ''), (6, 'z é'), (7, 'it''s "x"');

-- columns follow the input in order of first appearance by the key; case counts; empty cells make none
SELECT try_step('t', 'Unfold', '{"column": "c", "prefix": "c_"}'), columns_of('result');
SELECT * FROM result ORDER BY id;
-- old exports have a boolean prefix
SELECT try_step('t', 'Unfold', '{"column": "c", "prefix": true}'), columns_of('result');
SELECT try_step('t', 'Unfold', '{"column": "c", "prefix": false}'), columns_of('result');
-- rows without an order give columns in the order of their bytes
CREATE TEMP VIEW unordered AS SELECT * FROM t;
SELECT try_step('unordered', 'Unfold', '{"column": "c"}'), columns_of('result');
-- only the rows that earlier steps keep count, at compile time and after
SELECT try('t', prepare.step('RemoveRowsOnEmpty', '{"columns": ["z"]}') || prepare.step('Unfold', '{"column": "c"}')), columns_of('result');
SELECT count(*) FROM result;

-- a later value is an error, whichever columns are read, until the recipe is refreshed
SELECT try_step('t', 'Unfold', '{"column": "c"}');
INSERT INTO t VALUES (8, 'new');
SELECT count(*) FROM result;
SELECT id FROM result WHERE id = 1;
SELECT step, engine FROM prepare.refresh('result');
SELECT id FROM result WHERE new = 1;

-- past the limit
SELECT prepare.sql('t', prepare.step('Unfold', '{"column": "c", "limit": 4}'));
SELECT try_step('t', 'Unfold', '{"column": "c", "limit": 5}');
SELECT try_step('t', 'Unfold', '{"column": "c", "limit": 2, "overflowAction": "KEEP"}'), columns_of('result');
\set SHOW_CONTEXT never
SELECT try_step('t', 'Unfold', '{"column": "c", "limit": 2, "overflowAction": "WARNING"}'), columns_of('result');
SELECT try_step('t', 'Unfold', '{"column": "c", "limit": 2, "overflowAction": "CLIP"}');
SELECT * FROM result ORDER BY id;

-- clipping keeps the first values in row order, however the rows are stored
CREATE TEMP TABLE many AS SELECT md5(n::text) COLLATE "C" AS key, n % 2000 AS v FROM generate_series(1, 6000) AS n;
SELECT try_step('many', 'Unfold', '{"column": "v", "limit": 7, "overflowAction": "TRUNCATE"}', '{"order_by": ["key"]}');
SELECT columns_of('result') = 'key text, v integer, ' || string_agg(format('"%s" bigint', v), ', ' ORDER BY first) AS agrees
FROM (SELECT v, min(key) AS first FROM many GROUP BY v ORDER BY first LIMIT 7) AS firsts;
-- too many columns stop the scan, long before this source would divide by zero
CREATE TEMP VIEW endless AS SELECT n + 0 / (5000 - n) AS n FROM generate_series(1, 9000) AS n;
SELECT prepare.sql('endless', prepare.step('Unfold', '{"column": "n", "limit": 0}'));

-- a value that names an existing column overwrites it, with a warning
CREATE TEMP TABLE clash AS SELECT 5 AS id, 'id' AS c;
SELECT try_step('clash', 'Unfold', '{"column": "c"}');
SELECT * FROM result;

-- typed values give the same names under any setting
CREATE TEMP TABLE typed AS SELECT date '2024-07-05' AS day, true AS flag, 2.5::float8 AS ratio;
SET DateStyle = German;
SELECT try('typed', prepare.step('Unfold', '{"column": "day"}') || prepare.step('Unfold', '{"column": "flag"}') || prepare.step('Unfold', '{"column": "ratio"}'));
RESET DateStyle;
SELECT "2024-07-05", "true", "2.5" FROM result;

CREATE TEMP TABLE tags (id int PRIMARY KEY, t text, z int);
INSERT INTO tags VALUES (1, 'y, x,y'), (2, ' x '), (3, ',é,'), (4, ''), (5, NULL);
-- chunks are trimmed and counted, and replace the input
SELECT try_step('tags', 'SplitUnfold', '{"column": "t", "separator": ",", "prefix": "t_"}');
SELECT * FROM result ORDER BY id;
SELECT try_step('tags', 'SplitUnfold', '{"column": "t", "separator": ",", "keepEmptyChunks": true}');
SELECT * FROM result ORDER BY id;
INSERT INTO tags VALUES (6, 'x,t');
SELECT count(*) FROM result;
-- a chunk may have the input's name
SELECT try_step('tags', 'SplitUnfold', '{"column": "t", "separator": ","}');
SELECT * FROM result WHERE id = 6;

CREATE TEMP TABLE lists (id int PRIMARY KEY, t text, b jsonb, a int[]);
INSERT INTO lists VALUES (1, '["p", 1.50, "p", null, "", {"k": 1}]', '["q", "q"]', '{2,1,2}'), (2, 'junk', '{}', NULL);
-- elements are counted or flagged; the input stays
SELECT try_step('lists', 'ArrayUnfold', '{"column": "t"}');
SELECT * FROM result ORDER BY id;
SELECT try('lists', prepare.step('ArrayUnfold', '{"column": "b", "countVal": false}') || prepare.step('ArrayUnfold', '{"column": "a", "prefix": "a"}'));
SELECT id, q, a2, a1 FROM result ORDER BY id;
UPDATE lists SET a = '{1,3}' WHERE id = 2;
SELECT count(*) FROM result;

-- the helper functions take anything
SELECT prepare.spread('{a,1,NULL,2,b,3,c,"",odd}', '{b,b,NULL}', '', ''), prepare.spread('{}', '{}', '', ''),
       prepare.tally('{{a,b},{a,NULL}}', '{a}', '', '', true), prepare.split_trimmed('a', '', true, true);
SELECT prepare.tally('{a,b,b}', known, '', '', true), prepare.column_number('b', known, '', '')
FROM (VALUES ('{a}'::text[]), ('{b,a}'), ('{}')) AS per_row(known);
SELECT prepare.tally('{a,NULL}', '{a}', 'no column', 'Add one.', true);
SELECT prepare.tallied('{1}', 2), prepare.tallied('{1}', 0), prepare.tallied('{NULL,1}', 2), prepare.tallied('{}', 1);
SELECT array_agg(prepare.cell_at('{a,NULL,bcdef,g}', n)), prepare.cell_at('{{a}}', 1) FROM generate_series(0, 5) AS n;
