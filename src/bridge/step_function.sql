CREATE TABLE prepare.library_sources (
    name text PRIMARY KEY,
    source text NOT NULL
);
COMMENT ON TABLE prepare.library_sources IS 'internal: changed by put_library() and drop_library()';
SELECT pg_extension_config_dump('prepare.library_sources', '');
GRANT SELECT ON prepare.library_sources TO PUBLIC;

CREATE FUNCTION prepare.drop_step_functions() RETURNS event_trigger
AS 'MODULE_PATHNAME', 'prepare_drop_step_functions' LANGUAGE c
SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION prepare.drop_step_functions
IS 'internal: drops the functions of a dropped recipe''s Python steps';

CREATE EVENT TRIGGER prepare_drop_step_functions ON sql_drop
EXECUTE FUNCTION prepare.drop_step_functions();
ALTER EVENT TRIGGER prepare_drop_step_functions ENABLE ALWAYS;

