-- Values cross to Python and back without loss, and outputs get the right types
\pset null '(null)'
CREATE TYPE pg_temp.mood AS ENUM ('sad', 'glad');
CREATE TEMP TABLE kinds (
    id int PRIMARY KEY, small smallint, big bigint, single real, double float8, exact numeric,
    price numeric(6, 2), flag boolean, day date, moment timestamp, instant timestamptz, clock time,
    span interval, key uuid, doc json, tree jsonb, numbers int[], words text[], bytes bytea,
    label varchar(9), padded char(4), long text, feeling pg_temp.mood
);
INSERT INTO kinds VALUES
    (1, -32768, 9007199254740993, 0.1, 0.1::float8 + 0.2, 123456789012345678901234567890.123,
     12.50, true, '2024-02-29', '2024-02-29 23:59:59.999999', '2024-03-31 01:30:00.5+02', '04:05:06.7',
     '1 mon 2 days 03:00', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1.50, "a": [null]}', '{"é": "😀"}',
     '{{1,NULL},{3,4}}', '{"a,b","q\"\\",NULL}', '\x00ff10', 'Zoë 中文', 'ab', repeat('long é ', 100000), 'glad'),
    (2, 0, -9223372036854775808, 'Infinity', 'NaN', 'NaN', -0.01, false, '9999-12-31', 'infinity',
     '0001-01-01 00:00+00', '00:00', '-1 day', NULL, '5', '"x"', '{}', '{}', '\x', ' ', '', 'x', 'sad'),
    (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
     NULL, NULL, NULL, NULL, NULL, NULL);

-- The columns whose type or value a script changes, under settings that must not matter
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'German, DMY';
SET IntervalStyle = sql_standard;
SET bytea_output = escape;
CREATE FUNCTION pg_temp.changed(script jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    names text;
BEGIN
    SET LOCAL extra_float_digits = -3;
    PERFORM try('kinds', script);
    CREATE TEMP TABLE stored AS TABLE result;
    SET LOCAL extra_float_digits = 1;
    EXECUTE 'SELECT string_agg(format(''%s %s: %s'', a.id, old.key, new.value), E''\n'')
             FROM kinds a FULL JOIN stored b USING (id), json_each(to_json(a)) old, json_each(to_json(b)) new
             WHERE old.key = new.key AND old.value::text <> new.value::text' INTO names;
    IF columns_of('stored') <> columns_of('kinds') THEN
        names := concat_ws(E'\n', names, columns_of('stored'));
    END IF;
    DROP TABLE stored;
    RETURN names;
END
$$;

SELECT pg_temp.changed(prepare.python('row', 'def process(row): return dict(row)')) AS plain_row;
SELECT pg_temp.changed(prepare.python('row', 'def process(rows): return rows.copy()', vectorize => true)) AS vectorized_row;
-- Rows mode builds every value anew. Empty text is None there, and pandas takes NaN for missing.
SELECT pg_temp.changed(prepare.python('rows', 'def process(row): return [row]')) AS plain_rows;
SELECT pg_temp.changed(prepare.python('rows', 'def process(rows): return rows.copy()', vectorize => true)) AS vectorized_rows;

-- What the code sees
SELECT try('kinds', prepare.python('rows', $$
def process(row):
    return [{"name": name, "seen": "=" + value[:40]} for name, value in row.items() if row["id"] == "1"]
$$));
TABLE result;
SELECT try('kinds', prepare.python('rows', $$
import pandas as pd
def process(rows):
    names = "id small big single exact price flag bytes label".split()
    return pd.DataFrame([(n, str(rows[n].dtype), "=" + str(rows[n][0])) for n in names],
                        columns=["name", "dtype", "first"])
$$, vectorize => true));
TABLE result;
RESET TimeZone;
RESET DateStyle;
RESET IntervalStyle;
RESET bytea_output;
SET TimeZone = UTC;
SET DateStyle = ISO;
SET IntervalStyle = postgres;

CREATE TEMP TABLE one AS SELECT 1 AS id, '2024-05-06'::date AS day, '2024-05-06 23:00+00'::timestamptz AS at;
SELECT try('one', prepare.python('row', $$
import pandas as pd
def process(rows):
    rows["day"] += pd.Timedelta(days=1)
    rows["hour"] = rows["at"].dt.tz_convert("Europe/Oslo").dt.hour
    rows["later"] = rows["at"] + pd.Timedelta(microseconds=1)
    return rows
$$, vectorize => true)), columns_of('result');
TABLE result;

-- New columns are typed by the text of their values.
SELECT try('one', prepare.python('row', $$
import datetime as d, decimal, uuid, numpy
def process(row):
    return {"int": 2**53 + 1, "huge": 10**30, "float": 5.0, "nan": float("nan"), "digits": "12", "code": "007",
            "decimal": decimal.Decimal("1.10"), "bool": True, "none": None, "blank": "", "bytes": b"\0a",
            "date": d.date(2024, 1, 2), "naive": d.datetime(2024, 1, 2, 3), "span": d.timedelta(-1, 5),
            "aware": d.datetime(2024, 1, 2, 3, tzinfo=d.timezone(d.timedelta(hours=2))), "uuid": uuid.UUID(int=1),
            "json": {"é": [1, None, float("nan"), (2.5, d.date(2024, 1, 2))]}, "numpy": numpy.int32(4), 7: "key"}
$$));
SELECT key, format_type(atttypid, atttypmod), value
FROM result, json_each_text(to_json(result)) JOIN pg_attribute ON attrelid = 'result'::regclass AND attname = key
ORDER BY attnum;

-- outputColumns wins over an annotation, which wins over the sample.
SELECT try('one', prepare.python('cell', 'def process(row) -> str: return 1', 'a')
    || prepare.python('cell', E'from typing import Optional\ndef process(row) -> Optional[float]: return 1', 'b')
    || prepare.python('cell', 'def process(row) -> int: return 3.14159', 'c', params => '{"outputColumns": [{"name": "c", "type": "numeric(4,2)"}]}')
    || prepare.python('cell', 'def process(row): return [1, None]', 'd', params => '{"outputColumns": [{"name": "d", "type": "int[]"}]}')
    || prepare.python('cell', 'def process(row): return [1, None]', 'e', params => '{"outputColumns": [{"name": "e", "type": "jsonb"}]}')),
    columns_of('result');
SELECT a, b, c, d, e FROM result;

-- An annotation counts in any spelling, and under a decorator.
SELECT try('one', prepare.python('cell', 'def process(row) -> "float | None": return 1', 'a')
    || prepare.python('cell', E'from typing import Union\ndef process(row) -> Union[None, str]: return 1', 'b')
    || prepare.python('cell', $$
import functools
def wrapped(function):
    return functools.wraps(function)(lambda row: function(row))
@wrapped
def process(row) -> float: return 1
$$, 'c') || prepare.python('cell', 'def process(row) -> list[int]: return [1]', 'd')), columns_of('result');

-- An output keeps the type of the input that it replaces only where nothing is lost.
CREATE TEMP TABLE narrow AS SELECT 1 AS a, 1 AS b, 1::smallint AS c, 1::numeric(3, 1) AS d, 1::real AS e, current_date AS f, 'x'::varchar(2) AS g;
SELECT try('narrow', prepare.python('row', $$
def process(row):
    return {"a": 2.0, "b": 2.5, "c": 40000, "d": 1.25, "e": 0.123456789, "f": "2024-01-02 03:04:05", "g": "long"}
$$)), columns_of('result');
TABLE result;

-- Only the first 10,000 rows are tried, so what comes later can be an error, but is never lost.
CREATE TEMP TABLE many AS SELECT i AS id, CASE WHEN i <= 10000 THEN '1' ELSE 'n/a' END AS cell FROM generate_series(1, 10001) i;
SELECT try('many', prepare.python('cell', 'def process(row): return 1 if int(row["id"]) <= 10000 else 1.5', 'x')), columns_of('result');
SELECT sum(x) FROM result;
SELECT try('many', prepare.python('cell', 'def process(row): return "1" if int(row["id"]) <= 10000 else "007"', 'x'));
SELECT sum(x) FROM result;
\set late 'def process(row): return [{"a": 1, "never": None, **({"b": "new"} if int(row["id"]) > 10000 else {})}]'
SELECT try('many', prepare.python('rows', :'late'));
SELECT count(*) FROM result;
SELECT try('many', prepare.python('rows', :'late', params => '{"outputColumns": [{"name": "b", "type": "text"}]}'));
SELECT count(*), max(b) FROM result;
SELECT try('many', prepare.python('cell', 'def process(rows): return rows.cell + 1', 'x', true));
SELECT sum(x) FROM result;

-- Text that PostgreSQL cannot hold
SELECT prepare.sql('one', prepare.python('cell', 'def process(row) -> str: return "\ud800"', 'x') || prepare.python('cell', 'def process(row): return row["x"]', 'y'));
SELECT try('one', prepare.python('cell', 'def process(row) -> str: return "a\0b"', 'x'));
TABLE result;

-- Times past the ends of pandas and of NumPy, in a column without NULLs
CREATE TEMP TABLE far (id int PRIMARY KEY, moment timestamp);
INSERT INTO far VALUES (1, '1500-01-01'), (2, '294276-12-31 23:59:59'), (3, 'infinity');
SELECT try_step('far', 'PythonScript', '{"code": "df = df.assign(moment=[f\"<{m}>\" for m in df.moment])"}');
SELECT * FROM result ORDER BY id;

-- Years before 1 and after 9999 come back as they went.
CREATE TEMP TABLE eras (id int PRIMARY KEY, day date, moment timestamp(3), instant timestamptz);
INSERT INTO eras VALUES (1, '0044-03-15 BC', '0001-01-01 10:00 BC', '0005-02-29 10:00:00.5+00 BC'),
                        (2, '5874897-12-31', '12000-01-01 10:00', '2020-01-01 00:00+00');
SELECT try('eras', prepare.python('rows', 'def process(row): return [row]')), columns_of('result');
TABLE result;
SELECT try('eras', prepare.python('rows', 'def process(rows): return rows', vectorize => true)), columns_of('result');
SELECT count(*) AS changed FROM (TABLE eras EXCEPT TABLE result) AS difference;

-- Values that Python finds equal are still told apart: True and 1, 0.0 and -0.0.
CREATE TEMP TABLE bits AS SELECT 1 AS n, 0::float8 AS zero;
SELECT try('bits', prepare.python('row', 'def process(rows): return rows.assign(n=rows.n > 0)', vectorize => true)
    || prepare.python('cell', 'def process(row): return -float(row["zero"])', 'zero')), columns_of('result');
TABLE result;

-- Integers among floats, a set of mixed items, and pandas' own kinds of column
SELECT try('far', prepare.python('cell', 'def process(row) -> float: return [0, 0.5, None][int(row["id"]) - 1]', 'mixed')
    || prepare.python('cell', 'def process(row): return {"b", None, 10, 9.5}', 'items')
    || prepare.python('row', $$
import pandas as pd
def process(rows):
    days = pd.Timestamp("2024-01-30") + pd.to_timedelta(rows["id"], "D")
    return rows[["mixed", "items"]].assign(
        band=pd.cut(rows["id"], [1, 2, 3]), month=days.dt.to_period("M"), span=days - days[1],
        day=days.astype("category"), whole=rows["mixed"].round().astype("Int8"),
        single=rows["mixed"].astype("float32") + 0.125, word=rows["id"].astype("string") + "x")
$$, vectorize => true)), columns_of('result');
TABLE result;
