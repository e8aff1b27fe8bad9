-- prepare.analyze_column(): statistics, top values and histograms
\pset null '(null)'
CREATE TEMP TABLE t (city text, n text, x float8, day date);
INSERT INTO t
SELECT (ARRAY['Paris', 'Paris', 'Paris', 'Évry', 'Lyon', '', NULL, 'Paris '])[i % 8 + 1],
       CASE WHEN i % 20 = 0 THEN 'n/a' WHEN i = 1 THEN 'one' ELSE (i * i / 20)::text END,
       i / 100.0, date '2023-11-15' + 5 * i
FROM generate_series(1, 40) AS i;

-- categories, numbers in text, and dates
SELECT * FROM prepare.analyze_column('t', 'City');
SELECT * FROM prepare.analyze_column('t', 'n');
SET DateStyle = 'German';
SET TimeZone = 'Asia/Tokyo';
SELECT * FROM prepare.analyze_column('t', 'day');
RESET ALL;

-- a value on an edge is in the bin that starts there
SELECT label, value FROM prepare.analyze_column('t', 'x') WHERE section = 'histogram';

-- One line for each of several kinds of column
CREATE FUNCTION pg_temp.analysis(cells anyarray) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    CREATE TEMP TABLE cells AS SELECT unnest(cells) AS c;
    RETURN QUERY
    SELECT section || ': ' || string_agg(label || '=' || coalesce(value, '(null)'), '; ' ORDER BY ordinality)
    FROM prepare.analyze_column('pg_temp.cells'::text::regclass, 'c') WITH ORDINALITY
    WHERE CASE section WHEN 'statistics' THEN label NOT IN ('records', 'rows', 'valid', 'invalid', 'empty')
                       ELSE value <> '0' END
    GROUP BY section ORDER BY min(ordinality);
    DROP TABLE cells;
END
$$;
\pset format unaligned
\pset tuples_only on
-- no values, one value, and a bin for each small integer
SELECT pg_temp.analysis('{}'::int[]);
SELECT pg_temp.analysis('{2.5}'::numeric[]);
SELECT pg_temp.analysis('{0, 1, 1, 1}'::int[]);
SELECT pg_temp.analysis('{t, f, t}'::bool[]);
-- extreme numbers neither overflow nor lose digits
SELECT pg_temp.analysis('{-9223372036854775808, 9223372036854775807}'::int8[]);
SELECT pg_temp.analysis('{9007199254740993, 9007199254740995}'::int8[]);
SELECT pg_temp.analysis('{-1e308, 1.7e308, NaN, Infinity}'::float8[]);
SELECT pg_temp.analysis('{0, 5e-324}'::float8[]);
SELECT pg_temp.analysis('{1, 1.0000000000000002}'::float8[]);
-- times, and dates at both ends of the calendar
SELECT pg_temp.analysis('{2024-03-09 14:05+00, 2024-03-09 15:50+00}'::timestamptz[]);
SELECT pg_temp.analysis('{0001-01-01, 9999-12-31, infinity}'::date[]);
-- text is read as the profile's suggestion would read it
SELECT pg_temp.analysis('{"1.200,50", " 3,5"}'::text[]);
SELECT pg_temp.analysis('{"1,200,000", 5}'::text[]);
SELECT pg_temp.analysis('{01/02/2024, 13/02/2024}'::text[]);
-- and not at all where that would be a guess
SELECT pg_temp.analysis('{01/02/2024, 03/02/2024}'::text[]);
SELECT pg_temp.analysis('{1.234, 2.500}'::text[]);
SELECT pg_temp.analysis('{01000, 75001, 75001}'::text[]);
-- a long label is cut
SELECT pg_temp.analysis(ARRAY[repeat('é', 101)]);
\pset format aligned
\pset tuples_only off

-- Past work_mem, the statistics are still those of PostgreSQL's aggregates.
SET work_mem = '64kB';
CREATE TEMP TABLE many AS
SELECT (hashint4(i) % 100000 / 7.0)::float8 AS x, 'k' || i % 5000 / (1 + i % 3) AS k
FROM generate_series(1, 30002) AS i;
CREATE TEMP TABLE found AS SELECT * FROM prepare.analyze_column('many', 'x', 'all');
SELECT label, abs(value::float8 - expected) < 1e-8 AS agrees
FROM (SELECT ARRAY[count(DISTINCT x), min(x), max(x), avg(x), stddev(x)]
             || percentile_cont('{0.25, 0.5, 0.75}'::float8[]) WITHIN GROUP (ORDER BY x) FROM many) AS a (results),
     unnest('{distinct, minimum, maximum, mean, standard deviation, first quartile, median, third quartile}'::text[],
            results) WITH ORDINALITY AS e (label, expected, place)
JOIN found USING (label) ORDER BY place;
SELECT bool_and(value::int = (SELECT count(*) FROM many WHERE x::numeric <@ label::numrange)) AS bins_agree,
       sum(value::int) AS binned
FROM found WHERE section = 'histogram';
SELECT (SELECT array_agg(label || value) FROM prepare.analyze_column('many', 'k', 'all') WHERE section = 'top values')
     = ARRAY(SELECT k || count(*) FROM many GROUP BY k ORDER BY count(*) DESC, k COLLATE "C" LIMIT 20) AS top_agrees;
RESET work_mem;

SELECT label, value FROM prepare.analyze_column('many', 'k', 'random', 100) WHERE label IN ('records', 'rows');
SELECT * FROM prepare.analyze_column('t', 'citty');
SELECT * FROM prepare.analyze_column('t', NULL);
