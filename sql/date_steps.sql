-- Parsing, formatting, taking apart and computing with dates
\pset null '(null)'
\pset format unaligned
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';
CREATE TEMP TABLE raw (id serial, s text, zone text);
INSERT INTO raw (s, zone) VALUES ('05/07/2024 10:00', 'Asia/Tokyo'), ('2 janvier 2024', '+02:00'),
    ('05/07/2024 10:00', 'Nowhere'), ('31/02/2024 10:00', 'UTC'), (' ', NULL), ('', ''), (NULL, 'UTC');
CREATE DOMAIN pg_temp.moment AS timestamptz;
CREATE TEMP TABLE t (id serial, s varchar(40), d date, ts timestamp, tz pg_temp.moment, n text);
INSERT INTO t (s, d, ts, tz, n) VALUES
    ('2024-01-31', '2024-01-31', '2024-03-31 02:30', '2024-03-30 23:30:00.25+00', '1'),
    ('2022-12-31T20:00:00.000Z', '2021-01-03', '1969-12-31 23:59:58.5', '2022-12-31 20:00+00', '-2.9'),
    ('2024-05-17 09:30:00', '5874897-12-31', '294276-12-31 23:59:59', '4714-11-24 00:00+00 BC', 'x'),
    ('été', 'infinity', '-infinity', 'infinity', '1'),
    ('', NULL, NULL, NULL, NULL),
    ('2024-01-31', '2024-01-31', NULL, NULL, '1e300');

-- DateParser: the first pattern that fits, read in the zone
SELECT try_step('raw', 'DateParser', '{"columns": ["s"], "formats": ["dd/MM/yyyy HH:mm", "d MMMM yyyy"], "timezone_id": "Europe/Paris", "outCol": "d"}'), columns_of('result');
SELECT s, d FROM result ORDER BY id;
-- in place, with each row's zone
SELECT try_step('raw', 'DateParser', '{"columns": ["s"], "formats": ["dd/MM/yyyy HH:mm", "d MMMM yyyy"], "timezone_id": "extract_from_column", "timezone_src": "zone"}');
SELECT s, zone FROM result ORDER BY id;
-- zoneless types keep the wall clock; several columns work in place
SELECT try_step('raw', 'DateParser', '{"appliesTo": "COLUMNS", "columns": ["s", "id"], "formats": ["dd/MM/yyyy HH:mm", "D"], "timezone_id": "Asia/Tokyo", "outCol": "unused", "outType": {"name": "out", "type": "datetimenotz"}}'), columns_of('result');
SELECT id, s FROM result ORDER BY id LIMIT 2;
-- typed dates are converted, whatever the pattern
SELECT try_step('t', 'DateParser', '{"columns": ["d", "ts", "tz"], "formats": ["MM/dd/yyyy"], "timezone_id": "Europe/Paris"}');
SELECT d, ts, tz FROM result ORDER BY id;
SELECT try_step('t', 'DateParser', '{"columns": ["d", "ts", "tz"], "formats": ["MM/dd/yyyy"], "outType": {"type": "dateonly"}}');
SELECT d, ts, tz FROM result ORDER BY id;
-- a whole float or numeric is read with or without its ".0", by the step and by a formula
CREATE TEMP TABLE digits (id int, f float8, n numeric(10, 2));
INSERT INTO digits VALUES (1, 20240309, 20240309), (2, 20240309.5, 'NaN'), (3, 2019, NULL);
SELECT try('digits', prepare.formula('by_formula', 'asDateOnly(f, "yyyy.0", "yyyyMMdd")')
    || prepare.step('DateParser', '{"columns": ["f", "n"], "formats": ["yyyy.0", "yyyyMMdd"], "outType": {"type": "dateonly"}}'));
TABLE result ORDER BY id;

-- a two-digit year follows the clock, and the report says so
CREATE TEMP VIEW years AS SELECT n, to_char(now() + n * interval '1 year', 'YY') AS s FROM unnest('{-80, 19}'::int[]) AS n;
SELECT reason ~ 'the clock' AS varies FROM prepare.explain('years', prepare.step('DateParser', '{"columns": ["s"], "formats": ["yy"]}'));
SELECT try_step('years', 'DateParser', '{"columns": ["s"], "formats": ["yy"]}');
SELECT n, extract(year FROM s) - extract(year FROM now()) AS years_away FROM result ORDER BY n;
-- the zone of an IP address needs reference data
SELECT engine FROM prepare.explain('raw', prepare.step('DateParser', '{"columns": ["s"], "formats": ["y"], "timezone_id": "extract_from_ip", "timezone_src": "zone"}'));
BEGIN;
INSERT INTO prepare.ip_locations (first_ip, last_ip, timezone) VALUES ('192.0.2.0', '192.0.2.255', 'Asia/Tokyo');
UPDATE raw SET zone = '192.0.2.7' WHERE id = 1;
SELECT try_step('raw', 'DateParser', '{"columns": ["s"], "formats": ["dd/MM/yyyy HH:mm"], "timezone_id": "extract_from_ip", "timezone_src": "zone"}');
SELECT s, zone FROM result WHERE id IN (1, 3) ORDER BY id;
ROLLBACK;
-- mistakes are found before any row is read
SELECT prepare.sql('raw', prepare.step('DateParser', '{"columns": ["s"], "formats": ["yyyy-MM-ddTHH"]}'));
SELECT prepare.sql('raw', prepare.step('DateParser', '{"columns": ["s"], "formats": [""]}'));
SELECT prepare.sql('raw', prepare.step('DateParser', '{"columns": ["s"], "formats": ["y"], "timezone_id": "Europe/Pariss"}'));
SELECT prepare.sql('raw', prepare.step('DateFormatter', '{"inCol": "s", "format": "y", "lang": "klingon"}'));

-- a pattern written for to_char() or strftime() draws a warning
SELECT try_step('raw', 'DateParser', '{"columns": ["s"], "formats": ["DD/MM/YYYY", "dd/mm/yyyy", "yyyy-DDD", "mm:ss", "d H:m"]}');
SELECT try_step('raw', 'DateFormatter', '{"inCol": "s", "format": "%Y-%M"}');

-- DateFormatter: only instants are shifted; other cells stay in place, and leave a new column empty
SELECT try('t', prepare.step('DateFormatter', '{"inCol": "s", "outCol": "new", "format": "EEEE d MMMM yyyy HH''h''", "lang": "fr_FR", "timezone_id": "Asia/Tokyo"}')
    || prepare.step('DateFormatter', '{"inCol": "s", "format": "dd/MM/yy"}')
    || prepare.step('DateFormatter', '{"inCol": "d", "format": "dd/MM/yy"}'));
SELECT s, new, d FROM result ORDER BY id;

-- DateComponentsExtractor: a fixed order, and no time in a plain date
SELECT try_step('t', 'DateComponentsExtractor', '{"column": "s", "timezone_id": "Asia/Tokyo", "outTimestampColumn": "unix", "outDayOfWeekColumn": "dow", "outYearColumn": "y", "outDayColumn": "", "outHourColumn": "h"}'), columns_of('result');
SELECT s, y, dow, h, unix FROM result ORDER BY id;
SELECT try_step('t', 'DateComponentsExtractor', '{"column": "ts", "outMonthColumn": "mo", "outWeekYearColumn": "wy", "outWeekOfYearColumn": "w", "outDayColumn": "dd", "outMinuteColumn": "mi", "outSecondColumn": "ss", "outMSColumn": "ms", "outTimestampColumn": "unix"}');
SELECT ts, mo, wy, w, dd, mi, ss, ms, unix FROM result WHERE id < 5 ORDER BY id;

-- UNIXTimestampParser: whole numbers of any type
CREATE TEMP TABLE counts (id serial, s text, i int, f float8, x numeric);
INSERT INTO counts (s, i, f, x) VALUES ('86400500', -2147483648, 1.7e9, 5.00), ('-1', 0, 1.5, 1e30),
    ('1.0', NULL, 'NaN', 'NaN'), ('9223372036854775807', NULL, '-Infinity', 0.5), (' 1', NULL, 8e18, NULL);
SELECT try('counts', prepare.step('UNIXTimestampParser', '{"inCol": "s", "milliseconds": true}')
    || prepare.step('UNIXTimestampParser', '{"inCol": "i"}') || prepare.step('UNIXTimestampParser', '{"inCol": "f"}')
    || prepare.step('UNIXTimestampParser', '{"inCol": "x", "outCol": "y"}'));
SELECT s, i, f, y FROM result ORDER BY id;

-- DateIncrement and DateTruncate, on each kind of column
CREATE FUNCTION pg_temp.on_each(type text, params jsonb, columns text[] DEFAULT '{s, d, ts, tz}') RETURNS jsonb LANGUAGE sql
AS $$ SELECT jsonb_agg(prepare.step(type, params || jsonb_build_object('inCol', c))->0) FROM unnest(columns) AS c $$;
SELECT try('t', pg_temp.on_each('DateIncrement', '{"datePart": "MONTH", "incrementBy": "STATIC", "increment": 1}')), columns_of('result');
SELECT s, d, ts, tz FROM result ORDER BY id;
SELECT try('t', pg_temp.on_each('DateIncrement', '{"datePart": "DAY", "increment": 1}'));
SELECT s, d, ts, tz FROM result WHERE id < 5 ORDER BY id;
SELECT try('t', pg_temp.on_each('DateIncrement', '{"datePart": "HOUR", "increment": -1.9}'));
SELECT s, d, ts, tz FROM result WHERE id < 5 ORDER BY id;
SELECT try('t', pg_temp.on_each('DateIncrement', '{"datePart": "QUARTER", "incrementBy": "COLUMN", "valueCol": "n"}'));
SELECT n, s, d FROM result ORDER BY id;
SELECT try('t', pg_temp.on_each('DateTruncate', '{"datePart": "MONTH"}'));
SELECT s, d, ts, tz FROM result ORDER BY id;
SELECT try_step('t', 'DateTruncate', '{"inCol": "s", "outCol": "hour", "datePart": "HOUR"}');
SELECT s, hour FROM result WHERE id < 6 ORDER BY id;
SELECT prepare.sql('t', prepare.step('DateTruncate', '{"inCol": "d", "datePart": "HOUR"}'));

-- DateDifference: complete units from input1 to the end, which may be of another kind
SELECT try('t', prepare.step('DateDifference', '{"input1": "s", "compareTo": "COLUMN", "input2": "tz", "output": "hours", "outputUnit": "HOURS"}')
    || prepare.step('DateDifference', '{"input1": "s", "compareTo": "DATE", "refDate": "2024-02-29", "input2": "stale", "output": "months", "outputUnit": "MONTHS", "reverse": true}')
    || prepare.step('DateDifference', '{"input1": "d", "compareTo": "DATE", "refDate": "2024-02-29", "output": "days", "outputUnit": "DAYS"}')), columns_of('result');
SELECT s, months, hours, d, days FROM result ORDER BY id;
CREATE TEMP VIEW recent AS SELECT now() - interval '36 hours' AS tz;
SELECT reason ~ 'the clock' AS varies FROM prepare.create_recipe('pg_temp.age', 'recent', prepare.step('DateDifference', '{"input1": "tz", "compareTo": "NOW", "output": "days", "outputUnit": "DAYS"}'));
SELECT days FROM age;
SELECT prepare.sql('t', prepare.step('DateDifference', '{"input1": "d", "compareTo": "DATE", "refDate": "29/02/2024", "output": "n", "outputUnit": "DAYS"}'));

-- no setting changes a result, whether a recipe is made or read under it
SELECT pg_temp.on_each('DateIncrement', '{"datePart": "DAY", "increment": 1}')
    || prepare.step('DateDifference', '{"input1": "d", "compareTo": "COLUMN", "input2": "tz", "output": "hours", "outputUnit": "HOURS"}')
    || prepare.step('DateComponentsExtractor', '{"column": "tz", "outDayColumn": "day"}')
    || prepare.step('DateFormatter', '{"inCol": "tz", "outCol": "text", "format": "d/M HH z", "timezone_id": "EST"}')
    || prepare.step('DateParser', '{"columns": ["d", "ts"], "formats": ["y"]}')
    || pg_temp.on_each('DateTruncate', '{"datePart": "DAY"}') AS script \gset
SELECT try('t', :'script') IS NOT NULL AS made;
CREATE TEMP TABLE before AS TABLE result;
SET TimeZone = 'Europe/Paris';
SET DateStyle = 'SQL, DMY';
SET IntervalStyle = 'sql_standard';
SET timezone_abbreviations = 'Australia';
SET search_path = '';
SELECT public.try('t', :'script') IS NOT NULL AS made;
SELECT count(*) AS differing FROM (TABLE result EXCEPT TABLE before) AS d;
