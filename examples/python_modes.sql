-- The three modes of a Python step.  Run it as a superuser in a database with the
-- extensions prepare and plpython3u, or with: tools/sandbox psql -f examples/python_modes.sql
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;
CREATE EXTENSION IF NOT EXISTS plpython3u;
RESET client_min_messages;

CREATE TEMP TABLE rainfall (station text PRIMARY KEY, spring int, summer int, autumn int);
INSERT INTO rainfall VALUES ('bergen', 400, 470, 800), ('oslo', 150, 250, 240);

-- Cell mode returns one value.  A row is a dict of strings, with None for an empty cell.
SELECT engine, reason FROM prepare.preview('rainfall', prepare.python('cell', $py$
def process(row):
    return max(("spring", "summer", "autumn"), key=lambda season: int(row[season]))
$py$, output => 'wettest'));
TABLE preview;

-- Row mode returns the row, with any columns changed, added or removed.
SELECT engine, reason FROM prepare.preview('rainfall', prepare.python('row', $py$
def process(row):
    row["station"] = row["station"].title()
    row["growing"] = int(row["spring"]) + int(row["summer"])
    return row
$py$));
TABLE preview;

-- Rows mode returns any number of rows.
SELECT engine, reason FROM prepare.preview('rainfall', prepare.python('rows', $py$
def process(row):
    return [{"station": row["station"], "season": season, "mm": row[season]}
            for season in ("spring", "summer", "autumn")]
$py$));
TABLE preview;

-- Vectorized code gets pandas columns, and can live in a library.
SELECT prepare.put_library('seasons', $py$
def process_share(rows):
    return (rows["autumn"] / (rows["spring"] + rows["summer"] + rows["autumn"])).round(2)
$py$);

-- A recipe keeps the script as a view.  The steps around Python stay in SQL.
SELECT step, type, engine FROM prepare.create_recipe('wet_autumns', 'rainfall',
    prepare.python('cell', 'from seasons import process_share', 'share', vectorize => true)
    || prepare.step('FilterOnNumericalRange', '{"columns": ["share"], "min": 0.4, "action": "KEEP_ROW"}'));
TABLE wet_autumns;

DROP VIEW wet_autumns;
SELECT prepare.drop_library('seasons');
