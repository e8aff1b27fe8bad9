-- Reshaping and JSON processors against hand-written SQL.  The data is clean, so the
-- peers cast and parse with no guard, and know their columns without checking for others.
CREATE TABLE shapes AS
SELECT i AS id, i / 4 AS owner, 'k' || i % 4 AS label, 'c' || i % 10 AS category,
       i % 7 AS q1, nullif(i % 5, 0) AS q2, i % 11 AS q3, i % 13 AS q4,
       format('t%s, t%s, u%s', i % 3, 3 + i % 4, i % 2) AS tags,
       format('[%s,%s,%s,%s]', i % 7, i % 100, i % 13, i % 3) AS list,
       format('{"id":%s,"name":"item %s","price":%s.50,"box":{"kg":%s,"unit":"cm"},"ok":true}',
              i, i % 1000, i % 90, i % 9) AS doc
FROM generate_series(1, :rows) AS i;
ALTER TABLE shapes ADD PRIMARY KEY (id);
CREATE TABLE binary_docs AS SELECT doc::jsonb AS doc FROM shapes;
CREATE TABLE binary_lists AS SELECT list::jsonb AS list FROM shapes;
CREATE TABLE pivoted AS SELECT id, owner, label, q1 FROM shapes;
ALTER TABLE pivoted ADD PRIMARY KEY (id);
VACUUM (FREEZE, ANALYZE) shapes, binary_docs, binary_lists, pivoted;

-- Both sides read "inputs" from the view "input".
CREATE PROCEDURE compare_shape(work text, inputs text, type text, params jsonb, peer_query text)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE VIEW input AS SELECT %s', inputs);
    CALL compare(concat_ws(' ', type, work), 'bench.input', prepare.step(type, params),
                 'hand-written SQL', peer_query, 0.91);
    DROP VIEW input;
END
$$;

CALL compare_shape('text', 'doc FROM shapes', 'JSONFlattener', '{"inCol": "doc"}', $$
    SELECT doc, j ->> 'id', j ->> 'name', j ->> 'price', j -> 'box' ->> 'kg', j -> 'box' ->> 'unit', j ->> 'ok'
    FROM (SELECT doc, doc::jsonb AS j FROM input OFFSET 0) AS parsed$$);
CALL compare_shape('jsonb', 'doc FROM binary_docs', 'JSONFlattener', '{"inCol": "doc"}', $$
    SELECT doc, doc ->> 'id', doc ->> 'ok', doc #>> '{box,kg}', doc #>> '{box,unit}', doc ->> 'name', doc ->> 'price'
    FROM input$$);
CALL compare_shape('text', 'doc FROM shapes', 'JSONPathExtractor', '{"inCol": "doc", "outCol": "kg", "expression": "$.box.kg"}',
    $$SELECT doc, doc::json #>> '{box,kg}' FROM input$$);
CALL compare_shape('jsonb', 'doc FROM binary_docs', 'JSONPathExtractor', '{"inCol": "doc", "outCol": "kg", "expression": "$.box.kg"}',
    $$SELECT doc, doc #>> '{box,kg}' FROM input$$);
CALL compare_shape(NULL, 'id, doc FROM shapes', 'ObjectFoldProcessor', '{"column": "doc"}',
    $$SELECT id, key, value FROM input, json_each_text(doc::json)$$);
CALL compare_shape(NULL, 'id, list FROM shapes', 'ArrayFold', '{"column": "list"}',
    $$SELECT id, json_array_elements_text(list::json) FROM input$$);
CALL compare_shape(NULL, 'list FROM shapes', 'ArrayExtractProcessor', '{"input": "list", "mode": "INDEX", "index": 1}',
    $$SELECT list::json ->> 1 FROM input$$);
CALL compare_shape('jsonb', 'list FROM binary_lists', 'ArrayExtractProcessor', '{"input": "list", "mode": "RANGE", "begin": 1, "end": 3}',
    $$SELECT jsonb_path_query_array(list, '$[1 to 2]') FROM input$$);
CALL compare_shape('jsonb', 'list FROM binary_lists', 'ConcatArrays', '{"inputColumns": ["list", "list"], "outputColumn": "twice"}',
    $$SELECT list, list || list FROM input$$);
CALL compare_shape(NULL, 'list FROM shapes', 'ArraySortProcessor', '{"input": "list", "sortingType": "NUM"}',
    $$SELECT array_to_json(ARRAY(SELECT json_array_elements_text(list::json)::int ORDER BY 1))::text FROM input$$);
CALL compare_shape(NULL, 'id, category, q1 FROM shapes', 'NestProcessor', '{"appliesTo": "ALL", "outputColumn": "o"}',
    $$SELECT *, row_to_json(input)::text FROM input$$);

CALL compare_shape(NULL, 'id, q1, q2, q3, q4 FROM shapes', 'MultiColumnByPrefixFold',
    '{"columnNamePattern": "q.", "columnNameColumn": "k", "columnContentColumn": "v", "foldRemoveFoldedColumns": true}', $$
    SELECT id, k, v FROM input, LATERAL (VALUES ('q1', q1), ('q2', q2), ('q3', q3), ('q4', q4)) AS cells(k, v)
    WHERE v IS NOT NULL$$);
CALL compare_shape(NULL, 'id, tags FROM shapes', 'SplitFold', '{"column": "tags", "separator": ","}',
    $$SELECT id, btrim(unnest(string_to_array(tags, ','))) FROM input$$);

SELECT string_agg(format('CASE WHEN category = ''c%s'' THEN 1::bigint END', n), ', ') AS flags
FROM generate_series(0, 9) AS n \gset
CALL compare_shape(NULL, 'category FROM shapes', 'Unfold', '{"column": "category"}',
    format('SELECT category, %s FROM input', :'flags'));
SELECT string_agg(format('nullif(cardinality(array_positions(chunks, %L)), 0)', tag), ', ') AS counts
FROM unnest('{t0,t1,t2,t3,t4,t5,t6,u0,u1}'::text[]) AS tag \gset
CALL compare_shape(NULL, 'tags FROM shapes', 'SplitUnfold', '{"column": "tags", "separator": ","}',
    format($$SELECT %s FROM (SELECT string_to_array(tags, ', ') AS chunks FROM input OFFSET 0) AS split$$, :'counts'));

-- The peer finds the runs too, but may take max() as no label is repeated.
CALL compare('Pivot', 'pivoted', prepare.step('Pivot', '{"indexColumn": "owner", "labelsColumn": "label", "valuesColumn": "q1"}'),
    'hand-written SQL', $$
    SELECT NULL::int, min(owner), NULL::text, NULL::int,
           max(q1) FILTER (WHERE label = 'k1'), max(q1) FILTER (WHERE label = 'k2'),
           max(q1) FILTER (WHERE label = 'k3'), max(q1) FILTER (WHERE label = 'k0')
    FROM (SELECT *, count(*) FILTER (WHERE starts) OVER (ORDER BY id) AS run
          FROM (SELECT *, owner IS DISTINCT FROM lag(owner) OVER (ORDER BY id) AS starts FROM pivoted) AS marked) AS runs
    GROUP BY run ORDER BY run$$, 0.91);
