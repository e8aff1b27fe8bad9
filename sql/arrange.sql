-- Choosing, naming, moving and copying columns
\pset null '(null)'
CREATE TEMP TABLE t (a int, b varchar(5) COLLATE "C", c numeric(6, 2), d text);
INSERT INTO t VALUES (1, '', 2.5, NULL);

-- untouched columns keep type, typmod, collation and the empty string
SELECT try_step('t', 'ColumnsSelector', '{"columns": ["d"]}'), columns_of('result');
SELECT *, collation for (b) FROM result;
-- kept columns stay in table order
SELECT try_step('t', 'ColumnsSelector', '{"columns": ["c", "a"], "keep": true}'), columns_of('result');
-- a pattern matches the whole name; SINGLE_COLUMN reads only the first
SELECT try_step('t', 'ColumnsSelector', '{"appliesTo": "PATTERN", "appliesToPattern": "[ab]|", "columns": ["d"]}'), columns_of('result');
SELECT try_step('t', 'ColumnsSelector', '{"appliesTo": "SINGLE_COLUMN", "columns": ["a", "b"]}'), columns_of('result');
-- removing a missing column warns; keeping one fails
SELECT try_step('t', 'ColumnsSelector', '{"columns": ["nope"]}');
SELECT prepare.sql('t', prepare.step('ColumnsSelector', '{"columns": ["nope"], "keep": true}'));

-- pairs chain; an existing name is replaced where it stands
SELECT try_step('t', 'ColumnRenamer', '{"renamings": [{"from": "a", "to": "x"}, {"from": "x", "to": "y"}, {"from": "c", "to": ""}]}'), columns_of('result');
SELECT try_step('t', 'ColumnRenamer', '{"renamings": [{"from": "a", "to": "d"}]}'), columns_of('result');
SELECT try_step('t', 'ColumnRenamer', '{"inCol": "a", "outCol": "A"}'), columns_of('result');
SELECT prepare.sql('t', prepare.step('ColumnRenamer', '{"renamings": [{"a": "x"}]}'));

-- a block moves in list order; a selected anchor stays put
SELECT try_step('t', 'ColumnReorder', '{"columns": ["d", "a"], "reorderAction": "AFTER_COLUMN", "referenceColumn": "b"}'), columns_of('result');
SELECT try_step('t', 'ColumnReorder', '{"columns": ["d", "b"], "reorderAction": "BEFORE_COLUMN", "referenceColumn": "b"}'), columns_of('result');
SELECT try_step('t', 'ColumnReorder', '{"columns": ["b", "a"], "reorderAction": "AT_END"}'), columns_of('result');
SELECT try_step('t', 'ColumnReorder', '{"columns": ["c"]}'), columns_of('result');

-- a copy follows its input, or overwrites a column where that stands
SELECT try_step('t', 'ColumnCopier', '{"inputColumn": "a", "outputColumn": "a2"}'), columns_of('result');
SELECT try_step('t', 'ColumnCopier', '{"inputColumn": "a", "outputColumn": "d"}'), columns_of('result');

-- NULL and '' are empty; a space is not
CREATE TEMP TABLE gaps (id int, s text, n int);
INSERT INTO gaps VALUES (1, 'x', 1), (2, '', 1), (3, NULL, 1), (4, ' ', 1), (5, 'x', NULL);
SELECT try_step('gaps', 'RemoveRowsOnEmpty', '{"appliesTo": "ALL"}');
SELECT id FROM result ORDER BY id;
SELECT try_step('gaps', 'RemoveRowsOnEmpty', '{"columns": ["s", "n"], "keep": true}');
SELECT id FROM result ORDER BY id;
