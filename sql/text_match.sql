-- FilterOnValue, FlagOnValue and MatchCounter
\pset null '(null)'
\pset format unaligned
\pset tuples_only on
CREATE TEMP TABLE t (id serial, s text);
INSERT INTO t (s) VALUES ('old'), ('OLD'), ('older'), ('Öld'), (''), (NULL), (' '), ('5%_\'), ('ΟΔΟΣΤΡΩΜΑ');

-- The engine, and the rows that are kept
CREATE FUNCTION pg_temp.kept(source regclass, params jsonb, options jsonb DEFAULT '{}') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    engine text := try_step(source, 'FilterOnValue', '{"columns": ["s"], "action": "KEEP_ROW"}' || params, options);
BEGIN
    RETURN concat(engine, ': ', (SELECT string_agg(id::text, ' ' ORDER BY id) FROM result));
END
$$;

SELECT matching, normalization, pg_temp.kept('t', jsonb_build_object(
           'values', '["old"]'::jsonb, 'matchingMode', matching, 'normalizationMode', normalization))
FROM unnest('{FULL_STRING,SUBSTRING,PATTERN}'::text[]) WITH ORDINALITY AS m (matching, i),
     unnest('{EXACT,LOWERCASE,NORMALIZED}'::text[]) WITH ORDINALITY AS n (normalization, j)
ORDER BY i, j;
-- a substring is literal; a sigma matches wherever it stands; a pattern is not lowered
SELECT pg_temp.kept('t', '{"values": ["%", "_", "\\"], "matchingMode": "SUBSTRING"}');
SELECT pg_temp.kept('t', '{"values": ["οδος"], "matchingMode": "SUBSTRING", "normalizationMode": "LOWERCASE"}');
SELECT pg_temp.kept('t', '{"values": ["^ö\\SD$"], "matchingMode": "PATTERN", "normalizationMode": "NORMALIZED"}');
-- a letter of a pattern loses its accent however it is written, and a range keeps its members
SELECT pattern, pg_temp.kept('t', jsonb_build_object('values', pattern, 'matchingMode', 'PATTERN', 'normalizationMode', 'NORMALIZED'))
FROM unnest(ARRAY['^\u00F6ld$', U&'^o\0308ld$', '^[ò-ö]', '^.[à-ÿ]', '[ÿ-ā]']) AS pattern;
SELECT prepare.regex_extract(prepare.fold('Søren Weiß'), '(?iua)[a-zß-ÿ ]+', 0);
-- an empty cell matches nothing, unless it is tested as ""
SELECT pg_temp.kept('t', '{"values": [""]}');
SELECT pg_temp.kept('t', '{"values": [""], "matchingMode": "SUBSTRING"}');
SELECT pg_temp.kept('t', '{"values": ["^ ?$"], "matchingMode": "PATTERN"}');
SELECT pg_temp.kept('t', '{"values": ["^ ?$"], "matchingMode": "PATTERN", "processNullOrEmptyValues": true}');
SELECT pg_temp.kept('t', '{"values": ["", "old"], "processNullOrEmptyValues": true}');
SELECT pg_temp.kept('t', '{"values": []}');
-- so removing matches, or excluding them, keeps empty cells
SELECT pg_temp.kept('t', '{"values": ["old", "OLD"], "action": "REMOVE_ROW"}');
SELECT pg_temp.kept('t', '{"values": ["old", "OLD"], "exclude": true}');
SELECT pg_temp.kept('t', '{"values": ["${age}er"]}', '{"variables": {"age": "old"}}');

-- typed columns match by their text, under any setting; junk matches nothing
CREATE TYPE pg_temp.mood AS ENUM ('sad', 'glad');
CREATE TEMP TABLE typed (id serial, i int2, f float8, r real, n numeric, b boolean, d date, w timestamp,
                         z timestamptz, u uuid, e pg_temp.mood, c char(3), j jsonb);
INSERT INTO typed (i, f, r, n, b, d, w, z, u, e, c, j) VALUES
    (1, 1, 0.1, 1.0, true, '2024-03-09', '2024-03-09 14:05', '2024-03-09 14:05+00',
     'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'sad', 'a', '[1]'),
    (-32768, 'NaN', 1e38, 1.00, false, '0045-03-15 BC', 'infinity', '2024-03-09 14:05:00.5+00',
     NULL, 'glad', 'ab', '{}');
SET DateStyle = 'SQL, DMY';
SET TimeZone = 'Asia/Tokyo';
SELECT name, cells, pg_temp.kept('typed', jsonb_build_object('columns', name, 'values', cells))
FROM (VALUES ('i', ARRAY['1', 'x', '99999']), ('i', '{01,+1,1.0,-32768}'), ('f', '{1}'), ('f', '{1.0,1e999,1e-999}'),
             ('f', '{NaN}'), ('r', '{0.1,1e300}'), ('n', '{1.00,1e999999}'), ('b', '{false,t,1}'),
             ('d', '{2024-03-09,2024-02-30,09/03/2024}'), ('d', '{-0044-03-15}'),
             ('w', '{"2024-03-09 14:05:00",infinity}'), ('z', '{2024-03-09T14:05:00.500Z,2024-03-09T14:05:00Z}'),
             ('u', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11,x}'), ('e', '{glad}'), ('e', '{sad,mad}'),
             ('c', '{"a ",ab}'), ('j', '{[1]}')) AS v (name, cells);
SELECT pg_temp.kept('typed', '{"columns": ["z"], "values": ["09t14:05:00.5"], "matchingMode": "SUBSTRING", "normalizationMode": "LOWERCASE"}');
SELECT pg_temp.kept('typed', '{"columns": ["b"], "values": ["TRUE"], "normalizationMode": "LOWERCASE"}');
SELECT pg_temp.kept('typed', '{"columns": ["f"], "values": ["nan"], "normalizationMode": "LOWERCASE"}');
RESET ALL;
SELECT hint FROM prepare.explain('typed', prepare.step('FilterOnValue', '{"columns": ["b"], "values": ["yes"], "action": "REMOVE_ROW"}'));

-- an exact match reaches the column's index
CREATE FUNCTION pg_temp.uses_index(name text, cells text[]) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    plan json;
BEGIN
    EXECUTE format('CREATE INDEX ON typed (%I)', name);
    PERFORM pg_temp.kept('typed', jsonb_build_object('columns', name, 'values', cells));
    EXECUTE 'EXPLAIN (FORMAT JSON) TABLE result' INTO plan;
    RETURN plan::text LIKE '%Index Cond%';
END
$$;
ALTER TABLE typed ADD v varchar(9);
SELECT name, pg_temp.uses_index(name, cells)
FROM (VALUES ('v', ARRAY['a', 'b']), ('c', '{a}'), ('i', '{1,2,x}'), ('f', '{1.5}'), ('n', '{1.0}'), ('e', '{sad}'),
             ('d', '{2024-03-09,n/a}'), ('z', '{2024-03-09T14:05:00.000Z}')) AS v (name, cells);

-- flags and cleared cells
SELECT try_step('typed', 'FlagOnValue', '{"columns": ["i", "c"], "values": ["b$"], "matchingMode": "PATTERN", "booleanMode": "OR", "flagColumn": "flag"}');
SELECT id, flag FROM result ORDER BY id;
SELECT try_step('typed', 'FilterOnValue', '{"columns": ["i", "c"], "values": ["1", "ab"], "action": "CLEAR_CELL"}');
SELECT i, pg_typeof(i), c FROM result ORDER BY id;

-- counts do not overlap, and are empty for empty cells
CREATE TEMP TABLE fruit (id serial, s text, n bigint);
INSERT INTO fruit (s, n) VALUES ('bANanána', 1001), ('an', NULL), ('aaa', 0), ('', 5), (NULL, 5);
SELECT try('fruit', jsonb_agg(prepare.step('MatchCounter', jsonb_build_object('inCol', input, 'outCol', output,
           'pattern', pattern, 'matchingMode', matching, 'normalizationMode', normalization))->0))
FROM (VALUES ('s', 'whole', 'an', 'FULL_STRING', 'EXACT'), ('s', 'any_case', 'an', 'SUBSTRING', 'LOWERCASE'),
             ('s', 'folded', 'an', 'SUBSTRING', 'NORMALIZED'), ('s', 'doubles', 'aa', 'SUBSTRING', 'EXACT'),
             ('s', 'runs', 'a*', 'PATTERN', 'EXACT'), ('n', 'zeros', '0', 'SUBSTRING', 'EXACT'))
     AS v (input, output, pattern, matching, normalization);
\pset tuples_only off
SELECT s, whole, any_case, folded, doubles, runs, n, zeros FROM result ORDER BY id;
SELECT columns_of('result');
SELECT prepare.sql('t', prepare.step('FilterOnValue', '{"columns": ["s"], "values": ["a("], "matchingMode": "PATTERN", "action": "KEEP_ROW"}'));

-- a float matches however the number is written, in every step that compares whole values
CREATE TEMP TABLE readings (id int, f float8, r real);
INSERT INTO readings VALUES (1, -999, -999), (2, 2.5, 2.5), (3, 4, 0.1);
SELECT try_step('readings', 'FilterOnValue', '{"columns": ["f"], "values": ["4", "2.50"], "action": "KEEP_ROW"}');
SELECT id FROM result ORDER BY id;
SELECT try('readings',
    prepare.step('FindReplace', '{"columns": ["f", "r"], "mapping": [{"from": "-999", "to": "0"}, {"from": "0.100000001", "to": "7"}]}')
    || prepare.step('SwitchCase', '{"inputColumn": "f", "outputColumn": "word", "mapping": [{"from": "4", "to": "four"}]}')
    || prepare.step('LongTailGrouper', '{"column": "f", "toKeep": ["0", "4"], "replace": "1"}')), columns_of('result');
SELECT * FROM result ORDER BY id;

-- so does a numeric, whatever its scale
CREATE TEMP TABLE amounts (id int, n numeric(6, 2), f float8);
INSERT INTO amounts VALUES (1, -999, 1), (2, 2.5, 2.5), (3, 10, 7), (4, NULL, NULL);
SELECT cells, pg_temp.kept('amounts', jsonb_build_object('columns', 'n', 'values', cells, 'normalizationMode', normalization))
FROM (VALUES ('{-999,2.5}'::text[], 'EXACT'), ('{10.000,nan}', 'LOWERCASE'), ('{010}', 'EXACT')) AS v (cells, normalization);
SELECT try('amounts',
    prepare.step('SwitchCase', '{"inputColumn": "n", "outputColumn": "word", "mapping": [{"from": "10.0", "to": "ten"}]}')
    || prepare.step('LongTailGrouper', '{"column": "n", "toKeep": ["2.5", "10"], "replace": "0"}'));
SELECT id, n, word FROM result ORDER BY id;

-- clearing cells keeps a column's length and precision
CREATE TEMP TABLE sized AS SELECT 'a'::varchar(9) AS v, 'b'::char(3) AS c, 1.5::numeric(5, 2) AS n;
SELECT try_step('sized', 'FilterOnValue', '{"appliesTo": "ALL", "values": ["a"], "action": "CLEAR_CELL"}'), columns_of('result');
TABLE result;
