CREATE FUNCTION prepare.list_processors()
RETURNS TABLE (type text, family text, summary text, notes text, params jsonb, example json)
AS 'MODULE_PATHNAME', 'prepare_list_processors' LANGUAGE c STABLE PARALLEL SAFE ROWS 110;
COMMENT ON FUNCTION prepare.list_processors IS 'internal: the table of processors';

CREATE VIEW prepare.processors AS
SELECT type, summary, params, jsonb_build_object('type', type, 'params', example) AS example
FROM prepare.list_processors()
ORDER BY type COLLATE "C";
COMMENT ON VIEW prepare.processors IS 'the step types that a script may use';
GRANT SELECT ON prepare.processors TO PUBLIC;

