-- Each text processor against hand-written SQL with the same results.
CREATE TABLE texts AS
SELECT i AS id,
       concat(' ', (ARRAY['Ada', 'GRACE', 'alan', 'Edsger', 'Zoé'])[1 + i % 5], ' Smith', chr(97 + i % 26), ' ') AS name,
       concat((ARRAY['Улица Мира', 'Οδός Ερμού', 'Straße des Friedens', 'Rue de l''Église'])[1 + i % 4], ' ', i % 300) AS street,
       'code_' || i % 500 AS code,
       concat('shop/', i % 97, '/item', i % 1000) AS path,
       concat('The <b>cats</b> were running to gate ', chr(65 + i % 26), 'B-', i % 1000, ' and code_', i % 500, ' again') AS note
FROM generate_series(1, :rows) AS i;
VACUUM (FREEZE, ANALYZE) texts;

-- "outputs" is the peer's select list, over a view of the one column that the step reads.
CREATE PROCEDURE compare_text(work text, input text, type text, params jsonb, outputs text, rest text DEFAULT '')
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE VIEW one_text AS SELECT %I AS s FROM texts', input);
    CALL compare(concat_ws(' ', type, work), 'bench.one_text', prepare.step(type, params), 'hand-written SQL',
                 format('SELECT %s FROM one_text %s', outputs, rest), 0.91);
    DROP VIEW one_text;
END
$$;

CREATE PROCEDURE compare_transform(mode text, input text, output text) LANGUAGE plpgsql AS $$
BEGIN
    CALL compare_text(mode, input, 'StringTransformer',
                      jsonb_build_object('columns', 's', 'mode', mode, 'truncate_limit', 5), output);
END
$$;
CALL compare_transform('TO_LOWER', 'name', 'lower(s)');
CALL compare_text('TO_LOWER, not ASCII', 'street', 'StringTransformer', '{"columns": "s", "mode": "TO_LOWER"}', 'lower(s)');
CALL compare_transform('TO_UPPER', 'code', 'upper(s COLLATE "C")');
CALL compare_transform('TRIM', 'name', 'btrim(s)');
CALL compare_transform('CAPITALIZE', 'code', 'upper(left(s, 1)) || substr(s, 2)');
CALL compare_transform('CAPITALIZE_FULLY', 'name', 'initcap(s)');
CALL compare_transform('NORMALIZE', 'name', $$translate(lower(s), 'àâçéèêëîïôùûü', 'aaceeeeiiouuu')$$);
CALL compare_transform('TRUNCATE', 'name', $$nullif(left(s, 5), '')$$);
CALL compare_transform('URL_ENCODE', 'path', $$replace(s, '/', '%2F')$$);
CALL compare_transform('XML_ESCAPE', 'note', $$replace(replace(replace(s, '&', '&amp;'), '<', '&lt;'), '>', '&gt;')$$);
CALL compare_transform('XML_UNESCAPE', 'note', $$replace(replace(replace(s, '&lt;', '<'), '&gt;', '>'), '&amp;', '&')$$);

CREATE FUNCTION code_mapping(pairs int, matching text) RETURNS jsonb LANGUAGE sql
RETURN (SELECT jsonb_build_object('columns', 's', 'matching', matching, 'mapping', jsonb_agg(jsonb_build_object(
            'from', concat('code_', i, CASE matching WHEN 'SUBSTRING' THEN ' ' END), 'to', 'label ' || i) ORDER BY i))
        FROM generate_series(1, pairs) AS i);
CREATE TABLE labels AS SELECT 'code_' || i AS code, 'label ' || i AS label FROM generate_series(1, 400) AS i;
ANALYZE labels;

CALL compare_text('4 values', 'code', 'FindReplace', code_mapping(4, 'FULL_STRING'),
    $$CASE s WHEN 'code_1' THEN 'label 1' WHEN 'code_2' THEN 'label 2' WHEN 'code_3' THEN 'label 3'
             WHEN 'code_4' THEN 'label 4' ELSE s END$$);
CALL compare_text('400 values', 'code', 'FindReplace', code_mapping(400, 'FULL_STRING'),
    'coalesce(label, s)', 'LEFT JOIN labels ON code = s');
CALL compare_text('dataset', 'code', 'FindReplace',
    '{"columns": "s", "useDatasetForMapping": true, "mappingDatasetRef": "labels",
      "mappingDatasetFromColumn": "code", "mappingDatasetToColumn": "label"}',
    'coalesce(label, s)', 'LEFT JOIN labels ON code = s');
CALL compare_text('1 substring', 'note', 'FindReplace', code_mapping(1, 'SUBSTRING'),
    $$nullif(replace(s, 'code_1 ', 'label 1'), '')$$);
CALL compare_text('8 substrings', 'note', 'FindReplace', code_mapping(8, 'SUBSTRING'),
    $$replace(replace(replace(replace(replace(replace(replace(replace(s, 'code_1 ', 'label 1'), 'code_2 ', 'label 2'),
      'code_3 ', 'label 3'), 'code_4 ', 'label 4'), 'code_5 ', 'label 5'), 'code_6 ', 'label 6'),
      'code_7 ', 'label 7'), 'code_8 ', 'label 8')$$);
CALL compare_text('pattern', 'note', 'FindReplace',
    '{"columns": "s", "matching": "PATTERN", "mapping": [{"from": "<[^>]*>", "to": ""}]}',
    $$regexp_replace(s, '<[^>]*>', '', 'g')$$);

-- A hundred times the pairs should cost about the same.
CREATE VIEW codes AS SELECT code AS s FROM texts;
INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
VALUES ('FindReplace 400 values', scan_ms(prepare.sql('codes', prepare.step('FindReplace', code_mapping(400, 'FULL_STRING')))),
        'the same with 4', scan_ms(prepare.sql('codes', prepare.step('FindReplace', code_mapping(4, 'FULL_STRING')))), 0.8);

CALL compare_text('values', 'code', 'FilterOnValue', '{"columns": "s", "action": "KEEP_ROW", "values": ["code_1", "code_2"]}',
    's', $$WHERE s IN ('code_1', 'code_2')$$);
CALL compare_text('any case', 'code', 'FilterOnValue',
    '{"columns": "s", "action": "REMOVE_ROW", "values": ["CODE_1"], "normalizationMode": "LOWERCASE"}',
    's', $$WHERE lower(s) IS DISTINCT FROM 'code_1'$$);
CALL compare_text('substring', 'note', 'FilterOnValue',
    '{"columns": "s", "action": "KEEP_ROW", "values": ["AB-1"], "matchingMode": "SUBSTRING"}', 's', $$WHERE s LIKE '%AB-1%'$$);
CALL compare_text('pattern', 'note', 'FlagOnValue',
    '{"columns": "s", "flagColumn": "f", "values": ["\\b[A-C]B-\\d+5\\b"], "matchingMode": "PATTERN"}',
    $$s, CASE WHEN s ~ '\y[A-C]B-\d+5\y' THEN 1 END$$);
CALL compare_text('', 'note', 'MatchCounter', '{"inCol": "s", "outCol": "n", "pattern": "a", "matchingMode": "SUBSTRING"}',
    $$s, octet_length(s) - octet_length(replace(s, 'a', ''))$$);

CALL compare_text('3 columns', 'path', 'ColumnSplitter', '{"inCol": "s", "separator": "/", "outColPrefix": "s"}',
    $$s, nullif(split_part(s, '/', 1), ''), nullif(split_part(s, '/', 2), ''), nullif(split_part(s, '/', 3), '')$$);
CALL compare_text('10 columns', 'note', 'ColumnSplitter', '{"inCol": "s", "separator": " ", "outColPrefix": "s"}',
    's, a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]', $$, string_to_array(s, ' ') AS a$$);
CALL compare_text('last chunk', 'path', 'ColumnSplitter',
    '{"inCol": "s", "separator": "/", "outColPrefix": "s", "limitOutput": true, "limit": 1, "startFrom": "end"}',
    $$s, split_part(s, '/', -1)$$);
CALL compare_text('JSON', 'path', 'ColumnSplitter', '{"inCol": "s", "separator": "/", "outColPrefix": "s", "target": "JSON"}',
    $$to_json(string_to_array(s, '/'))::text$$);

CALL compare_text('2 groups', 'note', 'RegexpExtractor', '{"column": "s", "pattern": "([A-Z]+)-([0-9]+)"}',
    's, m[1], m[2]', $$, regexp_match(s, '([A-Z]+)-([0-9]+)') AS m$$);
CALL compare_text('', 'note', 'GrokProcessor', '{"sourceColumn": "s", "grokPattern": "gate %{WORD:gate}-%{INT:number}"}',
    's, m[1], m[2]', $$, regexp_match(s, 'gate (\w+)-([-+]?\d+)') AS m$$);

CALL compare_text('', 'name', 'TextSimplifierProcessor', '{"inCol": "s", "normalize": true}',
    $$btrim(regexp_replace(translate(lower(s), 'é', 'e'), '[^a-z0-9]+', ' ', 'g'))$$);
CALL compare_text('stems', 'path', 'TextSimplifierProcessor', '{"inCol": "s", "stem": true}',
    $$(SELECT string_agg((ts_lexize('english_stem', w))[1], ' ') FROM string_to_table(s, '/') AS w)$$);
CALL compare_text('rows', 'path', 'Tokenizer', '{"inCol": "s", "operation": "FOLD"}',
    $$unnest(regexp_split_to_array(s, '\W+'))$$);
CALL compare_text('', 'path', 'NGramExtract', '{"inCol": "s", "clearStopWords": false}',
    $$(SELECT to_json(array_agg(a[i] || ' ' || a[i + 1]))::text FROM generate_series(1, cardinality(a) - 1) AS i)$$,
    $$, regexp_split_to_array(s, '\W+') AS a$$);
CALL compare_text('', 'note', 'SplitIntoChunks',
    '{"inCol": "s", "outCol": "c", "chunkSize": 20, "chunkOverlap": 0, "separators": [{"value": ""}], "stripWhitespace": false}',
    's, substr(s, generate_series(1, length(s), 20), 20)');

CALL compare_text('', 'name', 'ColumnPseudonymization', '{"columns": "s", "algorithm": "SHA256"}',
    $$encode(sha256(convert_to(s, 'UTF8')), 'hex')$$);
