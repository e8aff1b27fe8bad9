-- FindReplace
\pset null '(null)'
\pset format unaligned
\pset tuples_only on
CREATE TEMP TABLE t (id serial, s text);

CREATE FUNCTION pg_temp.mapping(pairs text[]) RETURNS jsonb LANGUAGE sql
RETURN (SELECT jsonb_build_object('mapping', jsonb_agg(jsonb_build_object('from', pairs[i], 'to', pairs[i + 1]) ORDER BY i))
        FROM generate_series(1, cardinality(pairs), 2) AS i);

-- The engine, and the cells that result
CREATE FUNCTION pg_temp.replaced(cells text[], pairs text[], params jsonb DEFAULT '{}') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    engine text;
BEGIN
    DELETE FROM t;
    INSERT INTO t (s) SELECT unnest(cells);
    engine := try_step('t', 'FindReplace', '{"columns": ["s"]}' || pg_temp.mapping(pairs) || params);
    RETURN concat(engine, ': ', (SELECT json_agg(s ORDER BY id) FROM result));
END
$$;

-- whole cells: rules chain, unless the first match stops them
SELECT pg_temp.replaced('{a,b,c,A,ab}', '{a,b, b,c}');
SELECT pg_temp.replaced('{a,b}', '{a,b, b,a}', '{"stopAfterFirstMatch": true}');
-- "" finds empty cells, those that a rule emptied too; a missing "to" empties
SELECT pg_temp.replaced('{"",NULL," ",n/a,x}', '{n/a,"", "",none, x,NULL}');
SELECT pg_temp.replaced('{"",NULL," ",n/a,x}', '{n/a,"", "",none, x,NULL, 1,1, 2,2}');
SELECT pg_temp.replaced('{ÉTÉ,ete,Été!}', '{été,summer}', '{"normalization": "LOWERCASE"}');
SELECT pg_temp.replaced('{ÉTÉ,ete,Été!}', '{été,summer}', '{"normalization": "NORMALIZED"}');

-- substrings are literal on both sides
SELECT pg_temp.replaced('{a.b.c,aaa,.,NULL}', '{.,$1, aa,b, "",x}', '{"matching": "SUBSTRING"}');
SELECT pg_temp.replaced('{abab,bb,x}', '{a,b, b,c}', '{"matching": "SUBSTRING", "stopAfterFirstMatch": true}');
-- the text that is kept keeps its case and accents, though folding changes its length
SELECT pg_temp.replaced('{"İ CAFÉ Noir, café"}', '{café,tea}', '{"matching": "SUBSTRING", "normalization": "LOWERCASE"}');
SELECT pg_temp.replaced(ARRAY[U&'\00C9t\00E9 CAFE\0301 \00C0 cafe'], '{café,tea}', '{"matching": "SUBSTRING", "normalization": "NORMALIZED"}');
-- a mark that spells is a character of its own; a match never takes half of one
SELECT pg_temp.replaced('{किताब}', '{ि,X}', '{"matching": "SUBSTRING", "normalization": "NORMALIZED"}');
SELECT pg_temp.replaced('{क्या}', '{क,X}', '{"matching": "SUBSTRING", "normalization": "NORMALIZED"}');
SELECT pg_temp.replaced('{İzmir}', '{i,X}', '{"matching": "SUBSTRING", "normalization": "LOWERCASE"}');
SELECT pg_temp.replaced(ARRAY[U&'a\1112\1161\11ABb'], '{한,X}', '{"matching": "SUBSTRING", "normalization": "NORMALIZED"}');

-- patterns
SELECT pg_temp.replaced('{2kg+3kg,none,"",NULL}', ARRAY['(\d+)kg', '$1 kilo', 'kilo', '\$', '^', '>'], '{"matching": "PATTERN"}');
SELECT pg_temp.replaced('{ab,b}', '{a,a, b,c}', '{"matching": "PATTERN", "stopAfterFirstMatch": true}');
SELECT pg_temp.replaced('{"Zoé MÜLLER"}', ARRAY['(?<first>zoe) (\w+)', '$2, ${first}'], '{"matching": "PATTERN", "normalization": "NORMALIZED"}');
SELECT prepare.sql('t', prepare.step('FindReplace', '{"columns": ["s"], "matching": "PATTERN", "mapping": [{"from": "a", "to": "$1"}]}'));
SELECT prepare.sql('t', prepare.step('FindReplace', '{"columns": ["s"], "mapping": [{"a": "b"}]}'));

-- many rules at once give what they give one by one
SELECT setseed(0.5);
CREATE FUNCTION pg_temp.word(longest int) RETURNS text LANGUAGE sql
RETURN (SELECT coalesce(string_agg(substr('abé', 1 + (random() * 2)::int, 1), ''), '')
        FROM generate_series(1, (random() * longest)::int));
CREATE FUNCTION pg_temp.one_by_one(cell text, pairs text[], matching text, first_only boolean) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    pair text[];
BEGIN
    FOREACH pair SLICE 1 IN ARRAY pairs LOOP
        CONTINUE WHEN CASE matching WHEN 'FULL_STRING' THEN cell <> pair[1]
                                    ELSE pair[1] = '' OR strpos(cell, pair[1]) = 0 END;
        cell := CASE matching WHEN 'FULL_STRING' THEN pair[2] ELSE replace(cell, pair[1], pair[2]) END;
        EXIT WHEN first_only;
    END LOOP;
    RETURN nullif(cell, '');
END
$$;
CREATE TEMP TABLE trials AS
SELECT pg_temp.word(6) AS cell, array_agg(ARRAY[pg_temp.word(3), pg_temp.word(2)]) AS pairs
FROM generate_series(1, 500) AS trial, generate_series(1, 12) GROUP BY trial;
SELECT count(*), count(*) FILTER (WHERE prepare.replace_pairs(cell, pairs, matching, normalization, first_only)
                                  IS DISTINCT FROM pg_temp.one_by_one(cell, pairs, matching, first_only))
FROM trials, unnest('{FULL_STRING,SUBSTRING,PATTERN}'::text[]) AS matching,
     unnest('{EXACT,LOWERCASE}'::text[]) AS normalization, unnest('{t,f}'::boolean[]) AS first_only;
SELECT prepare.replace_pairs('a', '{a,b,c}');
SELECT prepare.replace_pairs('a', '{}'), prepare.replace_pairs('a', '{a,NULL}');

-- a typed column keeps its type if no rule can match it, or the replacements fit
CREATE TEMP TABLE typed (n int, f float8, m numeric(4, 1), b boolean, d date, v varchar(3));
INSERT INTO typed VALUES (-1, -1, -1, true, '1900-01-01', 'n/a'), (NULL, 1e300, 2, false, '2024-03-09', '');
SET DateStyle = 'German';
SELECT try_step('typed', 'FindReplace', '{"appliesTo": "ALL"}' || pg_temp.mapping('{n/a,unknown}')), columns_of('result');
SELECT try_step('typed', 'FindReplace', '{"appliesTo": "ALL", "matching": "SUBSTRING"}' || pg_temp.mapping('{/,-}')), columns_of('result');
SELECT try_step('typed', 'FindReplace', '{"appliesTo": "ALL"}' || pg_temp.mapping('{-1,0, -1.0,"", 1900-01-01,"", true,false}')), columns_of('result');
SELECT to_json(r) FROM result r ORDER BY n;
SELECT try_step('typed', 'FindReplace', '{"columns": ["n"]}' || pg_temp.mapping('{-1,1, 1,2, 2,3, 3,4, "",9}'));
SELECT n, pg_typeof(n) FROM result ORDER BY n;
-- otherwise it becomes text
SELECT try_step('typed', 'FindReplace', '{"appliesTo": "ALL"}' || pg_temp.mapping('{-1,3000000000, true,yes, 1900-01-01,never}')), columns_of('result');
SELECT to_json(r) FROM result r ORDER BY n;
RESET DateStyle;
-- an output column follows the input; an old export names the input alone
SELECT try_step('typed', 'FindReplace', '{"input": "b", "output": "answer"}' || pg_temp.mapping('{true,yes}')), columns_of('result');

-- a mapping dataset is read with each query, in the order of its key
CREATE TEMP TABLE rules (rank int PRIMARY KEY, old text COLLATE "C", new text COLLATE "POSIX");
\set from_rules '{"useDatasetForMapping": true, "mappingDatasetRef": "rules", "mappingDatasetFromColumn": "old", "mappingDatasetToColumn": "new"}'
SELECT pg_temp.replaced('{a,b,x,NULL}', '{a,ignored}', :'from_rules');
INSERT INTO rules VALUES (2, 'b', 'c'), (1, 'a', 'b'), (3, NULL, 'none'), (4, 'x', NULL);
SELECT json_agg(s ORDER BY id) FROM result;
SELECT pg_temp.replaced('{abx,NULL}', '{}', :'from_rules'::jsonb || '{"matching": "PATTERN"}');
-- a view gives the order itself
CREATE TEMP VIEW reversed AS SELECT old, new FROM rules ORDER BY rank DESC;
SELECT pg_temp.replaced('{abx}', '{}', :'from_rules'::jsonb || '{"matching": "SUBSTRING", "mappingDatasetRef": "reversed"}');
SELECT prepare.sql('t', prepare.step('FindReplace', :'from_rules'::jsonb || '{"columns": ["s"], "mappingDatasetToColumn": "neww"}'));

-- a number is found however it is written, and its replacement is left as written
CREATE TEMP TABLE amounts (id int, n numeric(6, 2), f float8);
INSERT INTO amounts VALUES (1, 1, 1), (2, 2.5, 2.5), (3, 7, 7), (4, NULL, NULL);
CREATE FUNCTION pg_temp.recoded(pairs text[]) RETURNS json LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try_step('amounts', 'FindReplace', '{"columns": ["n", "f"]}' || pg_temp.mapping(pairs));
    RETURN (SELECT json_agg(json_build_array(n, f) ORDER BY id) FROM result);
END
$$;
SELECT pg_temp.recoded('{1,10, 2.5,low}');
SELECT pg_temp.recoded('{1,007}');
SELECT pg_temp.recoded('{1,2.5, 2.5,3.10}');
SELECT pg_temp.recoded('{1.0,a, 2.500,b, 3,c, 4,d, "",0}');
SELECT pg_temp.recoded('{1.0,10, 2.500,"", 3,30, 4,40, 5,50}');
