-- Turning one row into several
\pset null '(null)'
CREATE TEMP TABLE wide (id int PRIMARY KEY, t_1 text, t_2 varchar(9), t_2b text);
INSERT INTO wide VALUES (1, 'a', 'é', 'z'), (2, '', ' ', 'z'), (3, NULL, '', 'z');

-- a row per filled cell; a space is filled; folded columns stay, emptied, unless removed
SELECT try_step('wide', 'MultiColumnFold', '{"columns": ["t_2", "t_1"], "foldNameColumn": "k", "foldValueColumn": "v"}');
SELECT * FROM result ORDER BY id, k;
-- an output may take the name of a folded column
SELECT try_step('wide', 'MultiColumnFold', '{"columns": ["t_1", "t_2"], "foldNameColumn": "k", "foldValueColumn": "t_1", "foldRemoveFoldedColumns": true}');
SELECT * FROM result ORDER BY id, k;
SELECT prepare.sql('wide', prepare.step('MultiColumnFold', '{"columns": ["t_1"], "foldNameColumn": "k", "foldValueColumn": "k"}'));

-- the pattern matches whole names, its group names the row, and the outputs stand in for the columns
SELECT try_step('wide', 'MultiColumnByPrefixFold', '{"columnNamePattern": "t_(\\d+)", "columnNameColumn": "k", "columnContentColumn": "v", "foldRemoveFoldedColumns": true}');
SELECT * FROM result ORDER BY id, k;
SELECT try_step('wide', 'MultiColumnByPrefixFold', '{"columnNamePattern": "t_2.*", "columnNameColumn": "k", "columnContentColumn": "v"}');
SELECT * FROM result ORDER BY id, k;
-- a pattern that matches nothing would lose every row
SELECT prepare.sql('wide', prepare.step('MultiColumnByPrefixFold', '{"columnNamePattern": "t_", "columnNameColumn": "k", "columnContentColumn": "v"}'));
SELECT try_step('wide', 'MultiColumnByPrefixFold', '{"columnNamePattern": "t_", "columnNameColumn": "k", "columnContentColumn": "v"}', '{"missing_columns": "empty"}');
SELECT * FROM result;

-- values take a type that holds each of them exactly
CREATE TEMP TABLE typed AS
SELECT 1::smallint AS small, 2 AS whole, 9007199254740993 AS long, 0.1::real AS single,
       0.1::float8 + 0.2::float8 AS double, 'NaN'::float8 AS nan, 1.50 AS exact,
       date '2024-07-05' AS day, date '2024-07-06' AS day2, ARRAY[1, 2] AS list, ARRAY[3] AS list2;
CREATE FUNCTION pg_temp.folded(VARIADIC columns text[]) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try_step('typed', 'MultiColumnFold', jsonb_build_object(
        'columns', columns, 'foldNameColumn', 'k', 'foldValueColumn', 'v'));
    RETURN (SELECT min(pg_typeof(v)::text) || ': ' || string_agg(prepare.to_text(v), ' ' ORDER BY k)
            FROM result);
END
$$;
SET extra_float_digits = -3;
SET DateStyle = German;
SELECT columns, pg_temp.folded(VARIADIC columns::text[])
FROM unnest(ARRAY['{small,whole}', '{whole,long}', '{single,double,whole}', '{long,double,nan}',
                  '{exact,whole}', '{day,day2}', '{day,whole}', '{list,list2}']) AS columns;
RESET extra_float_digits;
RESET DateStyle;

-- columns of different collations fold together, and a domain that forbids NULL can be emptied
CREATE DOMAIN pg_temp.filled AS text NOT NULL;
CREATE TEMP TABLE collated (id int PRIMARY KEY, c pg_temp.filled COLLATE "C", p text COLLATE "POSIX");
INSERT INTO collated VALUES (1, 'a', 'b');
SELECT try_step('collated', 'MultiColumnFold', '{"columns": ["c", "p"], "foldNameColumn": "k", "foldValueColumn": "v"}');
SELECT * FROM result ORDER BY v;

CREATE TEMP TABLE tags (id int PRIMARY KEY, t text);
INSERT INTO tags VALUES (1, 'b:: é ::::a'), (2, ' alone '), (3, ''), (4, NULL), (5, ':: ::'), (6, 'x::');
-- chunks are trimmed and empty ones dropped, but no row is; a cell that is not split is not trimmed
SELECT try_step('tags', 'SplitFold', '{"column": "t", "separator": "::"}');
SELECT id, array_agg(t) FROM result GROUP BY id ORDER BY id;
SELECT try_step('tags', 'SplitFold', '{"column": "t", "separator": "::", "keepEmptyChunks": true, "trimSpaces": false}');
SELECT id, array_agg(t) FROM result GROUP BY id ORDER BY id;
SELECT prepare.sql('tags', prepare.step('SplitFold', '{"column": "t", "separator": ""}'));
-- a typed cell is split as its text
SELECT try_step('typed', 'SplitFold', '{"column": "day", "separator": "-"}');
SELECT day FROM result;

CREATE TEMP TABLE lists (id int PRIMARY KEY, t text, j json, b jsonb, a int[], s text[]);
INSERT INTO lists VALUES
    (1, '["x", {"k": 2.50}, [1], null, ""]', '[1e3]', '["é", {"b": 1, "a": 2}]', '{3,NULL}', '{a,""}'),
    (2, '[]', '{"a": 1}', '7', '{{1,2},{3,4}}', '{}'),
    (3, '[1,', NULL, NULL, NULL, NULL);
-- only the top level is opened; anything but a filled array gives no row
SELECT try_step('lists', 'ArrayFold', '{"column": "t"}');
SELECT id, t FROM result;
SELECT try_step('lists', 'ArrayFold', '{"column": "j"}');
SELECT id, j FROM result;
SELECT try_step('lists', 'ArrayFold', '{"column": "b"}');
SELECT id, b FROM result;
-- an SQL array gives its element type, in plain SQL
SELECT try_step('lists', 'ArrayFold', '{"column": "a"}');
SELECT id, array_agg(a), pg_typeof(min(a)) FROM result GROUP BY id ORDER BY id;
SELECT try_step('lists', 'ArrayFold', '{"column": "s"}');
SELECT id, s FROM result;

CREATE TEMP TABLE objects (id int PRIMARY KEY, o text, z int);
INSERT INTO objects VALUES (1, '{"b": "x", "a": [2, {}], "": null}'), (2, '{}'), (3, '[1]'), (4, NULL);
-- members come in written order, in the column's place
SELECT try_step('objects', 'ObjectFoldProcessor', '{"column": "o"}');
SELECT * FROM result;
SELECT try_step('objects', 'ObjectFoldProcessor', '{"column": "o", "emitEmptyObject": true}');
SELECT id, count(*) FROM result GROUP BY id ORDER BY id;
SELECT try_step('objects', 'ObjectFoldProcessor', '{"column": "o", "emitNonObject": true}');
SELECT id, count(*) FROM result GROUP BY id ORDER BY id;

-- the new rows have an order, which later steps see, also through two folds
CREATE TEMP TABLE nested (id int PRIMARY KEY, p text, q text);
INSERT INTO nested VALUES (2, 'a,f', NULL), (1, 'z,y', 'x,c,m');
SELECT try('nested',
    prepare.step('MultiColumnFold', '{"columns": ["q", "p"], "foldNameColumn": "k", "foldValueColumn": "v", "foldRemoveFoldedColumns": true}')
    || prepare.step('SplitFold', '{"column": "v", "separator": ","}')
    || prepare.step('Transpose', '{"column": "v"}'));
SELECT * FROM result;

-- a filter on a copied column reaches the index
SELECT try_step('tags', 'SplitFold', '{"column": "t", "separator": "::"}');
SET enable_seqscan = off;
SET enable_bitmapscan = off;
EXPLAIN (COSTS OFF) SELECT * FROM result WHERE id = 1;

-- an empty cell stays empty where the word NULL in an array literal would be text
SET array_nulls = off;
CREATE TEMP TABLE blank AS SELECT NULL::text AS a, NULL::text AS b, '{}' AS c;
SELECT try('blank', prepare.step('SplitFold', '{"column": "a", "separator": ","}')
    || prepare.step('Tokenizer', '{"inCol": "b", "operation": "FOLD"}')
    || prepare.step('ObjectFoldProcessor', '{"column": "c", "emitEmptyObject": true}')
    || prepare.python('cell', 'def process(row): return [1, None]', 'd', params => '{"outputColumns": [{"name": "d", "type": "int[]"}]}'));
SELECT to_json(result) FROM result;
RESET array_nulls;
