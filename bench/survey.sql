-- Every processor, formula family and Python mode, against a bare scan of the columns it reads.
-- The results are the views "per_row" and "ways_in", worst first.
--
-- A table is narrow (the key and the columns read) or wide (23 columns), typed or all text,
-- ASCII or not.  All combinations at full size would take hours, so these are the ones that run:
--
--   1,000 rows   every way in   wide typed ASCII, and narrow text not ASCII   every case
--   rows / 50    a scan         all eight tables                              every case
--   rows         a scan         wide typed ASCII                              those under 1,000 ns a row there
--   rows         every way in   narrow text not ASCII                         one case per engine
--
-- Fixed costs show at the first size and costs per row at the second; the last two show whatever
-- grows faster than the rows.  That takes about five minutes.  ONLY=REGEX bench/run survey picks cases.
\if :{?only}
\else
    \set only .
\endif
\ir data/orders.sql

SELECT 'CREATE EXTENSION IF NOT EXISTS postgis SCHEMA bench' FROM pg_available_extensions WHERE name = 'postgis' \gexec

CREATE TABLE cases (name text, script jsonb, reads text[]);

INSERT INTO cases SELECT type, jsonb_build_array(example) FROM prepare.processors WHERE type !~ '^Python';

-- The examples of formula functions read no column, so each family has formulas here.
CREATE TABLE formulas (family, label, formula) AS VALUES
    ('Arrays', 'length', 'arrayLen(items)'),
    ('Arrays', 'sort and join', 'join(arraySort(items), "-")'),
    ('Arrays', 'substring', 'substring(name, 1, 5)'),
    ('Booleans', 'and, or', 'asBool(paid) && qty > 3 || not(country == "FR")'),
    ('Columns', 'numval', 'numval("price")'),
    ('Columns', 'strval', 'strval("city")'),
    ('Controls', 'switch', 'switch(country, "FR", 1, "US", 2, "DE", 3, 0)'),
    ('Controls', 'forEach', 'forEach(items, n, n * 2)'),
    ('Dates', 'parse', 'asDateOnly(ordered, "dd/MM/yyyy")'),
    ('Dates', 'part', 'datePart(shipped, "month")'),
    ('Dates', 'diff', 'diff(shipped, day, "hours")'),
    ('Dates', 'inc', 'inc(day, 1, "month")'),
    ('Encodings', 'md5', 'md5(email)'),
    ('Encodings', 'escape', 'escape(note, "url")'),
    ('Encodings', 'base64', 'toBase64(name)'),
    ('Geometry', 'distance', 'geoDistance(point, "POINT(4.84 45.76)", "KILOMETERS")'),
    ('Geometry', 'within', 'geoWithin(point, "POLYGON((0 44, 6 44, 3 50, 0 44))")'),
    ('HTML', 'text', 'parseHtml("<p><b>" + note + "</b>").select("b")[0].htmlText()'),
    ('Numbers', 'arithmetic', 'price * qty + lat / lon'),
    ('Numbers', 'round', 'round(price * 1.2)'),
    ('Numbers', 'pow', 'pow(price, 2) + sqrt(qty)'),
    ('Objects', 'path', 'getPath(details, "box.kg")'),
    ('Objects', 'put', 'objectPut(details, "n", qty)'),
    ('Strings', 'case', 'toUppercase(trim(name))'),
    ('Strings', 'contains', 'contains(note, "door 1")'),
    ('Strings', 'split', 'split(email, "@")[1]'),
    ('Strings', 'replace', 'replace(note, /\d+/, "#")'),
    ('Strings', 'format', 'format("%s: %.1f", city, price)'),
    ('Strings', 'join', 'city + " " + price'),
    ('Tests', 'isBlank', 'isBlank(city)'),
    ('Tests', 'isNumeric', 'isNumeric(amount)');
INSERT INTO cases SELECT format('formula, %s: %s', family, label), prepare.formula('result', formula) FROM formulas;

DO $$
BEGIN
    ASSERT NOT EXISTS (SELECT family FROM prepare.formula_functions EXCEPT SELECT family FROM formulas),
           'a family of formula functions has no formula in the survey';
END
$$;

\ir data/python_modes.sql
INSERT INTO cases SELECT subject(script), script FROM python_modes;

DELETE FROM cases WHERE name !~ :'only';

CALL make_orders('ascii', greatest(:rows / 50, 1000), true);
CALL make_orders('other', greatest(:rows / 50, 1000), false);

CREATE VIEW columns AS
SELECT attname::text AS name, attnum, atttypid = 'text'::regtype AS is_text
FROM pg_attribute WHERE attrelid = 'ascii'::regclass AND attnum > 1;

-- A case reads the columns that its params name; else those that its pattern matches; else all.
UPDATE cases SET reads = coalesce(
    (SELECT array_agg(columns.name ORDER BY attnum) FROM columns
     WHERE EXISTS (SELECT FROM jsonb_path_query(script, 'strict $[0].params.** ? (@.type() == "string")') AS param
                   WHERE param #>> '{}' ~ format('\m%s\M(?!\()', columns.name))),
    (SELECT array_agg(columns.name ORDER BY attnum) FROM columns
     WHERE columns.name ~ format('^(%s)$', script #>> '{0,params,columnNamePattern}')),
    ARRAY(SELECT columns.name FROM columns ORDER BY attnum));

-- Made-up reference data, which must not replace or outlive anyone's real data.
SELECT NOT EXISTS (TABLE prepare.ip_locations) AND NOT EXISTS (TABLE prepare.currency_rates)
       AND NOT EXISTS (TABLE prepare.meanings) AS is_unused \gset
\if :is_unused
    INSERT INTO prepare.ip_locations (first_ip, last_ip, country_code, latitude, longitude)
    SELECT '10.0.0.0'::inet + i * 256, '10.0.0.255'::inet + i * 256, any_of('FR', 'US', 'JP'), below(60), below(90)
    FROM generate_series(0, 65535) AS i;
    INSERT INTO prepare.currency_rates SELECT 'USD', date '2021-01-01' + i, 1 + i / 1e4 FROM generate_series(0, 1400) AS i;
    INSERT INTO prepare.meanings VALUES ('region', 'VALUES_MAPPING', 'FR', 'Europe'), ('region', 'VALUES_MAPPING', 'JP', 'Asia');
    ANALYZE prepare.ip_locations, prepare.currency_rates, prepare.meanings;
\endif

-- The table of a shape, made when it is first asked for.  A large one repeats the generated rows.
CREATE FUNCTION table_of(size int, is_wide boolean, is_typed boolean, is_ascii boolean, reads text[]) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
    list text := (SELECT string_agg(format(CASE WHEN is_typed OR is_text THEN '%I'
                                                WHEN name = 'shipped' THEN 'to_json(%I) ->> 0 AS shipped'
                                                ELSE '%I::text' END, name), ', ' ORDER BY attnum)
                  FROM columns WHERE is_wide OR name = ANY (reads));
    origin text := CASE WHEN is_ascii THEN 'ascii' ELSE 'other' END;
    made text := 't' || md5(concat(size, origin, list));
BEGIN
    IF to_regclass(made) IS NULL THEN
        EXECUTE format('CREATE UNLOGGED TABLE %I AS
                        SELECT (row_number() OVER ())::int AS id, %s
                        FROM generate_series(0, (%s - 1) / (SELECT max(id) FROM ascii)),
                             LATERAL (SELECT * FROM %I WHERE id > -generate_series OFFSET 0) AS copy LIMIT %3$s',
                       made, list, size, origin);
        EXECUTE format('ALTER TABLE %1$I ADD PRIMARY KEY (id); ANALYZE %1$I', made);
    END IF;
    RETURN made::regclass;
END
$$;

CREATE TABLE bare_scans (source regclass, reads text[], ms float8);

CREATE FUNCTION bare_ms(of_source regclass, of_reads text[]) RETURNS float8 LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO bare_scans
    SELECT of_source, of_reads, scan_ms(format('SELECT %s FROM %s', array_to_string(of_reads, ', '), of_source))
    WHERE NOT EXISTS (SELECT FROM bare_scans WHERE source = of_source AND reads = of_reads);
    SELECT ms FROM bare_scans WHERE source = of_source AND reads = of_reads;
END;

CREATE TABLE timing.survey (
    name text, size int, shape text, engine text, way text, ms float8, bare_ms float8, refusal text
);

-- A scan leaves out the columns that the step only passes on, as the bare scan does.
CREATE PROCEDURE survey(item cases, size int, is_wide boolean, is_typed boolean, is_ascii boolean, every_way boolean)
LANGUAGE plpgsql AS $$
DECLARE
    source regclass := table_of(size, is_wide, is_typed, is_ascii, item.reads);
    bare float8 := bare_ms(source, item.reads);
    shape text := concat_ws(' ', CASE WHEN is_wide THEN 'wide' ELSE 'narrow' END,
                            CASE WHEN is_typed THEN 'typed' ELSE 'text' END,
                            CASE WHEN is_ascii THEN 'ASCII' ELSE 'non-ASCII' END);
    engine text;
    outputs text;
    has_id boolean;
    way record;
BEGIN
    SELECT report.engine INTO engine FROM prepare.create_recipe('bench.timed', source, item.script) AS report;
    SELECT string_agg(quote_ident(attname), ', ')
               FILTER (WHERE attname = ANY (item.reads) OR attname NOT IN (SELECT name FROM columns UNION SELECT 'id')),
           bool_or(attname = 'id')
    INTO outputs, has_id
    FROM pg_attribute WHERE attrelid = 'bench.timed'::regclass;

    FOR way IN
        SELECT * FROM (VALUES
            ('scan', format('SELECT %s FROM bench.timed', outputs)),
            ('filter', CASE WHEN has_id THEN 'SELECT * FROM bench.timed WHERE id BETWEEN 500 AND 599' END),
            ('build', $q$SELECT prepare.build('bench.timed', 'bench.built')$q$),
            ('preview', format('SELECT prepare.preview(%L::regclass, %L::jsonb)', source, item.script)),
            ('preview', 'TABLE pg_temp.preview'),
            ('explain', format('SELECT prepare.explain(%L::regclass, %L::jsonb)', source, item.script)),
            ('profile', $q$SELECT prepare.profile('bench.timed')$q$)) AS ways (name, query)
        WHERE query IS NOT NULL AND (every_way OR name = 'scan')
    LOOP
        INSERT INTO survey
        VALUES (item.name, size, shape, engine, way.name,
                scan_ms(way.query, attempts => CASE WHEN every_way THEN 1 ELSE 2 END, enough_ms => 30), bare);
    END LOOP;
    DROP VIEW IF EXISTS bench.timed, pg_temp.preview;
    DROP TABLE IF EXISTS bench.built;
EXCEPTION WHEN OTHERS THEN
    INSERT INTO survey (name, size, shape, refusal) VALUES (item.name, size, shape, SQLERRM);
END
$$;

\set call 'SELECT format(''CALL survey(%L, %s, %L, %L, %L, %L)'', cases,'

:call 1000, flip, flip, flip, true) FROM cases, unnest('{t,f}'::boolean[]) AS flip \gexec

-- These take too long for more: a DataFrame for each row, and five rows of random cells for each.
DELETE FROM cases WHERE name IN ('PythonScript row', 'GenerateBigData');

:call :rows / 50, shape & 1 > 0, shape & 2 > 0, shape & 4 > 0, false) FROM cases, generate_series(0, 7) AS shape \gexec

:call :rows, true, true, true, false) FROM cases JOIN survey USING (name)
WHERE size = :rows / 50 AND shape = 'wide typed ASCII' AND ms * 1e6 / size < 1000 \gexec

:call :rows, false, false, false, true) FROM cases
WHERE name IN ('FillEmptyWithValue', 'RegexpExtractor', 'PythonUDF cell') \gexec

\if :is_unused
    TRUNCATE prepare.ip_locations, prepare.currency_rates, prepare.meanings;
\endif

-- "times_scan" is over the eight tables: the median, and the worst with its table.
SELECT format($$
CREATE VIEW timing.per_row AS
SELECT name, string_agg(DISTINCT engine, ', ') AS engine,
       round(percentile_cont(0.5) WITHIN GROUP (ORDER BY (ms - bare_ms) * 1e6 / size) FILTER (WHERE size = %1$s)) AS ns_over_scan,
       round((percentile_cont(0.5) WITHIN GROUP (ORDER BY ms / bare_ms) FILTER (WHERE size = %1$s))::numeric, 1) AS times_scan,
       round((max(ms / bare_ms) FILTER (WHERE size = %1$s))::numeric, 1) AS worst,
       (array_agg(shape ORDER BY ms / bare_ms DESC) FILTER (WHERE size = %1$s))[1] AS worst_table,
       round((max(ms / bare_ms) FILTER (WHERE size = %2$s AND shape = 'wide typed ASCII'))::numeric, 1) AS at_full_size,
       (SELECT round(min(peer_ms / prepare_ms)::numeric, 2) FROM results WHERE subject = name) AS faster_than_peer
FROM survey WHERE way = 'scan' AND size > 1000 GROUP BY name ORDER BY times_scan DESC NULLS LAST$$, :rows / 50, :rows) \gexec

CREATE VIEW timing.ways_in AS
SELECT way, size, count(*) AS runs, round((percentile_cont(0.5) WITHIN GROUP (ORDER BY ms))::numeric, 1) AS median_ms,
       round(max(ms)::numeric, 1) AS worst_ms, (array_agg(name ORDER BY ms DESC))[1] AS worst_case
FROM (SELECT name, size, shape, way, sum(ms) AS ms, count(*) OVER (PARTITION BY name, size, shape) AS ways
      FROM survey WHERE refusal IS NULL GROUP BY name, size, shape, way) AS totals
WHERE ways > 1 GROUP BY way, size ORDER BY size DESC, worst_ms DESC;

CREATE VIEW timing.not_run AS
SELECT name, count(*) AS runs, min(refusal) AS refusal FROM survey WHERE refusal IS NOT NULL GROUP BY name ORDER BY name;
