-- FilterOnDate and FlagOnDate
\pset null '(null)'
\pset format unaligned
SET TimeZone = 'Pacific/Auckland';
SET DateStyle = 'German';
CREATE TEMP TABLE t (id serial, s text, d date, ts timestamp, tz timestamptz);
INSERT INTO t (s, d, ts, tz) VALUES
    ('2023-12-31T22:30:00.000Z', '2023-12-31', '2023-12-31 22:30', '2023-12-31 22:30+00'),
    ('2023-12-31T23:30:00.000Z', '2024-01-01', '2023-12-31 23:30', '2023-12-31 23:30+00'),
    ('2023-12-31 23:30:00', '2024-01-02', '2024-01-01 00:00', '2024-01-01 00:00+00'),
    ('2024-02-10', '2024-02-10', '2024-02-10 00:30', '2024-02-10 00:30+00'),
    ('10/02/2024', 'infinity', 'infinity', '-infinity'),
    ('', NULL, NULL, NULL),
    (' ', '5874897-12-31', NULL, NULL);

-- The rows that a filter keeps, for each kind of column.
CREATE FUNCTION pg_temp.kept(params jsonb, source regclass DEFAULT 't')
RETURNS TABLE (col text, ids text) LANGUAGE plpgsql AS $$
BEGIN
    FOREACH col IN ARRAY '{s, d, ts, tz}'::text[] LOOP
        EXECUTE format('SELECT string_agg(id::text, '' '' ORDER BY id) FROM (%s) AS r',
            prepare.sql(source, prepare.step('FilterOnDate',
                jsonb_build_object('columns', ARRAY[col], 'action', 'KEEP_ROW') || params))) INTO ids;
        RETURN NEXT;
    END LOOP;
END
$$;

-- instants meet a bound in the zone, and zoneless dates as it is written
SELECT * FROM pg_temp.kept('{"filterType": "RANGE", "min": "2024-01-01T00:00:00.000", "timezone_id": "Europe/Paris"}');
-- Z means UTC; bounds are included, and are moments
SELECT * FROM pg_temp.kept('{"min": "2023-12-31T23:30:00.000Z", "max": "2024-02-10T00:00:00.000Z", "timezone_id": "Asia/Tokyo"}');
-- with no bounds, any date matches
SELECT * FROM pg_temp.kept('{"min": "", "max": ""}');
-- removing keeps empty cells, unless they are included
SELECT * FROM pg_temp.kept('{"max": "2024-01-01", "action": "REMOVE_ROW"}');
SELECT * FROM pg_temp.kept('{"max": "2024-01-01", "action": "REMOVE_ROW", "includeEmptyValues": true}');

-- fields are compared as numbers, in UTC
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "YEAR", "values": ["2023", "1999"], "timezone_id": "Asia/Tokyo"}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "YEAR", "values": ["2024", "999999999"]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "MONTH_OF_YEAR", "values": ["02", 3]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "WEEK_OF_YEAR", "values": ["52"]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "DAY_OF_WEEK", "values": ["1"]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "HOUR_OF_DAY", "values": ["0"]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "INDIVIDUAL", "values": ["2023-12-31", "2024-01-02"]}');
SELECT * FROM pg_temp.kept('{"filterType": "PART", "part": "DAY_OF_MONTH", "values": []}');
SELECT try_step('t', 'FlagOnDate', '{"columns": ["s", "d"], "booleanMode": "OR", "filterType": "PART", "part": "QUARTER_OF_YEAR", "values": ["4"], "flagColumn": "f"}'), columns_of('result');
SELECT id, f FROM result ORDER BY id LIMIT 4;
SELECT prepare.sql('t', prepare.step('FlagOnDate', '{"columns": ["d"], "filterType": "PART", "values": ["May"], "flagColumn": "f"}'));
SELECT prepare.sql('t', prepare.step('FlagOnDate', '{"columns": ["d"], "min": "soon", "flagColumn": "f"}'));

SELECT try_step('t', 'FlagOnDate', '{"columns": ["d"], "filterType": "RELATIVE", "option": {"lats": 3}, "flagColumn": "f"}');

-- relative periods: each id is the number of months from the current one
CREATE TEMP VIEW months AS
SELECT id, prepare.to_text(ts) AS s, ts::date AS d, ts, ts AT TIME ZONE 'UTC' AS tz
FROM generate_series(-3, 3) AS id,
     LATERAL (SELECT date_trunc('month', now() AT TIME ZONE 'UTC') + id * interval '1 month' AS ts) AS m;
SELECT option, array_agg(DISTINCT ids) AS kept_by_every_column
FROM unnest(ARRAY['{"option": {"last": 2}}', '{"option": {"last": 1, "next": 2}}',
    '{"option": {"last": 1, "next": 1, "containsCurrentDatePart": true}}',
    '{"option": {"last": 1, "next": 1, "isUntilNow": true}}', '{"option": {}}',
    '{"option": {"last": 9000000000000000000, "next": 9000000000000000000}}',
    '{"option": "THIS", "relativeMin": 1}', '{"option": "TO"}', '{"option": "LAST", "relativeMin": 2}',
    '{"option": "NEXT", "relativeMax": 2}']::jsonb[]) WITH ORDINALITY AS o (option, n),
     pg_temp.kept(option || '{"filterType": "RELATIVE", "part": "MONTH_OF_YEAR"}', 'months')
GROUP BY n, option ORDER BY n;
-- the last period of each length ends just before the current one
CREATE TEMP TABLE edges (id int, s text, d date, ts timestamp, tz timestamptz);
BEGIN;
INSERT INTO edges (id, ts)
SELECT n * 10 + back, date_trunc(unit, now() AT TIME ZONE 'UTC') - back * interval '1 ms'
FROM unnest('{year, quarter, week, day, hour}'::text[]) WITH ORDINALITY AS u (unit, n), generate_series(0, 1) AS back;
SELECT part, ids ~ (n || '1') AND ids !~ (n || '0') AS ends_there
FROM unnest('{YEAR, QUARTER_OF_YEAR, WEEK_OF_YEAR, DAY_OF_WEEK, HOUR_OF_DAY}'::text[]) WITH ORDINALITY AS p (part, n),
     pg_temp.kept(jsonb_build_object('filterType', 'RELATIVE', 'part', part, 'option', '{"last": 1}'::jsonb), 'edges')
WHERE col = 'ts' ORDER BY n;
COMMIT;
SELECT engine, reason FROM prepare.explain('t', prepare.step('FilterOnDate', '{"columns": ["tz"], "action": "KEEP_ROW", "filterType": "RELATIVE", "option": "THIS"}'));

-- ranges reach indexes and prune partitions
CREATE TEMP TABLE events (d date, tz timestamptz) PARTITION BY RANGE (d);
CREATE TEMP TABLE events_old PARTITION OF events FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
CREATE TEMP TABLE events_new PARTITION OF events FOR VALUES FROM ('2020-01-01') TO (MAXVALUE);
CREATE INDEX ON events (tz);
SET enable_seqscan = off;
SET jit = off;
CREATE FUNCTION pg_temp.plan(params jsonb, OUT reads_old boolean, OUT uses_index boolean) LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) '
        || prepare.sql('events', prepare.step('FilterOnDate', params || '{"action": "KEEP_ROW"}')) INTO plan;
    reads_old := plan @? '$.** ? (@."Relation Name" == "events_old" && @."Actual Loops" > 0)';
    uses_index := plan @? '$.**."Index Cond"';
END
$$;
SELECT params, NOT (pg_temp.plan(params || '{"columns": ["d"]}')).reads_old AS prunes,
       (pg_temp.plan(params || '{"columns": ["tz"]}')).uses_index
FROM unnest(ARRAY['{"min": "2024-01-01T12:00", "timezone_id": "Europe/Paris"}',
    '{"filterType": "PART", "part": "YEAR", "values": ["2021", "2024"]}',
    '{"filterType": "PART", "part": "INDIVIDUAL", "values": ["2024-01-01"]}',
    '{"filterType": "RELATIVE", "part": "MONTH_OF_YEAR", "option": {"last": 3}}']::jsonb[]) AS params;
