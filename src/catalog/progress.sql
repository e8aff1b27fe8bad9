CREATE FUNCTION prepare.count_written(target text, total bigint, last_notice timestamptz)
RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_count_written' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION prepare.count_written IS 'internal: reports the progress of a build''s INSERT';

