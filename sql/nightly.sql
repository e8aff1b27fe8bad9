-- examples/nightly.sql, on two nights
\pset null '(null)'
SET DateStyle = ISO;
SET prepare.progress_interval = -1;
\set ECHO none
\i examples/nightly.sql
\set ECHO all
SELECT id, email, shop, city, placed, amount FROM sales.orders ORDER BY id;

SELECT 'sales.orders'::regclass::oid AS first_table, max(loaded_at) AS first_load FROM sales.orders \gset
INSERT INTO sales.orders (id, amount) VALUES (1, 1000000);
INSERT INTO sales.shops VALUES ('WEB', 'online');
\set ECHO none
\i examples/nightly.sql
\set ECHO all

-- the same table has only new rows, and still its indexes, grant and view
SELECT bool_and(tableoid = :first_table AND loaded_at > :'first_load') AS replaced FROM sales.orders;
SELECT indexname FROM pg_indexes WHERE schemaname = 'sales' AND tablename = 'orders' ORDER BY 1;
SELECT has_table_privilege('public', 'sales.orders', 'SELECT');
SELECT * FROM sales.revenue ORDER BY city COLLATE "C";
SELECT to_regclass('staging') AS staging, count(*) AS recipes FROM prepare.recipes;

SET client_min_messages = warning;
DROP SCHEMA sales CASCADE;
