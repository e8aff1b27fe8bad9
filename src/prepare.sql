\echo Use "CREATE EXTENSION prepare" to load this file. \quit

DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE feature_not_supported USING
            MESSAGE = 'extension "prepare" needs a UTF8 database',
            DETAIL = pg_catalog.format('This database is encoded in %s.',
                                       pg_catalog.getdatabaseencoding()),
            HINT = 'Create a database with ENCODING ''UTF8''.';
    END IF;
END
$$;

GRANT USAGE ON SCHEMA prepare TO PUBLIC;

