CREATE TYPE prepare.report AS (
    step int, type text, engine text, pushdown boolean, reason text, hint text, rows_out bigint
);
COMMENT ON TYPE prepare.report IS 'how one step of a script runs';

