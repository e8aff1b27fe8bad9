-- The example of every processor compiles and runs.
\set ECHO none
\i sql/include/example_tables.sql
\set ECHO all

CREATE FUNCTION pg_temp.runs(example jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM try('orders', example);
    PERFORM r::text FROM result r;
    RETURN true;
END
$$;

-- Left out: steps that need reference data or an extension that is not here.
SELECT count(*) > 0 AS some_ran, bool_and(pg_temp.runs(example)) AS all_ran
FROM prepare.processors
WHERE NOT EXISTS (SELECT FROM prepare.explain('orders', example) WHERE engine = 'unsupported');

-- Every param is described, and every function has a comment.
SELECT type, param->>'name' AS undescribed
FROM prepare.processors, jsonb_array_elements(params) AS param
WHERE coalesce(param->>'summary', '') = '';

SELECT oid::regprocedure AS uncommented
FROM pg_proc
WHERE pronamespace = 'prepare'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL;
