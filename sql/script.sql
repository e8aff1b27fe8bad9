-- Reading scripts: their forms, their options, and the errors in them
\pset null '(null)'
CREATE TEMP TABLE t (id int, "City" text, note text);
INSERT INTO t VALUES (1, 'Oslo', ''), (2, '', 'x');
\set copy '{"type": "ColumnCopier", "params": {"inputColumn": "id", "outputColumn": "n"}}'

-- an export, one step, a list of either and an analysis are the same script, as text or jsonb
SELECT count(DISTINCT prepare.sql('t', script)) AS as_text,
       count(DISTINCT prepare.sql('t', replace(script, U&'\FEFF', '')::jsonb)) AS as_jsonb
FROM unnest(ARRAY[
    :'copy', format('[%s]', :'copy'), format('{"steps": [%s], "origin": "x"}', :'copy'),
    format('[{"steps": [%s]}, []]', :'copy'), format('{"script": {"steps": [%s]}}', :'copy'),
    U&'\FEFF' || replace(jsonb_pretty(:'copy'), E'\n', E'\r\n')]) AS script;

-- groups are flattened; disabled steps are numbered but not checked
SELECT step, type, engine, pushdown FROM prepare.explain('t', format($$[
    {"metaType": "GROUP", "steps": [%1$s, {"metaType": "GROUP", "steps": [%1$s]}]},
    {"metaType": "GROUP", "disabled": true, "steps": [{"type": "NoSuchStep"}]},
    {"type": "ColumnCopier", "disabled": true}, %1$s]$$, :'copy'));

-- every step that cannot run is listed, and a later step may read what it would have made
\set blocked '[{"type": "ColumnRenamr"}, {"type": "acme_Plugin"}, {"type": "RemoveRowsOnEmpty", "params": {"columns": ["made"]}}]'
SELECT step, engine, pushdown, reason, hint FROM prepare.explain('t', :'blocked');
SELECT * FROM prepare.create_recipe('r', 't', :'blocked');
\echo :LAST_ERROR_SQLSTATE
SELECT to_regclass('r') AS left_behind;

-- bad JSON, bad steps and bad params
SELECT prepare.sql('t', E'{"steps": [\n  {"type": }]}');
SELECT prepare.sql('t', '');
SELECT prepare.sql('t', '5');
SELECT prepare.sql('t', '[5]');
SELECT prepare.sql('t', '{"type": "ColumnCopier", "type": "ColumnRenamer"}');
SELECT prepare.sql('t', '{"typ": "ColumnCopier"}');
SELECT prepare.sql('t', NULL::text);
SELECT prepare.sql('t', prepare.step('ColumnCopier', '{"inputColum": "id", "outputColumn": "n"}'));
\echo :LAST_ERROR_SQLSTATE
SELECT prepare.sql('t', prepare.step('ColumnReorder', '{"columns": ["id"], "reorderAction": "AT_EDN"}'));
SELECT prepare.sql('t', prepare.step('ColumnsSelector', '{"columns": ["id"], "keep": "perhaps"}'));
SELECT prepare.sql('t', prepare.step('ColumnsSelector', '{"keep": true}'));
SELECT try_step('t', 'ColumnsSelector', '{"columns": ["note"], "kep": true, "$ui": 1}');

-- a name matches exactly, else ignoring case if that is unique
SELECT try_step('t', 'ColumnCopier', '{"inputColumn": "city", "outputColumn": "c"}'), columns_of('result');
SELECT prepare.sql('t', prepare.step('ColumnCopier', '{"inputColumn": "Cty", "outputColumn": "c"}'));
\echo :LAST_ERROR_SQLSTATE
SELECT prepare.sql('t', prepare.step('ColumnCopier', '{"inputColumn": "id", "outputColumn": "CITY"}')
    || prepare.step('RemoveRowsOnEmpty', '{"columns": ["city"]}'));
-- an output overwrites a column only under a spelling that the script has read it by
SELECT try('t', prepare.formula('city', 'toUppercase(city)')), columns_of('result');
SELECT try('t', prepare.formula('city', 'id')), columns_of('result');
-- the error says where a column went
SELECT prepare.sql('t', prepare.step('ColumnRenamer', '{"renamings": [{"from": "id", "to": "key"}]}') || :'copy'::jsonb);
SELECT prepare.sql('t', prepare.step('ColumnsSelector', '{"columns": ["id"]}') || :'copy'::jsonb);
SELECT try_step('t', 'ColumnCopier', '{"inputColumn": "gone", "outputColumn": "c"}', '{"missing_columns": "empty"}');
SELECT * FROM result ORDER BY id;

-- long names are shortened without collisions, and are found by their full name afterwards
SELECT repeat('é', 40) AS long \gset
SELECT try('t', prepare.formula(:'long' || 'a', '1') || prepare.formula(:'long' || 'b', '2')
    || prepare.step('ColumnCopier', jsonb_build_object('inputColumn', :'long' || 'b', 'outputColumn', 'b')));
SELECT b FROM result LIMIT 1;
SELECT engine FROM prepare.explain('result', prepare.step('RemoveRowsOnEmpty', jsonb_build_object('columns', :'long' || 'a')));

-- options and variables; numbers keep their digits
SELECT prepare.sql('t', '[]', '{"order_bi": ["id"]}');
SELECT prepare.sql('t', '[]', '{"order_by": ["idd"]}');
SELECT prepare.sql('t', '[]', '[]');
SELECT try_step('t', 'FillColumn', '{"column": "note", "value": "${a}/${b.c}/${o}"}',
    '{"variables": {"a": 19.990, "x": "\"7\\", "b.c": 123456789012345678901234567890, "o": {"k": [-1]}}}');
SELECT DISTINCT note FROM result;
SELECT prepare.sql('t', prepare.step('FillColumn', '{"column": "note", "value": "${yaer}"}'), '{"variables": {"year": 1}}');

-- limits
SELECT prepare.sql('t', jsonb_agg(:'copy'::jsonb)) FROM generate_series(1, 2001);
SELECT prepare.sql('t', repeat(' ', 17000000));
SELECT prepare.sql('t', repeat('[', 100000));
