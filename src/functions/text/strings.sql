CREATE FUNCTION prepare.to_lower(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_to_lower' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_lower IS 'lower case, the same in any locale';

CREATE FUNCTION prepare.to_upper(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_to_upper' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_upper IS 'upper case, the same in any locale';

CREATE FUNCTION prepare.to_title(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_to_title' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.to_title IS 'each word as a capital and then lower case';

CREATE FUNCTION prepare.capitalize(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_capitalize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.capitalize IS 'the first character as a capital';

CREATE FUNCTION prepare.fold(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_fold' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.fold IS 'lower case without accents';

CREATE FUNCTION prepare.strip(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_strip' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.strip IS 'without spaces and control characters at either end';

CREATE FUNCTION prepare.match_key(cell text, ignore_accents boolean DEFAULT false) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_match_key' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.match_key IS 'a text to compare by, ignoring case and optionally accents';

CREATE FUNCTION prepare.url_encode(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_encode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.url_encode IS 'percent-encodes text';

CREATE FUNCTION prepare.url_decode(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_decode' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.url_decode IS 'percent-decodes text, or NULL if it is malformed';

CREATE FUNCTION prepare.xml_escape(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_xml_escape' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.xml_escape IS 'writes the characters that are special in XML as entities';

CREATE FUNCTION prepare.xml_unescape(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_xml_unescape' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.xml_unescape IS 'reads XML entities and numeric references';

CREATE FUNCTION prepare.unicode_escape(cell text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_unicode_escape' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.unicode_escape IS 'writes what is not ASCII as escapes of four hex digits';

CREATE FUNCTION prepare.unicode_unescape(cell text, four_digits_only boolean DEFAULT false) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_unicode_unescape' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.unicode_unescape IS 'reads Unicode escapes';
