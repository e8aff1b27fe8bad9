-- ColumnPseudonymization
\pset null '(null)'
\pset format unaligned
CREATE TEMP TABLE t (id serial, v text, salt text, d date);
INSERT INTO t (v, salt, d) VALUES ('a', 'c', '2024-03-09'), ('', 'c', NULL), (NULL, NULL, NULL), ('é', NULL, NULL);
CREATE FUNCTION pg_temp.step(params jsonb) RETURNS jsonb LANGUAGE sql
RETURN prepare.step('ColumnPseudonymization', '{"columns": ["v"], "algorithm": "MD5"}' || params);

-- an empty cell counts as "", or stays empty; a typed cell is hashed by its text
SET DateStyle = 'German';
SELECT try('t', pg_temp.step('{"columns": ["v", "d"], "algorithm": "SHA256"}'));
SELECT left(v, 16) AS v, d = encode(sha256('2024-03-09'), 'hex') AS by_text FROM result ORDER BY id;
RESET DateStyle;
SELECT try('t', pg_temp.step('{"algorithm": "SHA512", "ignoreEmpty": true}'));
SELECT left(v, 16), length(v) FROM result ORDER BY id;

-- the digests are the server's, for any length
SELECT bool_and(prepare.digest(s, 'MD5') = md5(s) AND prepare.digest(s) = encode(sha256(s::bytea), 'hex')
                AND prepare.digest('', 'SHA512', salt => s) = encode(sha512(s::bytea), 'hex')) AS same
FROM generate_series(0, 150) AS i, repeat('é', i) AS s;
SELECT prepare.digest('a', 'SHA3');

-- cell, pepper, salt; the salt is read before it is hashed itself
SELECT prepare.sql('t', pg_temp.step('{"columns": ["salt", "v"], "pepper": "b", "saltColumn": "salt"}')) AS query \gset
SELECT v = md5('abc') AS v, salt = md5('cbc') AS salt FROM (:query) AS r WHERE id = 1;

-- a stored recipe refuses a literal pepper, in a disabled step too
SELECT prepare.create_recipe('leak', 'pg_am', pg_temp.step('{"columns": ["amname"], "pepper": "hush"}'));
SELECT prepare.create_recipe('leak', 'pg_am', jsonb_set(pg_temp.step('{"columns": ["amname"], "pepper": "hush"}'), '{0,disabled}', 'true'));

-- one from a table shows in no definition, report or plan, and readers need no grant on it
CREATE TEMP TABLE secret (pepper text);
INSERT INTO secret VALUES ('hush');
SELECT try('t', pg_temp.step('{"pepperDataset": "secret", "pepperColumn": "pepper", "saltColumn": "salt"}'));
CREATE FUNCTION pg_temp.plan(OUT plan json) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, VERBOSE, FORMAT JSON) TABLE result' INTO plan;
END
$$;
SELECT concat(pg_temp.plan(), prepare.sql('result'), (SELECT json_agg(e) FROM prepare.explain('result') AS e),
              (SELECT string_agg(pg_get_ruledef(oid), '') FROM pg_rewrite WHERE ev_class = 'result'::regclass))
       LIKE '%hush%' AS shows;
BEGIN;
CREATE ROLE regress_pseudonym_reader;
GRANT SELECT ON result TO regress_pseudonym_reader;
SET LOCAL ROLE regress_pseudonym_reader;
SELECT v = md5('ahushc') AS peppered, has_table_privilege('secret', 'SELECT') AS reads_pepper FROM result WHERE id = 1;
ROLLBACK;

-- hashing never goes on without exactly one pepper
INSERT INTO secret VALUES ('another');
SELECT v FROM result;
DELETE FROM secret;
SELECT v FROM result;
INSERT INTO secret VALUES ('');
SELECT v FROM result;
SELECT prepare.sql('t', pg_temp.step('{"pepperColumn": "pepper"}'));
SELECT prepare.sql('t', pg_temp.step('{"pepper": "hush", "pepperDataset": "secret"}'));
