CREATE FUNCTION prepare.sole_pepper(row_count bigint, pepper text, label text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_sole_pepper' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.sole_pepper IS 'internal: the pepper of a dataset of one row, else an error';
