-- Immutable, so that the planner calls it and a DELETE fails even if it matches no row.
CREATE FUNCTION prepare.definition(source regclass, script jsonb, options jsonb,
                                   compiled jsonb, datasets regclass[]) RETURNS void
AS 'MODULE_PATHNAME', 'prepare_definition' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.definition IS 'internal: holds a recipe''s script in a rule on its view';

CREATE FUNCTION prepare.stored_definition(recipe regclass,
    OUT source regclass, OUT script jsonb, OUT options jsonb, OUT compiled jsonb)
AS 'MODULE_PATHNAME', 'prepare_stored_definition' LANGUAGE c STABLE STRICT;
COMMENT ON FUNCTION prepare.stored_definition IS 'internal: reads that rule';

CREATE VIEW prepare.recipes AS
SELECT rule.ev_class::regclass AS recipe, stored.source, stored.script, stored.options,
       CASE WHEN blockers.steps = '{}' THEN 'sql' ELSE 'mixed' END AS engine,
       blockers.steps AS blocked_by
FROM pg_rewrite AS rule,
     prepare.stored_definition(rule.ev_class) AS stored,
     LATERAL (SELECT ARRAY(
         SELECT step::int
         FROM jsonb_path_query(stored.compiled,
             '$.report[*] ? (@.engine == "python").step ? (@ >= 0 && @ < 1e6)') AS step
         WHERE jsonb_typeof(step) = 'number')
     ) AS blockers(steps)
WHERE rule.rulename = 'prepare_recipe' AND stored.script IS NOT NULL
  AND NOT pg_is_other_temp_schema((SELECT relnamespace FROM pg_class WHERE oid = rule.ev_class));
COMMENT ON VIEW prepare.recipes IS 'the recipes in this database';
GRANT SELECT ON prepare.recipes TO PUBLIC;

