-- prepare.profile(): meanings, counts and samples
\pset null '(null)'
CREATE TEMP TABLE crm (
    customer text, birth text, price varchar(12), sex text, churn text, ip text, site text,
    nothing text, visits int, score real, "pickupLat" numeric(8, 5), active boolean,
    since date, seen timestamptz, host inet, tags text[], photo bytea
);
INSERT INTO crm
SELECT 'c' || i, to_char(date '1980-01-01' + 97 * i, 'MM/DD/YYYY'),
       CASE WHEN i <= 3 THEN 'free' ELSE (i * 1.25)::text END,
       CASE WHEN i % 4 > 0 THEN substr('MF', i % 2 + 1, 1) END, i % 2,
       CASE WHEN i = 50 THEN 'localhost' WHEN i % 10 = 0 THEN '' ELSE '192.0.2.' || i END,
       'https://example.org/' || i, NULL, i, CASE WHEN i = 1 THEN 'NaN' ELSE i / 8.0 END, i - 8,
       i % 3 = 0, CASE WHEN i = 1 THEN 'infinity' ELSE date '2024-01-01' + i END,
       timestamptz '2024-01-01 00:00+00' + i * interval '1 hour', ('2001:db8::' || i)::inet,
       ARRAY['a', 'b'], '\x01'
FROM generate_series(1, 100) AS i;

-- a few bad cells do not change the meaning, even when they come first; a lone one shows in the bar
SELECT column_name, storage_type, meaning, valid, invalid, empty, bar, records FROM prepare.profile('crm');
SELECT column_name, note FROM prepare.profile('crm') WHERE note IS NOT NULL;

-- settings change nothing
CREATE TEMP TABLE usual AS SELECT * FROM prepare.profile('crm');
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'SQL, DMY';
SET extra_float_digits = -10;
SET search_path = '';
SELECT * FROM prepare.profile('crm') EXCEPT TABLE usual;
RESET ALL;

-- Each meaning is told from its neighbours.  Only mistakes print.
CREATE FUNCTION pg_temp.meaning_of(name text, cells text[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    found text;
BEGIN
    EXECUTE format('CREATE TEMP VIEW cells AS SELECT unnest(%L::text[]) AS %I', cells, name);
    found := (SELECT meaning FROM prepare.profile('pg_temp.cells'::text::regclass));
    DROP VIEW cells;
    RETURN found;
END
$$;
SELECT * FROM (VALUES
    ('Text', 'c', '{Paris, Lyon, 12}'::text[]),
    ('Text', 'c', '{S, M, M, M, L}'),
    ('Text', 'c', '{AM, PM, AM}'),
    ('Text', 'c', '{and, can, per, it}'),
    ('Text', 'c', '{10K, 50K}'),
    ('Text', 'c', '{12A, 12C, 14F, 3N}'),
    ('Text', 'c', '{1.2.10, 1.3.11}'),
    ('Text', 'c', '{NA, n/a, -}'),
    ('Integer', 'c', '{0, 1, 1}'),
    ('Integer', 'c', '{n/a, n/a, NULL, "null", -, 7, 8}'),
    ('Integer', 'c', '{20240309, 20240310}'),
    ('Integer', 'c', array_fill('7'::text, '{200}') || '{4.5, "1,5"}'),
    ('Integer', 'flat', '{12, 45}'),
    ('Decimal', 'c', '{1, 2, 2.5}'),
    ('Decimal', 'c', '{"1,200.50", "1,034.5"}'),
    ('Decimal', 'lat', '{120.5, 130.5}'),
    ('Decimal (comma)', 'c', '{"12,5", 3, "48,25"}'),
    ('Decimal (comma)', 'c', '{"1.200,50", "3.400,25"}'),
    ('Boolean', 'c', '{yes, no, NO}'),
    ('Boolean', 'c', '{T, F, F, F}'),
    ('Date only', 'date', '{2024-03-09, 2024-03-10}'),
    ('Datetime no zone', 'c', '{"2024-03-09 14:05:00"}'),
    ('Datetime with zone', 'c', '{2024-03-09T14:05:00Z}'),
    ('Date (unparsed)', 'c', '{2024-03-09, "10 March 2024"}'),
    ('Date (unparsed)', 'order_date', '{20240309, 20240310}'),
    ('Array', 'c', '{[1], []}'),
    ('Object', 'c', ARRAY['{"a": 1}']),
    ('Natural language', 'c', '{"Please leave the parcel at the door and ring the bell twice."}'),
    ('IP address', 'c', '{10.100.200.123, ::1}'),
    ('URL', 'c', '{https://example.org/?a=1}'),
    ('HTTP query string', 'c', '{a=1&b=2}'),
    ('User agent', 'c', '{Wget/1.21}'),
    ('E-mail address', 'c', '{a@example.org, b@example.org, nobody}'),
    ('Latitude', 'pickup_lat', '{48.85, -33.9}'),
    ('Latitude', 'c', ARRAY['48°51''24"N']),
    ('Longitude', 'Longitude', '{2.35, 151.2}'),
    ('GeoPoint', 'c', '{"POINT(2.35 48.85)", "48.85,2.35"}'),
    ('Geometry', 'c', '{"POINT(1 2)", "LINESTRING(0 0,1 1)"}'),
    ('Country', 'c', '{FR, DE, Japan}'),
    ('Country', 'country', '{fr, de}'),
    ('US state', 'c', '{CA, NY, TX}'),
    ('US state', 'state', '{CA, DE}'),
    ('Currency code', 'c', '{USD, EUR}'),
    ('Money amount', 'c', '{$5.10, "3 €"}'),
    ('Measure', 'c', '{5kg, "300 g"}'),
    ('Temperature', 'c', '{21°C, 70F}'),
    ('Gender', 'c', '{F, F, male}')
) AS cases (expected, name, cells), pg_temp.meaning_of(name, cells) AS found
WHERE found <> expected;

-- Samples.  The first half is integers and the second is empty.
CREATE TEMP TABLE halves AS
SELECT CASE WHEN i <= 10000 THEN i::text END AS n FROM generate_series(1, 20000) AS i;
CREATE TEMP VIEW halves_view AS TABLE halves;
SELECT valid, empty, records FROM prepare.profile('halves');
SELECT valid, empty, records FROM prepare.profile('halves', 'all', NULL);
SELECT valid + empty AS rows, valid BETWEEN 440 AND 560 AS uniform, records,
       valid = (SELECT valid FROM prepare.profile('halves', 'random', 1000)) AS repeatable
FROM prepare.profile('halves_view', 'random', 1000);
SELECT valid, empty FROM prepare.profile('halves', 'random', 2147483647);

-- a view is read once, and no further than its first rows, so its count may be unknown
CREATE TEMP SEQUENCE reads;
CREATE TEMP VIEW counted AS SELECT nextval('reads') AS a, n AS b FROM halves;
SELECT column_name, valid, records FROM prepare.profile('counted', 'first', 50);
SELECT currval('reads');
SELECT records FROM prepare.profile('halves_view', max_rows => 20001);

-- partitions, dropped columns, odd names, large values, no rows and no columns
CREATE TEMP TABLE parts (gone int, "a ""b" text, k int) PARTITION BY LIST (k);
CREATE TEMP TABLE part1 PARTITION OF parts DEFAULT;
ALTER TABLE parts DROP COLUMN gone;
SELECT column_name, meaning, valid, empty, bar, records FROM prepare.profile('parts', 'random');
INSERT INTO parts SELECT '[' || repeat('1,', 100000) || '1]', i FROM generate_series(1, 3) AS i;
SELECT column_name, meaning, valid, records FROM prepare.profile('parts', 'random', 2);
SELECT column_name, meaning, valid, records FROM prepare.profile('parts', 'first', 2);
CREATE TEMP TABLE bare ();
INSERT INTO bare DEFAULT VALUES;
SELECT count(*) FROM prepare.profile('bare', 'random');

-- it writes nothing
BEGIN READ ONLY;
SELECT count(*) FROM prepare.profile('crm');
ROLLBACK;

-- the caller's privileges and row security apply
BEGIN;
CREATE ROLE regress_explorer;
GRANT SELECT ON halves, parts TO regress_explorer;
GRANT SELECT (sex) ON crm TO regress_explorer;
ALTER TABLE halves ENABLE ROW LEVEL SECURITY;
CREATE POLICY short ON halves USING (length(n) = 1);
SET ROLE regress_explorer;
SELECT valid, empty, records FROM prepare.profile('halves');
SELECT label, value FROM prepare.analyze_column('crm', 'sex') WHERE section = 'top values';
\set ON_ERROR_ROLLBACK on
SELECT * FROM prepare.profile('crm');
SELECT * FROM prepare.analyze_column('crm', 'price');
SELECT * FROM prepare.profile('halves_view');
ROLLBACK;

-- bad arguments
SELECT * FROM prepare.profile('crm', 'randon');
SELECT * FROM prepare.profile('crm', 'first', 0);
SELECT * FROM prepare.profile(NULL);
SELECT * FROM prepare.profile('reads');
