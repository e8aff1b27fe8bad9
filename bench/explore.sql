-- Profiles of 10,000 rows by 50 columns, and the steps that use meanings.
CREATE TABLE dirty AS
SELECT CASE WHEN i % 50 = 0 THEN 'n/a' ELSE (i::bigint * 7919 % 100000)::text END AS whole,
       (i::bigint * 7919 % 100000 / 100.0)::numeric(8, 2)::text AS price,
       to_char(date '2000-01-01' + i % 9000, 'DD/MM/YYYY') AS day,
       to_char(timestamp '2024-01-01' + i * interval '7 seconds', 'YYYY-MM-DD HH24:MI:SS') AS moment,
       (ARRAY['Zoé Martin', 'Li Wei', 'Jo', NULL, 'Maria de la Cruz'])[i % 5 + 1] AS name,
       (ARRAY['France', 'US', 'Japan'])[i % 3 + 1] AS country,
       'user' || i || '@example.org' AS email,
       'https://example.org/item/' || i || '?ref=mail' AS url,
       md5(i::text) AS code,
       (i % 400)::text AS key
FROM generate_series(1, :rows) AS i;

SELECT format('CREATE TABLE wide AS SELECT %s FROM dirty LIMIT 10000',
              string_agg(format('%I AS %I', attname, attname || copy), ', '))
FROM pg_attribute, generate_series(1, 5) AS copy
WHERE attrelid = 'dirty'::regclass AND attnum > 0 \gexec
VACUUM ANALYZE dirty, wide;

INSERT INTO results (work, prepare_ms, peer, peer_ms, target)
VALUES ('profile, 10,000 rows by 50 columns', scan_ms($$SELECT * FROM prepare.profile('wide')$$),
        'a budget of 200 ms', 200, 1),
       ('analyze_column, all rows',
        scan_ms($$SELECT * FROM prepare.analyze_column('dirty', 'price', 'all')$$),
        'aggregates over a guarded cast',
        scan_ms($$SELECT count(DISTINCT x), min(x), max(x), avg(x), stddev(x),
                         percentile_cont('{0.25, 0.5, 0.75}'::float8[]) WITHIN GROUP (ORDER BY x)
                  FROM (SELECT CASE WHEN price ~ '^[-+]?[0-9]{1,15}(\.[0-9]{1,15})?$' THEN price::float8 END
                        FROM dirty OFFSET 0) AS numbers (x)$$), 0.91);

CREATE VIEW wholes AS SELECT whole FROM dirty;
CALL compare('FilterOnBadType, integers', 'wholes',
    prepare.step('FilterOnBadType', '{"columns": ["whole"], "type": "LongMeaning", "action": "REMOVE_ROW"}'),
    'a regex', $$SELECT whole FROM dirty WHERE (whole !~ '^([-+]?[0-9]{1,18})?$') IS NOT TRUE$$, 0.91);

CREATE VIEW emails AS SELECT email FROM dirty;
CALL compare('SplitInvalidCells, e-mail addresses', 'emails',
    prepare.step('SplitInvalidCells', '{"column": "email", "invalidColumn": "bad", "type": "Email"}'),
    'a regex', $$SELECT CASE WHEN ok THEN email END, CASE WHEN NOT ok THEN email END
                 FROM (SELECT email, email ~ '^[^@ ]+@[^@ ]+\.[^@ ]+$' AS ok FROM dirty OFFSET 0) AS tested$$, 0.91);

CREATE VIEW keys AS SELECT key FROM dirty;
CREATE TABLE labels AS SELECT i::text AS key, 'label ' || i AS label FROM generate_series(0, 399) AS i;
ANALYZE labels;
BEGIN;
INSERT INTO prepare.meanings SELECT 'bench_labels', 'VALUES_MAPPING', key, label FROM labels;
CALL compare('MeaningTranslate, 400 keys', 'keys',
    prepare.step('MeaningTranslate', '{"columns": ["key"], "meaningId": "bench_labels"}'),
    'a hash join', 'SELECT label FROM dirty LEFT JOIN labels USING (key)', 0.91);
DELETE FROM prepare.meanings WHERE id = 'bench_labels';
COMMIT;
DROP TABLE dirty, wide, labels CASCADE;
