-- Fewer or tidier rows than before do not break a recipe's builds
SET prepare.progress_interval = -1;
CREATE TEMP TABLE staging (id int, amount text, code text, tags text);
INSERT INTO staging VALUES (1, '1.5', '007', 'a,b');
SELECT count(*) FROM prepare.create_recipe('typed', 'staging',
    prepare.step('Cast', '{"columns": ["amount"], "to": "auto"}')
    || prepare.step('ColumnSplitter', '{"inCol": "tags", "separator": ",", "outColPrefix": "tag"}'));
SELECT count(*) FROM prepare.create_recipe('scored', 'typed',
    prepare.python('cell', 'def process(row): return row["amount"] and float(row["amount"]) * 2', 'twice')
    || prepare.python('cell', 'def process(rows): return rows["code"].str.len()', 'digits', true)
    || prepare.step('SplitUnfold', '{"column": "tags", "separator": ",", "prefix": "has_"}')
    || prepare.formula('second', 'tag1 + has_b'));
CREATE TEMP VIEW dashboard AS TABLE scored;
SELECT rows FROM prepare.build('scored', 'pg_temp.scores');
SELECT columns_of('scores');

-- no rows
TRUNCATE staging;
SELECT rows FROM prepare.build('scored', 'scores', 'append');

-- whole numbers where there were fractions, and a code that looks like a number
INSERT INTO staging VALUES (2, '4', '12', 'a,b');
SELECT rows FROM prepare.build('scored', 'scores', 'append');

-- empty cells only
UPDATE staging SET id = 3, amount = NULL;
SELECT rows FROM prepare.build('scored', 'scores', 'append');
SELECT * FROM scores ORDER BY id;

-- a type still widens
DROP VIEW dashboard;
UPDATE staging SET amount = 'n/a';
SELECT rows FROM prepare.run('staging', '[]', 'pg_temp.copy');
DROP VIEW scored;
SELECT rows FROM prepare.build('typed', 'copy', 'replace');
SELECT columns_of('typed');

-- a new table, like refresh(), goes by the rows that there are
UPDATE staging SET amount = '5';
SELECT rows FROM prepare.build('typed', 'pg_temp.fresh');
SELECT columns_of('fresh');

-- with no earlier compile to go by, a column that has no values takes the table's type
SELECT prepare.step('Cast', '{"columns": ["amount"], "to": "auto"}')
    || prepare.step('RemoveRowsOnEmpty', '{"columns": ["amount"]}')
    || prepare.python('cell', 'def process(row): return int(row["amount"]) / 2', 'half')
    || prepare.formula('more', 'half + 1') AS script \gset
SELECT rows FROM prepare.run('staging', :'script', 'pg_temp.halves');
UPDATE staging SET amount = '';
SELECT rows FROM prepare.run('staging', :'script', 'halves', mode => 'append');
TRUNCATE staging;
SELECT rows FROM prepare.run('staging', :'script', 'halves', mode => 'append');
TABLE halves;
