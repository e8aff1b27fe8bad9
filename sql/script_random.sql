-- A script gives what its steps give one at a time, each written to a table that the next reads.
-- The scripts are random, so that steps meet in ways that nobody thought of.
SET client_min_messages = error;
SET jit = off;

-- Some names are those that the generated SQL uses itself.
CREATE TEMP TABLE start (
    id int PRIMARY KEY, s text, j1 text, value numeric, "Value" double precision, c1 varchar(9),
    checked boolean, once date, items text);
INSERT INTO start VALUES
    (7, 'a,b', 'x', 1.5, 0.25, '10', true, '2024-02-29', '[1, 2]'),
    (3, 'b', NULL, NULL, -2, '007', NULL, NULL, '[]'),
    (9, '', 'y', 3, NULL, '', false, '2023-12-31', '{"k": 1, "l": "m"}'),
    (1, NULL, 'x', 3, 8, 'n/a', true, '2024-02-29', NULL),
    (4, ' É,b,c ', 'x', -4, 8, '2.5', false, '2024-03-01', '["b"]'),
    (8, 'b', 'b', 0, 0, NULL, NULL, '1999-01-01', 'junk'),
    (2, 'a,b', '', 12, 1024, '10', true, NULL, '[3]');
CREATE TEMP TABLE other (n int PRIMARY KEY, key text, label text);
INSERT INTO other VALUES (3, 'x', 'second'), (1, 'x', 'first'), (2, 'b', NULL), (4, 'z', 'alone');

-- <a> and <b> stand for any columns, <t> for one of text, <n> for a number, <o> for a name that
-- may be taken, and <f> for one that is not.
CREATE TEMP TABLE kind (n serial, step jsonb);
INSERT INTO kind (step) SELECT prepare.step(type, params::jsonb) FROM (VALUES
    ('RemoveRowsOnEmpty', '{"columns": ["<a>"]}'),
    ('FilterOnValue', '{"columns": ["<a>"], "values": ["b", "3"], "action": "REMOVE_ROW"}'),
    ('FilterOnValue', '{"columns": ["<a>"], "values": ["x", "1"], "action": "CLEAR_CELL"}'),
    ('FilterOnNumericalRange', '{"columns": ["<n>"], "min": 2, "max": 3, "action": "REMOVE_ROW"}'),
    ('FilterOnCustomFormula', '{"expression": "strval(''<a>'') != strval(''<a>'', '''', 1)", "action": "KEEP_ROW"}'),
    ('FlagOnValue', '{"columns": ["<a>"], "values": ["x"], "flagColumn": "<o>"}'),
    ('FillColumn', '{"column": "<o>", "value": "1"}'),
    ('FillEmptyWithValue', '{"columns": ["<t>"], "value": "x"}'),
    ('FillEmptyWithComputedValue', '{"columns": ["<n>"], "mode": "MEDIAN"}'),
    ('FillEmptyWithComputedValue', '{"columns": ["<a>"], "mode": "MODE"}'),
    ('UpDownFiller', '{"columns": ["<a>"]}'),
    ('UpDownFiller', '{"columns": ["<a>"], "up": true}'),
    ('ColumnCopier', '{"inputColumn": "<a>", "outputColumn": "<o>"}'),
    ('ColumnRenamer', '{"renamings": [{"from": "<a>", "to": "<o>"}]}'),
    ('ColumnsSelector', '{"columns": ["<a>"], "keep": false}'),
    ('ColumnsConcat', '{"columns": ["<a>", "<b>"], "join": ",", "outputColumn": "<o>"}'),
    ('Coalesce', '{"columns": ["<a>", "<b>"], "outputColumn": "<o>"}'),
    ('StringTransformer', '{"columns": ["<a>"], "mode": "TO_UPPER"}'),
    ('FindReplace', '{"columns": ["<a>"], "mapping": [{"from": "b", "to": "x"}]}'),
    ('RoundProcessor', '{"columns": ["<a>"]}'),
    ('ComputeNTile', '{"columns": ["<n>"], "n": 2, "outCol": "<o>"}'),
    ('MergeLongTailValues', '{"columns": ["<a>"], "thresholdMode": "COUNT", "countThreshold": 1}'),
    ('Cast', '{"columns": ["<a>"], "to": "auto"}'),
    ('Cast', '{"columns": ["<a>"], "to": "integer", "onInvalid": "empty"}'),
    ('Cast', '{"columns": ["<a>"], "to": "text"}'),
    ('CreateColumnWithGREL', '{"column": "<o>", "expression": "val(''<a>'') + val(''<b>'')"}'),
    ('CreateColumnWithGREL', '{"column": "<o>", "expression": "if(val(''<n>'') > 2, val(''<n>'') * 2, 0)"}'),
    ('CreateColumnWithGREL', '{"column": "<o>", "expression": "val(''<a>'', '''', 1)"}'),
    ('CreateColumnWithGREL', '{"column": "<o>", "expression": "2"}'),
    ('SplitFold', '{"column": "<a>", "separator": ","}'),
    ('ArrayFold', '{"column": "<t>"}'),
    ('ObjectFoldProcessor', '{"column": "<t>"}'),
    ('MultiColumnFold', '{"columns": ["<a>", "<b>"], "foldNameColumn": "<f>", "foldValueColumn": "<f>v"}'),
    ('Tokenizer', '{"inCol": "<a>", "outCol": "<o>", "operation": "FOLD"}'),
    ('Unfold', '{"column": "<a>", "prefix": "<f>"}'),
    ('SplitUnfold', '{"column": "<t>", "prefix": "<f>", "separator": ","}'),
    ('ColumnSplitter', '{"inCol": "<a>", "outColPrefix": "<f>", "separator": ","}'),
    ('JSONFlattener', '{"inCol": "<t>"}'),
    ('Pivot', '{"indexColumn": "<a>", "labelsColumn": "<t>", "valuesColumn": "<b>", "otherColumnsAction": "KEEP_FIRST"}'),
    ('Sample', '{"method": "first", "rows": 5}'),
    ('Group', '{"by": ["<a>", "<b>"]}'),
    ('Group', '{"by": ["<a>"], "aggregates": [{"function": "count", "output": "<f>"},
                {"function": "first", "column": "<b>", "output": "<f>v"}]}'),
    ('Group', '{"aggregates": [{"function": "max", "column": "<t>", "output": "<o>"},
                {"function": "sum", "column": "<n>", "output": "<f>"}]}'),
    ('Window', '{"partitionBy": ["<a>"], "aggregates": [{"function": "count", "output": "<o>"}]}'),
    ('Window', '{"orderBy": [{"column": "<a>", "descending": true}], "aggregates": [
                {"function": "lag", "column": "<b>", "output": "<o>"}, {"function": "rank", "output": "<f>"}]}'),
    ('Join', '{"right": "other", "on": [{"left": "<t>", "right": "key"}], "prefix": "<f>"}'),
    ('Join', '{"right": "other", "on": [{"left": "<n>", "right": "n"}], "prefix": "<f>", "kind": "inner"}'),
    ('Join', '{"right": "other", "on": [{"left": "<t>", "right": "key"}], "prefix": "<f>", "kind": "right"}'),
    ('Join', '{"right": "other", "on": [{"left": "<t>", "right": "key"}], "prefix": "<f>", "kind": "full"}'),
    ('MemoryEquiJoiner', '{"leftCol": "<a>", "rightCol": "key", "rightInput": "other", "copyColumns": ["label"]}'),
    ('MemoryEquiJoinerFuzzy', '{"leftCol": "<a>", "rightCol": "key", "rightInput": "other", "copyColumns": ["n"], "maxLevenshtein": 1}')
) AS steps (type, params);
INSERT INTO kind (step) VALUES
    (prepare.python('cell', E'def process(row):\n return (row["<a>"] or "-") + "p"', '<o>')),
    (prepare.python('cell', E'seen = []\ndef process(row):\n seen.append(row["<a>"])\n return len(seen)', '<o>')),
    (prepare.python('row', E'def process(row):\n row["<t>"] = "%s!" % row["<a>"]\n return row')),
    (prepare.python('rows', E'def process(row):\n return [row] * (len(row["<a>"] or "") % 3)')),
    (prepare.python('rows', E'seen = set()\ndef process(row):\n if row["<a>"] not in seen:\n  seen.add(row["<a>"])\n  yield row'));

-- The same numbers on every server version.
CREATE TEMP SEQUENCE draws;
CREATE FUNCTION pg_temp.draw(choices bigint) RETURNS int LANGUAGE sql
RETURN ('x' || left(md5(nextval('draws')::text), 7))::bit(28)::int % choices + 1;
CREATE FUNCTION pg_temp.one_of(choices text[]) RETURNS text LANGUAGE sql
RETURN choices[pg_temp.draw(greatest(cardinality(choices), 1))];

CREATE FUNCTION pg_temp.names(relation regclass, category text DEFAULT '%') RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT attname::text FROM pg_attribute JOIN pg_type AS t ON t.oid = atttypid
             WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
               AND typcategory::text LIKE category AND attname !~ '[][{}"''\\]' ORDER BY attnum);

CREATE FUNCTION pg_temp.random_step(relation regclass, fresh text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    result text;
    slot record;
BEGIN
    WHILE result IS NULL LOOP
        result := (SELECT step FROM kind WHERE n = (SELECT pg_temp.draw(max(n)) FROM kind));
        FOR slot IN VALUES ('<a>', pg_temp.names(relation)), ('<b>', pg_temp.names(relation)),
            ('<t>', pg_temp.names(relation, 'S')), ('<n>', pg_temp.names(relation, 'N')),
            ('<o>', ARRAY['s', 'value', 'j2', 'c2', 'value_2', fresh || 'o']), ('<f>', ARRAY[fresh])
        LOOP
            CONTINUE WHEN strpos(result, slot.column1) = 0;
            result := replace(result, slot.column1, pg_temp.one_of(slot.column2));
        END LOOP;
    END LOOP;
    RETURN result;
END
$$;

CREATE FUNCTION pg_temp.rows_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT string_agg(r::text, '' '' ORDER BY r::text) FROM (%s) AS r', query) INTO result;
    RETURN result;
END
$$;

-- Returns NULL, or how a script that is drawn from the seed differs from its steps.
CREATE FUNCTION pg_temp.difference(seed int) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    numbering jsonb := prepare.step('Window', '{"aggregates": [{"function": "row_number", "output": "#"}]}');
    script jsonb := '[]';
    step jsonb;
    stage text := 'start';
    query text;
BEGIN
    PERFORM setval('draws', seed * 1000);
    FOR i IN 1 .. 1 + pg_temp.draw(7) LOOP
        step := pg_temp.random_step(stage::regclass, 'f' || i);
        BEGIN
            -- The table's physical order carries the row order to the next step.
            PERFORM try(stage::regclass, step || numbering);
            EXECUTE format('CREATE TEMP TABLE stage%s AS TABLE result ORDER BY "#"', i);
            EXECUTE format('ALTER TABLE stage%s DROP "#"', i);
            stage := 'stage' || i;
            script := script || step;
        EXCEPTION WHEN duplicate_column THEN
            NULL;
        END;
        EXIT WHEN cardinality(pg_temp.names(stage::regclass)) < 2;
    END LOOP;

    step := NULL;
    PERFORM try('start', script);
    IF columns_of('result') <> columns_of(stage) THEN
        RAISE 'columns are (%), not (%)', columns_of('result'), columns_of(stage);
    END IF;

    -- What a reader asks for changes the plan, and must not change the rows.
    FOREACH query IN ARRAY ARRAY['TABLE %s', 'SELECT count(*) FROM %s',
        format('SELECT %I FROM %%s WHERE %I::text > ''2''',
               pg_temp.one_of(pg_temp.names(stage::regclass)), pg_temp.one_of(pg_temp.names(stage::regclass)))]
    LOOP
        IF pg_temp.rows_of(format(query, 'result')) IS DISTINCT FROM pg_temp.rows_of(format(query, stage)) THEN
            RAISE '% gives %, not %', query, pg_temp.rows_of(format(query, 'result')),
                pg_temp.rows_of(format(query, stage));
        END IF;
    END LOOP;
    RAISE no_data_found;
EXCEPTION
    WHEN no_data_found THEN RETURN NULL;
    WHEN OTHERS THEN RETURN format(E'%s\n%s\n%s', SQLERRM, script, 'then ' || step::text);
END
$$;

SELECT seed, difference
FROM generate_series(1, 60) AS seed, pg_temp.difference(seed) AS difference
WHERE difference IS NOT NULL;
