-- Runs first, and leaves what every other file relies on.
CREATE EXTENSION prepare;
CREATE EXTENSION plpython3u;

-- Makes the temporary view "result" of a script.  Returns the engine of each step.
CREATE FUNCTION try(source regclass, script jsonb, options jsonb DEFAULT '{}') RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    IF to_regclass('pg_temp.result') IS NOT NULL THEN
        DROP VIEW pg_temp.result;
    END IF;
    RETURN (SELECT string_agg(engine, ' ' ORDER BY step)
            FROM prepare.create_recipe('pg_temp.result', source, script, options));
END
$$;

-- The same for one step.
CREATE FUNCTION try_step(source regclass, type text, params jsonb, options jsonb DEFAULT '{}')
RETURNS text LANGUAGE sql
RETURN try(source, prepare.step(type, params), options);

-- Takes a name, so that it can follow try() in one statement.
CREATE FUNCTION columns_of(relation text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', '
                          ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = relation::regclass AND attnum > 0 AND NOT attisdropped);
