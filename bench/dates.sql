-- Each date processor against the best hand-written SQL that gives the same rows.
SET TimeZone = 'UTC';
SELECT setseed(0.5) \gset

-- One cell of text in twenty is dirty.
CREATE TABLE moments AS
SELECT tz, tz::date AS day, (tz + random() * interval '900 days')::date AS later,
       extract(epoch FROM tz)::bigint * 1000 AS unix, random() < 0.05 AS is_dirty,
       (ARRAY['Europe/Paris', 'Asia/Tokyo', 'America/New_York'])[i % 3 + 1] AS zone
FROM (SELECT i, to_timestamp(1.5e9::int + (random() * 2e8)::int) AS tz
      FROM generate_series(1, :rows) AS i) AS instants;
CREATE TABLE iso_texts AS SELECT CASE WHEN is_dirty THEN 'n/a' ELSE to_char(tz, 'YYYY-MM-DD') END AS s FROM moments;
CREATE TABLE time_texts AS SELECT CASE WHEN is_dirty THEN 'n/a' ELSE to_char(tz, 'DD/MM/YYYY 12:MI:SS') END AS s FROM moments;
CREATE TABLE name_texts AS SELECT CASE WHEN is_dirty THEN 'n/a' ELSE to_char(tz, 'Mon DD, YYYY') END AS s FROM moments;
CREATE TABLE instants AS SELECT tz FROM moments;
CREATE TABLE zoned AS SELECT tz, zone FROM moments;
CREATE TABLE days AS SELECT day, later FROM moments;
CREATE TABLE unix_times AS SELECT unix FROM moments;
VACUUM ANALYZE iso_texts, time_texts, name_texts, instants, zoned, days, unix_times;

CREATE PROCEDURE compare_date_step(work text, source regclass, type text, params jsonb, peer_query text,
                                   target numeric DEFAULT 0.91)
LANGUAGE plpgsql AS $$
BEGIN
    CALL compare(type || ': ' || work, source, prepare.step(type, params), 'hand-written SQL', peer_query, target);
END
$$;

-- The peers' guards let 30 February through, so they do less than the steps.
CALL compare_date_step('yyyy-MM-dd', 'iso_texts', 'DateParser',
    '{"columns": ["s"], "formats": ["yyyy-MM-dd"], "outType": {"type": "dateonly"}}',
    $$SELECT CASE WHEN s ~ '^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$' THEN s::date END FROM iso_texts$$, 5);
CALL compare_date_step('with time, in a zone', 'time_texts', 'DateParser',
    '{"columns": ["s"], "formats": ["dd/MM/yyyy HH:mm:ss"], "timezone_id": "Europe/Paris"}',
    $$SELECT CASE WHEN s ~ '^(0[1-9]|[12]\d|3[01])/(0[1-9]|1[0-2])/\d{4} ([01]\d|2[0-3]):[0-5]\d:[0-5]\d$'
             THEN to_timestamp(s, 'DD/MM/YYYY HH24:MI:SS')::timestamp AT TIME ZONE 'Europe/Paris' END FROM time_texts$$, 5);
CALL compare_date_step('month names', 'name_texts', 'DateParser',
    '{"columns": ["s"], "formats": ["MMM dd, yyyy"], "outType": {"type": "dateonly"}}',
    $$SELECT CASE WHEN s ~ '^(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) (0[1-9]|[12]\d|3[01]), \d{4}$'
             THEN to_date(s, 'Mon DD, YYYY') END FROM name_texts$$);

CALL compare_date_step('UTC', 'instants', 'DateFormatter', '{"inCol": "tz", "format": "dd/MM/yyyy HH:mm"}',
    $$SELECT to_char(tz, 'DD/MM/YYYY HH24:MI') FROM instants$$);
CALL compare_date_step('each row''s zone', 'zoned', 'DateFormatter',
    '{"inCol": "tz", "format": "dd/MM/yyyy HH:mm", "timezone_id": "extract_from_column", "timezone_src": "zone"}',
    $$SELECT to_char(tz AT TIME ZONE zone, 'DD/MM/YYYY HH24:MI'), zone FROM zoned$$);
CALL compare_date_step('three fields', 'instants', 'DateComponentsExtractor',
    '{"column": "tz", "outYearColumn": "y", "outMonthColumn": "m", "outDayOfWeekColumn": "w"}',
    $$SELECT tz, date_part('year', tz)::bigint, date_part('month', tz)::bigint, date_part('isodow', tz)::bigint FROM instants$$);
CALL compare_date_step('milliseconds', 'unix_times', 'UNIXTimestampParser', '{"inCol": "unix", "milliseconds": true}',
    $$SELECT CASE WHEN unix BETWEEN -2e14::bigint AND 9e15::bigint THEN to_timestamp(unix / 1000::float8) END FROM unix_times$$);

CALL compare_date_step('days', 'days', 'DateDifference',
    '{"input1": "day", "compareTo": "COLUMN", "input2": "later", "output": "n", "outputUnit": "DAYS"}',
    $$SELECT day, CASE WHEN isfinite(day) AND isfinite(later) THEN (later - day)::bigint END, later FROM days$$);
CALL compare_date_step('hours to now', 'instants', 'DateDifference',
    '{"input1": "tz", "compareTo": "NOW", "output": "n", "outputUnit": "HOURS"}',
    $$SELECT tz, CASE WHEN isfinite(tz) THEN trunc(date_part('epoch', now() - tz) / 3600)::bigint END FROM instants$$);
CALL compare_date_step('weekdays', 'days', 'DateDifference',
    '{"input1": "day", "compareTo": "COLUMN", "input2": "later", "output": "n", "outputUnit": "DAYS", "excludeWeekends": true}',
    $$SELECT day, CASE WHEN isfinite(day) AND isfinite(later) THEN
                 ((later - '0001-01-01') / 7 * 5 + least((later - '0001-01-01') % 7, 5)
                  - (day - '0001-01-01') / 7 * 5 - least((day - '0001-01-01') % 7, 5))::bigint END, later FROM days$$);
CALL compare_date_step('days', 'days', 'DateIncrement', '{"inCol": "day", "datePart": "DAY", "increment": 30}',
    $$SELECT CASE WHEN day < '294276-01-01' THEN day + 30 END, later FROM days$$);
CALL compare_date_step('months', 'instants', 'DateIncrement', '{"inCol": "tz", "datePart": "MONTH", "increment": 3}',
    $$SELECT CASE WHEN tz < '294276-01-01' THEN tz + interval '3 months' END FROM instants$$);
CALL compare_date_step('month', 'instants', 'DateTruncate', '{"inCol": "tz", "datePart": "MONTH"}',
    $$SELECT date_trunc('month', tz) FROM instants$$);

CALL compare_date_step('range', 'instants', 'FilterOnDate',
    '{"columns": ["tz"], "action": "KEEP_ROW", "min": "2019-01-01", "max": "2021-01-01"}',
    $$SELECT tz FROM instants WHERE tz BETWEEN '2019-01-01' AND '2021-01-01'$$);
CALL compare_date_step('relative', 'instants', 'FilterOnDate',
    '{"columns": ["tz"], "action": "KEEP_ROW", "filterType": "RELATIVE", "part": "YEAR", "option": {"last": 100}}',
    $$SELECT tz FROM instants WHERE tz >= (SELECT date_trunc('year', now()) - interval '100 years')
                                AND tz < (SELECT date_trunc('year', now()))$$);
CALL compare_date_step('weekday', 'instants', 'FlagOnDate',
    '{"columns": ["tz"], "filterType": "PART", "part": "DAY_OF_WEEK", "values": ["6", "7"], "flagColumn": "f"}',
    $$SELECT tz, CASE WHEN date_part('isodow', tz) IN (6, 7) THEN 1::bigint END FROM instants$$);

-- In one transaction, so that nobody else sees this calendar.
BEGIN;
INSERT INTO prepare.holidays (calendar, day) SELECT 'BENCH', date '2000-01-01' + i * 33 FROM generate_series(1, 400) AS i;
CALL compare_date_step('bank and weekend', 'days', 'HolidaysComputer',
    '{"inCol": "day", "calendar_id": "BENCH", "flagBankHolidays": true, "flagWeekends": true}',
    $$SELECT day, day IN (SELECT day FROM prepare.holidays WHERE calendar = 'BENCH' AND kind = 'bank'),
             date_part('isodow', day) > 5, later FROM days$$);
DELETE FROM prepare.holidays WHERE calendar = 'BENCH';
COMMIT;
