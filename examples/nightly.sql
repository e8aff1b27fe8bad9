-- A nightly job: load a CSV file, clean it, and replace the table that reports read.
-- Run it from the top of the repository, as often as you like:
--
--     psql -v ON_ERROR_STOP=1 -f examples/nightly.sql

-- What is there from one night to the next.
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;
CREATE SCHEMA IF NOT EXISTS sales;

CREATE TABLE IF NOT EXISTS sales.shops (code text PRIMARY KEY, city text);
INSERT INTO sales.shops VALUES ('OSL', 'Oslo'), ('LYO', 'Lyon'), ('POR', 'Porto')
ON CONFLICT DO NOTHING;

CREATE TABLE IF NOT EXISTS sales.orders (
    id bigint PRIMARY KEY,
    email text,
    shop text,
    city text,
    placed date,
    amount numeric(12, 2),
    loaded_at timestamptz DEFAULT now()
);
CREATE INDEX IF NOT EXISTS orders_by_day ON sales.orders (placed);
CREATE OR REPLACE VIEW sales.revenue AS
SELECT city, count(*) AS orders, sum(amount) AS revenue FROM sales.orders GROUP BY city;

GRANT USAGE ON SCHEMA sales TO PUBLIC;
GRANT SELECT ON sales.orders, sales.revenue TO PUBLIC;
RESET client_min_messages;

BEGIN;

-- Every column is text, so no cell can stop the load.
CREATE TEMP TABLE staging (id text, email text, shop text, placed text, amount text)
ON COMMIT DROP;
\copy staging FROM 'examples/orders.csv' (FORMAT csv, HEADER)

-- A bad address, date or amount becomes NULL.  A bad order number fails the job, and
-- readers keep last night's rows.
SELECT target, rows FROM prepare.run('staging',
    prepare.step('RemoveRowsOnEmpty', '{"columns": ["id"]}')
    || prepare.step('StringTransformer', '{"columns": ["email", "shop"], "mode": "TRIM"}')
    || prepare.step('StringTransformer', '{"columns": ["email"], "mode": "TO_LOWER"}')
    || prepare.step('StringTransformer', '{"columns": ["shop"], "mode": "TO_UPPER"}')
    || prepare.step('FilterOnBadType',
           '{"columns": ["email"], "type": "Email", "action": "CLEAR_CELL"}')
    || prepare.step('DateParser',
           '{"columns": ["placed"], "formats": ["dd/MM/yyyy"], "outType": {"type": "dateonly"}}')
    || prepare.step('NumericalFormatConverter',
           '{"columns": ["amount"], "inFormat": "EN", "outFormat": "RAW"}')
    || prepare.step('Cast', '{"columns": ["amount"], "to": "numeric(12, 2)", "onInvalid": "empty"}')
    || prepare.step('Cast', '{"columns": ["id"], "to": "bigint"}')
    || prepare.step('Join', '{"right": "sales.shops", "on": [{"left": "shop", "right": "code"}]}'),
    target => 'sales.orders', mode => 'replace');

ANALYZE sales.orders;
COMMIT;
