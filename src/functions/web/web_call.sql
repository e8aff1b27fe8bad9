CREATE FUNCTION prepare.url_scheme(url text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_scheme' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_scheme IS 'the scheme of a URL';

CREATE FUNCTION prepare.url_host(url text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_host' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_host IS 'the host of a URL';

CREATE FUNCTION prepare.url_port(url text) RETURNS bigint
AS 'MODULE_PATHNAME', 'prepare_url_port' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_port IS 'the port of a URL, or -1 if it has none';

CREATE FUNCTION prepare.url_path(url text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_path' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_path IS 'the path of a URL';

CREATE FUNCTION prepare.url_query(url text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_query' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_query IS 'the query string of a URL';

CREATE FUNCTION prepare.url_anchor(url text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_url_anchor' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.url_anchor IS 'the anchor of a URL';

CREATE FUNCTION prepare.email_local_part(address text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_email_local_part' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.email_local_part IS 'what precedes the @ of an e-mail address';

CREATE FUNCTION prepare.email_domain(address text) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_email_domain' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.email_domain IS 'the domain of an e-mail address';

CREATE FUNCTION prepare.to_inet(cell text) RETURNS inet
AS 'MODULE_PATHNAME', 'prepare_to_inet' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.to_inet IS 'an IP address, or NULL';

CREATE FUNCTION prepare.query_pairs(query text) RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_query_pairs' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.query_pairs IS 'the decoded keys and values of a query string, as {key, value, ...}';

