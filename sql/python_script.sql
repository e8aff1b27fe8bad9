-- Whole-table scripts
\pset null '(null)'
CREATE TEMP TABLE t (id int PRIMARY KEY, kind text, amount text);
INSERT INTO t SELECT i, 'k' || i % 2, (i * 1.5)::text FROM generate_series(5, 1, -1) i;
CREATE TEMP TABLE rates (kind text PRIMARY KEY, rate numeric);
INSERT INTO rates VALUES ('k0', 10), ('k1', 0.5);
CREATE FUNCTION pg_temp.script(code text, params jsonb DEFAULT '{}') RETURNS jsonb LANGUAGE sql
RETURN prepare.step('PythonScript', jsonb_build_object('code', code) || params);

-- A named index becomes columns; what is left of row numbers does not.
SELECT try('t', pg_temp.script('df = df.groupby("kind")[["id"]].sum()')), columns_of('result');
TABLE result;
SELECT try('t', pg_temp.script('df = df[df.amount > 5]'));
TABLE result;
SELECT try('t', pg_temp.script('df = df[["id"]].quantile([0.25, 0.5])'));
TABLE result;
-- Integer labels that the code made are kept, though they have no name.
SELECT try('t', pg_temp.script('df = (df.id // 2 + 10).value_counts().sort_index().rename_axis(None).to_frame("n")'));
TABLE result;
SELECT try('t', pg_temp.script('import pandas; df = pandas.DataFrame({"n": [1, 2]}, index=range(2020, 2022))'));
TABLE result;
SELECT try('t', pg_temp.script(code)), columns_of('result') FROM (VALUES
    ('df = df[df.kind.map(df.kind.value_counts()) > 2]'),
    ('df = df.kind.value_counts().rename_axis("kind").reset_index(name="n").sort_values("n")'),
    ('import pandas; df = pandas.DataFrame({"n": 1}, index=df[df.id > 2].index)')) AS scripts(code);
-- A key is kept beside a column of its name, unless that is a copy of it.
SELECT try('t', pg_temp.script('df = df.groupby("kind").agg({"kind": "count"})'));
TABLE result;
SELECT try('t', pg_temp.script('df = df.groupby("kind").agg({"kind": ["count"]})'));
TABLE result;
SELECT try('t', pg_temp.script('df = df.set_index(["kind", "id"], drop=False)[["id"]]')), columns_of('result');
-- No filter passes the script, and later steps see its rows in its order.
SELECT try('t', pg_temp.script('df["share"] = df.id / df.id.sum(); df = df.iloc[::-1]')
    || prepare.formula('before', 'val("id", 0, 1)'));
SELECT id, share, before FROM result WHERE id = 3;

-- Batches and single rows; variables last from one run to the next.
\set sizes 'runs = globals().get("runs", 0) + 1; size = len(rows)'
SELECT try('t', pg_temp.script(:'sizes', '{"input": "batch", "batchSize": 2, "inputVariable": "rows", "outputVariables": ["runs", "size"]}')), columns_of('result');
TABLE result;
SELECT try('t', pg_temp.script(:'sizes', '{"input": "row", "inputVariable": "rows", "outputVariables": ["runs", "size"]}'));
SELECT count(*), max(runs), max(size) FROM result;

-- No input, with or without a source
SELECT try(NULL, pg_temp.script('import pandas; df = pandas.DataFrame({"n": [1, 2]})', '{"input": "none"}'));
TABLE result;
SELECT try('t', pg_temp.script('raw = b"\x01"; listed = [1]; nothing = None', '{"input": "none", "outputVariables": ["raw", "listed", "nothing"]}')), columns_of('result');
TABLE result;

-- A script runs as the main program.
SELECT try('t', pg_temp.script('if __name__ == "__main__": df = df[["id"]]')), columns_of('result');

-- A figure is a PNG.
SELECT try('t', pg_temp.script('plot = df.plot(x="id", y="amount")', '{"outputVariables": ["plot"]}'));
SELECT substr(plot, 2, 3) = 'PNG' AS is_png FROM result;

-- Other relations are read at each run, empty or not.
SELECT try('t', pg_temp.script('df = df.merge(rates); df["worth"] = df.amount * df.rate', '{"otherInputs": {"rates": "rates"}}'));
SELECT id, worth FROM result ORDER BY id;
DELETE FROM rates;
SELECT count(*) FROM result;

-- A sample is uniform, in order, and the same for the same seed.
CREATE TEMP TABLE many AS SELECT i AS id, 'row ' || i AS label, nullif(i % 3, 0) AS gaps FROM generate_series(1, 200000) i;
SELECT try('many', pg_temp.script('pass', '{"sampleSize": 1000, "seed": 7}'));
SELECT count(DISTINCT id), abs(avg(id) - 100000) < 6000 AS is_centred, max(id) > 198000 AS reaches_the_end,
       bool_and(label = 'row ' || id AND gaps IS NOT DISTINCT FROM nullif(id % 3, 0)) AS rows_are_whole,
       array_agg(id) = (SELECT array_agg(id ORDER BY id) FROM result) AS repeats_in_order
FROM result;

-- Numbers in text keep every digit when the batches of one table differ.
CREATE TEMP TABLE mixed AS SELECT i AS id, CASE i WHEN 70000 THEN '9007199254740993' WHEN 140000 THEN '0.5' ELSE '1' END AS n FROM generate_series(1, 140000) i;
SELECT try('mixed', pg_temp.script('df = df[df.n != 1]'));
TABLE result;

-- Too much input is refused, unless it is sampled or batched.
SET prepare.python_max_input = 1;
SELECT try('many', pg_temp.script('n = len(df)', '{"outputVariables": ["n"]}'));
TABLE result;
SELECT try('many', pg_temp.script('n = len(df)', '{"outputVariables": ["n"], "sampleSize": 10}'));
TABLE result;
RESET prepare.python_max_input;

-- An empty table is still a table.
SELECT try('rates', pg_temp.script('n = list(df)', '{"outputVariables": ["n"]}'));
TABLE result;

-- A file is read at each run.
CREATE FUNCTION pg_temp.write_script(code text) RETURNS text LANGUAGE plpython3u AS $$
import pathlib, tempfile
path = pathlib.Path(SD.setdefault("file", tempfile.NamedTemporaryFile()).name)
path.write_text(code, encoding="utf-8-sig", newline="\r\n")
return path
$$;
SELECT try(NULL, prepare.step('PythonScript', jsonb_build_object('file', pg_temp.write_script(E'\nword = "één"'), 'input', 'none', 'outputVariables', 'word')));
TABLE result;
SELECT pg_temp.write_script('word = "twee"') <> '' AS written;
TABLE result;

SELECT prepare.sql('t', prepare.step('PythonScript', '{"file": "/no/such/file.py"}'));
SELECT prepare.sql('t', prepare.step('PythonScript'));
SELECT prepare.sql('t', pg_temp.script('x = 1', '{"outputVariables": ["y"]}'));
SELECT prepare.sql('t', pg_temp.script(E'x = 1\ny = x + None'));
SELECT prepare.sql('t', pg_temp.script('pass', '{"input": "batch"}'));
