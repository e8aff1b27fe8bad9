-- RegexpExtractor and GrokProcessor
\pset null '(null)'
\pset format unaligned
CREATE TEMP TABLE t (id serial, s text, d date);
INSERT INTO t (s, d) VALUES ('see AB-12, É-3 and C-', '2024-03-09'), ('none', NULL), ('', NULL), (NULL, NULL);

-- groups follow the input, by name or number, and "found" comes last
SELECT try_step('t', 'RegexpExtractor', '{"column": "s", "pattern": "(\\p{Lu}+)-(?<num>\\d+)?", "prefix": "x_", "found_col": true}'), columns_of('result');
SELECT x_1, x_num, x_found FROM result ORDER BY id;
-- over all matches the arrays stay aligned
SELECT try_step('t', 'RegexpExtractor', '{"column": "s", "pattern": "(\\p{Lu}+)-(?<num>\\d+)?", "extractAllOccurrences": true}');
SELECT "1", num FROM result ORDER BY id;
-- an empty cell is not found, even by a pattern that matches nothing at all
SELECT try_step('t', 'RegexpExtractor', '{"column": "s", "pattern": "(n*)", "found_col": true}');
SELECT "1", found FROM result ORDER BY id;
-- a group may overwrite the input, which the others still see
SELECT try_step('t', 'RegexpExtractor', '{"column": "s", "pattern": "(?<s>[A-Z]+)-(?<n>\\d+)", "found_col": true}');
SELECT s, n, found FROM result WHERE id = 1;
SET DateStyle = 'German';
SELECT try_step('t', 'RegexpExtractor', '{"column": "d", "pattern": "^(\\d+)"}');
SELECT "1" FROM result WHERE id = 1;
RESET DateStyle;
SELECT reason, hint FROM prepare.explain('t', prepare.step('RegexpExtractor', '{"column": "s", "pattern": "\\d+"}'));

-- too much work is an error that names step and value
INSERT INTO t (s) VALUES (repeat('a', 50) || '!b');
SELECT try_step('t', 'RegexpExtractor', '{"column": "s", "pattern": "^(a+)+b"}');
TABLE result;

\pset tuples_only on
CREATE FUNCTION pg_temp.grok(pattern text, cell text) RETURNS json LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM t;
    INSERT INTO t (s) VALUES (cell);
    PERFORM try('t', prepare.step('GrokProcessor', jsonb_build_object('sourceColumn', 's', 'grokPattern', pattern, 'found_col', true))
                     || prepare.step('ColumnsSelector', '{"columns": ["id", "s", "d"]}'));
    RETURN (SELECT to_json(r) FROM result r);
END
$$;
SELECT pg_temp.grok('%{WORD:http_verb} (took|needed) %{INT:ms:int}(?<unit>\w+) %{WORD:UNWANTED}', 'GET took 12ms today');
SELECT pg_temp.grok('%{INT:n}', '-');
SELECT pg_temp.grok('id=%{INT:key}|name=%{WORD:key;string}', 'name=li');
SELECT pg_temp.grok('%{COMBINEDAPACHELOG}', '192.0.2.1 - ann [09/Mar/2024:14:05:00 +0100] "GET /a?b=1 HTTP/1.1" 200 - "-" "Wget \"1\""');
SELECT pg_temp.grok('%{SYSLOGBASE} %{GREEDYDATA:message}', 'Mar  9 14:05:00 <4.6> db.example.org cron[12]: done');
SELECT pg_temp.grok('%{URI:uri}', 'at https://ann:pw@example.org:8443/a/b?c=[1] now');

-- what each pattern of the library takes from a text
SELECT name, pg_temp.grok(format('%%{%s:it}', name), cell)->>'it'
FROM (VALUES ('NOTSPACE', ' a-b c'), ('USER', '<a.b_c-d>'), ('POSINT', '0 07 10'), ('NONNEGINT', 'a1 07'),
    ('NUMBER', 'x-1.50e3'), ('NUMBER', '(.5)'), ('BASE16NUM', 'z 0x1F'), ('BASE16FLOAT', 'z -1.fa'), ('QS', $$a 'b\'c' d$$),
    ('UUID', '{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}'), ('MAC', 'x 00-1A-2b-3c-4d-5e'), ('MAC', '001a.2b3c.4d5e'),
    ('IPV4', '256.1.1.1 192.0.2.255'), ('IP', '[2001:db8::1%eth0]'), ('IP', '::ffff:192.0.2.1'), ('IPV6', '1:2:3:4:5:6:7:8'),
    ('IPV6', '12:30:45'), ('IPORHOST', '2001:db8::1'), ('HOSTPORT', '//a-b.example.org:80/'), ('HOSTPORT', '192.0.2.1:80'),
    ('PATH', 'in /var/a\ b/c.log now'), ('PATH', 'C:\a b\c.txt'), ('TTY', '/dev/pts/12'), ('URIPROTO', 'svn+ssh://'),
    ('MONTH', 'Mayor of June'), ('DAY', 'Tuesday'), ('MONTHNUM', '12'), ('MONTHDAY', '31'), ('YEAR', '2024'), ('TIME', '23:59:60,5'),
    ('DATE', '12/31/2024'), ('DATESTAMP', '31.12.24-1:02:03'), ('TIMESTAMP_ISO8601', '2024-03-19T14:05:00.123+01:00'),
    ('DATESTAMP_RFC822', 'Sat Mar 9 2024 14:05:00 EST'), ('DATESTAMP_RFC2822', 'Sat, 09 Mar 2024 14:05:00 +0100'),
    ('DATESTAMP_OTHER', 'Sat Mar 9 14:05:00 UTC 2024'), ('DATESTAMP_EVENTLOG', '20240309140500'),
    ('LOGLEVEL', 'iNfo [WARNING]')) AS v (name, cell);
SELECT prepare.sql('t', prepare.step('GrokProcessor', '{"sourceColumn": "s", "grokPattern": "%{NUMBR:n}"}'));
SELECT prepare.sql('t', prepare.step('GrokProcessor', '{"sourceColumn": "s", "grokPattern": "(%{INT:n}"}'));
