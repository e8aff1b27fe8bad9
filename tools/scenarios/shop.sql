-- Recipes of every kind in the schema "shop", and a view of all that must outlast a move.
CREATE EXTENSION prepare;
CREATE EXTENSION plpython3u;
CREATE ROLE analyst;
CREATE ROLE reader;
CREATE SCHEMA shop AUTHORIZATION analyst;
GRANT USAGE ON SCHEMA shop TO reader;
SET search_path = shop;

CREATE TABLE sales (id int PRIMARY KEY, name text, qty int, price numeric(8, 2));
INSERT INTO sales VALUES
    (1, 'Zoé Martin', 2, 19.99),
    (2, 'Li Wei', NULL, 5),
    (3, 'Ana Silva', 7, 0.5);
ALTER TABLE sales OWNER TO analyst;

SELECT prepare.put_library('names', $py$
def initials(name):
    return "".join(word[0] for word in name.split())
$py$);
INSERT INTO prepare.meanings (id, kind, value, label)
VALUES ('region', 'VALUES_MAPPING', 'FR', 'Europe'), ('region', 'VALUES_MAPPING', 'US', 'America');
INSERT INTO prepare.currency_rates VALUES ('USD', '2024-01-01', 1.1);
INSERT INTO prepare.holidays (calendar, day, name) VALUES ('FR', '2024-07-05', 'Test day');
INSERT INTO prepare.ip_locations (first_ip, last_ip, country_code) VALUES ('192.0.2.0', '192.0.2.255', 'FR');

SELECT prepare.create_recipe('labelled', 'sales',
    prepare.formula('total', 'qty * price')
    || prepare.python('cell', $py$
import names
def process(row):
    return names.initials(row["name"])
$py$, output => 'initials'));
ALTER VIEW labelled OWNER TO analyst;
GRANT SELECT ON labelled TO reader;

SELECT prepare.create_recipe('numbered', 'labelled', prepare.python('rows', $py$
count = 0
def process(row):
    global count
    count += 1
    return [{"n": count, "word": word} for word in row["name"].split()]
$py$), '{"order_by": ["id"]}');

SELECT prepare.create_recipe('summed', 'sales', prepare.step('PythonScript',
    '{"code": "df = df.merge(other, on=''id'')[[''qty_x'']].sum().to_frame(''qty'')",
      "otherInputs": {"other": "sales"}}'));

-- The query of each step type must also survive being printed and parsed again.
\set example_tables `sed 's/TEMP TABLE/TABLE/' sql/include/example_tables.sql`
:example_tables
SELECT prepare.create_recipe('example_' || type, 'orders', example)
FROM prepare.processors
WHERE NOT EXISTS (SELECT FROM prepare.explain('orders', example)
                  WHERE engine = 'unsupported' OR reason ~ 'changes between reads');

CREATE FUNCTION rows_of(relation regclass, OUT rows text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT string_agg(r::text, '' '' ORDER BY r::text) FROM %s AS r', relation)
    INTO rows;
END
$$;

CREATE VIEW contents AS
SELECT recipe::text, source, script, options, engine, relowner::regrole,
       has_table_privilege('reader', recipe, 'SELECT'), prepare.sql(recipe), rows_of(recipe)
FROM prepare.recipes JOIN pg_class ON oid = recipe
ORDER BY 1;
