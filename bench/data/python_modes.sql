-- A script for each Python mode, over the text columns "city" and "tags"
CREATE VIEW python_modes AS
SELECT script
FROM (VALUES ('cell', false, 'return (row["city"] or "").upper()'),
             ('row', false, 'row["city"] = (row["city"] or "").upper(); return row'),
             ('rows', false, 'return [{"tag": tag} for tag in (row["tags"] or "").split(",")]'),
             ('cell', true, 'return row["city"].str.upper()'),
             ('row', true, 'row["city"] = row["city"].str.upper(); return row'),
             ('rows', true, 'return {"city": row["city"].dropna()}')) AS modes (mode, vectorize, body),
     prepare.python(mode, E'def process(row):\n    ' || body, CASE mode WHEN 'cell' THEN 'result' END, vectorize) AS script
UNION ALL
SELECT script
FROM (VALUES ('{"input": "all"}'::jsonb), ('{"input": "batch", "batchSize": 10000}'), ('{"input": "row"}')) AS modes (mode),
     prepare.step('PythonScript', mode || '{"code": "df = df.city.str.upper().to_frame()"}') AS script;
