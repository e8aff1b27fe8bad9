CREATE TYPE prepare.user_agent AS (
    type text, category text, brand text, version text, os text, osversion text, osflavor text
);

CREATE FUNCTION prepare.classify_user_agent(header text) RETURNS prepare.user_agent
AS 'MODULE_PATHNAME', 'prepare_classify_user_agent' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION prepare.classify_user_agent IS 'the client and system that a User-Agent header names';
