-- The step Cast
\pset null '(null)'
\set SHOW_CONTEXT never
CREATE TEMP TABLE cells (id serial PRIMARY KEY, s text);
CREATE TYPE pg_temp.size AS ENUM ('S', 'M');

-- The values as that type; they are converted under settings that would change a plain cast.
CREATE FUNCTION pg_temp.cast_all(type text, VARIADIC inputs text[]) RETURNS text LANGUAGE plpgsql
SET DateStyle = 'SQL, DMY' SET TimeZone = 'Asia/Tokyo' SET IntervalStyle = sql_standard AS $$
BEGIN
    TRUNCATE cells;
    INSERT INTO cells (s) SELECT unnest(inputs);
    PERFORM try_step('cells', 'Cast', jsonb_build_object('columns', 's', 'to', type, 'onInvalid', 'empty'));
    RETURN columns_of('result') || ': ' || (SELECT string_agg(coalesce(prepare.to_text(s), '-'), ' | ' ORDER BY id) FROM result);
END
$$;
\pset tuples_only on
SELECT pg_temp.cast_all('smallint', ' 12 ', '-32768', '32768', '3.0', '3.5', '1e3', '0x1F', '1_0', 'é', ' ', '', NULL);
SELECT pg_temp.cast_all('int8', '-9223372036854775808', '9223372036854775807.0', '9223372036854775808', '1e999');
SELECT pg_temp.cast_all('real', '0.1', '1e39', '1e-50', '0.000', 'nan', '-Infinity', '1,5');
-- just above halfway between two reals, though halfway as a double; and the ends of the range
SELECT pg_temp.cast_all('real', '16777217.0000000001', '16777217', '3.4028235e38', '1e-45', '1e-400');
SELECT pg_temp.cast_all('double precision', '0.1', '1e309', '1e-400', '0', 'NaN');
SELECT pg_temp.cast_all('numeric', '123456789012345678901234567890.10', '1e-3', 'Infinity', '1 000');
SELECT pg_temp.cast_all('numeric(4, 2)', '1.005', '99.994', '99.995', '-0.001', '7', 'NaN', 'Infinity');
SELECT pg_temp.cast_all('boolean', 'Yes', ' f ', '1', '2', 'tr');
SELECT pg_temp.cast_all('date', '2024-02-29', '2023-02-29', '2024-03-09T23:30:00-02:00', '03/04/2024', '2024', 'today', 'infinity');
SELECT pg_temp.cast_all('timestamptz', '2024-03-09', '2024-03-09 14:05:00.123456', '2024-03-09 14:05:00+02', 'Sat, 09 Mar 2024 14:05:00 GMT', 'now');
SELECT pg_temp.cast_all('timestamp(0)', '2024-03-09T14:05:00.6Z');
SELECT pg_temp.cast_all('time', '14:05', '25:00', 'now');
SELECT pg_temp.cast_all('interval', '-1 2:00', '3 weeks', 'soon');
SELECT pg_temp.cast_all('varchar(3)', 'été', 'four', ' a');
SELECT pg_temp.cast_all('uuid', ' a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'a0');
SELECT pg_temp.cast_all('jsonb', '{"b": 1, "a": 2.50}', '{', '"\u0000"');
SELECT pg_temp.cast_all('tsquery', 'a & b', 'a & &');
SELECT pg_temp.cast_all('int[]', '[1, "2", null]', '{3,4}', '[]', '[1.5]', '{x}', '[[1]]');
-- the elements of either form are read as cells are
SELECT pg_temp.cast_all('date[]', '{2024-03-09,NULL}', '{today}', '["today"]', '{"March 9 2024"}');
SELECT pg_temp.cast_all('numeric(2, 1)[]', '{{1.25},{" 2"}}', '{10}', '{}');
SELECT pg_temp.cast_all('varchar(2)[]', '{été}', '{é,""}');
SELECT pg_temp.cast_all('int2vector', '1 2', '[null]');
SELECT pg_temp.cast_all('pg_temp.size', 'M', 'XL') LIKE '%: M | -';
\pset tuples_only off
SET DateStyle = ISO; SET TimeZone = 'America/New_York';

-- typed columns: what cannot fail is plain SQL
CREATE TEMP TABLE typed AS
SELECT 3 AS i, 9007199254740993 AS b, 0.1::real AS r, 4::float8 AS f, 1e19::float8 AS big, 'NaN'::float8 AS nan, true AS yes,
       timestamptz '2024-03-09 01:00+00' AS at, date '0044-03-15 BC' AS d, date '3000000-01-01' AS far;
SELECT try('typed', prepare.step('Cast', '{"columns": ["i", "yes"], "to": "bigint"}') || prepare.step('Cast', '{"columns": ["at"], "to": "date"}')
                 || prepare.step('Cast', '{"columns": ["b"], "to": "text"}'));
SELECT i, yes, at, b FROM result;
SELECT try('typed', prepare.step('Cast', '{"columns": ["b", "r", "f", "big", "nan", "at"], "to": "integer", "onInvalid": "empty"}')
                 || prepare.step('Cast', '{"columns": ["d", "far"], "to": "timestamp", "onInvalid": "empty"}'));
TABLE result;
SELECT try_step('typed', 'Cast', '{"columns": ["b", "r", "f", "big", "nan"], "to": "numeric"}');
SELECT b, r, f, big, nan FROM result;
SELECT x, prepare.try_cast(x, NULL::real) FROM unnest('{0.1, 1e39, 1e-46, 0, -Infinity, NaN}'::float8[]) AS x;

-- numeric(p, s) needs no check where the source's type leaves room, for rounding too
CREATE TEMP TABLE exact AS SELECT 2147483647 AS i, 99.99::numeric(4, 2) AS n, 12::numeric::money AS cash;
SELECT name, type, try_step('exact', 'Cast', jsonb_build_object('columns', name, 'to', type, 'onInvalid', 'empty'))
FROM (VALUES ('i', 'numeric(12, 2)'), ('i', 'numeric(11, 2)'), ('n', 'numeric(5, 3)'), ('n', 'numeric(3, 1)'),
             ('n', 'numeric(4, 1)')) AS cases (name, type);
SELECT n FROM result;
-- money goes by its amount, not by its text
SELECT try_step('exact', 'Cast', '{"columns": ["cash"], "to": "int"}');
SELECT cash FROM result;
-- an array keeps its shape
SELECT prepare.try_cast('{{1},{NULL}}'::int[], NULL::bigint[]) AS numbers,
       prepare.try_cast('{{a},{""}}'::varchar[], NULL::text[]) AS texts,
       prepare.try_cast('{1,1.5}'::numeric[], NULL::int[]) AS unfit;

-- by default a bad value is an error that names the step, the column and the value
CREATE TEMP TABLE staging (id int PRIMARY KEY, qty text, kind text);
INSERT INTO staging VALUES (1, '5', 'good'), (2, 'n/a', 'bad'), (3, '', 'good');
SELECT try_step('staging', 'Cast', '{"columns": ["qty"], "to": "int"}');
TABLE result;
-- no filter on the result hides it
SELECT * FROM result WHERE qty > 0;
SELECT try('staging', prepare.step('Cast', '{"columns": ["qty"], "to": "int"}') || prepare.step('RemoveRowsOnEmpty', '{"columns": ["qty"]}'));
TABLE result;
-- rows that a filter, a join or a sample removed are not converted
CREATE TEMP TABLE kinds AS SELECT 'good' AS kind;
SELECT try('staging', prepare.step('FilterOnNumericalRange', '{"columns": ["id"], "min": 2, "max": 2, "action": "REMOVE_ROW"}')
                   || prepare.step('Cast', '{"columns": ["qty"], "to": "int"}'));
TABLE result ORDER BY qty;
SELECT try('staging', prepare.step('Join', '{"right": "kinds", "kind": "inner", "on": ["kind"]}') || prepare.step('Cast', '{"columns": ["qty"], "to": "int"}'));
SELECT * FROM result WHERE qty = 5;
SELECT try('staging', prepare.step('Sample', '{"rows": 1}') || prepare.step('Cast', '{"columns": ["qty"], "to": "int"}'));
TABLE result;

-- a domain is checked, and its error says where
CREATE DOMAIN pg_temp.small AS int CHECK (VALUE < 3);
SELECT try_step('staging', 'Cast', '{"columns": ["id"], "to": "pg_temp.small"}');
SELECT id FROM result WHERE kind = 'bad';
DO $$
DECLARE
    context text;
BEGIN
    PERFORM id FROM result;
EXCEPTION WHEN check_violation THEN
    GET STACKED DIAGNOSTICS context = PG_EXCEPTION_CONTEXT;
    RAISE NOTICE '%', split_part(context, E'\n', 1);
END
$$;
SELECT try_step('staging', 'Cast', '{"columns": ["id"], "to": "pg_temp.small", "onInvalid": "empty"}');
\set VERBOSITY terse
SELECT try_step('staging', 'Cast', '{"columns": ["id"], "to": "money"}');
SELECT try_step('staging', 'Cast', '{"columns": ["id"], "to": "record"}');
SELECT try_step('staging', 'Cast', '{"columns": ["id"], "to": "intger"}');
\set VERBOSITY default

-- auto loses nothing: not a leading zero, and not a digit
CREATE TEMP TABLE raw (id int, n text, zip text, x text, long text, yes text, day text, at text, blank text, mixed text);
INSERT INTO raw VALUES (1, '1', '007', '1.5', '0.12345678901234567890', 'true', '2024-03-09', '2024-03-09T14:05:00Z', '', '1'),
                       (2, '', '123', '2', '1', 'FALSE', NULL, '2024-03-09 14:05+02', NULL, 'x');
SELECT try_step('raw', 'Cast', '{"appliesTo": "ALL", "to": "auto"}'), columns_of('result');
TABLE result ORDER BY id;
INSERT INTO raw (id, n) VALUES (3, '042');
TABLE result;
SELECT count(*) FROM prepare.refresh('result');
SELECT n FROM result ORDER BY id;
DELETE FROM raw WHERE id = 3;
SELECT try_step('raw', 'Cast', '{"columns": ["n"], "to": "auto", "onInvalid": "empty"}');
INSERT INTO raw (id, n) VALUES (3, '042');
SELECT n FROM result ORDER BY id;

-- all that auto takes for a date, the server reads alike
SELECT prepare.text_fits(cell), count(*), every(CASE WHEN prepare.text_fits(cell) = 64
           THEN cell::timestamptz = prepare.try_cast(cell, NULL::timestamptz) WHEN prepare.text_fits(cell) > 0
           THEN cell::timestamp = prepare.try_cast(cell, NULL::timestamp) END) AS agrees
FROM unnest('{2024-02-29, 2023-02-29, 0000-01-01}'::text[]) AS day,
     unnest(ARRAY['', ' 14', 'T14:05', ' 24:00', ' 14:05:00.123456', ' 14:05:00.1234567']) AS clock,
     unnest(ARRAY['', 'Z', '-02', '+0230', '+15:59', '+16', ' +02']) AS zone, concat(day, clock, zone) AS cell
GROUP BY 1 ORDER BY 1;

-- a zone's abbreviation means the same on every connection
CREATE TEMP TABLE eastern AS SELECT '10:00 EST' AS clock;
SELECT try('eastern', prepare.step('Cast', '{"columns": ["clock"], "to": "timetz"}')
    || prepare.python('cell', 'def process(row): return "2024-07-01 10:00 EST"', 'at',
                      params => '{"outputColumns": [{"name": "at", "type": "timestamptz"}]}'));
SET timezone_abbreviations = 'Australia';
SELECT clock, at = '2024-07-01 15:00+00' AS is_new_york, current_setting('timezone_abbreviations') FROM result;
RESET timezone_abbreviations;
