-- Built-in and user-defined meanings, and the processors that use them
\pset null '(null)'

-- Texts that each meaning takes, and near misses that it refuses.  Only mistakes print.
CREATE TEMP TABLE cases (meaning text, good text[], bad text[]);
INSERT INTO cases VALUES
    ('Text', '{" ", é}', '{}'),
    ('FreeText', '{x}', '{}'),
    ('BagOfWordsMeaning', '{x}', '{}'),
    ('LongMeaning', '{0, +7, 007, -9223372036854775808}', '{1.0, 1e3, " 1", -, 9223372036854775808, ١}'),
    ('DoubleMeaning', '{1, -.5, 1e3, 1.5E-7}', '{"1,5", NaN, Infinity, 1e999, ., "1 000", 0x10}'),
    ('FrenchDoubleMeaning', ARRAY['12', '-0,5', '1 245,21', E'1\u202F245'], '{1.5, "1,2,3", "12 34"}'),
    ('Boolean', '{true, NO, t, N, 1, 0}', '{2, tru, oui}'),
    ('DateOnly', '{2024-02-29}', '{2023-02-29, 2024-3-9, "2024-03-09 14:05:00"}'),
    ('DatetimeNoTz', '{"2024-03-09 14:05:00", "2024-03-09 14:05:00.25"}', '{2024-03-09, 2024-03-09T14:05:00Z}'),
    ('Date', '{2024-03-09T14:05:00.000Z, 2024-03-09T14:05:00+0200, "Sat, 09 Mar 2024 14:05:00 GMT"}',
     '{2024-03-09, "2024-03-09 14:05:00"}'),
    ('DateSource',
     '{31/12/2024, 12/31/24, 9.3.2024, 2024/3/9, 20240309, 20240309140500, 2024-03, 03/2024, 09MAR2024,
       9-Mar-24, "March 9th, 2024", "Mar. 9, 2024", "9 janv. 2024", "1er août 2024", "March 2024",
       "Saturday, 9 March 2024", "3/9/2024 2:05 pm", "Sat Mar  9 14:05:00 UTC 2024", 2024年3月9日,
       "09/Mar/2024:14:05:00 -0700", "2024-03-09T14:05:00.123+05:30", 2024-03-09}',
     '{31/02/2024, 13/13/2024, 1.2.10, 12345678, 14:05, 9/3, 555-12-2024, 1/2-2024, March,
       "12 Main 2024", "Monday, 9 March 2024", "2024-03-09 25:00", 192.0.2.1, 2024.10}'),
    ('JSONArrayMeaning', ARRAY['[]', ' [1, {"a": 2}]', '[''a'']'], ARRAY['[1,', '{}', '1', ' ']),
    ('JSONObjectMeaning', ARRAY['{}', '{"é": [null]}'], ARRAY['{a}', '[]']),
    ('IPAddress', '{192.0.2.1, ::1, 2001:db8::ff}', '{192.0.2.256, 192.0.2.0/24, 192.0.2}'),
    ('URL', '{https://example.org, ftp://example.org:21/a?b#c}', '{example.org, http://}'),
    ('QueryString', '{a=1, a=1&b=}', '{a, "a = 1"}'),
    ('UserAgent', '{Wget/1.21, "Mozilla/5.0 (X11; Linux x86_64; rv:120.0) Gecko/20100101 Firefox/120.0"}', '{Firefox, and/or}'),
    ('Email', '{zoé@example.org}', '{a@b, @example.org, "a b@example.org", a@b@example.org}'),
    ('Latitude', ARRAY['-90', '48.85 N', 'S 48° 51.4''', '48°51''24"N'], ARRAY['90.1', '48 E', '48°60''N', '-48 S', 'N', '48 51', '48 ']),
    ('Longitude', ARRAY['180', '2°21′W'], ARRAY['-181', '2 N', '180°01''E']),
    ('GeoPoint', '{"POINT(2.35 48.85)", "48.85,2.35"}', '{"91,0", "LINESTRING(0 0,1 1)"}'),
    ('GeometryMeaning', '{"POINT(1 2)", "POLYGON((0 0,1 0,1 1,0 0))"}', '{"48.85,2.35", "POLYGON((0 0"}'),
    ('CountryMeaning',
     ARRAY['FR', 'fra', 'U.S.A.', 'UK', 'united states', 'The Netherlands', 'Côte d''Ivoire', 'COTE D IVOIRE',
           'Bosnia and Herzegovina', 'Saint Lucia', 'St. Lucia', 'Korea, Republic of', 'Türkiye', 'AND', 'ST'],
     ARRAY['ZZ', 'N/A', 'Paris', ' France', 'France1', 'Франция', '.', 'the and', repeat('é', 32), repeat('x', 100)]),
    ('USStateMeaning', '{NY, tx, "new york", N.J., "District of Columbia"}', '{FR, Ontario}'),
    ('CurrencyMeaning', '{USD, EUR}', '{ABC, $, EURO}'),
    ('CurrencyAmountMeaning', '{$5, "1 200,50 €", "USD 3"}', '{5, $}'),
    ('Measure', '{5kg, "1,5 L", "12 m²", "-.5 fl oz"}', '{5, kg, "5 km", "5 kg net"}'),
    ('Temperature', '{21°C, "-3,5 °F", 300K, "20 degrees Celsius"}', '{21, 21°, °C}'),
    ('Gender', '{M, f, Male, FEMALE, non-binary}', '{x, fem, "M "}');
CREATE TEMP VIEW texts AS
SELECT meaning, unnest(good) AS cell, true AS expected FROM cases
UNION ALL SELECT meaning, unnest(bad), false FROM cases;
SELECT * FROM texts WHERE prepare.is_valid(cell, meaning) IS DISTINCT FROM expected;
SELECT id AS untested FROM prepare.builtin_meanings EXCEPT SELECT meaning FROM cases;

-- an empty cell is neither; readable names and old ids work; a typo gets a hint
SELECT prepare.is_valid('', 'Text') AS blank, prepare.is_valid('1', 'Integer') AS by_name,
       prepare.is_valid('1.5', 'Numeric') AS old_id;
SELECT prepare.is_valid('1', 'LongMeanin');

-- Whatever meaning a profile picks, it counts the cells that the filter accepts.
CREATE TEMP TABLE mixed (lat_lon text);
CREATE FUNCTION pg_temp.counts_agree(majority text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE mixed;
    INSERT INTO mixed SELECT cell FROM texts UNION ALL SELECT majority FROM generate_series(1, 800);
    RETURN (SELECT valid = (SELECT count(*) FROM mixed WHERE prepare.is_valid(lat_lon, meaning))
            FROM prepare.profile('mixed'));
END
$$;
SELECT cell AS disagrees FROM texts WHERE expected AND NOT pg_temp.counts_agree(cell);

CREATE TEMP TABLE t (id int, n text, m varchar(9), z text);
INSERT INTO t VALUES (1, '4', 'x', 'a'), (2, '4.5', '1', 'b'), (3, NULL, '', 'c'), (4, ' ', 'é', 'd');

-- a match is an invalid cell; empty ones are valid unless the step says otherwise
SELECT try_step('t', 'FilterOnBadType', '{"columns": ["n"], "type": "LongMeaning", "action": "REMOVE_ROW"}');
SELECT id FROM result ORDER BY id;
SELECT try_step('t', 'FilterOnBadType', '{"columns": ["n", "m"], "type": "LongMeaning", "action": "KEEP_ROW", "considerEmptyAsInvalid": true}');
SELECT id FROM result ORDER BY id;
SELECT try_step('t', 'FilterOnBadType', '{"columns": ["n", "m"], "type": "DoubleMeaning", "action": "CLEAR_CELL"}');
SELECT * FROM result ORDER BY id;
SELECT try_step('t', 'FlagOnBadType', '{"columns": ["n", "m"], "booleanMode": "OR", "type": "DoubleMeaning", "flagColumn": "bad"}');
SELECT * FROM result ORDER BY id;
SELECT try_step('t', 'FlagOnBadType', '{"columns": ["m"], "type": "Text", "considerEmptyAsInvalid": true, "flagColumn": "bad"}');
SELECT id, bad FROM result ORDER BY id;

-- invalid cells move to a column of their own, which cannot be the same one
SELECT try_step('t', 'SplitInvalidCells', '{"column": "n", "invalidColumn": "bad", "type": "LongMeaning"}');
SELECT * FROM result ORDER BY id;
SELECT prepare.sql('t', prepare.step('SplitInvalidCells', '{"column": "n", "invalidColumn": "n", "type": "Email"}'));

-- A typed column gets the answer that its text would, in plain SQL where the type settles it.
CREATE TEMP TABLE typed (i int8, r real, f float8, n numeric, b boolean, d date, ts timestamp, tz timestamptz, ip inet);
INSERT INTO typed VALUES
    (1, 90, 4, 4, true, '2024-03-09', '2024-03-09 14:05', '2024-03-09 14:05+00', '192.0.2.1'),
    (-91, 'NaN', '-Infinity', 1e400, false, 'infinity', '-infinity', 'infinity', '192.0.2.0/24'),
    (-9223372036854775808, 1e38, 'NaN', 'NaN', NULL, '10000-01-01', '10000-01-01', '10000-01-01 00:00+00', NULL),
    (0, -180.5, 1e-300, 90.01, NULL, '0001-01-01 BC', '0002-12-31 23:59 BC', '9999-12-31 23:59:59.999999+00', NULL),
    (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE FUNCTION pg_temp.engine_if_right(col text, meaning text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    engine text := try_step('typed', 'FlagOnBadType',
                            jsonb_build_object('columns', ARRAY[col], 'type', meaning, 'flagColumn', 'bad'));
    agrees boolean;
BEGIN
    EXECUTE format('SELECT bool_and((bad IS NOT NULL) = (prepare.is_valid(prepare.to_text(%I), %L) IS FALSE)) FROM result',
                   col, meaning) INTO agrees;
    RETURN CASE WHEN agrees THEN engine ELSE 'WRONG' END;
END
$$;
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'German';
SET client_min_messages = error;
SELECT meaning, string_agg(col || ':' || pg_temp.engine_if_right(col, meaning), ' ' ORDER BY place) AS engines
FROM unnest('{LongMeaning, DoubleMeaning, FrenchDoubleMeaning, Boolean, Latitude, Longitude, DateOnly,
              DatetimeNoTz, Date, IPAddress}'::text[]) AS meaning,
     unnest('{i, r, f, n, b, d, ts, tz, ip}'::text[]) WITH ORDINALITY AS c (col, place)
GROUP BY meaning ORDER BY meaning COLLATE "C";
RESET ALL;

-- both halves of a split keep the type; a test that nothing can pass is warned of
SELECT try_step('typed', 'SplitInvalidCells', '{"column": "i", "invalidColumn": "far", "type": "Latitude"}');
SELECT i, far, pg_typeof(far) FROM result ORDER BY i, far;
SELECT prepare.sql('typed', prepare.step('FilterOnBadType', '{"columns": ["d"], "type": "Date", "action": "REMOVE_ROW"}')) <> '' AS compiles;

-- User-defined meanings, of all four kinds
COPY prepare.meanings FROM STDIN (FORMAT csv);
anything,DECLARATIVE,,,
exact,VALUES_LIST,Été,,
exact,VALUES_LIST,it's,,
caseless,VALUES_LIST,Été,,LOWERCASE
plain,VALUES_LIST,Été,,NORMALIZED
yn,VALUES_MAPPING,1,yes,
yn,VALUES_MAPPING,0,no,
code,PATTERN,[A-Z]\d|\d,,
any_code,PATTERN,[A-Z]\d,,LOWERCASE
any_code,PATTERN,é.*,,LOWERCASE
\.
CREATE TEMP TABLE words (id serial, w text);
INSERT INTO words (w) VALUES ('Été'), ('ÉTÉ'), ('ete'), ('it''s'), ('1'), ('yes'), ('A1'), ('a1'), ('A12'), (''), (NULL);
CREATE FUNCTION pg_temp.valid_words(meaning text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN try_step('words', 'FilterOnBadType',
                    jsonb_build_object('columns', '["w"]'::jsonb, 'type', meaning, 'action', 'REMOVE_ROW'))
        || ': ' || pg_temp.kept_words();
END
$$;
CREATE FUNCTION pg_temp.kept_words() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT string_agg(quote_nullable(w), ' ' ORDER BY id) FROM result);
END
$$;
SELECT meaning, pg_temp.valid_words(meaning)
FROM unnest('{anything, exact, caseless, plain, yn, code, any_code}'::text[]) AS meaning;

-- keys become labels and all else is emptied, in text and typed columns
SELECT try_step('words', 'MeaningTranslate', '{"columns": ["id", "w"], "meaningId": "yn"}'), columns_of('result');
SELECT * FROM result WHERE id IS NOT NULL OR w IS NOT NULL ORDER BY id;
-- a long mapping, under its normalization
INSERT INTO prepare.meanings
SELECT 'long', 'VALUES_MAPPING', key, label, 'NORMALIZED'
FROM (SELECT 'a' || i, 'n° "' || i || '"' FROM generate_series(1, 400) AS i
      UNION ALL VALUES ('été', 'summer'), ('ETE', 'summer'), ('yes', '')) AS pairs (key, label);
SELECT try_step('words', 'MeaningTranslate', '{"columns": ["w"], "meaningId": "long", "outCol": "label"}');
SELECT * FROM result ORDER BY id;

-- a recipe keeps the definition it was compiled with, until it is refreshed
UPDATE prepare.meanings SET label = 'warm' WHERE label = 'summer';
SELECT label FROM result WHERE id = 1;
SELECT engine FROM prepare.refresh('result');
SELECT label FROM result WHERE id = 1;

-- a definition hides a built-in meaning of its name
INSERT INTO prepare.meanings VALUES ('Country', 'VALUES_LIST', 'ete');
SELECT pg_temp.valid_words('Country');

-- an undefined meaning makes a step unsupported
SELECT type, engine, reason, hint FROM prepare.explain('words',
    prepare.step('FlagOnBadType', '{"columns": ["w"], "type": "Emale", "flagColumn": "bad"}')
    || prepare.step('SplitInvalidCells', '{"column": "w", "invalidColumn": "bad", "type": "caseles"}')
    || prepare.step('FlagOnBadType', '{"columns": ["w"], "type": "integer", "flagColumn": "bad"}')
    || prepare.step('MeaningTranslate', '{"columns": ["w"], "meaningId": "department"}'));

-- faulty definitions are named
INSERT INTO prepare.meanings VALUES
    ('two_kinds', 'PATTERN', 'a', NULL, NULL), ('two_kinds', 'VALUES_LIST', 'b', NULL, NULL),
    ('clash', 'VALUES_MAPPING', 'a', 'x', 'LOWERCASE'), ('clash', 'VALUES_MAPPING', 'A', 'y', 'LOWERCASE'),
    ('unclosed', 'PATTERN', 'a)|(b', NULL, NULL);
SELECT prepare.sql('words', prepare.step('MeaningTranslate', '{"columns": ["w"], "meaningId": "exact"}'));
SELECT prepare.sql('words', prepare.step('MeaningTranslate', '{"columns": ["w"], "meaningId": "two_kinds"}'));
SELECT prepare.sql('words', prepare.step('MeaningTranslate', '{"columns": ["w"], "meaningId": "clash"}'));
SELECT prepare.sql('words', prepare.step('FilterOnBadType', '{"columns": ["w"], "type": "unclosed", "action": "KEEP_ROW"}'));
INSERT INTO prepare.meanings VALUES ('no_label', 'VALUES_MAPPING', 'a');

-- the table is dumped, and everyone may read it but not change it
SELECT 'prepare.meanings'::regclass = ANY (extconfig) AS dumped,
       has_table_privilege('public', 'prepare.meanings', 'SELECT') AS readable,
       has_table_privilege('public', 'prepare.meanings', 'INSERT, UPDATE, DELETE') AS writable
FROM pg_extension WHERE extname = 'prepare';
TRUNCATE prepare.meanings;

-- a float or numeric finds its key however that is written
INSERT INTO prepare.meanings VALUES ('rank', 'VALUES_MAPPING', '1', 'first'), ('rank', 'VALUES_MAPPING', '2.0', 'second');
CREATE TEMP TABLE ranks AS SELECT i, i::float8 AS f, i::numeric(4, 2) AS n FROM generate_series(1, 3) AS i;
SELECT try_step('ranks', 'MeaningTranslate', '{"columns": ["f", "n"], "meaningId": "rank"}');
TABLE result ORDER BY i;
TRUNCATE prepare.meanings;
