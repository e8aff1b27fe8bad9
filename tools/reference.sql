-- Prints a reference page from the tables in the code.  "page" is its file name, less .md.
\pset format unaligned
\pset tuples_only on
\set ON_ERROR_STOP on
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS prepare;

CREATE FUNCTION pg_temp.cell(content text) RETURNS text LANGUAGE sql
RETURN replace(coalesce(content, ''), '|', '\|');

CREATE FUNCTION pg_temp.param_row(param jsonb) RETURNS text LANGUAGE sql
RETURN format('| `%s` | %s | %s | %s |', param->>'name',
    coalesce('`' || replace(param->>'choices', '|', '`, `') || '`', param->>'type'),
    CASE WHEN (param->'required')::boolean THEN 'required'
         ELSE '`' || pg_temp.cell(nullif(param->>'default', '')) || '`' END,
    pg_temp.cell(param->>'summary'));

-- The params that pick columns are the same everywhere, and are described once.
CREATE FUNCTION pg_temp.processor_section(type text, summary text, notes text, params jsonb, example json)
RETURNS text LANGUAGE sql
RETURN concat_ws(E'\n\n', '### ' || type,
    summary || CASE WHEN params @> '[{"name": "appliesTo"}]' THEN ' Takes a [scope](#scope).' ELSE '' END,
    notes,
    (SELECT E'| Param | Type | Default | Meaning |\n|---|---|---|---|\n'
            || string_agg(replace(pg_temp.param_row(param), '| `` |', '| |'), E'\n' ORDER BY position)
     FROM jsonb_array_elements(params) WITH ORDINALITY AS p(param, position)
     WHERE NOT (params @> '[{"name": "appliesTo"}]'
                AND param->>'name' IN ('appliesTo', 'columns', 'appliesToPattern'))),
    format(E'```json\n{"type": "%s", "params": %s}\n```', type, example));

SELECT $$# Processors

<!-- Written by tools/docs from the tables in src/processors. -->

The view `prepare.processors` lists the same. A cell is *empty* when it is NULL or `''`. Unless a
step says otherwise, an empty or unreadable cell gives an empty output, and stays as it is where
the step works in place. An output named like an existing column overwrites it.

## Scope

| Param | Meaning |
|---|---|
| `columns` | The columns to work on. |
| `appliesTo` | `COLUMNS` (the default), `SINGLE_COLUMN` (the first of them), `PATTERN` or `ALL`. |
| `appliesToPattern` | With `PATTERN`: a regex that must match a column's whole name. |

## Index

| Processor | Does |
|---|---|
$$ || string_agg(format('| [%s](#%s) | %s |', type, lower(type), pg_temp.cell(summary)), E'\n' ORDER BY type COLLATE "C")
   || E'\n\n## Reference\n\n'
   || string_agg(pg_temp.processor_section(type, summary, notes, params, example), E'\n\n' ORDER BY type COLLATE "C")
FROM prepare.list_processors()
HAVING :'page' = 'processors';

SELECT $$# Formula functions

<!-- Written by tools/docs from the tables in src/formula. -->

The view `prepare.formula_functions` lists the same. [Formulas](formulas.md) describes the language.

$$ || string_agg(section, E'\n\n' ORDER BY family COLLATE "C")
FROM (SELECT family,
             format(E'## %s\n\n| Function | Result | Example |\n|---|---|---|\n', upper(left(family, 1)) || substr(family, 2))
             || string_agg(format('| `%s` | %s | `%s` |', pg_temp.cell(signature), pg_temp.cell(summary),
                                  pg_temp.cell(example)), E'\n' ORDER BY lower(name) COLLATE "C") AS section
      FROM prepare.formula_functions
      GROUP BY family) AS sections
HAVING :'page' = 'formula-functions';

SELECT $$# Built-in meanings

<!-- Written by tools/docs from the table in src/functions/types. -->

The view `prepare.builtin_meanings` lists the same. [Meanings](meanings.md) says how they are used.

| Id | Name | Valid text |
|---|---|---|
$$ || string_agg(format('| `%s` | %s | %s |', id, name, pg_temp.cell(summary)), E'\n')
FROM prepare.builtin_meanings
HAVING :'page' = 'builtin-meanings';
