-- Cell, row and rows mode, plain and vectorized, over a typed and an all-text table
\pset null '(null)'
CREATE TEMP TABLE farm (id int PRIMARY KEY, name text, zip text, m1 int, m2 float8, m3 numeric(5, 1));
INSERT INTO farm VALUES (1, 'Åsgård', '0150', 10, 2.5, 30.5), (2, '', '7010', 4, 8, 1), (3, NULL, NULL, 7, 7.25, 9);
CREATE TEMP TABLE farm_text AS SELECT id::text, name, zip, m1::text, m2::text, m3::text FROM farm;

-- The result over the typed table, once the all-text one is seen to give the same values.
CREATE FUNCTION pg_temp.both(script jsonb) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    from_text text[];
    typed text[];
    rows_sql text := $q$SELECT array_agg(regexp_replace(r::text, '\.0([,)])', '\1', 'g')) FROM result r$q$;
BEGIN
    PERFORM try('farm_text', script);
    EXECUTE rows_sql INTO from_text;
    PERFORM try('farm', script);
    EXECUTE rows_sql INTO typed;
    ASSERT typed = from_text, format('%s differs from %s', typed, from_text);
    RETURN NEXT columns_of('result');
    RETURN QUERY EXECUTE 'SELECT r::text FROM result r';
END
$$;

-- Plain code gets a dict of strings, with None for empty cells.
SELECT try('farm', prepare.python('cell', 'def process(row): return repr(row)', 'seen'));
SELECT seen FROM result;
SELECT * FROM pg_temp.both(prepare.python('cell', $$
import re
def process(row):
    return min(float(value) for name, value in row.items() if re.match(r"m\d", name))
$$, 'lowest'));

-- get() gives its default only for a column that is not there.
SELECT try('farm', prepare.python('cell', 'def process(row): return [row.get("name", "?"), row.get("zip")]', 'a')
    || prepare.python('cell', 'def process(row): return [row.get("name", "?"), row.get("none", "?")]', 'b'));
SELECT a, b FROM result;

-- Row mode edits in place, under a bare except too. What it leaves alone stays as it was.
SELECT * FROM pg_temp.both(prepare.python('row', $$
def process(row):
    for name in ("m1", "name"):
        try:
            row[name] = int(row[name]) * 2
        except:
            pass
    return row
$$));
-- It adds keys in some branches, clears cells and deletes columns.
SELECT * FROM pg_temp.both(prepare.python('row', $$
def process(row):
    if int(row["m1"]) > 5:
        row["big"] = True
    if int(row["m1"]) > 500:
        row["never"] = "yes"
    row["zip"] = None
    del row["m2"]
    return row
$$));
-- A new dict replaces the row, except for what sourceColumnsList leaves out.
SELECT * FROM pg_temp.both(prepare.python('row', 'def process(row): return {"n": len(row), "id": row["id"]}'));
SELECT * FROM pg_temp.both(prepare.python('row', 'def process(row): return {"n": len(row), "m1": 0}',
    params => '{"sourceColumnsList": ["name"], "sourceColumnsPattern": "m[12]"}'));
SELECT * FROM pg_temp.both(prepare.python('row', E'def process(row):\n  if row["id"] == "1": row["zip"] = "new"\n  return row',
    params => '{"sourceColumnsList": ["id"]}'));

-- Rows mode takes a list, a generator that reuses one dict, or no rows.
SELECT * FROM pg_temp.both(prepare.python('rows', $$
def process(row):
    return [{"zip": row["zip"], "month": n, "milk": row[f"m{n}"]} for n in (1, 2)]
$$));
SELECT * FROM pg_temp.both(prepare.python('rows', $$
def process(row):
    out = {"id": row["id"]}
    for n in range(int(row["id"]) - 1):
        out["n"] = n
        yield out
$$));

-- Rows written out in the code may have the same keys or not, and may hold a list that changes.
SELECT * FROM pg_temp.both(prepare.python('rows', $$
import datetime
def process(row):
    path = []
    for n in range(int(row["id"]) - 1):
        path.append(n)
        yield {"path": path, "inner": {"path": n}, "day": datetime.date(1999, 12, 31) if n else None}
$$));
SELECT * FROM pg_temp.both(prepare.python('rows', $$
def process(row):
    if row["id"] == "1":
        return [{"a": 1, "b": 2}, {"b": 3, "a": 4}]
    return [{"a": 5, "a": 6}] if row["id"] == "2" else []
$$));

-- Vectorized code gets a mapping of Series, with numbers as numbers.
SELECT * FROM pg_temp.both(prepare.python('cell', $$
import pandas as pd
def process(rows):
    facts = [len(rows), list(rows)[0], len(rows.index), len(rows.values()), rows.shape[0]]
    return pd.Series(str(facts + [str(rows[name].dtype) for name in rows.keys()]), index=rows.index)
$$, 'facts', true)) LIMIT 2;
SELECT * FROM pg_temp.both(prepare.python('cell', $$
import pandas as pd
def process_lowest(rows):
    return pd.concat([rows[name] for name in rows if name[0] == "m"], axis=1).min(axis=1)
$$, 'lowest', true));
SELECT try('farm_text', prepare.python('cell', 'def process(rows): return rows.m1 * 2', 'x', true, '{"inferTypes": false}'));
SELECT x FROM result;

-- A result in another order is matched by its index; cells left alone keep their spelling.
SELECT * FROM pg_temp.both(prepare.python('row', $$
import pandas as pd
def process(rows):
    frame = pd.DataFrame({name: rows[name] for name in rows.keys()})
    frame[["m1", "m3"]] = frame[["m1", "m3"]].astype(float)
    frame["spread"] = frame[["m1", "m2", "m3"]].std(axis=1).round(1)
    return frame.sort_values("m1")
$$, vectorize => true));
-- So is one that groupby() has given its keys, but not one whose index is a column.
SELECT try('farm', prepare.python('cell', 'def process(rows): return rows.groupby("m1")["id"].rolling(1).sum()', 'a', true)
    || prepare.python('cell', 'def process(rows): return rows.assign(m1=[2, 0, 1]).set_index("m1")["id"]', 'b', true));
SELECT id, a, b FROM result;
-- Rows mode pays no heed to the index that comes back.
SELECT * FROM pg_temp.both(prepare.python('rows', $$
import numpy as np
def process(rows):
    long = rows[["zip", "m1", "m2"]].melt(id_vars="zip", var_name="month", value_name="milk")
    long.index = np.repeat(rows.index, 2)
    return long
$$, vectorize => true));

-- Steps before, between and after stay in SQL.
SELECT try('farm', prepare.step('RemoveRowsOnEmpty', '{"columns": ["zip"]}')
    || prepare.python('cell', 'def process(row): return row["zip"][::-1]', 'back')
    || prepare.formula('more', 'm1 + 1')
    || prepare.python('cell', 'def process(rows): return rows["more"] * 2', 'most', true)
    || prepare.step('FilterOnNumericalRange', '{"columns": ["most"], "min": 20, "action": "KEEP_ROW"}'));
SELECT id, back, more, most FROM result;

-- Only the columns that the code names cross, under its own spelling.
SELECT reason FROM prepare.explain('farm',
    prepare.python('cell', 'def process(row): return row["ZIP"] or row.get("name", "m1" in row)', 'a')
    || prepare.python('row', E'def process(row):\n  row["m1"] = row["id"]\n  return row')
    || prepare.python('cell', 'def process(row): return 1', 'b')
    || prepare.python('cell', 'def process(row): return str(row)', 'c')
    || prepare.python('cell', 'def process(rows): return rows.m1 + rows["m2"]', 'd', true));

-- A cell that the code sets before it reads it is a new one, whatever is spelled like it.
SELECT try('farm', prepare.python('row', $$
def process(row):
    row["Zip"] = "new"
    row["NAME"] = row["NAME"] and row["Zip"] + row["NAME"]
    return row
$$));
SELECT name, zip, "Zip" FROM result WHERE id = 1;

-- Code whose row needs no dict still does what Python would.
SELECT try('farm', prepare.python('row', $$
def process(row):
    try:
        return row
    finally:
        row["a"] = "last"
$$) || prepare.python('cell', $$
from __future__ import annotations
_cell0 = "!"
def process(row):
    def loud(text: Undefined): return text + _cell0
    return loud(row["a"])
$$, 'b'));
SELECT DISTINCT a, b FROM result;

-- Code as people type it: indented, or saved with a byte-order mark and CRLF.
SELECT try('farm', prepare.python('cell', $$
        def process(row):
            return "indented"
    $$, 'a') || prepare.python('cell', U&'\FEFF' || E'def process(row):\r\n\treturn """a\r\nb""".split("\\n")\r\n', 'b'));
SELECT DISTINCT a, b FROM result;

-- An empty source has the columns that the code shows.
TRUNCATE farm;
SELECT try('farm', prepare.python('row', E'def process(row):\n  row["new"] = row["m1"] = 1\n  return row')
    || prepare.python('cell', 'def process(rows): return rows.m2', 'x', true)), columns_of('result');
SELECT count(*) FROM result;

-- vectorized code may change a column through a method, where pandas lets it
CREATE TEMP TABLE gaps AS SELECT 1.5::float8 AS a, NULL::float8 AS b;
\set change 'import warnings\ndef process(rows):\n warnings.simplefilter("ignore")\n _ = rows["b"].fillna(7, inplace=True)\n rows["seen"] = rows["b"] + 0\n return rows'
SELECT try('gaps', prepare.python('row', :'change', vectorize => true, params => '{"outputColumns": [{"name": "seen", "type": "float8"}]}'));
SELECT b IS NOT DISTINCT FROM seen AS as_the_code_left_it FROM result;
