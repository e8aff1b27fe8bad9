-- Web and geo steps against hand-written SQL, and the lookups that have no such peer.
SELECT setseed(0.5) \g /dev/null

CREATE TABLE hits AS
SELECT i AS id,
       format('https://www%s.example.org/shop/item/%s?ref=%s#top', i % 50, i, i % 7) AS url,
       format('user%s@mail%s.example.org', i, i % 90) AS email,
       round((random() * 20 + 35)::numeric, 5)::text AS lat,
       round((random() * 30)::numeric, 5)::text AS lon,
       'key' || i % 12000 AS key,
       host('1.0.0.0'::inet + (random() * :rows * 256)::bigint) AS ip,
       round((random() * 1000)::numeric, 2) AS amount,
       date '2020-01-01' + i % 1500 AS day,
       'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/'
           || i % 120 || '.0.0.0 Safari/537.36' AS agent
FROM generate_series(1, :rows) AS i;

CREATE FUNCTION random_word(seed int) RETURNS text LANGUAGE sql VOLATILE
RETURN (SELECT string_agg(chr(97 + (random() ^ 2 * 25)::int), '') FROM generate_series(0, 7 + seed % 12));

-- Codes that differ only in their last digits are the hard case for most indexes.
CREATE TABLE places AS
SELECT i AS id, 'key' || i AS key, random_word(i) AS name, 'customer-' || (100000 + i * 7) AS code,
       random() * 20 + 35 AS lat, random() * 30 AS lon
FROM generate_series(1, 10000) AS i;
ALTER TABLE places ADD PRIMARY KEY (id);

-- A third exact, a third one edit away, a third unrelated.
CREATE TABLE typos AS
SELECT CASE i % 3 WHEN 0 THEN name WHEN 1 THEN overlay(name PLACING 'z' FROM 1 + i % 8) ELSE random_word(i) END AS name,
       'customer-' || (100000 + i * 3) AS code,
       random() * 160 - 80 AS lat, random() * 360 - 180 AS lon
FROM generate_series(1, 100000) AS i JOIN places ON places.id = 1 + i % 10000;
VACUUM ANALYZE hits, places, typos;

CREATE VIEW urls AS SELECT url FROM hits;
CALL compare('split URL', 'urls', prepare.step('URLSplitter', '{"column": "url"}'), 'regexp_match', $$
    SELECT url, m[1], m[2], coalesce(m[3]::bigint, -1), m[4], m[5], m[6]
    FROM urls, regexp_match(url, '^([a-z]+)://([^/:?#]+)(?::(\d{1,5}))?(/[^?#]*)?(?:\?([^#]*))?(?:#(.*))?$') AS m$$, 3);

CREATE VIEW emails AS SELECT email FROM hits;
CALL compare('split e-mail', 'emails', prepare.step('EmailSplitter', '{"column": "email"}'), 'regex and split_part', $$
    SELECT email, CASE WHEN email ~ '^[^@ ]+@[^@ ]+\.[^@ ]+$' THEN split_part(email, '@', 1) END,
           CASE WHEN email ~ '^[^@ ]+@[^@ ]+\.[^@ ]+$' THEN split_part(email, '@', 2) END
    FROM emails$$, 2);

CREATE VIEW keys AS SELECT id, key FROM hits;
CALL compare('exact join', 'keys', prepare.step('MemoryEquiJoiner',
    '{"leftCol": "key", "rightInput": "places", "rightCol": "key", "copyColumns": ["name"]}'), 'LEFT JOIN',
    'SELECT keys.*, name FROM keys LEFT JOIN places USING (key)', 0.7);

CREATE PROCEDURE measure(work text, source regclass, script jsonb) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM prepare.create_recipe('bench.timed', source, script);
    INSERT INTO results (work, prepare_ms) VALUES (work, scan_ms('TABLE bench.timed'));
    DROP VIEW bench.timed;
END
$$;

CREATE FUNCTION fuzzy(key text, edits int) RETURNS jsonb LANGUAGE sql
RETURN prepare.step('MemoryEquiJoinerFuzzy', jsonb_build_object(
    'leftCol', key, 'rightInput', 'places', 'rightCol', key, 'copyColumns', '["id"]'::jsonb, 'maxLevenshtein', edits));

CALL measure('fuzzy join, 100,000 by 10,000 names, 1 edit', 'typos', fuzzy('name', 1));
CALL measure('fuzzy join, 100,000 by 10,000 names, 2 edits', 'typos', fuzzy('name', 2));
CALL measure('fuzzy join, 100,000 by 10,000 names, 3 edits', 'typos', fuzzy('name', 3));
CALL measure('fuzzy join, 100,000 by 10,000 codes, 2 edits', 'typos', fuzzy('code', 2));
CALL measure('nearest join, 100,000 by 10,000', 'typos', prepare.step('NearestNeighbourGeoJoiner',
    '{"leftLatCol": "lat", "leftLonCol": "lon", "rightInput": "places", "rightLatCol": "lat", "rightLonCol": "lon", "copyColumns": ["id"]}'));
CALL measure('classify user agent', 'hits', prepare.step('UserAgentClassifier', '{"column": "agent"}'));
CALL measure('point and distance', 'hits',
    prepare.step('GeoPointCreator', '{"lat_column": "lat", "lon_column": "lon", "out_column": "p"}')
    || prepare.step('GeoDistanceProcessor', '{"input1": "p", "compareTo": "GEOPOINT", "refLatitude": 48.85, "refLongitude": 2.35, "output": "km"}'));

-- Made-up reference data, which must not replace or outlive anyone's real data.
SELECT NOT EXISTS (TABLE prepare.ip_locations) AND NOT EXISTS (TABLE prepare.currency_rates) AS is_unused \gset
\if :is_unused
    INSERT INTO prepare.ip_locations (first_ip, last_ip, country_code, city)
    SELECT '1.0.0.0'::inet + i * 256::bigint, '1.0.0.255'::inet + i * 256::bigint, 'FR', 'town ' || i % 5000
    FROM generate_series(0, :rows) AS i;
    INSERT INTO prepare.currency_rates SELECT 'USD', date '2020-01-01' + i, 1 + i / 1e4 FROM generate_series(0, 1500) AS i;
    ANALYZE prepare.ip_locations, prepare.currency_rates;

    CALL measure('locate IP, as many ranges as rows', 'hits', prepare.step('GeoIPResolver',
        '{"inCol": "ip", "extract_country": true, "extract_city": true}'));
    CALL measure('convert currency by day', 'hits', prepare.step('CurrencyConverterProcessor', '{"inputColumn": "amount",
        "outputColumn": "eur", "inputCurrency": "USD", "outputCurrency": "EUR", "dateInput": "COLUMN", "refDateColumn": "day"}'));
    CREATE VIEW bills AS SELECT amount::text, CASE WHEN id % 3 = 0 THEN 'EUR' ELSE 'USD' END AS code, day::text FROM hits;
    CALL measure('convert currency by day and code, all text', 'bills', prepare.step('CurrencyConverterProcessor', '{"inputColumn": "amount",
        "outputColumn": "usd", "isCurrencyFromColumn": true, "refCurrencyColumn": "code", "outputCurrency": "USD", "dateInput": "COLUMN", "refDateColumn": "day"}'));
    TRUNCATE prepare.ip_locations, prepare.currency_rates;
\endif
