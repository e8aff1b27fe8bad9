-- Calls that no recipe makes get a plain refusal
\set VERBOSITY sqlstate
SELECT prepare.preview(4000000000, '[]');
SELECT prepare.cast_or_reject('1'::text, NULL::int, -1, 'problem', 'remedy', 4000000000);
SELECT prepare.drop_step_functions();

CREATE TEMP TABLE t AS SELECT 1 AS id;
SELECT engine FROM prepare.create_recipe('r', 't', prepare.step('PythonScript', '{"code": "df = df"}'));
\set call 'prepare.apply_in_order(ROW(1, 1::int8), ''pg_temp.r__step1(bytea)'', ''{"mode": "script", "frames": true, "out": ["a"], "others": [["a"]]}''::text'
SELECT :call, 1) FROM t;
SELECT :call, NULL::record[]) FROM t;
SELECT :call, ARRAY[ROW(1), NULL]) FROM t;
SELECT :call, ARRAY[ROW(1), ROW('a'::text)]) FROM t;

-- a script's rows have no input row to take a column from, whatever the signature says
SELECT prepare.apply(ROW(1, 1::int8), 'pg_temp.r__step1(bytea)', '{"mode": "script", "in": ["id"], "out": ["id"]}'::text, id), id FROM t;

-- a request that claims two billion rows, with a column and without
\set VERBOSITY default
\set SHOW_CONTEXT never
SELECT pg_temp.r__step1('\x52 0000000000000000 7f7f7f7f 00000000 74 00 00000000');
SELECT pg_temp.r__step1('\x52 0000000000000000 7f7f7f7f 00000000');

-- a reply that does
\set VERBOSITY terse
CREATE FUNCTION pg_temp.boasts(batch bytea) RETURNS SETOF bytea LANGUAGE plpython3u AS $$
    return [b"R" + bytes(8) + b"\x7f" * 4 + bytes(4) + b"=" + bytes(5)] * (batch[:1] == b"R")
$$;
SELECT prepare.apply(NULL::int, 'pg_temp.boasts(bytea)', '{"mode": "row", "in": ["id"], "out": ["id"]}'::text, id) FROM t;
