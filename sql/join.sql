-- The step Join
\pset null '(null)'
\set SHOW_CONTEXT never
CREATE TEMP TABLE orders (id int PRIMARY KEY, customer_id bigint, code text COLLATE "C", name text);
INSERT INTO orders VALUES (1, 7, '007', 'tea'), (2, 8, 'x', 'thé'), (3, NULL, '', 'chai'), (4, 7, NULL, 'mate');
CREATE TEMP TABLE customers (id int PRIMARY KEY, name varchar(9), code text COLLATE "POSIX");
INSERT INTO customers VALUES (7, 'Ana', 'x'), (9, 'Bo', ''), (10, 'Cy', 'x');
\set keys '"right": "customers", "on": [{"left": "customer_id", "right": "id"}], "columns": ["name"], "prefix": "c_"'

-- the four kinds; a row that only the right has keeps its key
SELECT try_step('orders', 'Join', ('{' || :'keys' || '}')::jsonb), columns_of('result');
TABLE result ORDER BY id;
SELECT try_step('orders', 'Join', ('{"kind": "inner", ' || :'keys' || '}')::jsonb);
TABLE result ORDER BY id;
SELECT try_step('orders', 'Join', ('{"kind": "right", ' || :'keys' || '}')::jsonb);
TABLE result ORDER BY id, customer_id;
-- what earlier steps computed or filtered stays on the left side
SELECT try('orders', prepare.step('FillEmptyWithValue', '{"columns": ["code"], "value": "none"}')
                  || prepare.step('FillColumn', '{"column": "side", "value": "left"}')
                  || prepare.step('FilterOnNumericalRange', '{"columns": ["id"], "min": 2, "action": "KEEP_ROW"}')
                  || prepare.step('Join', ('{"kind": "full", ' || :'keys' || '}')::jsonb));
TABLE result ORDER BY id, customer_id;

-- empty keys match nothing, collations may differ, and several matches follow the right's key
SELECT try('orders', prepare.step('Join', '{"right": "customers", "on": ["code"], "prefix": "c_"}')
                  || prepare.step('Window', '{"aggregates": [{"function": "row_number"}]}'));
TABLE result ORDER BY row_number;
-- text is read as the other key's type
SELECT try_step('orders', 'Join', '{"right": "customers", "kind": "full", "on": [{"left": "code", "right": "id"}], "columns": ["name"], "prefix": "c_"}');
SELECT id, code, c_name FROM result ORDER BY id, c_name;

-- keys of other types: no digits lost, no time zone consulted, no operator missing
CREATE TEMP TABLE a (id int, n bigint, d date, j json);
INSERT INTO a VALUES (1, 9007199254740993, '2024-03-09', '[1]'), (2, 2, '2024-03-10', '[2]');
CREATE TEMP TABLE b (label text, f float8, at timestamptz, j json);
INSERT INTO b VALUES ('first', 9007199254740992, '2024-03-09 00:00+00', '[2]'), ('second', 2, '2024-03-10 00:00+09', '[3]');
SET TimeZone = 'Asia/Tokyo';
SELECT try('a', prepare.step('Join', '{"right": "b", "on": [{"left": "n", "right": "f"}], "columns": ["label"], "prefix": "number_"}')
             || prepare.step('Join', '{"right": "b", "on": [{"left": "d", "right": "at"}], "columns": ["label"], "prefix": "date_"}')
             || prepare.step('Join', '{"right": "b", "on": ["j"], "columns": ["label"], "prefix": "json_"}'));
SELECT id, number_label, date_label, json_label FROM result ORDER BY id;
-- a join with itself, on two keys
SELECT try_step('a', 'Join', '{"right": "a", "kind": "full", "on": ["id", "j"], "columns": ["n"], "prefix": "again_"}'), columns_of('result');
SELECT id, j, again_n FROM result ORDER BY id;

-- a reader's filter reaches both indexes
SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
SELECT try_step('orders', 'Join', ('{' || :'keys' || '}')::jsonb);
EXPLAIN (COSTS OFF) SELECT * FROM result WHERE id = 1;

-- mistakes
SELECT try_step('orders', 'Join', '{"right": "customers"}');
SELECT try_step('b', 'Join', '{"right": "customers", "on": []}');
SELECT try_step('orders', 'Join', '{"right": "customers", "on": [{"left": "customer_id", "right": "id"}]}');
SELECT try_step('orders', 'Join', '{"right": "customers", "on": [{"left": "customer_id", "rigth": "id"}]}');
SELECT try_step('orders', 'Join', '{"right": "customers", "on": [{"left": "customer_id", "right": "idd"}]}');
SELECT try_step('orders', 'Join', '{"right": "nowhere", "on": ["id"]}');

-- keys of an extension's type compare by its own operator, wherever that is installed
BEGIN;
CREATE SCHEMA "Off Path";
CREATE EXTENSION citext SCHEMA "Off Path";
CREATE TEMP TABLE logins (email "Off Path".citext, visits int);
CREATE TEMP TABLE members (email "Off Path".citext, name text);
INSERT INTO logins VALUES ('ANN@example.org', 1), ('', 2);
INSERT INTO members VALUES ('ann@example.org', 'Ann'), ('', 'nobody');
SELECT try_step('logins', 'Join', '{"right": "members", "on": ["email"], "kind": "full"}'), columns_of('result');
SELECT * FROM result ORDER BY visits;
ROLLBACK;
