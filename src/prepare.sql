\echo Use "CREATE EXTENSION prepare" to load this file. \quit

DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() OPERATOR(pg_catalog.<>) 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = 'extension "prepare" needs a UTF8 database',
            DETAIL = pg_catalog.format('This database is encoded in %s.',
                                       pg_catalog.getdatabaseencoding()),
            HINT = 'Create a database with ENCODING ''UTF8''.';
    END IF;

    -- This script looks names up in the schema, where its owner could have put others.
    IF NOT (SELECT r.rolsuper FROM pg_catalog.pg_namespace AS n, pg_catalog.pg_roles AS r
            WHERE n.nspname OPERATOR(pg_catalog.=) 'prepare'
              AND n.nspowner OPERATOR(pg_catalog.=) r.oid) THEN
        RAISE insufficient_privilege USING
            MESSAGE = 'schema "prepare" must belong to a superuser',
            HINT = 'Drop or rename the schema.';
    END IF;
END
$$;

GRANT USAGE ON SCHEMA prepare TO PUBLIC;

