-- The SQL functions on dates
\pset null '(null)'
\pset format unaligned
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';

-- the standard forms, and near misses
SELECT cell, prepare.to_timestamptz(cell), prepare.to_date(cell)
FROM unnest(ARRAY['2024-03-09', '2024-03-09 14:05:00', '2024-03-09 14:05:00.1234567',
    '2024-03-09T14:05:00.000Z', '2024-03-09T00:05:00+0200', '2024-03-09T23:05-03:30',
    '2024-03-09 14:05:00+01', 'Sat, 09 Mar 2024 14:05:00 GMT', '9 mar 2024 22:05 EST',
    '2024-03-09T14:05:00', '2024-03-09 14:05', '2024-3-9', '2023-02-29', '2024-03-09 24:00:00',
    '2024-03-09 14:05:00.', ' 2024-03-09', '2024-03-09 ', '２０２４-03-09', 'infinity', '', NULL]) AS cell;

-- digits: padding is optional, the whole text counts, and impossible dates fail
CREATE FUNCTION pg_temp.parse(pattern text, VARIADIC cells text[])
RETURNS TABLE (cell text, instant timestamptz) LANGUAGE sql
AS 'SELECT cell, prepare.parse_timestamptz(cell, pattern) FROM unnest(cells) AS cell';
SELECT * FROM pg_temp.parse('dd/MM/yyyy', '07/03/2024', '7/3/2024', '7/3/70', '30/02/2024',
    '0/3/2024', '7/13/2024', '7/3/2024 ', '007/3/2024', '7/3/-43', '7/3/294276', '7/3/294277',
    '7/3/999999999', '7/3/-999999999', '7/3/', 'é', '');
-- a number before another takes its letters, or else all that its field can have
SELECT * FROM pg_temp.parse('yyyyMMddHHmm', '202403091405', '20240309140', '2024030914');
SELECT * FROM pg_temp.parse('Hmm', '930', '1030', '2460');
-- missing fields
SELECT * FROM pg_temp.parse('yyyy-MM', '2024-03')
UNION ALL SELECT * FROM pg_temp.parse('dd/MM', '29/02')
UNION ALL SELECT * FROM pg_temp.parse('yyyy/HH/mm', '2024/03/09');
-- of a repeated field the last wins; digits and quoted letters are literals
SELECT * FROM pg_temp.parse('yyyy-mm-dd''T''HH:mm:ss.000', '2024-03-09T14:05:06.000')
UNION ALL SELECT * FROM pg_temp.parse('h ''o''''clock'' yyyy年', '5 O''Clock 2024年');
-- a fraction keeps milliseconds
SELECT * FROM pg_temp.parse('ss.SSS', '01.5', '01.123', '01.1239999999999999999999', '01.', '60.0');
-- the clocks of 12 and 24 hours
SELECT * FROM pg_temp.parse('h:mm a', '12:00 AM', '12:00 pm', '1:00 PM', '0:00 AM', '13:00 PM')
UNION ALL SELECT * FROM pg_temp.parse('h', '12')
UNION ALL SELECT * FROM pg_temp.parse('K a', '0 PM', '12 PM')
UNION ALL SELECT * FROM pg_temp.parse('k', '24', '0');
-- names, short or full, in any case, in English or French; a wrong weekday is impossible
SELECT * FROM pg_temp.parse('d MMM yyyy', '9 MARCH 2024', '9 mar 2024', '9 mars 2024',
    '9 AOÛT 2024', '9 févr. 2024', '9 Marc 2024', '9 März 2024')
UNION ALL SELECT * FROM pg_temp.parse('MMM. d', 'Oct. 9')
UNION ALL SELECT * FROM pg_temp.parse('EEE d/M/y', 'Saturday 9/3/2024', 'sam. 9/3/2024', 'Mon 9/3/2024');
SELECT prepare.parse_date('9 MÄRZ 2024', 'd MMMM y', 'de_DE') AS german,
       prepare.parse_date('9 марта 2024', 'd MMMM y', 'ru') AS declined,
       prepare.parse_date('Март 2024', 'MMMM y', 'ru') AS alone,
       prepare.parse_date('9 mars 2024', 'd MMMM y', 'en_US') AS not_english;
-- weeks, days of the year and eras
SELECT * FROM pg_temp.parse('xxxx-''W''ww-e', '2020-W53-7', '2021-W53-1', '2025-W01-1', '2025-W01-8')
UNION ALL SELECT * FROM pg_temp.parse('yyyy-ww', '2021-01')
UNION ALL SELECT * FROM pg_temp.parse('yyyy-DDD', '2024-366', '2023-366')
UNION ALL SELECT * FROM pg_temp.parse('yyyy-MM W e', '2024-03 2 1', '2024-03 1 1')
UNION ALL SELECT * FROM pg_temp.parse('Y G', '44 BC', '44 AD', '0 AD')
UNION ALL SELECT * FROM pg_temp.parse('CC yy', '18 24');
-- two digits are one of the hundred years from first_year; other lengths stand for themselves
SELECT cell, prepare.parse_date(cell, 'yy'), prepare.parse_date(cell, 'yy', first_year => 1947)
FROM unnest(ARRAY['46', '47', '69', '70', '2024', '5']) AS cell;
SELECT prepare.first_short_year() = extract(year FROM now()) - 80 AS follows_the_clock,
       prepare.parse_date('24', 'yy', first_year => -2147483648) AS out_of_range;

-- a zone in the text beats the argument
SELECT cell, prepare.parse_timestamptz(cell, pattern, zone => 'Asia/Tokyo'),
       prepare.parse_timestamp(cell, pattern), prepare.parse_date(cell, pattern)
FROM (VALUES ('2024 01', 'y HH'), ('2024 01+0200', 'y HHZ'), ('2024 01-02:30', 'y HHZZ'),
             ('2024 01Z', 'y HHZ'), ('2024 01 PST', 'y HH z'), ('2024 01 CET', 'y HH z'),
             ('America/Port-au-Prince-2024', 'ZZZ-y')) AS cases (cell, pattern);
-- a skipped time fails, and a repeated one is the earlier instant
SELECT cell, prepare.parse_timestamptz(cell, 'y-M-d H:m', zone => 'Europe/Paris')
FROM unnest(ARRAY['2024-3-31 1:59', '2024-3-31 2:00', '2024-3-31 3:00', '2024-10-27 2:30',
                  '2024-10-27 3:00']) AS cell;
-- offsets are east of Greenwich; POSIX rules, abbreviations and other files are no zones
SELECT zone, prepare.to_local_time('2024-07-01T12:00:00Z', zone)
FROM unnest(ARRAY['utc', 'EUROPE/paris', 'Asia/Calcutta', '+02:00', '-0330', 'UTC+2', 'Etc/GMT+2',
    'EST5EDT', '+19:00', 'junk5', 'PDT', 'Europe', 'localtime', 'right/UTC', '../UTC', 'é', '',
    repeat('x', 64)]) AS zone;

-- the zone may change with each row, to and from one that does not exist
SELECT zone, prepare.format_date('2024-07-01T12:00:00Z', 'HH', zone => zone), prepare.date_field('2024-07-01T12:00:00Z', 'hour', zone)
FROM unnest(ARRAY['', '+02', '+03', '+0x', '+03', repeat('x', 64), '+03']) AS zone;

-- every letter
SELECT pattern, prepare.format_date('2024-12-30T23:05:06.007008Z', pattern, zone => 'Europe/Paris')
FROM unnest(ARRAY['G C y yy yyyyy Y x', 'M MM MMM MMMM LLL', 'w W F D d e u E EEEE', 'a H k K h m ss',
    'S SSS SSSSSS SSSSSSSS', 'Z ZZ ZZZ z X XX XXX', '''at'' h ''''é''''']) AS pattern;
SELECT prepare.format_date('2024-08-09', 'EEE EEEE d MMM MMMM G', 'fr_FR') AS french,
       prepare.format_date('2024-03-09', 'EEEE d MMMM', 'de') AS german,
       prepare.format_date('2024-03-09', 'd MMMM y', 'fa_IR') ~ '^9 .* 2024$' AS gregorian,
       prepare.format_date('2024-07-09T00:00:00Z', 'zzzz', zone => 'America/New_York') AS long_zone,
       prepare.format_date('2024-03-09 14:05:00', 'HH:mm XXX', zone => 'Asia/Tokyo') AS not_shifted,
       prepare.format_date(date '0044-03-15 BC', 'y Y G') AS early;

-- a bad pattern, language, field, unit or type is an error
SELECT prepare.parse_date('x', 'yyyy-MM-ddTHH');
SELECT prepare.parse_date('x', 'yyyy XXX');
SELECT prepare.parse_date('x', '');
SELECT prepare.format_date('x', 'y', 'xx_YY');
SELECT prepare.date_field('x', 'era');
SELECT prepare.date_add('x', 1, 'fortnight');
SELECT prepare.date_truncate(5, 'day');

-- months end on their last day, and text keeps its kind of date
SELECT cell, prepare.date_add(cell, 1, 'month'), prepare.date_add(cell, -1, 'hour'),
       prepare.date_truncate(cell, 'week'), prepare.date_field(cell, 'hour')
FROM unnest(ARRAY['2024-01-31', '2024-01-31 10:00:00', '2024-01-31T23:00:00-02:00', 'x']) AS cell;
SELECT a, b, prepare.date_difference(a, b, 'month') AS months,
       prepare.date_difference(b, a, 'month') AS back, prepare.date_difference(b, a, 'day') AS days
FROM (VALUES ('2024-01-31', '2024-02-29'), ('2024-01-31', '2024-02-28'),
             ('2024-01-15 12:00:00', '2024-02-15')) AS pairs (a, b);
SELECT day, prepare.date_field(day, 'us_week') AS us, prepare.date_field(day, 'us_week_of_month') AS us_month,
       prepare.date_field(day, 'iso_week_of_month') AS iso_month
FROM unnest('{2021-01-02, 2021-01-03, 2021-01-04, 2021-12-26, 2020-06-17}'::date[]) AS day;

-- nothing raises at the ends of time
SELECT t, prepare.date_add(t, 1, 'second') AS later, prepare.date_add(t, -1, 'month') AS earlier,
       prepare.date_add(t, 9223372036854775807, 'week') AS far, prepare.date_truncate(t, 'year') AS year,
       prepare.date_field(t, 'iso_year') AS iso, prepare.format_date(t, 'y', zone => 'Asia/Tokyo') AS tokyo,
       prepare.date_difference(timestamp '4714-11-24 BC', t, 'second') AS seconds
FROM unnest('{-infinity, 4714-11-24 00:00 BC, 294276-12-31 23:59:59.999999, infinity}'::timestamptz[]) AS t;
SELECT prepare.date_field(date '5874897-12-31', 'year') AS beyond,
       prepare.from_unix_time(-9223372036854775807) AS seconds,
       prepare.from_unix_time(9223372036854775807, true) AS milliseconds,
       prepare.from_unix_time(-1, true) AS before_1970;

-- random instants agree with the server, and come back from their own text
SELECT setseed(0.5);
CREATE TEMP TABLE samples AS
SELECT to_timestamp(floor(random() * 8e12 - 3e12) / 1000)::timestamptz(3) AS t, (random() * 400 - 200)::int AS n,
       (ARRAY['UTC', 'Europe/Paris', 'America/Sao_Paulo', 'Australia/Lord_Howe'])[i % 4 + 1] AS zone
FROM generate_series(1, 2000) AS i;
SELECT count(*) AS wrong_fields
FROM samples, (VALUES ('year', 'year'), ('quarter', 'quarter'), ('month', 'month'), ('day', 'day'),
    ('day_of_year', 'doy'), ('day_of_week', 'isodow'), ('iso_year', 'isoyear'), ('iso_week', 'week'),
    ('hour', 'hour'), ('minute', 'minute'), ('second', 'second')) AS fields (ours, theirs)
WHERE prepare.date_field(t, ours, zone) IS DISTINCT FROM floor(date_part(theirs, t AT TIME ZONE zone));
SELECT count(*) AS wrong_arithmetic
FROM samples, unnest('{year, month, week, day, hour, minute, second}'::text[]) AS unit
WHERE prepare.date_add(t, n, unit) IS DISTINCT FROM t + (n || unit)::interval
   OR prepare.date_truncate(t, unit) IS DISTINCT FROM date_trunc(unit, t)
   OR prepare.date_difference(t, t + (abs(n) || unit)::interval, unit) IS DISTINCT FROM abs(n);
SELECT count(*) AS wrong_round_trips
FROM samples, unnest(ARRAY['yyyyMMddHHmmssSSSZ', 'EEEE d MMMM y h:m:s.SSS a ZZ', 'x w e k m s SSS Z',
                           'G Y D K a m s SSS Z']) AS pattern
WHERE prepare.parse_timestamptz(prepare.format_date(t, pattern, 'fr', zone), pattern) IS DISTINCT FROM t
   OR prepare.to_timestamptz(prepare.to_text(t)) IS DISTINCT FROM t;
