-- Modules that steps import
\pset null '(null)'
CREATE TEMP TABLE t AS SELECT generate_series(1, 3) AS id;

-- Libraries import each other, also as packages, and can supply the function itself.
SELECT prepare.put_library('rates', 'RATE = 2');
SELECT prepare.put_library('team.maths', E'import rates\ndef scaled(n): return n * rates.RATE');
SELECT prepare.put_library('team.steps', E'from .maths import scaled\ndef process_id(row): return scaled(int(row["id"]))');
SELECT prepare.put_library('unused', '');
SELECT reason FROM prepare.create_recipe('scaled', 't', prepare.python('cell', 'from team.steps import process_id', 'x'));
SELECT array_agg(x) FROM scaled;
SELECT name, used_by FROM prepare.libraries ORDER BY name;

-- A change reaches the recipes that use it, types included.
SELECT prepare.put_library('rates', 'RATE = 0.5');
SELECT array_agg(x), columns_of('scaled') FROM scaled;
SELECT count(*) AS functions FROM pg_proc WHERE proname LIKE 'scaled\_\_step%';

-- A change that breaks one is refused, as is dropping what is in use.
SELECT prepare.put_library('rates', 'RATE = None');
SELECT prepare.put_library('rates', 'RATE = = 1');
SELECT prepare.drop_library('rates');
SELECT array_agg(x) FROM scaled;
SELECT prepare.put_library('my lib.py', '');
SELECT prepare.drop_library('nope');

-- A library's state counts as the step's, and is as fresh.
SELECT prepare.put_library('tally', 'seen = []');
SELECT try('t', prepare.python('cell', E'import tally\ndef process(row): return tally.seen.append(1) or len(tally.seen)', 'x'));
SELECT a.x, b.x FROM result a, result b WHERE a.id = 2 AND b.id = 3;

-- A library may define a dataclass, and is not left among Python's modules.
SELECT prepare.put_library('shapes', E'from dataclasses import dataclass\n@dataclass\nclass Box:\n  side: "int"');
SELECT try('t', prepare.python('cell', E'import shapes, sys\ndef process(row): return [shapes.Box(2).side, "shapes" in sys.modules]', 'x'));
SELECT DISTINCT x FROM result;

-- prepare.python_path adds folders and virtual environments.
CREATE FUNCTION pg_temp.make_environment() RETURNS text LANGUAGE plpython3u AS $$
import pathlib, sys, tempfile
GD["environment"] = tempfile.TemporaryDirectory()
root = pathlib.Path(GD["environment"].name)
packages = root / "lib/python{}.{}/site-packages".format(*sys.version_info)
packages.mkdir(parents=True)
(root / "pyvenv.cfg").touch()
(packages / "from_venv.py").write_text("ANSWER = 42")
return root
$$;
SELECT set_config('prepare.python_path', pg_temp.make_environment(), false) <> '' AS is_set;
SELECT try('t', prepare.python('cell', E'import from_venv, sys\ndef process(row): return [from_venv.ANSWER, "pandas" in sys.modules]', 'x'));
-- No step of this connection has needed pandas.
SELECT DISTINCT x FROM result;
DO LANGUAGE plpython3u 'GD["environment"].cleanup()';

DROP VIEW scaled, result;
SELECT count(prepare.drop_library(name)) FROM prepare.libraries;
