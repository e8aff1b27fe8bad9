-- The SQL functions that read, round, rewrite and add numbers
\pset null '(null)'
\set VERBOSITY terse

-- plain numbers and booleans
SELECT s, prepare.to_bigint(s), prepare.to_double(s), prepare.to_numeric(s), prepare.to_boolean(s)
FROM unnest(ARRAY['1', '-0', '+007', '1.50', '.5', '5.', '-1.25e-3', '12E2', '9223372036854775808',
                  '0.000', '1e1001', '1e', '.', '', ' 1', 'NaN', '١', 'Yes', 'F', 'tr', 'no']) AS s;

-- grouping must be in its place, so one notation is not read as another
SELECT s, prepare.to_numeric(s, 'EN') AS en, prepare.to_numeric(s, 'FR') AS fr, prepare.to_numeric(s, 'IT') AS it,
       prepare.to_numeric(s, 'CH') AS ch, prepare.to_double(s, 'best_guess') AS guess
FROM unnest(ARRAY['1,234,567.5', '-1 234,5', U&'1\202F234', '1.234,5', '1''234.5', '1,5', '1,234', '1.234', '0,125',
                  '1234,567', '1.234.567', '12,34,567', '1,23', '1,2345', ',5', ' 12 ', '1,,234', '1,234,']) AS s;
SELECT f, prepare.convert_number('-1234567.050', 'RAW', f), prepare.convert_number('1e-3', 'RAW', f),
       prepare.convert_number('1.2e3', 'RAW', f)
FROM unnest(ARRAY['RAW', 'US', 'FR', 'IT', 'CH']) AS f;
SELECT prepare.to_numeric('1', 'DE');
SELECT prepare.round_number('1', 0, 'UP');
SELECT prepare.round_number('1', -2000000000, 'CEIL');
SELECT prepare.bin_label('1', '0', '0');
SELECT prepare.extract_number('1', ';');
SELECT prepare.mean_of(1, 'x'::text);
SELECT prepare.calculate(1::numeric, '%', 2);

-- reading, rounding and binning agree with arithmetic on numeric
SELECT setseed(0.5);
CREATE TEMP TABLE cases AS
SELECT n, n::text AS s, places, 10::numeric ^ 20 * ('1e' || places - 20)::numeric AS scale
FROM (SELECT ((random() * 2e6 - 1e6)::bigint * ('1e' || (random() * 24 - 10)::int)::numeric) AS n,
             (random() * 10 - 3)::int AS places
      FROM generate_series(1, 20000)) AS drawn;
SELECT count(*) FILTER (WHERE prepare.to_numeric(s)::text <> s) AS misread,
       count(*) FILTER (WHERE prepare.to_numeric(prepare.convert_number(s, 'RAW', 'IT'), 'IT') IS DISTINCT FROM n) AS lost,
       count(*) FILTER (WHERE prepare.round_number(s, places)::numeric <> round(n, places)) AS text_rounded,
       count(*) FILTER (WHERE prepare.round_number(n::float8, places) <> round(n, places)::float8) AS rounded,
       count(*) FILTER (WHERE prepare.round_number(n::float8, places, 'FLOOR') <> (floor(n * scale) / scale)::float8) AS floored,
       count(*) FILTER (WHERE prepare.round_number(n::float8, places, 'CEIL') <> (ceil(n * scale) / scale)::float8) AS ceiled,
       count(*) FILTER (WHERE split_part(prepare.bin_label(s, '0.25', '-1.1'), ' ', 1)::numeric
                              IS DISTINCT FROM floor((n + 1.1) * 4) * 0.25 - 1.1) AS binned,
       count(*) FILTER (WHERE prepare.bin_label(n::float8, '0.25', '-1.1') <> prepare.bin_label(s, '0.25', '-1.1')) AS float_binned
FROM cases;

-- up to 19 digits are read without the C library, and agree with it, also beside a tie
SELECT count(*) FILTER (WHERE prepare.to_double(s) IS DISTINCT FROM s::float8) AS plain,
       count(*) FILTER (WHERE prepare.to_double(s, 'EN') IS DISTINCT FROM s::float8) AS in_notation
FROM (SELECT ((random() * 1e10)::bigint * 1e9 + (random() * 1e9)::bigint) * ('1e-' || i % 22)::numeric
      FROM generate_series(1, 20000) AS i
      UNION ALL SELECT 4503599627370496.5 + i + nudge FROM generate_series(0, 3) AS i, unnest('{-0.001, 0, 0.001}'::numeric[]) AS nudge
      UNION ALL SELECT -9007199254740993 UNION ALL SELECT 18446744073709551617) AS drawn (n),
     LATERAL (SELECT n::text AS s) AS written;

-- no rounding gives -0
SELECT prepare.round_number(-1e-40::float8, 30, 'ROUND', 3), prepare.round_number(-0.001::float8, 2);

-- a price has one currency; a code says what a shared symbol means
SELECT price, prepare.currency_code(price), prepare.currency_amount(price), prepare.currency_digits(price)
FROM unnest(ARRAY['$5 CAD', 'CAD 5 $', '€5 EUR', '€5 USD', 'USD 5 EUR', '$5 £', '€,50', '( $ 1,200 )', '($5', U&'5\2009zł', 'ABC 5', '5']) AS price;

-- the median agrees with a sort, in memory and from a file
CREATE TEMP TABLE spread AS
SELECT i % 7 AS g, CASE i % 7 WHEN 0 THEN 1 WHEN 1 THEN floor(random() * 4) - 2 WHEN 2 THEN floor(random() * 1e6)
                              ELSE (random() - 0.5) * 10 ^ (random() * 20) END AS x
FROM generate_series(1, 70003) AS i;
SET work_mem = '64kB';
SELECT bool_and(median = (middle[1] + middle[2]) / 2) AS agree
FROM (SELECT prepare.median() WITHIN GROUP (ORDER BY x), percentile_disc('{0.5, 0.5000001}'::float8[]) WITHIN GROUP (ORDER BY x) AS middle
      FROM spread GROUP BY GROUPING SETS ((), (g), (g, hashfloat8(x) & 1023)) HAVING grouping(g) = 1 OR g > 1) AS medians
UNION ALL
SELECT bool_and(median = middle)
FROM (SELECT prepare.median() WITHIN GROUP (ORDER BY x), percentile_cont(0.5) WITHIN GROUP (ORDER BY x) AS middle
      FROM spread WHERE g <= 1 GROUP BY g) AS medians;
RESET work_mem;
SELECT v, (SELECT prepare.median() WITHIN GROUP (ORDER BY x) FROM unnest(v::float8[]) AS x)
FROM unnest(ARRAY['{}', '{NULL}', '{2,NULL,-1}', '{1.5e308,1.7e308}', '{5e-324,5e-324}', '{NaN,1,Infinity}', '{-Infinity,1}']) AS v;

-- exact aggregates round once, and do not overflow on the way
SELECT v, prepare.exact_sum(x), prepare.exact_avg(x), prepare.exact_variance(x), prepare.exact_stddev(x)
FROM unnest(ARRAY['{1e100,1,-1e100}', '{0.1,0.2,0.3}', '{1.5e308,1.5e308}', '{5e-324,5e-324}', '{-2,-4,NULL}', '{NULL}',
                  '{1000000001,1000000002,1000000003}', '{9007199254740992,1,1e-300}', '{Infinity,1}', '{-Infinity,1}',
                  '{Infinity,-Infinity}', '{NaN,1}', '{0}']) WITH ORDINALITY AS lists(v, i),
     unnest(v::float8[]) AS x
GROUP BY i, v ORDER BY i;

-- they equal the sum of exact binary fractions, in workers and in moving frames too
CREATE TABLE fractions AS
SELECT i, m * 2::float8 ^ e AS x, m * trim_scale(2.0000000000000000000000000000000000000000 ^ e) AS exact
FROM (SELECT i, (random() * 2e12 - 1e12)::bigint AS m, (random() * 80 - 40)::int AS e
      FROM generate_series(1, 5000) AS i) AS drawn;
SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
SELECT prepare.exact_sum(x) = sum(exact)::float8 AS sum_is_exact,
       abs(prepare.exact_stddev(x) / stddev(exact)::float8 - 1) < 1e-15 AS stddev_is_close
FROM fractions;
SELECT bool_and(sum = exact_sum::float8) AS sums_are_exact, bool_and(abs(variance / exact_variance - 1) < 1e-14) AS variances_are_close
FROM (SELECT prepare.exact_sum(x) OVER w AS sum, sum(exact) OVER w AS exact_sum,
             prepare.exact_variance(x) OVER w AS variance, variance(exact) OVER w AS exact_variance
      FROM fractions WINDOW w AS (ORDER BY i ROWS 3 PRECEDING)) AS moving;
DROP TABLE fractions;

-- try_cast takes any built-in type, and any value
SELECT prepare.try_cast('12', NULL::int), prepare.try_cast(1.5, NULL::int), prepare.try_cast(NULL::text, NULL::date),
       prepare.try_cast('x', NULL::uuid), prepare.try_cast('[1, null]', NULL::int[]);
SELECT prepare.try_cast('pg_class', NULL::regclass);
SELECT prepare.try_cast('(1)', ROW(1));
