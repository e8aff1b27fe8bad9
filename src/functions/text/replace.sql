CREATE FUNCTION prepare.replace_pairs(cell text, pairs text[],
    matching text DEFAULT 'FULL_STRING', normalization text DEFAULT 'EXACT',
    first_only boolean DEFAULT false, label text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_replace_pairs' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.replace_pairs IS 'applies pairs of from and to, each to the result of the one before';

CREATE FUNCTION prepare.replace_fixed_pairs(cell text, pairs text[], matching text,
    normalization text, first_only boolean, label text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_replace_fixed_pairs' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.replace_fixed_pairs IS 'internal: replace_pairs() for pairs that are the same in every row';
