-- Context of a build, made-up rows, and steps that need outside data
\pset null '(null)'
CREATE TEMP TABLE one AS SELECT 1 AS a;

-- every row has the transaction's time, and an id that does not depend on the zone
SELECT engine, reason FROM prepare.create_recipe('pg_temp.result', 'one',
    prepare.step('EnrichWithBuildContextProcessor', '{"buildDateColumn": "at", "jobIdColumn": "job"}'));
SET TimeZone = 'Asia/Tokyo';
SELECT at = now() AS is_now, job LIKE to_char(now() AT TIME ZONE 'UTC', '"Build_"YYYY-MM-DD"T"HH24%') AS is_utc FROM result;
RESET TimeZone;

-- a plain table has no context, and the report says so
\set context '{"partitionOutputColumn": "part", "partitionChunksOutputColumnsPrefix": "by_", "filenameOutputColumn": "file", "filepathOutputColumn": ""}'
SELECT reason FROM prepare.explain('one', prepare.step('EnrichWithRecordContextProcessor', :'context'));
CREATE TEMP TABLE parted (year int, v text) PARTITION BY LIST (year);
CREATE TEMP TABLE "Year 1" PARTITION OF parted FOR VALUES IN (1);
CREATE TEMP TABLE year_2 PARTITION OF parted FOR VALUES IN (2);
INSERT INTO parted VALUES (1, 'a'), (2, 'b');
SELECT try('parted', prepare.step('ColumnsSelector', '{"columns": ["year"]}') || prepare.step('EnrichWithRecordContextProcessor', :'context'));
SELECT * FROM result ORDER BY v;
SELECT try('parted', prepare.step('Group', '{"by": ["v"]}') || prepare.step('EnrichWithRecordContextProcessor', :'context'));
SELECT * FROM result ORDER BY v;
-- a foreign table names its file
CREATE FOREIGN DATA WRAPPER enrich_files;
CREATE SERVER enrich_files FOREIGN DATA WRAPPER enrich_files;
CREATE FOREIGN TABLE pg_temp.filed (a int) SERVER enrich_files OPTIONS (filename '/data/in.csv');
SELECT prepare.sql('filed', prepare.step('EnrichWithRecordContextProcessor', '{"filepathOutputColumn": "path", "filenameOutputColumn": "file"}'));
DROP FOREIGN TABLE filed;
DROP SERVER enrich_files;
DROP FOREIGN DATA WRAPPER enrich_files;

-- made-up values keep to each column's range, places and words
CREATE TEMP TABLE seed (n smallint, price numeric(4, 2), wide bigint, f double precision, s text, day date, none int);
INSERT INTO seed VALUES (1, 0.5, -9223372036854775808, -1.7e308, 'red car', '2024-01-01', NULL),
    (9, 0.53, 9223372036854775807, 1.7e308, 'vélo', NULL, NULL), (NULL, 'NaN', NULL, 'Infinity', '', NULL, NULL),
    (99, 99, 0, 0, 'removed', NULL, NULL);
SELECT try('seed', prepare.step('FilterOnValue', '{"columns": ["s"], "values": ["removed"], "action": "REMOVE_ROW"}')
    || prepare.step('GenerateBigData', '{"expansionFactor": 500}')), columns_of('result');
SELECT setseed(0.5);
SELECT count(*), count(n) AS filled, min(n), max(n), array_agg(DISTINCT price) AS prices, count(DISTINCT wide) AS wide,
       max(abs(f)) <= 1.7e308 AS finite, count(DISTINCT s) AS texts, bool_and(s ~ '^((red|car|vélo) ?){1,2}$') AS known,
       count(day) AS days, count(none) AS none
FROM result;
SELECT prepare.sql('seed', prepare.step('GenerateBigData', '{"expansionFactor": 0}'));
CREATE TEMP TABLE tiny (f real, d double precision);
INSERT INTO tiny VALUES (0, 0), (1e-45, 5e-324);
SELECT try_step('tiny', 'GenerateBigData', '{"expansionFactor": 200}');
SELECT max(f) <= 1e-45 AS f, max(d) <= 5e-324 AS d FROM result;

-- a postcode's department needs no data
CREATE TEMP TABLE address (id serial, cp text);
INSERT INTO address (cp) VALUES ('69001'), ('01000'), ('1000'), ('75001.0'), ('20090'), ('20200'), ('97400'), ('98800'),
    ('999'), ('96000'), ('100000'), ('69001.5'), ('1e300'), ('abc'), (''), (NULL);
SELECT try_step('address', 'EnrichFrenchPostcode', '{"column": "cp", "prefix": "i", "basicDemography": false,
    "housing": false, "fiscal": false, "employment": false, "companies": false}');
SELECT cp, i_departement FROM result ORDER BY id;

-- the others say what to do in their place
SELECT type, engine, reason, hint FROM prepare.explain('address',
    prepare.step('EnrichFrenchPostcode', '{"column": "cp"}') || prepare.step('EnrichFrenchDepartement', '{"column": "cp"}')
    || prepare.step('Geocoder', '{"inCol": "cp", "api": "MAPQUEST", "apiKey": "made-up-key"}')
    || prepare.step('ZipCodeGeocoder', '{"zipCodeCol": "cp"}') || prepare.step('CityLevelReverseGeocoder', '{"inputCol": "cp"}')) \gx

-- a disabled step is stored without its key
CREATE TABLE enrich_source (a text);
SELECT engine FROM prepare.create_recipe('enrich_recipe', 'enrich_source', '{"steps": [{"metaType": "GROUP", "disabled": true,
    "steps": [{"type": "Geocoder", "params": {"inCol": "a", "apiKey": "made-up-key"}}]}]}');
SELECT bool_or(definition LIKE '%inCol%') AS has_step, bool_or(definition LIKE '%made-up-key%') AS has_key
FROM pg_rules WHERE tablename = 'enrich_recipe';
DROP VIEW enrich_recipe;
DROP TABLE enrich_source;
