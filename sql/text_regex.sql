-- Java's regular expressions.  What is matched and replaced agrees with Java 17.
\pset null '(null)'
\pset format unaligned
\pset tuples_only on
CREATE FUNCTION pg_temp.marked(cell text, pattern text, replacement text DEFAULT '<$0>') RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    RETURN to_json(prepare.regex_replace(cell, pattern, replacement));
EXCEPTION WHEN invalid_regular_expression THEN
    RETURN substring(SQLERRM FROM '": (.*)');
END
$$;

-- classes: nesting, intersection, and a dash after a set
SELECT pattern, pg_temp.marked('ab-C.1 é]', pattern)
FROM unnest(ARRAY['[a-z&&[^b]]', '[^a[C-D]\W]', '[\w-.]+', '[]a]', '[^\P{L}a]', '[\d&&\D]', '[[:alpha:]]']) AS pattern;
-- \w and POSIX names are ASCII unless (?U); \b knows every letter
SELECT pattern, pg_temp.marked('été €5, Ωx', pattern)
FROM unnest(ARRAY['\w+', '(?U)\w+', '\b', '\p{Alpha}', '\p{IsAlpha}+', '\p{Punct}', '\p{Sc}', '\p{InGreek}',
                  '\p{IsLatin}+', '\p{javaUpperCase}', '(?i)\p{Lu}+', '\h']) AS pattern;
-- (?i) folds ASCII only, and lasts to the end of its group
SELECT pattern, pg_temp.marked('aAéÉ', pattern)
FROM unnest(ARRAY['(?i)[aé]', '(?iu)é', '(?:(?i)A)A', '(?i)(a)\1', '(?x) a A # both']) AS pattern;
-- line breaks
SELECT pattern, pg_temp.marked(E'a\r\nb\fc\r\n', pattern)
FROM unnest(ARRAY['.+', '(?s).+', '(?d).+', '$', '(?m)$', '(?m)^', '\z', '\R', '(.*)c']) AS pattern;
-- escapes and quoting
SELECT pattern, pg_temp.marked('A.*é😀\', pattern)
FROM unnest(ARRAY['\0101', '\x41|\u00e9', '\uD83D\uDE00', '\x{1F600}', '\N{FULL STOP}', '\Q.*\E+', '[\Q\\E]']) AS pattern;
-- the first alternative wins; after an empty match the search moves on
SELECT pattern, pg_temp.marked('aab', pattern)
FROM unnest(ARRAY['a|aab', 'a*', 'a*?', '|a', 'a++a', '(?<x>a)\k<x>', '(a)\11?']) AS pattern;
-- a lookbehind may have any bounded length
SELECT pattern, pg_temp.marked('http:1 https:2,3 4', pattern)
FROM unnest(ARRAY['(?<=https?:)\d', '(?<!(?:^|:)\d{1,3}[ ,])\b\d', '(?<=(,))\d']) AS pattern;
-- replacements
SELECT replacement, pg_temp.marked('ab', '(?<first>a)(x)?', replacement)
FROM unnest(ARRAY['$1$2|', '$10', '${first}', '\$1\\\n', '$3', '$', '${last}', 'x\']) AS replacement;

-- mistakes, PCRE2's own syntax, and lookbehinds that only Java would take
SELECT pattern, pg_temp.marked('a', pattern)
FROM unnest(ARRAY['(', ')', '[a', '[b-a]', '*', 'a**', 'a{', 'a{,2}', 'a{2,1}', '\', '\y', '\C', '\K', '\u12', '\x{110000}',
                  '\p{Nope}', '\p{', '(?<1>a)', '(?<a>a)(?<a>b)', '\k<b>', '(?R)', '(*ACCEPT)', '(?C1)',
                  '(?<=a+)', '(?<=(a)b?)', '(?<=a?b?c?d?e?f?g?h?i?)']) AS pattern;
SELECT pg_temp.marked('a', repeat('(', 500) || repeat(')', 500));
SELECT prepare.regex_extract('a', 'a');

-- whatever the pattern, the outcome is a result or an error about the pattern
SELECT setseed(0.5);
SELECT count(pg_temp.marked('aé1', pattern)) FROM (
    SELECT string_agg((ARRAY['(', ')', '[', ']', '^', '\', '?', '<', '=', '*', '{', '1', ',', '}', '|', '-', '&&',
                             'é', 'p', 'Q', 'x', 'u', 'c', '(?<=', '(?x)', '#'])[1 + (random() * 25)::int], '') AS pattern
    FROM generate_series(1, 3000) AS trial, generate_series(1, 5) GROUP BY trial) AS patterns;

-- a pattern may change from row to row, and between calls in PL/pgSQL
SELECT string_agg(prepare.regex_extract('a1', pattern, 0), ' ') FROM unnest('{\\d,\\d,\\D}'::text[]) AS pattern;

-- long texts are no trouble in themselves
SELECT prepare.regex_count(body, '\w+'), length(prepare.regex_extract(body, '((?:\w| )*)')),
       prepare.regex_like(body, '(.*)\d'), prepare.regex_like(body, '\s+$')
FROM repeat('ab ', 100000) AS body;
-- but work is counted over the whole search, even if no single attempt is long
\set VERBOSITY sqlstate
SELECT prepare.regex_like(repeat('a', 30000), '(a)*?\1\d');
-- and it can be cancelled on the way
SET statement_timeout = '20ms';
SELECT prepare.regex_like(repeat('a', 1000000), '(?:a|a){50}\d');
RESET statement_timeout;
