-- The steps that prepare.profile() suggests work, and it suggests none where it would guess.
\pset format unaligned
\pset tuples_only on
CREATE TEMP TABLE cells (id serial, "my ""c" text);

-- Profiles the cells, applies the suggestion, and shows the last few results.
CREATE FUNCTION pg_temp.fix(texts text[], OUT report text) LANGUAGE plpgsql AS $$
DECLARE
    found record;
BEGIN
    TRUNCATE cells;
    INSERT INTO cells ("my ""c") SELECT unnest(texts);
    SELECT * INTO found FROM prepare.profile('cells') WHERE column_name <> 'id';
    report := found.meaning;
    IF found.suggestion IS NOT NULL THEN
        PERFORM try('cells', '[]');
        report := report || ' / ' || (SELECT string_agg(type, ', ' ORDER BY step)
                                      FROM prepare.add_step('result', found.suggestion));
        report := report || E'\n  ' || (
            SELECT min(pg_typeof(c)::text) || ': ' || string_agg(coalesce(prepare.to_text(c), '(null)'), ' | ' ORDER BY id)
            FROM (SELECT id, "my ""c" AS c FROM result ORDER BY id DESC LIMIT 6) AS last);
    END IF;
    report := concat_ws(E'\n  ', report, found.note);
END
$$;
CREATE FUNCTION pg_temp.many(cell text) RETURNS text[] LANGUAGE sql RETURN array_fill(cell, '{200}');

-- casts, to a type that holds every value
SELECT pg_temp.fix('{1, -20, "", NULL}');
SELECT pg_temp.fix('{1.5, 2, 1e-7}');
SELECT pg_temp.fix(pg_temp.many('1') || '{4.5}');
SELECT pg_temp.fix('{0.1, 12345678901234567890.123}');
SELECT pg_temp.fix('{yes, N, true, maybe}');
SELECT pg_temp.fix('{2024-03-09, 2024-12-31}');
SELECT pg_temp.fix('{2024-03-09, "2024-03-09 14:05:00.123456"}');
SELECT pg_temp.fix('{2024-03-09T14:05:00+02:00}');
-- bad cells are counted, and too many leave the column alone
SELECT pg_temp.fix('{1, 2, 3, n/a, four}');
SELECT pg_temp.fix('{1, -, -, -}');
SELECT pg_temp.fix('{1, 2, 3, A4, B5}');
SELECT pg_temp.fix('{1.5, 2.5, NaN}');
-- codes are not cast
SELECT pg_temp.fix('{007, 123}');
SELECT pg_temp.fix(pg_temp.many('75001') || '{01000}');
SELECT pg_temp.fix('{+33123456789}');
SELECT pg_temp.fix('{"01,5", "2,5"}');

-- trimming
SELECT pg_temp.fix(ARRAY[' 1', E'2\t', '  ']);
SELECT pg_temp.fix(ARRAY[E'\u00A01\u3000', E' 2\n', E'\u00A0']);
SELECT pg_temp.fix('{" Paris", "Le Mans"}');
SELECT pg_temp.fix('{" a@example.org", b@example.org, c@example.org, nobody}');

-- notations
SELECT pg_temp.fix('{"1,5", "1 200,25", 3, n/a}');
SELECT pg_temp.fix('{"1.200,5", 1.234}');
SELECT pg_temp.fix('{"1,200.5", "1,234"}');
SELECT pg_temp.fix('{"1,200,000", "12,34,567", 5}');
SELECT pg_temp.fix('{1''200.5, 3.25}');
SELECT pg_temp.fix('{"1 200", 300}');
SELECT pg_temp.fix('{"9 007 199 254 740 993", 1}');
SELECT pg_temp.fix('{"12 345 678 901 234 567,891"}');
SELECT pg_temp.fix('{1.234, 0.125}');
-- and those that cannot be read without a guess, or by no step
SELECT pg_temp.fix('{1.234, 2.500, 12}');
SELECT pg_temp.fix('{"1,234", "2,500"}');
SELECT pg_temp.fix(pg_temp.many('1.234') || '{"1,5"}');
SELECT pg_temp.fix('{1.5, "2,5"}');
SELECT pg_temp.fix('{12%, "7,5 %"}');
SELECT pg_temp.fix('{12.5, 3, (4.5)}');
SELECT pg_temp.fix('{$12.50, $3}');
SELECT pg_temp.fix('{12.5, 3, 8, 9, "1 200.5"}');

-- dates: one cell that can be read one way settles the others
SELECT pg_temp.fix('{01/02/2024, 13/02/2024, 31/02/2024, 1/3/2024}');
SELECT pg_temp.fix('{01/02/2024, "2/13/2024 2:05 PM"}');
SELECT pg_temp.fix('{13.02.2024, 02/14/2024, 2024-02-15, "16 février 2024", "Feb. 17th, 2024", "18 févr. 2024"}');
SELECT pg_temp.fix('{13/02/2024, 14/02/20}');
SELECT pg_temp.fix('{"Sat, 09 Mar 2024 14:05:00 GMT", "09/Mar/2024:14:05:00 -0700", "2024/03/09 14:05:00.123456"}');
SELECT pg_temp.fix('{2024-03, "April 2024", 2024年5月9日}');
SELECT pg_temp.fix('{20240309, 20241231}');
SELECT pg_temp.fix('{45376, 45384, 45609, 44931, 44926.5}');
-- but not a thousand others, nor those with another separator
SELECT pg_temp.fix('{01/02/2024, 03/04/2024}');
SELECT pg_temp.fix(pg_temp.many('01/02/2024') || '{13/02/2024}');
SELECT pg_temp.fix('{13.02.2024, 03/04/2024}');
SELECT pg_temp.fix('{13/02/2024, 02/13/2024}');
SELECT pg_temp.fix(pg_temp.many('13/02/2024') || '{02/13/2024}');

-- Dates written in any of these ways come back as they were.
CREATE TEMP TABLE moments AS
SELECT i AS id, timestamp '1999-12-25' + i * interval '97 days 5 hours 7 minutes 11 seconds' AS moment
FROM generate_series(1, 60) AS i;
CREATE FUNCTION pg_temp.comes_back(form text, unit text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE cells;
    INSERT INTO cells SELECT id, to_char(moment, form) FROM moments;
    PERFORM try('cells', suggestion) FROM prepare.profile('cells') WHERE column_name <> 'id';
    RETURN (SELECT every(("my ""c" = date_trunc(unit, moment)) IS TRUE) FROM result JOIN moments USING (id));
END
$$;
SELECT form, pg_temp.comes_back(form, unit)
FROM (VALUES ('DD/MM/YYYY', 'day'), ('FMMM/FMDD/YYYY', 'day'), ('DD.MM.YY', 'day'), ('YYYY/MM/DD', 'day'),
             ('DD-MON-YY', 'day'), ('FMMonth FMDDth, YYYY', 'day'), ('FMDay, DD FMMonth YYYY', 'day'),
             ('MM/DD/YYYY HH12:MI AM', 'minute'), ('DD-MM-YYYY HH24:MI:SS', 'second'),
             ('YYYY-MM-DD"T"HH24:MI', 'minute'), ('Dy Mon DD HH24:MI:SS YYYY', 'second')) AS forms (form, unit);

-- typed columns need no fixing
SELECT count(suggestion) FROM prepare.profile('moments');
