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

-- Train a tree, and keep it in a table with a row per node.  A pickle would be shorter,
-- but loading one runs code, and a step must not trust its input that far.
SELECT rows FROM prepare.run('flowers', script($py$
import pandas
from sklearn.tree import DecisionTreeClassifier

measures = df.drop(columns="species")
model = DecisionTreeClassifier(max_depth=2, random_state=0).fit(measures, df["species"])
tree = model.tree_
df = pandas.DataFrame({
    "measure": [measures.columns[i] if i >= 0 else None for i in tree.feature],
    "threshold": tree.threshold,
    "if_below": tree.children_left,
    "if_above": tree.children_right,
    "species": model.classes_[tree.value[:, 0].argmax(axis=1)],
}).rename_axis("node")
$py$), 'tree');

-- Score with it, in batches.
SELECT engine FROM prepare.create_recipe('scored', 'flowers', script($py$
nodes = tree.set_index("node")

def predict(flower):
    node = nodes.loc[0]
    while node.if_below >= 0:
        node = nodes.loc[node.if_below if flower[node.measure] <= node.threshold else node.if_above]
    return node.species

df["predicted"] = df.apply(predict, axis=1)
$py$, '{"input": "batch", "batchSize": 50, "otherInputs": {"tree": "tree"}}'));
SELECT species, count(*) FILTER (WHERE predicted = species) AS correct FROM scored GROUP BY 1 ORDER BY 1;
