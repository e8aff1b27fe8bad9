-- Currencies and IP addresses, and the tables that they are looked up in
\pset null '(null)'
CREATE TEMP TABLE price (id serial, p text);
INSERT INTO price (p) VALUES ('£1,200.50'), ('1 200,50 €'), ('$5'), ('-$.5'), ('$ -3'), ('(¥1,000)'), ('CHF 1''000.25'),
    ('12USD'), ('$5 CAD'), ('R$ 1.234,56'), (U&'7\00A0zł'), ('5'), ('$'), ('$5M'), ('XYZ 5'), ('$1-2'), ('($5'), ('free'), (''), (NULL);
SELECT try_step('price', 'CurrencySplitter', '{"inCol": "p", "outColAmount": "n", "outColCurrencyCode": "c"}'), columns_of('result');
SELECT p, n, c FROM result ORDER BY id;
SELECT try_step('price', 'CurrencySplitter', '{"inCol": "p", "outColAmount": "n", "outColCurrencyCode": "c", "pristineAmount": true}');
SELECT p, n FROM result WHERE id <= 4 ORDER BY id;

CREATE TEMP TABLE bill (id serial, a text, c text COLLATE "POSIX", d text, exact numeric DEFAULT 12345678901234567890.12,
                        at timestamptz DEFAULT '2024-01-07 23:30+00');
INSERT INTO bill (a, c, d) VALUES ('10', 'USD', '2024-01-05'), ('10', ' usd', '2024-01-07'), ('10', 'USD', '2024-01-08'),
    ('10', 'EUR', '2024-01-05'), ('-0.01', 'EUR', '2024-01-05'), ('1.005', 'GBP', '1990-01-01'), ('10', 'USD', '2024-01-04'),
    ('10', 'XXX', '2024-01-05'), ('10', 'GBP', 'soon'), ('ten', 'USD', '2024-01-05'), ('1e9999', 'USD', '2024-01-05'),
    ('1e-9999', 'USD', '2024-01-05'), ('', '', ''), (NULL, NULL, NULL);
CREATE TEMP TABLE hit (id serial, ip text, typed inet DEFAULT '192.0.2.9/24');
INSERT INTO hit (ip) VALUES ('192.0.2.0'), ('192.0.2.127'), ('192.0.2.128'), ('::ffff:192.0.2.1'), ('198.51.100.7'),
    ('2001:db8::1'), ('::1'), ('0.0.0.0'), ('203.0.113.1'), ('nope'), (''), (NULL);
\set convert '{"inputColumn": "a", "outputColumn": "out", "inputCurrency": "USD", "outputCurrency": "EUR"}'
\set resolve '{"inCol": "ip", "outColPrefix": "ip_", "extract_country": true}'

-- with empty tables the steps say what to load
SELECT engine, reason, hint FROM prepare.explain('bill', prepare.step('CurrencyConverterProcessor', :'convert'))
UNION ALL SELECT engine, reason, hint FROM prepare.explain('hit', prepare.step('GeoIPResolver', :'resolve'));

-- both are dumped, and open to read but not to write
SELECT name, name::regclass = ANY (extconfig) AS dumped, has_table_privilege('public', name, 'SELECT') AS reads,
       has_table_privilege('public', name, 'INSERT') AS writes
FROM pg_extension, unnest(ARRAY['prepare.currency_rates', 'prepare.ip_locations']) AS name WHERE extname = 'prepare';

COPY prepare.currency_rates FROM stdin (FORMAT csv);
USD,2024-01-05,1.25
USD,2024-01-08,2
GBP,2024-01-05,0.5
\.
SELECT try_step('bill', 'CurrencyConverterProcessor', :'convert'), columns_of('result');
SELECT out FROM result WHERE id = 1;
SELECT try_step('bill', 'CurrencyConverterProcessor', :'convert'::jsonb || '{"dateInput": "CUSTOM", "refDateCustom": "2024-01-06"}');
SELECT out FROM result WHERE id = 1;
-- a weekend takes Friday's rate; ties round away from zero; no rate is needed within one currency
SELECT try_step('bill', 'CurrencyConverterProcessor', :'convert'::jsonb || '{"isCurrencyFromColumn": true,
    "refCurrencyColumn": "c", "outputCurrency": "GBP", "dateInput": "COLUMN", "refDateColumn": "d"}');
SELECT a, c, d, out FROM result ORDER BY id;
-- numeric stays exact, and an instant has its day in UTC
SET TimeZone = 'Asia/Tokyo';
SELECT try_step('bill', 'CurrencyConverterProcessor', :'convert'::jsonb || '{"inputColumn": "exact", "decimalNumber": 4,
    "dateInput": "COLUMN", "refDateColumn": "at"}');
SELECT DISTINCT out, pg_typeof(out) FROM result;
RESET TimeZone;
SELECT engine, reason, hint FROM prepare.explain('bill', prepare.step('CurrencyConverterProcessor', :'convert'::jsonb || '{"outputCurrency": "JPY"}'));
SELECT prepare.sql('bill', prepare.step('CurrencyConverterProcessor', :'convert'::jsonb || '{"outputCurrency": "euro"}'));
SELECT prepare.sql('bill', prepare.step('CurrencyConverterProcessor', :'convert'::jsonb || '{"dateInput": "CUSTOM", "refDateCustom": "today"}'));

COPY prepare.ip_locations FROM stdin (FORMAT csv);
192.0.2.0,192.0.2.127,EU,ES,Madrid,MD,"MD,M",Madrid,28001,40.42,-3.7,Europe/Madrid
198.51.100.0,198.51.100.255,ZZ,ZZ,"",,,,,,,
2001:db8::,2001:db8::ffff,AS,JP,,,,,,35.7,139.7,Asia/Tokyo
\.
-- both ends of a range count; gaps and the other family do not
SELECT try_step('hit', 'GeoIPResolver', :'resolve');
SELECT ip, ip_country FROM result ORDER BY id;
SELECT try_step('hit', 'GeoIPResolver', :'resolve'::jsonb || '{"inCol": "typed", "outColPrefix": "", "extract_countrycode": true,
    "extract_countrycode3": true, "extract_continentcode": true, "extract_region": true, "extract_city": true,
    "extract_postalcode": true, "extract_latlng": true, "extract_geopoint": true, "extract_timezone": true}');
SELECT * FROM result WHERE id = 1 \gx

-- a long read goes on in a copy of the table in memory, which gives the same answers
CREATE FUNCTION pg_temp.copies_made(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    RETURN count(*) FROM jsonb_path_query(plan, 'strict $.** ? (@."Node Type" == "Aggregate" && @."Actual Loops" > 0)');
END
$$;
SELECT NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS copies \gset
INSERT INTO prepare.ip_locations (first_ip, last_ip, city, latitude)
SELECT '127.255.255.0'::inet + n * 8, '127.255.255.0'::inet + n * 8 + n % 8, 'town ' || n % 9, n % 2
FROM generate_series(0, 99) AS n ORDER BY md5(n::text);
INSERT INTO prepare.ip_locations (first_ip, last_ip, city) VALUES ('255.255.255.255', '255.255.255.255', 'end');
CREATE TEMP TABLE visits AS
SELECT host('127.255.254.0'::inet + n) AS ip FROM generate_series(1, 1100) AS n
UNION ALL SELECT ip FROM hit UNION ALL VALUES ('255.255.255.255');
SELECT try_step('visits', 'GeoIPResolver', :'resolve'::jsonb || '{"extract_city": true, "extract_latlng": true}');
CREATE TEMP VIEW check_visits AS
SELECT count(*) AS visits, count(first_ip) AS located,
       bool_and((ip_city, ip_latitude) IS NOT DISTINCT FROM (city, latitude)) AS agree
FROM result LEFT JOIN prepare.ip_locations ON prepare.to_inet(ip) BETWEEN first_ip AND last_ip;
TABLE check_visits;
SELECT pg_temp.copies_made('TABLE result') = :'copies'::boolean::int AS long_read_copies,
       pg_temp.copies_made('TABLE result LIMIT 50') AS copies_in_short_read;
-- a table that is too large for memory is searched as before
UPDATE prepare.ip_locations SET region = repeat(host(first_ip), 2000);
SET maintenance_work_mem = '1MB';
SELECT prepare.index_locations(first_ip, last_ip, jsonb_populate_record(NULL::prepare.ip_location, to_jsonb(l))) IS NULL AS gives_up
FROM prepare.ip_locations AS l;
TABLE check_visits;
RESET maintenance_work_mem;
DROP VIEW check_visits;

CREATE TEMP TABLE bills AS SELECT bill.* FROM generate_series(1, 30), bill;
SELECT try_step('bills', 'CurrencyConverterProcessor', :'convert'::jsonb || '{"isCurrencyFromColumn": true,
    "refCurrencyColumn": "c", "outputCurrency": "GBP", "dateInput": "COLUMN", "refDateColumn": "d"}');
SELECT id, out, count(*) FROM result GROUP BY id, out ORDER BY id;
SELECT pg_temp.copies_made('TABLE result') = 2 * :'copies'::boolean::int AS long_read_copies;
SELECT prepare.find_location(prepare.index_rates(currency, day, rate), '::ffff:0.0.0.1'),
       prepare.find_rate(prepare.index_rates(currency, day, rate), 'US', 'infinity') FROM prepare.currency_rates;
SELECT prepare.find_location(prepare.index_rates(currency, day, rate), '0.0.0.1') FROM prepare.currency_rates;

-- rates far from 1 lose no digits
INSERT INTO prepare.currency_rates VALUES ('CHF', '2024-01-01', 1e-30), ('SEK', '2024-01-01', 3e-30);
SELECT try_step('bill', 'CurrencyConverterProcessor', :'convert'::jsonb || '{"inputCurrency": "CHF", "outputCurrency": "SEK"}');
SELECT out FROM result WHERE id = 1;

-- rows that would break a lookup are refused
\set VERBOSITY terse
INSERT INTO prepare.currency_rates VALUES ('USD', '2024-02-01', 0);
INSERT INTO prepare.currency_rates VALUES ('EUR', '2024-02-01', 0.9);
INSERT INTO prepare.ip_locations VALUES ('10.0.0.0/8', '10.255.255.255');
INSERT INTO prepare.ip_locations VALUES ('10.0.0.1', '::1');
INSERT INTO prepare.ip_locations VALUES ('192.0.2.127', '192.0.2.200');
UPDATE prepare.ip_locations SET last_ip = '198.51.100.0' WHERE country_code = 'ES';
TRUNCATE prepare.currency_rates, prepare.ip_locations;

-- A reference table that is gone counts as empty: worth indexing after the first 100 searches.
SELECT count(*) FROM generate_series(1, 103) WHERE prepare.is_worth_indexing(4000000000, 12);
