-- StringTransformer, and the functions behind it
\pset null '(null)'
\pset format unaligned
CREATE TEMP TABLE t (id serial, s text);
CREATE FUNCTION pg_temp.transform(mode text, VARIADIC cells text[])
RETURNS TABLE (before json, after json) LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM t;
    INSERT INTO t (s) SELECT unnest(cells);
    PERFORM try_step('t', 'StringTransformer',
        jsonb_build_object('columns', '["s"]'::jsonb, 'mode', mode, 'truncate_limit', 2));
    RETURN QUERY SELECT to_json(t.s), to_json(r.s) FROM t JOIN result r USING (id) ORDER BY id;
END
$$;

-- full Unicode case, in no particular language
SELECT * FROM pg_temp.transform('TO_UPPER', 'straße', 'az@[`{ 1234567890i', 'ΐΐΐΐΐ', ' ');
SELECT * FROM pg_temp.transform('TO_LOWER', 'ÉTÉ', 'AZ@[`{ 1234567890I', 'ΟΔΟΣ');
-- the rest stays, or is lowered; words start after white space only
SELECT * FROM pg_temp.transform('CAPITALIZE', 'élan VITAL', ' a', '1st', 'ǆep');
SELECT * FROM pg_temp.transform('CAPITALIZE_FULLY', E'jean-LUC  o''NEIL\tjr', 'éRIC (le) ROUGE ΟΔΟΣ');
-- control characters are trimmed, and a no-break space is not
SELECT * FROM pg_temp.transform('TRIM', E' \t a b\r\n', '   ');
SELECT length(prepare.strip(U&'\00A0a\00A0'));
-- accents go, precomposed or not; letters of their own and marks that spell stay
SELECT * FROM pg_temp.transform('NORMALIZE', 'Crème Brûlée!', U&'E\0301te\0301', 'ßÆØŁ İ', 'Việt Ώρα', '한국 が हिंदी');
SELECT * FROM pg_temp.transform('TRUNCATE', 'été', 'a');
SELECT * FROM pg_temp.transform('URL_ENCODE', 'a b+é/-_.*~');
-- a bad escape, a NUL or broken UTF-8 leaves the cell as it is
SELECT * FROM pg_temp.transform('URL_DECODE', 'a+b%20%c3%A9', '100%', 'a+%zz', '%00', '%C3');
SELECT * FROM pg_temp.transform('XML_ESCAPE', '<a b="é">''&amp;');
SELECT * FROM pg_temp.transform('XML_UNESCAPE', '&lt;&#233;&#xE9;&quot;&apos;&gt;', '&amp;lt;', '& &; &nbsp; &#0; &#xD800; &#99999999999; &#; &lt');
SELECT * FROM pg_temp.transform('UNICODE_ENCODE', 'aé😀');
SELECT * FROM pg_temp.transform('UNICODE_DECODE', '\u00e9\uD83D\uDE00\U0001F600\u{e9}', '\u0000 \ud83d \u12 \u{} \U1 \');
SELECT * FROM pg_temp.transform('UNICODE_DECODE_4_DIGITS_ONLY', '\u00e9a \U0001F600 \u{e9}');

-- in every mode, empty cells stay empty
SELECT count(DISTINCT mode) AS modes, count(after) AS filled
FROM prepare.processors, jsonb_array_elements(params) AS param,
     string_to_table(param->>'choices', '|') AS mode, pg_temp.transform(mode, '', NULL)
WHERE processors.type = 'StringTransformer' AND param->>'name' = 'mode';

-- each escape is undone by its reverse
SELECT bool_and(prepare.url_decode(prepare.url_encode(s)) = s) AS url,
       bool_and(prepare.xml_unescape(prepare.xml_escape(s)) = s) AS xml,
       bool_and(prepare.unicode_unescape(prepare.unicode_escape(s)) = s) AS unicode
FROM generate_series(1, 3000) AS i,
     concat(chr(i), 'x', chr(i * 17), chr(65536 + i * 300)) AS s;

-- the table of single characters agrees with the general path, which the sigma forces
SELECT count(*) AS differing
FROM generate_series(1, 65535) AS i, unnest(ARRAY['', 'E', 'か', U&'\1112', '하', U&'\09C7']) AS before
WHERE CASE WHEN i NOT BETWEEN 55296 AND 57343
           THEN prepare.fold(before || chr(i)) || ' σ' <> prepare.fold(before || chr(i) || ' Σ') END;

-- a long text is folded in blocks, which do not part a letter from its marks
SELECT prepare.fold(repeat(U&'E\0301\304B\3099\1112\1161\11ABxy', 999)) = repeat('eが한xy', 999) AS same;

-- typed columns keep their type unless the mode changes what they say
CREATE TEMP TABLE typed (n int, f float8, b boolean, d date, z timestamptz, c char(4), v varchar(3));
INSERT INTO typed VALUES (-123, 1e300, true, '2024-03-09', '2024-03-09 14:05+00', 'ab', 'ßßß');
SET DateStyle = 'German';
SET TimeZone = 'Asia/Tokyo';
SET search_path = pg_temp;
SELECT public.try_step('typed', 'StringTransformer', '{"appliesTo": "ALL", "mode": "TO_UPPER"}'), public.columns_of('result');
SELECT n, b, c, v FROM result;
SELECT public.try_step('typed', 'StringTransformer', '{"appliesTo": "ALL", "mode": "TRUNCATE", "truncate_limit": 13}');
TABLE result;
RESET ALL;

-- truncating is built-in SQL, and needs its limit spelled out
SELECT try_step('typed', 'StringTransformer', '{"columns": ["v"], "mode": "TRUNCATE", "truncate_limit": 0}');
SELECT v FROM result;
SELECT prepare.sql('typed', prepare.step('StringTransformer', '{"columns": ["v"], "mode": "TRUNCATE"}'));
SELECT prepare.sql('typed', prepare.step('StringTransformer', '{"columns": ["v"], "mode": "TRUNCATE", "truncate_limit": -1}'));
