-- The text of values whose output functions consult the connection's settings
\pset format unaligned
\pset tuples_only on
CREATE SCHEMA regress_cell_text;
CREATE TABLE regress_cell_text.item (price money, kind regclass);
CREATE DOMAIN regress_cell_text.kinds AS regclass[];
CREATE TEMP TABLE t AS
SELECT (-1234.5)::money AS m, 'regress_cell_text.item'::regclass AS c,
       'int'::regtype AS y, ARRAY['regress_cell_text.item'::regclass]::regress_cell_text.kinds AS a,
       ROW(1::money, 'regress_cell_text.item')::regress_cell_text.item AS r;

SET search_path = regress_cell_text;
SET quote_all_identifiers = on;
SELECT prepare.to_text(m), prepare.to_text(c), prepare.to_text(y), prepare.to_text(a), prepare.to_text(r),
       prepare.to_text(ROW(c))
FROM t;
-- the settings are as they were
SELECT c, prepare.to_text(c), c::text FROM t;
RESET ALL;

-- money is its amount, in formulas and on the way through Python
SELECT try('t', prepare.formula('twice', 'm * 2')
    || prepare.python('cell', 'def process(row): return float(row["m"]) - 1', 'm'));
SELECT m, twice FROM result;
DROP VIEW result;
DROP TABLE t;
DROP TABLE regress_cell_text.item;
DROP DOMAIN regress_cell_text.kinds;
DROP SCHEMA regress_cell_text;
