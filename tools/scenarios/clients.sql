-- A recipe with a formula, a row-wise Python step and a counting one, and a role that may only read it.
CREATE EXTENSION prepare;
CREATE EXTENSION plpython3u;

CREATE TABLE sales (id int PRIMARY KEY, name varchar(40), price numeric(8, 2), sold date);
INSERT INTO sales
SELECT i, 'Zoé Martin ' || i, i + 0.25, date '2024-01-01' + i FROM generate_series(1, 5000) AS i;

SELECT prepare.create_recipe('report', 'sales',
    prepare.formula('total', 'price * id')
    || prepare.python('cell', $py$
def process(row):
    return "".join(word[0] for word in row["name"].split()[:2])
$py$, output => 'initials')
    || prepare.python('cell', $py$
n = 0
def process(row):
    global n
    n += 1
    return n
$py$, output => 'n'));

CREATE ROLE bi LOGIN PASSWORD :'password';
ALTER ROLE bi SET default_transaction_read_only = on;
GRANT SELECT ON report TO bi;
