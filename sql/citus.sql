-- Runs where the server has loaded Citus; expected/citus_1.out is for everywhere else.
SELECT current_setting('shared_preload_libraries') !~ 'citus' AS skip,
       NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS add_citus \gset
\if :skip
\quit
\endif
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on
SET client_min_messages = error;
CREATE EXTENSION IF NOT EXISTS citus;
CREATE SCHEMA spread;
SET search_path = spread;
SET citus.shard_count = 4;

CREATE TABLE sales (id int PRIMARY KEY, name text, qty int, amount text);
INSERT INTO sales SELECT i, 'a b' || i, i % 7, i || '.5' FROM generate_series(1, 1000) AS i;
CREATE TABLE local_sales (LIKE sales INCLUDING ALL);
INSERT INTO local_sales TABLE sales;
SELECT create_distributed_table('sales', 'id');
SELECT prepare.put_library('citus_names', 'def first(name): return name[0]');

CREATE TABLE scripts (position serial, name text, script jsonb);
INSERT INTO scripts (name, script) VALUES
    ('formula', prepare.formula('total', 'amount * qty')),
    ('reused', prepare.formula('x', 'amount * qty') || prepare.formula('y', 'x * x + x')),
    ('long', (SELECT jsonb_agg(prepare.formula('f' || i, 'toUppercase(name) + ' || i || ' + trim(amount)')->0 ORDER BY i)
              FROM generate_series(1, 60) AS i)),
    ('cell', prepare.python('cell', E'import citus_names\ndef process(row): return citus_names.first(row["name"])', 'initial')),
    ('outputs', prepare.python('row', E'def process(row):\n row["a"], row["b"] = row["name"].split()\n return row')
             || prepare.python('cell', 'def process(row): return row["b"].upper()', 'c')),
    ('words', prepare.python('rows', 'def process(row): return [{"id": row["id"], "word": w} for w in row["name"].split()]')),
    ('by_key', prepare.step('Group', '{"by": ["id"], "aggregates": [{"function": "sum", "column": "qty", "output": "n"}]}')),
    ('in_key', prepare.step('Window', '{"partitionBy": ["id"], "aggregates": [{"function": "sum", "column": "qty", "output": "n"}]}')),
    ('by_other', prepare.step('Group', '{"by": ["qty"], "aggregates": [{"function": "min", "column": "id", "output": "id"}]}')),
    ('filled', prepare.formula('x', 'qty') || prepare.step('UpDownFiller', '{"columns": ["name"]}') || prepare.formula('y', 'qty')),
    ('counter', prepare.python('cell', E'n = 0\ndef process(row):\n global n\n n += 1\n return n', 'n')),
    ('frame', prepare.step('PythonScript', '{"code": "df = df.groupby(''qty'')[[''id'']].max()"}'));

SELECT count(*) FROM scripts, prepare.create_recipe(name, 'sales', script);
SELECT count(*) FROM scripts, prepare.create_recipe('local_' || name, 'local_sales', script);

-- On a single node, EXPLAIN cannot follow local execution in one transaction.
SET citus.enable_local_execution = off;
CREATE FUNCTION plan_of(query text, OUT plan jsonb) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON, COSTS OFF) ' || query INTO plan;
END
$$;
CREATE FUNCTION rows_of(relation text, OUT rows text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT string_agg(r::text, '' '' ORDER BY r::text) FROM (TABLE %I LIMIT ALL) AS r', relation)
    INTO rows;
END
$$;

-- Each gives the rows that it gives over a plain table.  The report names a step just
-- where Citus's last stage is one task instead of one for each shard.
SELECT name, rows_of(name) = rows_of('local_' || name) AS same,
       plan_of('TABLE ' || name) #>> '{0, Plan, Distributed Query, Job, Task Count}' AS tasks,
       ARRAY(SELECT step FROM prepare.explain(name::regclass) WHERE reason ~ 'leaves the shards')
FROM scripts ORDER BY position;

-- one of them is long enough to carry the guard against JIT
SELECT pg_get_viewdef('long') ~ 'limit_jit';

-- rows can be counted after any of them
SELECT name, ARRAY(SELECT rows_out FROM prepare.explain(name::regclass, count_rows => true))
FROM scripts WHERE name IN ('words', 'by_other', 'filled', 'counter') ORDER BY position;

-- Python runs in batches on the shards
SELECT name, jsonb_array_length(jsonb_path_query_array(plan_of('TABLE ' || name),
           'strict $[0].Plan."Distributed Query".Job.Tasks.** ? (@."Custom Plan Provider" == "Python Step")'))
FROM scripts WHERE name IN ('cell', 'outputs', 'words') ORDER BY position;

-- A build into a distributed table moves no row through the coordinator, unless a step does.
CREATE FUNCTION build_method(recipe text, OUT method text, OUT same boolean) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE built (LIKE %I)', recipe);
    PERFORM create_distributed_table('built', 'id');
    method = coalesce(plan_of('INSERT INTO built TABLE ' || recipe) #>> '{0, Plan, INSERT/SELECT method}', 'on each shard');
    PERFORM prepare.build(recipe::regclass, 'built', 'replace');
    same = rows_of('built') = rows_of('local_' || recipe);
    DROP TABLE built;
END
$$;
SELECT * FROM build_method('formula');
SELECT * FROM build_method('reused');
SELECT * FROM build_method('long');
SELECT * FROM build_method('cell');
SELECT * FROM build_method('outputs');
SELECT * FROM build_method('words');
SELECT * FROM build_method('counter');

RESET citus.enable_local_execution;

-- edits and new libraries reach the workers, and old functions leave them
CREATE VIEW functions AS
SELECT DISTINCT result FROM run_command_on_all_nodes(
    $$SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc WHERE proname ~ '^(cell|late)__step'$$);
SELECT count(*) FROM prepare.add_step('cell', prepare.python('cell', 'def process(row): return row["initial"] * 2', 'twice')
                                           || prepare.step('ColumnsSelector', '{"columns": ["qty", "amount"]}'));
SELECT prepare.put_library('citus_names', 'def first(name): return name[-1]');
SELECT * FROM cell WHERE id = 17;
TABLE functions;
DROP VIEW cell;
TABLE functions;

-- a source may be distributed after its recipe is made
CREATE TABLE later (id int PRIMARY KEY, name text);
INSERT INTO later VALUES (1, 'x'), (2, 'y');
SELECT count(*) FROM prepare.create_recipe('late', 'later', prepare.python('cell', 'def process(row): return row["name"] * 2', 'more'));
SELECT create_distributed_table('later', 'id');
SELECT * FROM late ORDER BY id;
SELECT count(*) FROM prepare.set_step('late', 1, prepare.python('cell', 'def process(row): return row["name"] * 3', 'more'));
SELECT * FROM late ORDER BY id;
DROP VIEW late;
TABLE functions;

-- an author need not be a superuser
CREATE ROLE regress_citus_author LOGIN IN ROLE pg_execute_server_program;
GRANT ALL ON SCHEMA spread TO regress_citus_author;
GRANT SELECT ON sales TO regress_citus_author;
SET ROLE regress_citus_author;
SELECT count(*) FROM prepare.create_recipe('authored', 'sales', prepare.python('cell', 'def process(row): return row["name"].upper()', 'loud'));
SELECT max(loud) FROM authored;
RESET ROLE;

-- another role's recipe is read as that role, and reaches the shards through the coordinator
CREATE TABLE built (LIKE authored);
SELECT create_distributed_table('built', 'id');
SELECT rows FROM prepare.build('authored', 'built', 'append');
SELECT rows FROM prepare.build('authored', 'built', 'replace');
SELECT count(*), max(loud) FROM built;

-- without a permanent recipe, Python runs on the coordinator
SELECT reason, hint FROM prepare.preview('sales', prepare.python('cell', 'def process(row): return row["name"].upper()', 'loud'), max_rows => 1000);
SELECT max(loud) FROM preview;
DROP VIEW preview;

-- shards have no common physical order
CREATE TABLE keyless (id int, name text);
SELECT create_distributed_table('keyless', 'id');
SELECT prepare.sql('keyless', prepare.step('UpDownFiller', '{"columns": ["name"]}'));

DROP SCHEMA spread CASCADE;
DROP ROLE regress_citus_author;
SELECT prepare.drop_library('citus_names');
\if :add_citus
DROP EXTENSION citus CASCADE;
\endif
