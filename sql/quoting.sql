-- Quotes, backslashes, dollars and comment marks stay text, in every processor
\set ECHO none
\i sql/include/example_tables.sql
\set ECHO all
SET client_min_messages = error;
\set odd '''"\\ $$ $1 %s */ /* --\n\r;'
CREATE TEMP TABLE steady AS
SELECT * FROM prepare.processors
WHERE NOT EXISTS (SELECT FROM prepare.explain('orders', example) WHERE reason LIKE '%changes between reads%');
CREATE TEMP TABLE columns AS
SELECT DISTINCT attname::text AS name FROM pg_attribute
WHERE attrelid IN ('orders'::regclass, 'cities'::regclass) AND attnum > 0;

-- The rows of a script, without their column names; or its error
CREATE FUNCTION pg_temp.outcome(source regclass, script jsonb, options jsonb DEFAULT '{}') RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    stored text;
    printed text;
    rows constant text := E'SELECT string_agg(r::text, '' '' ORDER BY r::text COLLATE "C") FROM (%s\n) AS r';
BEGIN
    PERFORM try(source, script, options);
    PERFORM prepare.refresh('result');
    EXECUTE format(rows, 'TABLE result') INTO stored;
    EXECUTE format(rows, prepare.sql('result')) INTO printed;
    ASSERT stored IS NOT DISTINCT FROM printed, script;
    RETURN stored;
EXCEPTION WHEN OTHERS THEN
    RETURN 'error ' || SQLSTATE || ': ' || SQLERRM;
END
$$;

-- Each string in a JSON value
CREATE FUNCTION pg_temp.strings(document jsonb) RETURNS TABLE (path text[], string text) LANGUAGE sql AS $$
    WITH RECURSIVE node(path, value) AS (
        SELECT '{}'::text[], document
        UNION ALL
        SELECT path || child.key, child.value FROM node, LATERAL (
            SELECT * FROM jsonb_each(CASE jsonb_typeof(node.value) WHEN 'object' THEN node.value END)
            UNION ALL
            SELECT (n - 1)::text, item FROM jsonb_array_elements(
                CASE jsonb_typeof(node.value) WHEN 'array' THEN node.value END) WITH ORDINALITY AS a(item, n)
        ) AS child)
    SELECT path, value #>> '{}' FROM node WHERE jsonb_typeof(value) = 'string'
$$;

-- In a value: each string of each example, and each optional text param, in turn.
-- A step may refuse it, but SQL's parser never gets to see it, unless it names a type.
CREATE TEMP TABLE values_tried AS
SELECT type, path, pg_temp.outcome('orders', jsonb_set(example, path, to_jsonb(string || :'odd')))
FROM steady, LATERAL (
    SELECT * FROM pg_temp.strings(example) WHERE path[1] = 'params'
    UNION
    SELECT ARRAY['params', param->>'name'], 'x' FROM jsonb_array_elements(params) AS param
    WHERE param->>'type' IN ('string', 'column') AND NOT example->'params' ? (param->>'name')
) AS strings;
SELECT count(*) > 100 AS accepted FROM values_tried WHERE outcome NOT LIKE 'error%';
SELECT type, path, left(outcome, 11) FROM values_tried
WHERE outcome ~ '^error (XX000|42P02|42883|42601: (syntax error at|unterminated))' ORDER BY type COLLATE "C", path;

-- In names and comments: the examples give the same rows over tables and columns with such names.
CREATE FUNCTION pg_temp.with_suffix(example jsonb, suffix text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    found record;
BEGIN
    FOR found IN SELECT * FROM pg_temp.strings(example) WHERE string IN (TABLE columns) AND path[2] <> 'mode' LOOP
        example := jsonb_set(example, found.path, to_jsonb(found.string || suffix));
    END LOOP;
    RETURN example || jsonb_build_object('comment', suffix);
END
$$;
CREATE FUNCTION pg_temp.outcomes(suffix text) RETURNS TABLE (type text, outcome text) LANGUAGE plpgsql AS $$
DECLARE
    original text;
    name text;
BEGIN
    FOREACH original IN ARRAY '{orders,cities}'::text[] LOOP
        EXECUTE format('CREATE TEMP TABLE %I (LIKE %I INCLUDING ALL); INSERT INTO %1$I TABLE %2$I',
                       original || suffix, original);
        FOR name IN SELECT attname FROM pg_attribute WHERE attrelid = original::regclass AND attnum > 0 LOOP
            EXECUTE format('ALTER TABLE %I RENAME %I TO %I', original || suffix, name, name || suffix);
        END LOOP;
    END LOOP;
    RETURN QUERY
    SELECT p.type, pg_temp.outcome(quote_ident('orders' || suffix)::regclass, pg_temp.with_suffix(example, suffix),
                       jsonb_build_object('datasets', jsonb_build_object('cities', quote_ident('cities' || suffix))))
    FROM steady AS p;
END
$$;
CREATE TEMP TABLE plain AS SELECT * FROM pg_temp.outcomes('_plain');
SET standard_conforming_strings = off;
CREATE TEMP TABLE odd AS SELECT * FROM pg_temp.outcomes(:'odd');
RESET standard_conforming_strings;
SELECT count(*) > 80 AS ran FROM odd WHERE outcome NOT LIKE 'error%';

-- Rows differ only where names become values.
SELECT type, odd.outcome LIKE '%$$ $1 \%s */ /* --%' AS holds_the_name
FROM plain JOIN odd USING (type)
WHERE plain.outcome <> odd.outcome AND (plain.outcome NOT LIKE 'error%' OR left(plain.outcome, 11) <> left(odd.outcome, 11))
ORDER BY type COLLATE "C";

-- In formulas, variables, Python and the recipe's own name
SELECT engine FROM prepare.create_recipe(quote_ident(:'odd'), 'cities',
    prepare.formula(:'odd', to_json(:'odd'::text)::text)
    || prepare.formula('variable', 'variables["v"]')
    || prepare.formula('evaluated', format('toString([strval(%s)][0])', to_json(:'odd'::text)))
    || prepare.python('cell', format('def process(row): return row[%s]', to_json(:'odd'::text)), 'python' || :'odd'),
    jsonb_build_object('variables', jsonb_build_object('v', :'odd')));
SELECT DISTINCT value = :'odd' AS same, count(*)
FROM :"odd" AS r, jsonb_each_text(to_jsonb(r) - '{city,population,lat,lon}'::text[]) GROUP BY 1;
