CREATE FUNCTION prepare.put_library(name text, source text) RETURNS void
AS 'MODULE_PATHNAME', 'prepare_put_library' LANGUAGE c;
COMMENT ON FUNCTION prepare.put_library IS 'stores a Python module, and refreshes the recipes that import it';

CREATE FUNCTION prepare.drop_library(name text) RETURNS void
AS 'MODULE_PATHNAME', 'prepare_drop_library' LANGUAGE c;
COMMENT ON FUNCTION prepare.drop_library IS 'removes a Python module that no recipe imports';

CREATE VIEW prepare.libraries AS
SELECT name, source,
       ARRAY(SELECT recipe FROM prepare.recipes
             WHERE (prepare.stored_definition(recipe)).compiled->'libraries' ? name
             ORDER BY recipe::text COLLATE "C") AS used_by
FROM prepare.library_sources AS library;
COMMENT ON VIEW prepare.libraries IS 'the Python modules that steps can import';
GRANT SELECT ON prepare.libraries TO PUBLIC;

