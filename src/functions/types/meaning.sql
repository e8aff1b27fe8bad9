CREATE FUNCTION prepare.is_valid(cell text, meaning text) RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_is_valid' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.is_valid
IS 'whether a text is valid for a built-in meaning; NULL if it is empty';

CREATE FUNCTION prepare.list_meanings() RETURNS TABLE (id text, name text, summary text)
AS 'MODULE_PATHNAME', 'prepare_list_meanings' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 30;
COMMENT ON FUNCTION prepare.list_meanings IS 'internal: the rows of builtin_meanings';

CREATE VIEW prepare.builtin_meanings AS SELECT * FROM prepare.list_meanings();
COMMENT ON VIEW prepare.builtin_meanings IS 'the meanings that need no definition';
GRANT SELECT ON prepare.builtin_meanings TO PUBLIC;

-- A row per value, so that a list loads from a file as it is.
CREATE TABLE prepare.meanings (
    id text NOT NULL CHECK (id <> ''),
    kind text NOT NULL
        CHECK (kind IN ('DECLARATIVE', 'VALUES_LIST', 'VALUES_MAPPING', 'PATTERN')),
    value text,
    label text,
    normalization text CHECK (normalization IN ('EXACT', 'LOWERCASE', 'NORMALIZED')),
    UNIQUE (id, value),
    CONSTRAINT value_is_needed CHECK (kind = 'DECLARATIVE' OR coalesce(value, '') <> ''),
    CONSTRAINT mapping_needs_label CHECK (kind <> 'VALUES_MAPPING' OR label IS NOT NULL),
    CONSTRAINT pattern_cannot_ignore_accents
        CHECK (kind <> 'PATTERN' OR normalization <> 'NORMALIZED')
);
COMMENT ON TABLE prepare.meanings IS 'user-defined meanings, a row per value, key or pattern';
GRANT SELECT ON prepare.meanings TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('prepare.meanings', '');
