-- URLs, query strings, e-mail addresses and user agents
\pset null '(null)'
CREATE TEMP TABLE link (id serial PRIMARY KEY, u text COLLATE "C", z int);
INSERT INTO link (u) VALUES
    ('https://example.org/a?b=1'), ('HTTP://jo:p@ss@Example.org:8080/a%20b/c d?x=1?2#top#2'),
    ('ftp://[2001:db8::1]:21'), ('svn+ssh://münchen.example?q'), ('http://example.org:/#'),
    ('http://example.org#a?b/c'), ('example.org'), ('http://'), ('http://a b/'), ('file:///etc'),
    ('http://a:65536'), ('http://a:-1'), ('http://[::g]/'), ('http://a..b'), (' '), (''), (NULL);

-- the parts follow the input; a missing port is -1, and no URL gives nothing
SELECT try_step('link', 'URLSplitter', '{"column": "u"}'), columns_of('result');
SELECT u, u_scheme, u_host, u_port, u_path, u_querystring, u_anchor FROM result ORDER BY id;
SELECT try_step('link', 'URLSplitter', '{"column": "z", "extractScheme": false, "extractPort": false,
    "extractPath": false, "extractQueryString": false}'), columns_of('result');

-- keys come in order of first appearance; the last value wins; a broken escape stays
CREATE TEMP TABLE hit (id serial PRIMARY KEY, q text, z int);
INSERT INTO hit (q) VALUES ('s=red&p=2'), ('?p=1&p=a%3Db+c=d'), ('caf%C3%A9=%E2%82%AC&flag&=x&&s='),
    ('s=100%&p=%00%FF'), ('junk'), (''), (NULL);
SELECT try_step('hit', 'QueryStringSplitter', '{"column": "q", "prefix": "q_"}');
SELECT * FROM result ORDER BY id;
-- a new key is not lost in silence
INSERT INTO hit (q) VALUES ('new=1');
SELECT count(q_s) FROM result;

CREATE TEMP TABLE mail (id serial, m varchar(40));
INSERT INTO mail (m) VALUES ('Jo.X+tag@Example.org'), ('zoé@bücher.example'), ('jo'), ('jo@host'),
    ('a@b@example.org'), ('@example.org'), ('j o@example.org'), ('jo@example.org.'), ('jo@.org'),
    ('mailto:jo@example.org'), (''), (NULL);
SELECT try_step('mail', 'EmailSplitter', '{"column": "m"}');
SELECT * FROM result ORDER BY id;

-- a client is not taken for one that it imitates
CREATE TEMP TABLE visit (id serial, a text);
INSERT INTO visit (a) VALUES
    ('Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36'),
    ('Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36 Edg/120.0.2210.91'),
    ('Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:121.0) Gecko/20100101 Firefox/121.0'),
    ('Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.1 Safari/605.1.15'),
    ('Mozilla/4.0 (compatible; MSIE 8.0; Windows NT 5.1; Trident/4.0)'),
    ('Mozilla/5.0 (Windows NT 6.1; WOW64; Trident/7.0; rv:11.0) like Gecko'),
    ('Opera/9.80 (Windows NT 6.0) Presto/2.12.388 Version/12.14'),
    ('Mozilla/5.0 (iPhone; CPU iPhone OS 17_1_2 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.1 Mobile/15E148 Safari/604.1'),
    ('Mozilla/5.0 (iPad; CPU OS 16_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/119.0.6045.169 Mobile/15E148 Safari/604.1'),
    ('Mozilla/5.0 (Linux; Android 13; SM-S911B) AppleWebKit/537.36 (KHTML, like Gecko) SamsungBrowser/23.0 Chrome/115.0.0.0 Mobile Safari/537.36'),
    ('Mozilla/5.0 (Linux; Android 12; SM-X200) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/118.0.0.0 Safari/537.36'),
    ('Mozilla/5.0 (Linux; U; Android 2.3.6; en-us; Cubot Build/GRK39F) AppleWebKit/533.1 (KHTML, like Gecko) Version/4.0 Mobile Safari/533.1'),
    ('Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Mobile Safari/537.36 (compatible; Googlebot/2.1)'),
    ('Mozilla/5.0 (compatible; ExampleBot/7.0; +https://example.org/robot/)'),
    ('Feedly/1.0 (like FeedFetcher)'), ('Wget/1.21'), ('python-requests/2.31.0'),
    ('naïve text'), (repeat('é', 5000)), (''), (NULL);
SELECT try_step('visit', 'UserAgentClassifier', '{"column": "a"}');
SELECT id, a_type, a_category, a_brand, a_version, a_os, a_osversion, a_osflavor FROM result ORDER BY id;

-- equal cells give equal ids, moving text between cells does not, and no cells give none
CREATE TEMP TABLE visitor (id int, ip inet, agent text, lang text);
INSERT INTO visitor VALUES (1, '192.0.2.1', 'a,b', ''), (2, '192.0.2.1', 'a,b', NULL),
    (3, '192.0.2.1', 'a', 'b'), (4, '192.0.2.2', 'a,b', NULL), (5, NULL, '', NULL);
SELECT try_step('visitor', 'VisitorIdGenerator', '{"outputColumn": "v", "ipColumn": "ip",
    "userAgentColumn": "agent", "browserLanguageColumn": "lang", "timezoneOffsetColumn": ""}');
SELECT array_agg(id ORDER BY id), length(v) FROM result GROUP BY v ORDER BY 1;
SELECT prepare.sql('visitor', prepare.step('VisitorIdGenerator', '{"outputColumn": "v"}'));

SELECT cell, prepare.to_inet(cell)
FROM unnest(ARRAY['192.0.2.1', '2001:DB8::1', '::ffff:192.0.2.1', '192.0.2', '192.0.2.256',
                  '192.0.2.0/24', '010.0.0.1', ' 192.0.2.1', '1', '']) AS cell;
