-- Rows that tie in order_by still have one order, which every step sees
CREATE TEMP TABLE keyless (day int, tags text, n int);
INSERT INTO keyless VALUES (2, 'e,f', 1), (1, 'c,d', 2), (1, 'a,b', 3), (1, 'a,b', 3);
CREATE TEMP TABLE keyed (day int, tags text, id int PRIMARY KEY);
INSERT INTO keyed VALUES (1, 'a,b', 3), (1, 'c,d', 2), (2, 'e,f', 1);
CREATE TEMP TABLE twice AS VALUES (1, 'x'), (1, 'y');

-- The cells of a column after a script, in row order
CREATE FUNCTION pg_temp.in_order(source regclass, script jsonb, name text DEFAULT 'tags')
RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try(source, script || prepare.step('Group', jsonb_build_object('aggregates',
        jsonb_build_object('function', 'concat', 'column', name, 'separator', ' ', 'output', 'cells'))),
        '{"order_by": ["day"]}');
    RETURN (SELECT cells FROM result);
END
$$;

-- ties go by the primary key, else by the values
SELECT pg_temp.in_order('keyed', '[]') AS keyed, pg_temp.in_order('keyless', '[]') AS keyless;

-- the rows that come from one row stay together
SELECT pg_temp.in_order('keyless', prepare.step('SplitFold', '{"column": "tags", "separator": ","}'));
SELECT pg_temp.in_order('keyless', prepare.step('MultiColumnFold',
    '{"columns": ["tags", "n"], "foldNameColumn": "k", "foldValueColumn": "v"}'), 'v');
SELECT pg_temp.in_order('keyless', prepare.step('Join',
    '{"right": "twice", "on": [{"left": "day", "right": "column1"}]}'), 'column2');
SELECT pg_temp.in_order('keyless', prepare.python('rows',
    'def process(row): return [{"tags": tag} for tag in row["tags"].split(",")]'));

-- identical matches of a join are still two rows, to fold and to draw from
CREATE TEMP TABLE single AS SELECT 1 AS day;
CREATE TEMP TABLE twins AS SELECT 1 AS day, 'a,b' AS tags FROM generate_series(1, 2);
SELECT pg_temp.in_order('single', prepare.step('Join', '{"right": "twins", "on": ["day"]}')
    || prepare.step('SplitFold', '{"column": "tags", "separator": ","}'));
CREATE TEMP VIEW twins_view AS TABLE twins;
SELECT pg_temp.in_order('single', prepare.step('Join', '{"right": "twins_view", "on": ["day"]}')
    || prepare.step('SplitFold', '{"column": "tags", "separator": ","}'));
CREATE TEMP TABLE crowd AS SELECT 1 AS day, n % 2 AS parity FROM generate_series(1, 1000) AS n;
CREATE TEMP VIEW crowd_view AS TABLE crowd;
SELECT try('single', prepare.step('Join', '{"right": "crowd", "on": ["day"]}')
    || prepare.step('Sample', '{"method": "random", "rows": 100}'));
SELECT sum(parity) BETWEEN 30 AND 70 AS is_balanced FROM result;
SELECT try('single', prepare.step('Join', '{"right": "crowd_view", "on": ["day"]}')
    || prepare.step('Sample', '{"method": "random", "rows": 100}'));
SELECT sum(parity) BETWEEN 30 AND 70 AS is_balanced FROM result;

-- the last of a repeated label does not depend on how the rows are stored
CREATE TEMP VIEW labelled AS SELECT day, 'last' AS label, tags FROM keyless;
SELECT pg_temp.in_order('labelled', prepare.step('Pivot',
    '{"indexColumn": "day", "labelsColumn": "label", "valuesColumn": "tags"}'), 'last');

-- rows are numbered only for a step that needs their order
SELECT prepare.sql('keyless', prepare.step('SplitFold', '{"column": "tags", "separator": ","}'),
                   '{"order_by": ["day"]}') ~ 'row_number' AS numbered;

-- a child table may repeat its parent's key, and such rows go by their values too
CREATE TEMP TABLE heir () INHERITS (keyed);
INSERT INTO heir VALUES (1, 'a,a', 3);
SELECT pg_temp.in_order('keyed', prepare.step('SplitFold', '{"column": "tags", "separator": ","}'));
