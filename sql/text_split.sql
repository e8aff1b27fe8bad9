-- ColumnSplitter and SplitIntoChunks
\pset null '(null)'
\pset format unaligned
CREATE TEMP TABLE t (id serial PRIMARY KEY, p text, z date);
INSERT INTO t (p, z) VALUES ('a(.(.é (.', '2024-03-09'), ('c', NULL), ('(.', NULL), ('', NULL), (NULL, NULL);
CREATE FUNCTION pg_temp.split(params jsonb) RETURNS text LANGUAGE sql
RETURN try_step('t', 'ColumnSplitter', '{"inCol": "p", "separator": "(.", "outColPrefix": "p"}' || params);

-- the separator is literal; empty chunks close up, and none is trimmed
SELECT pg_temp.split('{}'), columns_of('result');
SELECT p0, to_json(p1) FROM result ORDER BY id;
SELECT pg_temp.split('{"keepEmptyChunks": true}');
SELECT p0, p1, p2, p3 FROM result WHERE id = 1;
SELECT pg_temp.split('{"target": "JSON", "outColPrefix": "j"}');
SELECT j FROM result ORDER BY id;
SELECT pg_temp.split('{"target": "JSON", "keepEmptyChunks": true, "limitOutput": true, "limit": 3, "startFrom": "end"}');
SELECT p FROM result ORDER BY id;
-- the last chunks stay in order, from 0; a stale limit is ignored
SET DateStyle = 'German';
SELECT pg_temp.split('{"inCol": "z", "separator": "-", "limitOutput": true, "limit": 2, "startFrom": "end"}');
SELECT p0, p1 FROM result WHERE id = 1;
RESET DateStyle;
SELECT pg_temp.split('{"limitOutput": true, "limit": 1, "startFrom": "end"}');
SELECT to_json(p0) FROM result ORDER BY id;
-- a fixed number of places is built-in SQL
SELECT pg_temp.split('{"limitOutput": true, "limit": 3, "keepEmptyChunks": true}');
SELECT p0, p1, p2 FROM result ORDER BY id;
SELECT pg_temp.split('{"inCol": "z", "separator": "-", "limit": 1}'), columns_of('result');

-- a later row that needs another column is an error, until a refresh
SELECT pg_temp.split('{}');
INSERT INTO t (p) VALUES ('1(.2(.3(.4(.5');
SELECT count(p0) FROM result;
SELECT engine FROM prepare.refresh('result');
SELECT p0, p4 FROM result WHERE id = 6;
INSERT INTO t (p) VALUES ('1(.2(.3(.4(.5(.6');
SELECT count(p0) FROM result;
-- but not where the limit drops it on purpose, or an earlier step removed it
SELECT pg_temp.split('{"limitOutput": true, "limit": 1}');
SELECT count(p0) FROM result;
SELECT try('t', prepare.step('FilterOnValue', '{"columns": ["p"], "values": ["c"], "action": "KEEP_ROW"}')
                || prepare.step('ColumnSplitter', '{"inCol": "p", "separator": "(.", "outColPrefix": "p"}'));
TABLE result;
-- no rows give one column; too many chunks are refused
DELETE FROM t;
SELECT pg_temp.split('{}'), columns_of('result');
INSERT INTO t (p) VALUES (repeat('x,', 2000));
SELECT prepare.sql('t', prepare.step('ColumnSplitter', '{"inCol": "p", "separator": ",", "outColPrefix": "p"}'));
SELECT prepare.sql('t', prepare.step('ColumnSplitter', '{"inCol": "p", "separator": "", "outColPrefix": "p"}'));
SELECT prepare.split('a,,b', ',', true), prepare.split('abc', ''), prepare.split('a,b', ',', "limit" => -2147483648);

-- chunks: a row each, and none for an empty or blank cell
CREATE TEMP TABLE docs (id serial PRIMARY KEY, body text, z int);
INSERT INTO docs (body) VALUES ('aa bb cc'), (NULL), (''), (E' \n '), (E'é\n\nabcdéfg');
SELECT try_step('docs', 'SplitIntoChunks', '{"inCol": "body", "outCol": "chunk", "chunkIdCol": "i", "chunkSize": 5, "chunkOverlap": 0}'), columns_of('result');
SELECT id, i, chunk FROM result ORDER BY id, i;
SELECT try_step('docs', 'SplitIntoChunks', '{"inCol": "body", "outCol": "chunk", "chunkIdCol": "i", "chunkSize": 5, "chunkOverlap": 2, "keepSeparator": false,
    "separators": [{"value": "", "enabled": false}, {"value": "\\s+", "enabled": true}], "isRegex": true}');
SELECT id, i, chunk FROM result ORDER BY id, i;
SELECT prepare.chunks('a. b. c', 4, 0, '{.}', strip => false) AS kept, prepare.chunks('abcdefg', 4, 2) AS overlapping;
-- chunks fit, and without overlap or trimming they add up to the text
SELECT bool_and(array_to_string(chunks, '') = body) AS complete,
       bool_and((SELECT max(length(c)) FROM unnest(chunks) AS c) <= size) AS fit
FROM (SELECT translate(string_agg(md5(i::text), '' ORDER BY i), 'abcd', E'  \né') FROM generate_series(1, 100) AS i) AS s (body),
     generate_series(1, 60) AS size, prepare.chunks(body, size, 0, strip => false) AS chunks;
-- cutting anywhere is a shortcut for a pattern that matches everywhere
SELECT bool_and(prepare.chunks('aé cdéf ghi', size, overlap, '{""}') = prepare.chunks('aé cdéf ghi', size, overlap, '{()}', true))
FROM generate_series(1, 12) AS size, generate_series(0, size - 1) AS overlap;
SELECT prepare.sql('docs', prepare.step('SplitIntoChunks', '{"inCol": "body", "outCol": "c", "chunkSize": 5}'));
SELECT prepare.sql('docs', prepare.step('SplitIntoChunks', '{"inCol": "body", "outCol": "c", "separators": []}'));
SELECT prepare.chunks('a', 0, 0);
