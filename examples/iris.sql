-- Whole-table scripts over Fisher's iris measurements, which scikit-learn ships.
-- Needs scikit-learn and matplotlib on the server.  Writes two PNG files to the folder
-- in the psql variable "folder", or else to the current one.
\set ON_ERROR_STOP on
\if :{?folder}
\else
    \set folder .
\endif
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;
CREATE EXTENSION IF NOT EXISTS plpython3u;
CREATE SCHEMA iris;
SET search_path = iris;

CREATE FUNCTION script(code text, params jsonb DEFAULT '{}') RETURNS jsonb LANGUAGE sql
RETURN prepare.step('PythonScript', jsonb_build_object('code', code) || params);

-- A script with no input is a source.
SELECT rows FROM prepare.run(NULL, script($py$
import pandas
from sklearn.datasets import load_iris

data = load_iris()
df = pandas.DataFrame(data.data, columns=["sepal_length", "sepal_width", "petal_length", "petal_width"])
df["species"] = data.target_names[data.target]
$py$, '{"input": "none"}'), 'flowers');

-- Quartiles.  The DataFrame's index becomes a column.
SELECT engine FROM prepare.create_recipe('quartiles', 'flowers', script($py$
df = df.drop(columns="species").quantile([0.25, 0.5, 0.75]).round(2).rename_axis("quantile")
$py$));
TABLE quartiles;

-- Principal components, summed up in SQL.
SELECT engine FROM prepare.create_recipe('components', 'flowers', script($py$
from sklearn.decomposition import PCA

df[["first", "second"]] = PCA(2).fit_transform(df.drop(columns="species"))
$py$));
SELECT round(variance(first)::numeric, 2) AS first, round(variance(second)::numeric, 2) AS second
FROM components;

-- A figure comes back as a PNG, which psql can save.
SELECT rows FROM prepare.run('flowers', script($py$
from matplotlib import pyplot
from pandas import plotting

matrix = plotting.scatter_matrix(df, figsize=(6, 6))
lines = plotting.parallel_coordinates(df, "species", ax=pyplot.figure().gca())
$py$, '{"outputVariables": ["matrix", "lines"]}'), 'plots');
\setenv FOLDER :folder
SELECT encode(matrix, 'base64') FROM plots \g (format=unaligned tuples_only) | base64 -d > "$FOLDER/iris_matrix.png"
SELECT encode(lines, 'base64') FROM plots \g (format=unaligned tuples_only) | base64 -d > "$FOLDER/iris_lines.png"

-- Train a tree, and keep it in a table.
SELECT rows FROM prepare.run('flowers', script($py$
import pickle
from sklearn.tree import DecisionTreeClassifier

tree = DecisionTreeClassifier(max_depth=2, random_state=0)
model = pickle.dumps(tree.fit(df.drop(columns="species"), df["species"]))
$py$, '{"outputVariables": ["model"]}'), 'models');

-- Score with it, in batches.  Loading a pickle runs code, so only those who may
-- supply Python should be able to write to "models".
SELECT engine FROM prepare.create_recipe('scored', 'flowers', script($py$
import pickle

df["predicted"] = pickle.loads(models["model"][0]).predict(df.drop(columns="species"))
$py$, '{"input": "batch", "batchSize": 50, "otherInputs": {"models": "models"}}'));
SELECT species, count(*) FILTER (WHERE predicted = species) AS correct FROM scored GROUP BY 1 ORDER BY 1;
