CREATE VIEW prepare.flow AS
WITH RECURSIVE
recipe AS MATERIALIZED (SELECT recipe::oid AS id, engine FROM prepare.recipes),
edge AS (
    SELECT DISTINCT d.refobjid AS input, rule.ev_class AS output
    FROM pg_rewrite AS rule
    JOIN pg_depend AS d ON d.classid = rule.tableoid AND d.objid = rule.oid
    JOIN pg_class AS input ON d.refclassid = input.tableoid AND d.refobjid = input.oid
    WHERE rule.rulename IN ('_RETURN', 'prepare_recipe') AND d.refobjid <> rule.ev_class
      AND input.relkind IN ('r', 'p', 'v', 'm', 'f')
),
behind(id) AS (SELECT id FROM recipe UNION SELECT input FROM edge JOIN behind ON output = id),
ahead(id) AS (SELECT id FROM recipe UNION SELECT output FROM edge JOIN ahead ON input = id)
SELECT edge.input::regclass, edge.output::regclass,
       CASE WHEN recipe.id IS NOT NULL THEN 'recipe'
            WHEN class.relkind = 'm' THEN 'materialized view'
            ELSE 'view' END AS kind,
       recipe.engine
FROM edge
JOIN pg_class AS class ON class.oid = edge.output
LEFT JOIN recipe ON recipe.id = edge.output
WHERE (edge.output IN (TABLE behind) OR edge.input IN (TABLE ahead))
  AND NOT pg_is_other_temp_schema(class.relnamespace);
COMMENT ON VIEW prepare.flow IS 'what feeds what, among recipes and the relations around them';
GRANT SELECT ON prepare.flow TO PUBLIC;

