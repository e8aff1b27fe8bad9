-- A recipe is a read-only view that remembers its script
\pset null '(null)'
CREATE SCHEMA shop;
CREATE TABLE shop.sales (id int PRIMARY KEY, region text, amount int);
INSERT INTO shop.sales SELECT i, (ARRAY['north', '', 'south'])[i % 3 + 1], i FROM generate_series(1, 300) i;
ANALYZE shop.sales;
SELECT prepare.step('RemoveRowsOnEmpty', '{"columns": ["region"]}')
    || prepare.python('cell', 'def process(row): return row["region"].title()', 'label')
    || prepare.formula('twice', 'amount * 2') AS script \gset

SELECT step, type, engine, pushdown, reason FROM prepare.create_recipe('shop.clean', 'shop.sales', :'script'::jsonb);
SELECT * FROM shop.clean WHERE id < 4 ORDER BY id;
SELECT recipe, source, engine, blocked_by, options, script->'steps' = :'script' AS same_script FROM prepare.recipes;
SELECT step, engine, rows_out FROM prepare.explain('shop.clean', count_rows => true);
\pset format unaligned
SELECT prepare.sql('shop.clean');
\pset format aligned

-- nothing can be written through it, even when no row matches
SELECT count(*) FROM prepare.create_recipe('shop.all', 'shop.sales', '[]');
DELETE FROM shop.all WHERE false;
UPDATE shop.all SET amount = 0;
INSERT INTO shop.all VALUES (0);
SELECT count(*) FROM shop.sales;

-- a name that is taken
SELECT * FROM prepare.create_recipe('shop.all', 'shop.sales', '[]');
SELECT * FROM prepare.create_recipe('shop.sales', 'shop.all', '[]', replace => true);
SELECT * FROM prepare.explain('shop.sales');

-- require_pushdown lists every blocker
SELECT * FROM prepare.create_recipe('shop.pure', 'shop.sales', :'script'::jsonb || :'script'::jsonb, '{"require_pushdown": true}');

-- the preview is replaced each time, and can stop at a step
SELECT count(*) FROM prepare.preview('shop.sales', :'script'::jsonb, max_rows => 2);
TABLE preview;
SELECT count(*) FROM prepare.preview('shop.sales', :'script'::jsonb, max_rows => 1, upto_step => 1);
TABLE preview;

-- explain and failed calls leave no function behind; without Python they only read
SELECT count(*) FROM prepare.explain('shop.sales', :'script'::jsonb);
SELECT * FROM prepare.create_recipe('shop.bad', 'shop.sales', :'script'::jsonb || prepare.formula('x', 'nope'));
CREATE TEMP VIEW functions AS SELECT proname FROM pg_proc WHERE proname LIKE '%\_\_step%';
TABLE functions;
BEGIN READ ONLY;
SELECT engine FROM prepare.explain('shop.sales', prepare.formula('x', 'amount + 1'));
SELECT engine FROM prepare.explain('shop.clean');
COMMIT;

-- the script follows renames, and the printed SQL stays true
ALTER TABLE shop.sales RENAME TO orders;
ALTER VIEW shop.clean RENAME TO tidy;
SELECT recipe, source FROM prepare.recipes ORDER BY recipe::text;
SELECT prepare.sql('shop.tidy') AS query \gset
SELECT count(*) FROM (:query) AS q;

-- its functions go with the view, however it is dropped
SELECT count(*) FROM prepare.create_recipe('shop.clean', 'shop.orders', :'script'::jsonb);
TABLE functions ORDER BY 1;
DROP VIEW shop.tidy;
TABLE functions;
SET client_min_messages = warning;
DROP TABLE shop.orders CASCADE;
TABLE functions;
DROP SCHEMA shop;

-- a name is read as SQL reads it
SELECT prepare.create_recipe('two words', NULL, '[]');
SELECT prepare.run(NULL, '[]', '');

-- the text for a script runs in this connection, Python steps included
SELECT prepare.sql(NULL, prepare.python('cell', 'def process(row): return 6 * 7', 'answer')) AS query \gset
SELECT split_part(:'query', E'\n', 1) AS first_line, answer FROM (:query) AS result;
CREATE TEMP VIEW by_hand AS :query;
DROP VIEW by_hand;
:query;
