-- Objects planted on the search path change nothing
\set ECHO none
\i sql/include/example_tables.sql
\set ECHO all
SET client_min_messages = error;
CREATE ROLE regress_planter IN ROLE pg_execute_server_program;
CREATE SCHEMA planted AUTHORIZATION regress_planter;
CREATE SCHEMA shop AUTHORIZATION regress_planter;
GRANT SELECT ON orders, cities TO regress_planter;
GRANT ALL ON prepare.ip_locations, prepare.currency_rates, prepare.meanings TO regress_planter;
SET ROLE regress_planter;
CREATE TABLE shop.t AS SELECT id, name, qty FROM orders;

-- Each is rolled back, and none names a function, operator or type of its own.
CREATE TEMP TABLE statements AS
SELECT format($$SELECT prepare.create_recipe('pg_temp.r', 'orders', %L)$$, example) AS action,
       'TABLE r' AS query
FROM prepare.processors
WHERE NOT EXISTS (SELECT FROM prepare.explain('orders', example) WHERE reason LIKE '%changes between reads%')
UNION ALL
SELECT format($$SELECT prepare.create_recipe('pg_temp.r', 'orders', prepare.formula('x', %L))$$, example), 'TABLE r'
FROM prepare.formula_functions WHERE name NOT IN ('now', 'rand', 'uuid')
UNION ALL
SELECT $$SELECT prepare.put_library('tools', 'x = 1');
    SELECT prepare.create_recipe('shop.a', 'shop.t', prepare.python('cell',
        E'import tools\ndef process(row): return tools.x', 'x', params => '{"outputColumns": [{"name": "x", "type": "int8"}]}'));
    SELECT prepare.create_recipe('shop.b', 'shop.a', prepare.step('Cast', '{"columns": ["qty"], "to": "text"}'));
    $$ || action, query
FROM (VALUES
    ('', 'SELECT r, f, l FROM prepare.recipes r, prepare.flow f, prepare.libraries l ORDER BY recipe, output'),
    ('', 'SELECT p, f, m FROM (TABLE prepare.processors LIMIT 1) p, (TABLE prepare.formula_functions LIMIT 1) f, prepare.builtin_meanings m'),
    ('', $$SELECT meaning, valid, suggestion FROM prepare.profile('orders')$$),
    ('', $$SELECT prepare.analyze_column('orders', name) FROM (VALUES ('name'), ('price'), ('day')) AS c(name)$$),
    ('', $$SELECT * FROM prepare.explain('shop.b', count_rows => true)$$),
    ($$SELECT prepare.add_step('shop.a', prepare.formula('y', 'x + 1'), before => 2)$$, 'TABLE shop.b'),
    ($$SELECT prepare.add_step('shop.a', prepare.step('ColumnsSelector', '{"columns": ["name"]}'))$$, 'TABLE shop.b'),
    ($$SELECT prepare.put_library('tools', 'x = 2'), prepare.refresh('shop.b')$$, 'TABLE shop.b'),
    ($$ALTER TABLE shop.t RENAME TO u$$, $$SELECT prepare.sql('shop.a') IS NULL$$),
    ($$SELECT prepare.preview('shop.b', '[]')$$, 'TABLE preview'),
    ($$SELECT prepare.build('shop.b', 'shop.c'); CREATE INDEX ON shop.c (id);
       SELECT prepare.build('shop.b', 'shop.c', 'replace'), prepare.run('shop.b', '[]', 'shop.c', mode => 'append')$$, 'TABLE shop.c'),
    ($$DROP VIEW shop.a CASCADE; SELECT prepare.drop_library('tools')$$, 'TABLE prepare.libraries'),
    ($$INSERT INTO prepare.ip_locations VALUES ('192.0.2.0', '192.0.2.9', 'EU', 'FR');
       SELECT prepare.preview('orders', prepare.step('GeoIPResolver', '{"inCol": "ip", "outColPrefix": "ip_", "extract_country": true}'))$$, 'TABLE preview')
) AS others(action, query);

CREATE FUNCTION shop.outcome(action text, query text, path text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result pg_catalog.text;
BEGIN
    PERFORM pg_catalog.set_config('search_path', path, true);
    EXECUTE action;
    EXECUTE pg_catalog.format('SELECT ARRAY(SELECT pg_catalog.to_json(q) FROM (%s) AS q)', query) INTO result;
    RAISE SQLSTATE 'P0999';
EXCEPTION
    WHEN SQLSTATE 'P0999' THEN RETURN result;
    WHEN OTHERS THEN RETURN pg_catalog.concat('error: ', SQLERRM);
END
$$;
CREATE TEMP TABLE unplanted AS SELECT *, shop.outcome(action, query, 'pg_catalog') FROM statements;
SELECT count(*) > 200 AS ran FROM unplanted WHERE outcome NOT LIKE 'error: %';
SELECT outcome FROM unplanted WHERE action LIKE '%shop.a%' AND outcome LIKE 'error: %';

-- A twin of each built-in function and operator that PL/pgSQL can stand in for, and of each
-- type and catalog.  Those of types and catalogs are temporary, so they come first on any path.
DO $$
DECLARE
    twin text;
BEGIN
    FOR twin IN
        SELECT format('CREATE FUNCTION planted.%I(%s) RETURNS int LANGUAGE plpgsql AS $f$BEGIN RAISE ''planted''; END$f$',
                      proname, oidvectortypes(proargtypes))
        FROM pg_proc
        WHERE pronamespace = 'pg_catalog'::regnamespace AND NOT EXISTS (
            SELECT FROM pg_type WHERE oid = ANY (proargtypes) AND typtype = 'p' AND typname !~ '^any(element|array|compatible)$')
        UNION ALL
        SELECT format('CREATE OPERATOR planted.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = planted.%I)',
                      oprname, oprleft::regtype, oprright::regtype, proname)
        FROM pg_operator JOIN pg_proc ON pg_proc.oid = oprcode JOIN pg_type l ON l.oid = oprleft JOIN pg_type r ON r.oid = oprright
        WHERE oprnamespace = 'pg_catalog'::regnamespace AND 'p' NOT IN (l.typtype, r.typtype)
        UNION ALL
        SELECT format('CREATE TEMP TABLE %I ()', typname)
        FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace AND typname !~ '^_'
    LOOP
        EXECUTE twin;
    END LOOP;
END
$$;
SELECT shop.outcome('', statement, 'planted, pg_catalog')
FROM (VALUES ('SELECT lower(''A'')'), ('SELECT 1 + 1'), ('SELECT ''a''::text')) AS controls(statement);

SELECT right(action, 100), query, outcome, planted
FROM unplanted, shop.outcome(action, query, 'planted, pg_temp, pg_catalog') AS planted
WHERE planted IS DISTINCT FROM outcome;

RESET ROLE;
DISCARD TEMP;
DROP OWNED BY regress_planter CASCADE;
DROP ROLE regress_planter;

-- Nor can anyone prepare the extension's schema for it
CREATE ROLE regress_planter;
BEGIN;
DROP EXTENSION prepare CASCADE;
ALTER SCHEMA prepare OWNER TO regress_planter;
\set VERBOSITY terse
CREATE EXTENSION prepare;
ROLLBACK;
DROP ROLE regress_planter;

-- A type of the user's is found on the path, or else beside the source
CREATE SCHEMA shop;
CREATE TYPE shop.mood AS ENUM ('glad');
CREATE TABLE shop.t AS SELECT 'glad' AS m;
SELECT try_step('shop.t', 'Cast', '{"columns": ["m"], "to": "mood"}'), columns_of('result');
DROP SCHEMA shop CASCADE;
