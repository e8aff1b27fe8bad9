-- The demo runs.  Its data changes with each release, so only what holds of all is checked.
\set ECHO none
\o /dev/null
\i examples/demo.sql
\o
\set ECHO all
SELECT blocked_by FROM prepare.recipes WHERE recipe = 'makers'::regclass;
SELECT * FROM makers WHERE assignment = '00000C';
SELECT count(*) > 30000 AS has_all, avg((country = '??')::int) < 0.05 AS finds_countries FROM makers;
DROP TABLE oui CASCADE;
