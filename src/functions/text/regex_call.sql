CREATE FUNCTION prepare.regex_like(cell text, pattern text, label text DEFAULT '') RETURNS boolean
AS 'MODULE_PATHNAME', 'prepare_regex_like' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.regex_like IS 'whether a Java regular expression matches anywhere';

CREATE FUNCTION prepare.regex_count(cell text, pattern text, label text DEFAULT '') RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_regex_count' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.regex_count IS 'the number of matches of a Java regular expression';

CREATE FUNCTION prepare.regex_extract(cell text, pattern text, "group" int DEFAULT 1,
    label text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_regex_extract' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.regex_extract IS 'a group of the first match of a Java regular expression';

CREATE FUNCTION prepare.regex_extract_all(cell text, pattern text, "group" int DEFAULT 1,
    label text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_regex_extract_all' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.regex_extract_all IS 'a group of every match of a Java regular expression, as a JSON array';

CREATE FUNCTION prepare.regex_groups(cell text, pattern text, label text DEFAULT '') RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_regex_groups' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.regex_groups IS 'the groups of the first match of a Java regular expression';

CREATE FUNCTION prepare.regex_replace(cell text, pattern text, replacement text,
    label text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_regex_replace' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION prepare.regex_replace IS 'replaces every match of a Java regular expression';
