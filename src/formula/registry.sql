CREATE FUNCTION prepare.list_formula_functions()
RETURNS TABLE (name text, family text, signature text, summary text, example text)
AS 'MODULE_PATHNAME', 'prepare_list_formula_functions' LANGUAGE c STABLE PARALLEL SAFE ROWS 145;
COMMENT ON FUNCTION prepare.list_formula_functions IS 'internal: the table of formula functions';

CREATE VIEW prepare.formula_functions AS
SELECT name, family, signature, summary, example
FROM prepare.list_formula_functions()
ORDER BY family COLLATE "C", lower(name COLLATE "C");
COMMENT ON VIEW prepare.formula_functions IS 'the functions that a formula may call';
GRANT SELECT ON prepare.formula_functions TO PUBLIC;

