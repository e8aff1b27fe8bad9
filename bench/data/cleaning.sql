-- Dirty orders, a recipe that cleans them, and hand-written SQL with the same results.
-- Sets the variables cleaning_source, cleaning_script and cleaning_sql.
CREATE TABLE IF NOT EXISTS dirty_orders AS
SELECT i AS id,
       CASE WHEN i % 41 = 0 THEN NULL WHEN i % 43 = 0 THEN '  '
            ELSE concat(repeat(' ', i % 3),
                        (ARRAY['Ada', 'GRACE', 'alan', 'Edsger', 'Barbara', 'NIKLAUS', 'Ken', 'Radia', 'Zoé'])[1 + i % 9], ' ',
                        initcap(translate(left(md5(i::text), 6 + i % 5), '0123456789', 'ghiklmnors')),
                        (ARRAY['', ' ', '', E'\t'])[1 + i % 4])
       END AS customer,
       CASE i % 23 WHEN 0 THEN 'n/a' WHEN 1 THEN '' WHEN 2 THEN '12..5' WHEN 3 THEN concat(' ', i % 999, ' ')
            ELSE round((i::bigint * 7919 % 1000000 - 5000) / 100.0, 2)::text
       END AS amount,
       CASE i % 29 WHEN 0 THEN 'unknown' WHEN 1 THEN '31/02/2024' WHEN 2 THEN NULL WHEN 3 THEN '2024-03-09'
            ELSE to_char(date '2015-01-01' + i % 3650, 'DD/MM/YYYY')
       END AS ordered,
       CASE i % 7 WHEN 0 THEN 'called back, no reference given'
            ELSE concat('see ticket ', chr(65 + i % 26), chr(65 + i % 19), '-', i % 100000, ' for details')
       END AS note
FROM generate_series(1, :rows) AS i;
VACUUM (FREEZE, ANALYZE) dirty_orders;

-- The SQL guards each cast with one pattern.  That for dates knows the length of each month,
-- since to_date() raises on 31 February.
SELECT 'dirty_orders' AS cleaning_source,
       prepare.step('StringTransformer', '{"columns": ["customer"], "mode": "TRIM"}')
       || prepare.step('StringTransformer', '{"columns": ["customer"], "mode": "TO_LOWER"}')
       || prepare.step('Cast', '{"columns": ["amount"], "to": "double precision", "onInvalid": "empty"}')
       || prepare.step('DateParser', '{"columns": ["ordered"], "formats": ["dd/MM/yyyy"], "outType": {"type": "dateonly"}}')
       || prepare.step('RegexpExtractor', '{"column": "note", "pattern": "[A-Z]{2}-(?<ticket>[0-9]+)"}')
       AS cleaning_script,
       $sql$
       SELECT id,
              nullif(lower(btrim(customer, E' \t\r\n')), '') AS customer,
              CASE WHEN amount ~ '^ *[-+]?[0-9]+(?:\.[0-9]+)? *$' AND octet_length(amount) < 300
                   THEN amount::float8 END AS amount,
              CASE WHEN ordered ~ ('^(?:(?:(?:0?[1-9]|1[0-9]|2[0-8])/(?:0?[1-9]|1[0-2])'
                                   '|(?:29|30)/(?:0?[13-9]|1[0-2])|31/(?:0?[13578]|1[02]))/[1-9][0-9]{3}'
                                   '|29/0?2/(?:[1-9][0-9](?:0[48]|[2468][048]|[13579][26])'
                                   '|(?:[2468][048]|[13579][26])00))$')
                   THEN to_date(ordered, 'DD/MM/YYYY') END AS ordered,
              note,
              substring(note FROM '[A-Z]{2}-([0-9]+)') AS ticket
       FROM dirty_orders
       $sql$ AS cleaning_sql
\gset
