CREATE FUNCTION prepare.profile(relation regclass, sample text DEFAULT 'first',
                                max_rows int DEFAULT 10000)
RETURNS TABLE (column_name text, storage_type text, meaning text, valid bigint, invalid bigint,
               empty bigint, bar text, records bigint, suggestion jsonb, note text)
AS 'MODULE_PATHNAME', 'prepare_profile' LANGUAGE c ROWS 20;
COMMENT ON FUNCTION prepare.profile
IS 'the meaning of each column, its valid, invalid and empty cells, and the steps that would fix it';

CREATE FUNCTION prepare.analyze_column(relation regclass, column_name text,
                                       sample text DEFAULT 'first', max_rows int DEFAULT 10000)
RETURNS TABLE (section text, label text, value text, bar text, share numeric)
AS 'MODULE_PATHNAME', 'prepare_analyze_column' LANGUAGE c ROWS 30;
COMMENT ON FUNCTION prepare.analyze_column
IS 'statistics of a column, then its top values or a histogram';
