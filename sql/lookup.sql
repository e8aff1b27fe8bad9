-- Exact, fuzzy and nearest joins, which never add or drop a row
\pset null '(null)'
CREATE TEMP TABLE sale (id serial PRIMARY KEY, k text COLLATE "C", n int);
INSERT INTO sale (k, n) VALUES ('a', 7), ('A', 8), ('b', NULL), (' ', 7), ('', 7), (NULL, 7), ('7', 7);
CREATE TEMP TABLE ref (code varchar(3) COLLATE "POSIX", label varchar(5), price numeric(4, 1), big bigint);
INSERT INTO ref VALUES ('a', 'old', 1, 7), ('a', 'new', NULL, 7), ('', 'blank', 2, NULL), (NULL, 'null', 3, NULL),
    (' ', 'space', 4, NULL), ('7', '', 5, 9), ('07', 'zero', 6, 9);

-- the last row wins whole; empty keys match nothing; copied columns keep their types
SELECT try_step('sale', 'MemoryEquiJoiner', '{"leftCol": "k", "rightInput": "PROJECT.ref", "rightCol": "code",
    "copyColumns": ["price", "label"], "copyPrefix": "r_", "fuzzy": false, "maxLevenshtein": -1}'), columns_of('result');
SELECT * FROM result ORDER BY id;
-- the recipe follows the other dataset, and depends on it
INSERT INTO ref VALUES ('b', 'late', 7, NULL);
SELECT r_label FROM result WHERE k = 'b';
DROP TABLE ref;
-- a number and a text compare as text, and two numbers by value
SELECT try_step('sale', 'MemoryEquiJoiner', '{"leftCol": "n", "rightInput": "ref", "rightCol": "code", "copyColumns": ["price"]}');
SELECT n, price FROM result WHERE id <= 3 ORDER BY id;
SELECT try_step('sale', 'MemoryEquiJoiner', '{"leftCol": "n", "rightInput": "ref", "rightCol": "big", "copyColumns": ["label"]}');
SELECT n, label FROM result WHERE id <= 3 ORDER BY id;
SELECT try_step('sale', 'MemoryEquiJoiner', '{"leftCol": "n", "rightInput": "ref", "rightCol": "price", "copyColumns": ["price"]}');
SELECT n, price FROM result WHERE id <= 3 ORDER BY id;
-- a view has no order, so the copied cells decide
CREATE TEMP VIEW ref_view AS SELECT *, '{}'::json AS doc FROM ref;
SELECT try_step('sale', 'MemoryEquiJoiner', '{"leftCol": "k", "rightInput": "ref_view", "rightCol": "code", "copyColumns": ["doc", "label"]}');
SELECT doc, label FROM result WHERE k = 'a';
SELECT prepare.sql('sale', prepare.step('MemoryEquiJoiner', '{"leftCol": "k", "rightInput": "ref", "rightCol": "code", "copyColumns": ["lable"]}'));

-- a swap is one edit, and so is a character of several bytes; the closest wins, then the last
CREATE TEMP TABLE town (id int PRIMARY KEY, name text, lat text, lon double precision);
INSERT INTO town VALUES (4, 'Lyon', '45.76', 4.84), (3, 'Laon', '49.56', 3.62), (2, 'Nîmes', '43.84', 4.36),
    (1, 'Le Mans', 'n/a', 0), (5, '', '95', 0), (6, 'Taveuni', '-16.8', -179.99), (0, 'Twin', '45.76', 4.84);
CREATE TEMP TABLE typo (id serial, c text);
INSERT INTO typo (c) VALUES ('Laon'), ('Lyno'), ('Lion'), ('Nimes'), ('LYNO'), ('mans, le'), ('Nice'), ('x'), ('!'), (''), (NULL);
SELECT try_step('typo', 'MemoryEquiJoinerFuzzy', '{"leftCol": "c", "rightInput": "town", "rightCol": "name", "copyColumns": ["name"]}');
SELECT c, name FROM result ORDER BY id;
SELECT try_step('typo', 'MemoryEquiJoiner', '{"leftCol": "c", "rightInput": "town", "rightCol": "name", "copyColumns": ["name"],
    "fuzzy": true, "maxLevenshtein": 1, "normalize": true, "sortAlphabetically": true, "language": "english"}');
SELECT c, name FROM result WHERE id > 4 ORDER BY id;

-- the index agrees with the textbook algorithm, on a small alphabet that makes many ties
CREATE FUNCTION pg_temp.damerau(a text, b text) RETURNS int LANGUAGE plpython3u AS $$
far = len(a) + len(b)
d = {(i, j): i + j for i in range(len(a) + 1) for j in range(len(b) + 1) if i * j == 0}
seen = {}
for i, x in enumerate(a, 1):
    column = 0
    for j, y in enumerate(b, 1):
        row = seen.get(y, 0)
        swap = d.get((row - 1, column - 1), far) + (i - row) + (j - column) - 1
        d[i, j] = min(d[i - 1, j - 1] + (x != y), d[i - 1, j] + 1, d[i, j - 1] + 1, swap)
        if x == y:
            column = j
    seen[x] = i
return d[len(a), len(b)]
$$;
SELECT setseed(0.25);
CREATE TEMP TABLE word AS
SELECT i, (SELECT string_agg(substr('abcé', 1 + floor(random() * 4)::int, 1), '') FROM generate_series(0, i % 11)) AS w
FROM generate_series(1, 360) AS i;
WITH best AS MATERIALIZED (
    SELECT DISTINCT ON (a.i) a.w AS cell, b.w AS key, pg_temp.damerau(a.w, b.w) AS distance
    FROM word a, word b WHERE a.i > 60 AND b.i <= 60 ORDER BY a.i, 3, b.i DESC)
SELECT count(*) AS searches, count(DISTINCT distance) >= 5 AS varied,
       count(*) FILTER (WHERE prepare.closest_spelling(
           (SELECT prepare.index_spellings(array_agg(w ORDER BY i)) FROM word WHERE i <= 60), cell, most)
           IS NOT DISTINCT FROM CASE WHEN distance <= most THEN key END) AS agree
FROM best, unnest(ARRAY[0, 1, 2, 3, 4, 1000]) AS most;
-- a swap may have an insertion inside it
SELECT prepare.closest_spelling(prepare.index_spellings('{abc}'), 'ca', 2);

-- the nearest may be across the antimeridian; bad coordinates on either side match nothing
CREATE TEMP TABLE spot (id serial, la text, lo text);
INSERT INTO spot (la, lo) VALUES ('45.76', '4.84'), ('44', '4'), ('-16.8', '179.99'), ('90', '0'), ('91', '0'), ('x', '0'), ('', NULL);
SELECT try_step('spot', 'NearestNeighbourGeoJoiner', '{"leftLatCol": "la", "leftLonCol": "lo", "rightInput": "town",
    "rightLatCol": "lat", "rightLonCol": "lon", "copyColumns": ["name"]}'), columns_of('result');
SELECT la, lo, name, round(join_distance::numeric, 1) FROM result ORDER BY id;
SELECT engine, reason, hint FROM prepare.explain('spot', prepare.step('NearestNeighbourGeoJoiner', '{"rightInput": "town"}'));

-- the tree agrees with a comparison of every pair, in a parallel plan too
CREATE TABLE lookup_dot AS
SELECT i, 40 + random() * 5 AS lat, random() * 5 AS lon, md5(i::text) AS name FROM generate_series(1, 300) AS i;
CREATE TABLE lookup_probe AS SELECT i AS id, 38 + random() * 9 AS y, random() * 9 - 2 AS x FROM generate_series(1, 200) AS i;
SELECT try_step('lookup_probe', 'NearestNeighbourGeoJoiner', '{"leftLatCol": "y", "leftLonCol": "x", "rightInput": "lookup_dot",
    "rightLatCol": "lat", "rightLonCol": "lon", "copyColumns": ["i"], "outputUnit": "METERS"}');
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
CREATE TEMP TABLE found AS TABLE result;
RESET ALL;
SELECT count(*) AS probes, count(*) FILTER (WHERE join_distance = (
    SELECT min(prepare.geo_distance(prepare.geopoint(y, x), prepare.geopoint(lat, lon))) FROM lookup_dot)) AS agree
FROM found;

-- every join hashes
CREATE FUNCTION pg_temp.join_nodes() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
BEGIN
    FOR line IN EXPLAIN SELECT * FROM result LOOP
        RETURN QUERY SELECT (regexp_matches(line, '(Hash(?= \w+ Join)|Merge|Nested Loop)'))[1];
    END LOOP;
END
$$;
INSERT INTO lookup_probe SELECT generate_series(201, 3000);
ANALYZE lookup_dot, lookup_probe;
SELECT pg_temp.join_nodes();
SELECT try_step('lookup_probe', 'MemoryEquiJoiner', '{"leftCol": "id", "rightInput": "lookup_dot", "rightCol": "i", "copyColumns": ["lat"]}'), pg_temp.join_nodes();
SELECT try_step('lookup_probe', 'MemoryEquiJoiner', '{"leftCol": "id", "rightInput": "lookup_dot", "rightCol": "name", "copyColumns": ["lat"]}'), pg_temp.join_nodes();
SELECT try_step('lookup_probe', 'MemoryEquiJoinerFuzzy', '{"leftCol": "id", "rightInput": "lookup_dot", "rightCol": "name", "copyColumns": ["lat"]}'), pg_temp.join_nodes();

-- the index holds only the rows that the reader may see
CREATE ROLE regress_lookup_reader;
CREATE TABLE lookup_secret (name text, is_public boolean);
INSERT INTO lookup_secret VALUES ('1', false), ('1x', true);
ALTER TABLE lookup_secret ENABLE ROW LEVEL SECURITY;
CREATE POLICY visible ON lookup_secret USING (is_public);
SELECT engine FROM prepare.create_recipe('lookup_recipe', 'lookup_probe', prepare.step('MemoryEquiJoinerFuzzy',
    '{"leftCol": "id", "rightInput": "lookup_secret", "rightCol": "name", "copyColumns": ["name"]}'));
GRANT SELECT ON lookup_probe, lookup_secret, lookup_recipe TO regress_lookup_reader;
SELECT name FROM lookup_recipe WHERE id = 1;
SET ROLE regress_lookup_reader;
SELECT name FROM lookup_recipe WHERE id = 1;
RESET ROLE;

-- an index may be empty, and cannot be forged
SELECT prepare.closest_spelling(prepare.index_spellings('{}'), 'a', 1),
       prepare.closest_spelling(prepare.index_spellings('{NULL, ""}'), 'a', 5),
       prepare.closest_place(prepare.index_places('{junk, NULL}'), 0, 0);
SELECT prepare.closest_spelling('junk', 'a', 1);
SELECT prepare.closest_spelling(prepare.index_spellings('{a}'), 'a', -1);

DROP VIEW result, lookup_recipe;
DROP TABLE lookup_dot, lookup_probe, lookup_secret;
DROP ROLE regress_lookup_reader;
