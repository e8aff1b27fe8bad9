-- Which steps are row-wise, and that the others see every row, in order, with fresh state
\pset null '(null)'
CREATE TEMP TABLE t (id int PRIMARY KEY, v text);
INSERT INTO t SELECT i, 'v' || i % 3 FROM generate_series(6, 1, -1) i;

CREATE FUNCTION pg_temp.verdict(code text) RETURNS text LANGUAGE sql
RETURN (SELECT split_part(split_part(reason, '; ', 3), ', so', 1)
        FROM prepare.explain('t', prepare.python('cell', code, 'x')));

-- Each of these counts rows, so a filter must not change what it gives for row 5.
CREATE TEMP TABLE stateful (name text, code text);
INSERT INTO stateful VALUES
    ('global', E'n = 0\ndef process(row):\n  global n\n  n += 1\n  return n'),
    ('dict', E'seen = {}\ndef process(row):\n  seen[row["id"]] = 1\n  return len(seen)'),
    ('set', E'seen = set()\ndef process(row):\n  seen.add(row["id"])\n  return len(seen)'),
    ('default', E'def process(row, seen=[]):\n  seen.append(1)\n  return len(seen)'),
    ('alias', E'seen = []\ndef process(row):\n  other = seen\n  other.append(1)\n  return len(other)'),
    ('default alias', E'def process(row, seen=[]):\n  other = seen\n  other += [1]\n  return len(other)'),
    ('bound method', E'seen = []\nadd = seen.append\ndef process(row):\n  add(1)\n  return len(seen)'),
    ('nested', E'box = {"a": []}\ndef process(row):\n  box["a"].append(1)\n  return len(box["a"])'),
    ('in a tuple', E'box = ([],)\ndef process(row):\n  for item in box: item.append(1)\n  return len(box[0])'),
    ('argument', E'seen = []\ndef add(to): to.append(1)\ndef process(row):\n  add(seen)\n  return len(seen)'),
    ('iterator', E'import itertools\nc = itertools.count(1)\ndef process(row): return next(c)'),
    ('generator', E'c = (i + 1 for i in range(99))\ndef process(row): return next(c)'),
    ('attribute', E'def process(row):\n  process.n += 1\n  return process.n\nprocess.n = 0'),
    ('closure', E'def make():\n  s = []\n  return lambda row: s.append(1) or len(s)\nprocess = make()'),
    ('class', E'class C: seen = []\ndef process(row):\n  C.seen.append(1)\n  return len(C.seen)'),
    ('defaultdict', E'import collections\nd = collections.defaultdict(int)\ndef process(row): return d[row["id"]] + len(d)'),
    ('cache', E'from functools import lru_cache\n@lru_cache\ndef s(): return []\ndef process(row): return s().append(1) or len(s())'),
    ('globals()', E'def process(row):\n  globals()["n"] = globals().get("n", 0) + 1\n  return n');

CREATE FUNCTION pg_temp.fifth(code text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    x text;
BEGIN
    PERFORM try('t', prepare.python('cell', code, 'x'));
    EXECUTE 'SELECT x FROM result WHERE id = 5' INTO x;
    RETURN x;
END
$$;
SELECT name, pg_temp.fifth(code), pg_temp.verdict(code) FROM stateful;

-- Constants, tables that are only read and pure modules are no state.
SELECT pg_temp.verdict(code) FROM unnest(ARRAY[
    E'import re, math\nP = re.compile("v")\ndef process(row): return math.sqrt(len(P.sub("", row["v"])))',
    E'NAMES = {"v1": ["one"]}\ndef process(row): return NAMES[row["v"]][0] if row["v"] in NAMES else None',
    E'from decimal import Decimal\nL = [1, 2]\nR = Decimal(2)\ndef f(x, k=2): return x * k\ndef process(row): return sum(f(i) for i in L) * R',
    E'def process(row):\n  id = []\n  id.append(row["v"])\n  return id']) AS code;

-- The report says when reads differ, and a declaration wins over the proof.
SELECT reason, hint FROM prepare.explain('t',
    prepare.python('cell', E'import uuid\ndef process(row): return str(uuid.uuid4())', 'a')
    || prepare.python('cell', E'import os\ndef process(row): return os.sep', 'b', params => '{"rowwise": true}')
    || prepare.python('cell', 'def process(row): return 1', 'c', params => '{"rowwise": false}')) \gx

-- Two uses in one query, and each run of a subquery, start afresh.
SELECT try('t', prepare.python('cell', code, 'x')) FROM stateful WHERE name = 'global';
SELECT count(*) FROM result a JOIN result b USING (id, x) WHERE id = x;
SELECT i, (SELECT max(x) FROM result WHERE id <= i) FROM generate_series(2, 4) i;

-- The precision that one step sets for decimals does not reach another.
SELECT try('t', prepare.python('cell', E'import decimal\ndecimal.getcontext().prec = 3\ndef process(row): return decimal.Decimal(1) / 3', 'short')
    || prepare.python('cell', E'import decimal\ndef process(row): return decimal.Decimal(1) / 3', 'usual'));
SELECT DISTINCT short, usual FROM result;

-- A result is taken as it was when it was returned.
SELECT try('t', prepare.python('cell', E'seen = []\ndef process(row):\n  seen.append(row["v"])\n  return seen', 'x'));
SELECT x FROM result WHERE id <= 4;
SELECT try('t', prepare.python('cell', E'seen = bytearray()\ndef process(row):\n  seen.append(7)\n  return seen', 'x'));
SELECT x FROM result WHERE id <= 3;
SELECT try('t', prepare.python('rows', $$
seen = set()
def process(row):
    is_new = row["v"] not in seen
    seen.add(row["v"])
    return [row] if is_new else []
$$));
SELECT * FROM result WHERE id > 1;

-- Vectorized code sees whole batches, of vectorSize rows if that is given.
\set cumsum 'def process(rows): return rows["id"].cumsum()'
SELECT try('t', prepare.python('cell', :'cumsum', 'x', true));
SELECT x FROM result WHERE id = 5;
SELECT try('t', prepare.python('cell', :'cumsum', 'x', true, '{"vectorSize": 4}'));
SELECT array_agg(x) FROM result;

-- The order is order_by, else the key, else the table's own, else that of arrival.
SELECT try('t', prepare.python('cell', :'cumsum', 'x', true), '{"order_by": ["v", "id"]}');
SELECT id, x FROM result;
CREATE TEMP TABLE keyless AS SELECT * FROM t;
SELECT try('keyless', prepare.python('cell', :'cumsum', 'x', true));
SELECT array_agg(x) FROM result;
EXPLAIN (COSTS OFF) SELECT x FROM result;
CREATE TEMP TABLE parts (id int) PARTITION BY RANGE (id);
CREATE TEMP TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (4);
CREATE TEMP TABLE high PARTITION OF parts FOR VALUES FROM (4) TO (9);
INSERT INTO parts SELECT generate_series(1, 6);
SELECT reason FROM prepare.create_recipe('summed', 'parts', prepare.python('cell', :'cumsum', 'x', true));
SELECT max(x) FROM summed;

-- Wide columns that only pass by do not move the end of a batch.
CREATE TEMP VIEW heavy AS SELECT i AS id, repeat(md5(i::text), 2000) AS filler FROM generate_series(1, 600) i;
SELECT try('heavy', prepare.python('cell', :'cumsum', 'x', true));
SELECT count(*) FROM result WHERE filler = repeat(md5(id::text), 2000) AND x = id * (id + 1) / 2;
-- Wide columns that are read do.
SELECT try('heavy', prepare.python('cell', 'def process(rows): return rows["filler"].map(len) * 0 + len(rows.index)', 'x', true));
SELECT DISTINCT x FROM result ORDER BY x;

-- Proven code is called once a batch for the rows in which it would read only NULLs.
CREATE TEMP TABLE sparse (id int PRIMARY KEY, a text, n int);
INSERT INTO sparse SELECT i, CASE i % 7 WHEN 0 THEN 'a' || i WHEN 1 THEN '' END, CASE WHEN i % 5 = 0 THEN i END
FROM generate_series(1, 9000) i;
SELECT try('sparse', prepare.python('row', $$
def process(row):
    row["x"] = (row["a"] or "?") + (row["n"] or "!")
    row["a"] = row["a"] and row["a"].upper()
    return row
$$));
SELECT count(*) FROM result r JOIN sparse s USING (id)
WHERE (r.x, r.a, r.n) IS NOT DISTINCT FROM
      (coalesce(nullif(s.a, ''), '?') || coalesce(s.n::text, '!'), upper(s.a), s.n);
-- Rows 1, 2 to 3 and 4 to 7 are the batches, and only row 5 has a number.
SELECT try('sparse', prepare.python('cell', 'def process(row): print(row["n"]); return "x"', 'x'));
SELECT count(x) FROM result WHERE id <= 7;
-- Each of those rows gets the error, and an error after them names its own row.
SELECT try('sparse', prepare.python('cell', 'def process(row): return len(row["n"])', 'x',
                                    params => '{"errorColumn": "problem"}'));
SELECT x, problem, count(*) FROM result GROUP BY 1, 2 ORDER BY 1;
SELECT try('sparse', prepare.python('cell', 'def process(row): assert row["n"] != "-1", "negative"', 'x'));
UPDATE sparse SET n = -1 WHERE id = 5003;
SELECT count(x) FROM result;
-- Code that draws random numbers is called for every row.
SELECT try('sparse', prepare.python('cell', $$
import statistics
def process(row): return row["a"] or str(statistics.NormalDist().samples(1)[0])
$$, 'x'));
SELECT count(DISTINCT x) FROM result;
SELECT try('sparse', prepare.python('cell', $$
import uuid
def process(row): return row["a"] or uuid.uuid4().hex
$$, 'x', params => '{"rowwise": true}'));
SELECT count(DISTINCT x) FROM result;
