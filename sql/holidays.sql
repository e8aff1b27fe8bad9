-- HolidaysComputer, and the exclusions of DateDifference
\pset null '(null)'
\pset format unaligned
SET TimeZone = 'America/Los_Angeles';
SET DateStyle = 'ISO';
CREATE TEMP TABLE t (id serial, s text, country varchar(9) COLLATE "POSIX");
INSERT INTO t (s, country) VALUES ('2024-04-30T23:00:00.000Z', 'fr'), ('2024-04-30 23:00:00', 'FR'),
    ('2024-07-14', 'FR'), ('2024-07-05T02:00:00.000Z', 'US'), ('2024-07-05', 'SA'), ('2021-12-31', 'AE'),
    ('2022-01-07', 'AE'), ('2024-07-14', ''), ('férié', 'FR'), (NULL, NULL);

-- weekends need no data
SELECT try_step('t', 'HolidaysComputer', '{"inCol": "s", "outColPrefix": "h_", "calendar_id": "extract_from_column", "calendar_src": "country", "timezone_id": "use_preferred_timezone", "flagWeekends": true}');
SELECT * FROM result ORDER BY id;
-- holidays do, and the hint says which
SELECT engine, reason, hint FROM prepare.explain('t',
    prepare.step('HolidaysComputer', '{"inCol": "s", "calendar_id": "FR", "flagBankHolidays": true}')
    || prepare.step('DateDifference', '{"input1": "s", "compareTo": "NOW", "output": "n", "outputUnit": "DAYS", "excludeHolidays": true, "calendar_id": "us"}'));
SELECT prepare.sql('t', prepare.step('HolidaysComputer', '{"inCol": "s", "flagBankHolidays": true}'));

COPY prepare.holidays (calendar, day, name) FROM stdin (FORMAT csv);
FR,2024-05-01,Fête du Travail
FR,2024-05-01,Fête du Travail
FR,2024-05-01,"""May Day"""
FR,2024-07-14,Fête nationale
US,2024-07-04,Independence Day
US,2025-01-01,
\.
SELECT engine, reason FROM prepare.explain('t',
    prepare.step('HolidaysComputer', '{"inCol": "s", "calendar_id": "US", "flagBankHolidays": true, "flagSchoolHolidays": true}')
    || prepare.step('HolidaysComputer', '{"inCol": "s", "calendar_id": "FR", "flagSchoolHolidays": true}')
    || prepare.step('HolidaysComputer', '{"inCol": "s", "calendar_id": "DE", "flagBankHolidays": true}'));
INSERT INTO prepare.holidays VALUES ('FR', '2024-07-14', 'Été', 'school', 'B'), ('FR', '2024-07-14', 'Été', 'school', 'A');
-- a code in lower case would never be found
\set VERBOSITY terse
INSERT INTO prepare.holidays (calendar, day) VALUES ('fr', '2024-01-01');
\set VERBOSITY default

-- the zone decides the day of an instant; repeated holidays do not repeat rows
SELECT try_step('t', 'HolidaysComputer', '{"inCol": "s", "outColPrefix": "h_", "calendar_id": "FR", "timezone_id": "use_preferred_timezone", "flagBankHolidays": true, "flagSchoolHolidays": true, "flagWeekends": true, "extractReasons": true, "extractZones": true}'), columns_of('result');
SELECT * FROM result WHERE id IN (1, 2, 3, 9, 10) ORDER BY id;
-- a holiday that is added later counts at once
INSERT INTO prepare.holidays (calendar, day) VALUES ('FR', '2024-04-30');
SELECT s, h_bank, h_bank_reasons FROM result WHERE id = 2;
DELETE FROM prepare.holidays WHERE day = '2024-04-30';
-- each row's calendar; nothing is known of one that is not loaded
SELECT try_step('t', 'HolidaysComputer', '{"inCol": "s", "calendar_id": "extract_from_column", "calendar_src": "country", "timezone_id": "use_preferred_timezone", "flagBankHolidays": true}');
SELECT * FROM result ORDER BY id;
-- typed columns, to their limits
CREATE TEMP TABLE typed (id serial, d date, tz timestamptz);
INSERT INTO typed (d, tz) VALUES ('2024-05-01', '2024-05-01 00:30+00'), ('infinity', '-infinity'), ('5874897-12-31', '294276-12-31 23:59+00');
SELECT try('typed', prepare.step('HolidaysComputer', '{"inCol": "d", "outColPrefix": "d_", "calendar_id": "FR", "timezone_id": "-05:00", "flagBankHolidays": true, "flagWeekends": true}')
    || prepare.step('HolidaysComputer', '{"inCol": "tz", "outColPrefix": "tz_", "calendar_id": "FR", "timezone_id": "-05:00", "flagBankHolidays": true}'));
SELECT d, d_bank, d_weekend, tz_bank FROM result ORDER BY id;

-- exclusions take out time, and a holiday in a weekend only once
CREATE TEMP TABLE spans (id serial, a text, b text, country text DEFAULT 'FR');
INSERT INTO spans (a, b) VALUES ('2024-04-29', '2024-05-06'), ('2024-05-06', '2024-04-29'),
    ('2024-07-12 18:00:00', '2024-07-15 06:00:00'), ('2024-07-13 01:00:00', '2024-07-14 05:00:00'),
    ('2024-03-29T11:00:00Z', '2024-04-01T10:00:00Z'), ('2024-04-30T21:00:00Z', '2024-05-02'), ('x', '2024-01-01');
INSERT INTO spans (a, b, country) VALUES ('2024-07-01', '2024-07-08', 'us'), ('2024-07-01', '2024-07-08', 'DE');
SELECT '{"input1": "a", "compareTo": "COLUMN", "input2": "b", "outputUnit": "HOURS", "timezone_id": "Europe/Paris"}' AS base \gset
SELECT try('spans', prepare.step('DateDifference', :'base'::jsonb || '{"output": "weekends", "excludeWeekends": true}')
    || prepare.step('DateDifference', :'base'::jsonb || '{"output": "french", "excludeHolidays": true, "calendar_id": "FR"}')
    || prepare.step('DateDifference', :'base'::jsonb || '{"output": "own", "excludeWeekends": true, "excludeHolidays": true, "calendar_id": "extract_from_column", "calendar_src": "country"}'));
SELECT a, b, country, weekends, french, own FROM result ORDER BY id;

-- random spans agree with a count of their hours, across changes of the clocks and of the weekend
SELECT setseed(0.25);
CREATE TEMP TABLE random_spans AS
SELECT a, a + (random() * 1500)::int * interval '1 hour' AS b, calendar
FROM (SELECT timestamptz '2021-10-01 00:00+00' + (random() * 4500)::int * interval '1 hour' AS a,
             (ARRAY['FR', 'AE', 'SA'])[i % 3 + 1] AS calendar FROM generate_series(1, 60) AS i) AS starts;
INSERT INTO prepare.holidays (calendar, day)
SELECT calendar, date '2021-10-01' + (random() * 250)::int FROM random_spans;
SELECT try_step('random_spans', 'DateDifference', :'base'::jsonb || '{"output": "n", "excludeWeekends": true, "excludeHolidays": true, "calendar_id": "extract_from_column", "calendar_src": "calendar"}');
SELECT count(*) AS wrong FROM result AS r
WHERE n IS DISTINCT FROM (
    SELECT count(*) FROM generate_series(a, b - interval '1 hour', '1 hour') AS hour,
                         LATERAL (SELECT (hour AT TIME ZONE 'Europe/Paris')::date AS day) AS local
    WHERE extract(isodow FROM day) NOT IN (6, CASE WHEN calendar = 'SA' OR calendar = 'AE' AND day < '2022-01-01' THEN 5 ELSE 7 END)
      AND day NOT IN (SELECT day FROM prepare.holidays WHERE calendar = r.calendar COLLATE "C"));
SELECT prepare.working_difference(timestamp '4714-11-24 BC', timestamp '294276-12-31', '{}', '', true, 'day', 'UTC') AS all_time,
       prepare.working_difference('2024-01-01', '2024-01-08', '{2024-01-03, -infinity, infinity, 2024-01-03}', '', true, 'day', 'UTC') >= 0 AS unsorted;

-- everyone may read the table, and dumps keep its rows
SELECT has_table_privilege('public', 'prepare.holidays', 'SELECT') AS readable,
       'prepare.holidays'::regclass = ANY (extconfig) AS dumped
FROM pg_extension WHERE extname = 'prepare';
DELETE FROM prepare.holidays;
