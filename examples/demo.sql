-- Cleans the IEEE registry of network card makers: 32,000 rows as their owners typed them.
-- The file comes from Debian's package ieee-data.  Run this with tools/demo.
\set ON_ERROR_STOP on
\pset pager off
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;
CREATE EXTENSION IF NOT EXISTS plpython3u;

CREATE TABLE oui (registry text, assignment text, "Organization Name" text, "Organization Address" text);
\copy oui FROM '/usr/share/ieee-data/oui.csv' (FORMAT csv, HEADER)
CREATE INDEX ON oui (assignment);
ANALYZE oui;

\echo
\echo 'The rows as they come:'
SELECT assignment, "Organization Name", left("Organization Address", 70) AS "Organization Address"
FROM oui WHERE assignment IN ('00000C', '0090EA', '1100AA', '186882', 'B07D62') ORDER BY 1;

SELECT prepare.step('ColumnRenamer', '{"renamings": [{"from": "Organization Name", "to": "maker"},
                                                     {"from": "Organization Address", "to": "address"}]}')
    || prepare.step('StringTransformer', '{"columns": ["maker", "address"], "mode": "TRIM"}')
    || prepare.step('RemoveRowsOnEmpty', '{"columns": ["address"]}')
    || prepare.python('row', $py$
import re

# The country is the last code of two capitals that only a postcode follows.
ENDING = re.compile(r"\b([A-Z]{2})(?: +(\S{0,5}\d.{0,9}))?$")

def process(row):
    found = ENDING.search(row["address"])
    if found:
        row["country"], row["postcode"] = found.groups()
    return row
$py$)
    || prepare.step('FindReplace', $$
        {"columns": ["maker"], "matching": "PATTERN", "normalization": "LOWERCASE", "mapping":
         [{"from": "([ ,.]+(inc|co|corp|corporation|ltd|limited|llc|gmbh|ag))+\\.?$", "to": ""}]}$$)
    || prepare.step('FillEmptyWithValue', '{"columns": ["country"], "value": "??"}')
    || prepare.step('ColumnsSelector', '{"columns": ["registry", "address"]}') AS script \gset

\echo 'The report. Only the Python step leaves SQL, and it does not leave the database:'
SELECT step, type, engine, pushdown, reason FROM prepare.create_recipe('makers', 'oui', :'script'::jsonb);

\echo 'The SQL of the view:'
SELECT prepare.sql('makers') \g (format=unaligned tuples_only)

\echo 'The same rows, cleaned:'
SELECT * FROM makers WHERE assignment IN ('00000C', '0090EA', '1100AA', '186882', 'B07D62') ORDER BY 1;

\echo 'The largest makers:'
SELECT maker, country, count(*) AS blocks FROM makers GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT 5;

\echo 'Python gets the rows in batches:'
EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF) SELECT country, count(*) FROM makers GROUP BY 1;

\echo 'A filter passes the Python step and uses the index:'
EXPLAIN (COSTS OFF) SELECT * FROM makers WHERE assignment = '00000C';
