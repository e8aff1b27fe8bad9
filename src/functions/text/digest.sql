CREATE FUNCTION prepare.digest(cell text, algorithm text DEFAULT 'SHA256', pepper text DEFAULT '',
    salt text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_digest' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.digest IS 'the digest of a text, a pepper and a salt, in hexadecimal';

CREATE FUNCTION prepare.visitor_id(ip text, user_agent text, language text, zone_offset text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_visitor_id' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.visitor_id IS 'internal: an id for these cells, or NULL if all are empty';

CREATE FUNCTION prepare.sole_pepper(row_count bigint, pepper text, label text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_sole_pepper' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prepare.sole_pepper IS 'internal: the pepper of a dataset of one row, else an error';
