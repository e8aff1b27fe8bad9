CREATE FUNCTION prepare.chunks(cell text, size int DEFAULT 4000, overlap int DEFAULT 200,
    separators text[] DEFAULT ARRAY[E'\n\n', E'\n', ' ', ''], is_regex boolean DEFAULT false,
    keep_separator boolean DEFAULT true, strip boolean DEFAULT true,
    label text DEFAULT '') RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_chunks' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION prepare.chunks IS 'a text cut into overlapping chunks of at most so many characters';
