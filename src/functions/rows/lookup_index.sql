-- Only the functions below can make a value of these types, so they can trust it.
CREATE TYPE prepare.spelling_index;

CREATE FUNCTION prepare.spelling_index_in(cstring) RETURNS prepare.spelling_index
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.spelling_index_in IS 'internal: raises an error';

CREATE FUNCTION prepare.spelling_index_out(prepare.spelling_index) RETURNS cstring
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.spelling_index_out IS 'internal: raises an error';

CREATE TYPE prepare.spelling_index (
    INPUT = prepare.spelling_index_in, OUTPUT = prepare.spelling_index_out, ALIGNMENT = double
);

CREATE TYPE prepare.place_index;

CREATE FUNCTION prepare.place_index_in(cstring) RETURNS prepare.place_index
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.place_index_in IS 'internal: raises an error';

CREATE FUNCTION prepare.place_index_out(prepare.place_index) RETURNS cstring
AS 'MODULE_PATHNAME', 'prepare_lookup_index_io' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION prepare.place_index_out IS 'internal: raises an error';

CREATE TYPE prepare.place_index (
    INPUT = prepare.place_index_in, OUTPUT = prepare.place_index_out, ALIGNMENT = double
);

CREATE FUNCTION prepare.index_spellings(keys text[]) RETURNS prepare.spelling_index
AS 'MODULE_PATHNAME', 'prepare_index_spellings' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION prepare.index_spellings IS 'internal: indexes the keys of a fuzzy join';

CREATE FUNCTION prepare.closest_spelling(index prepare.spelling_index, cell text, max_distance integer) RETURNS text
AS 'MODULE_PATHNAME', 'prepare_closest_spelling' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION prepare.closest_spelling IS 'internal: the key with the least Damerau-Levenshtein distance';

CREATE FUNCTION prepare.index_places(points text[]) RETURNS prepare.place_index
AS 'MODULE_PATHNAME', 'prepare_index_places' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION prepare.index_places IS 'internal: indexes the points of a nearest-neighbour join';

CREATE FUNCTION prepare.closest_place(index prepare.place_index, latitude double precision, longitude double precision)
RETURNS text
AS 'MODULE_PATHNAME', 'prepare_closest_place' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 50;
COMMENT ON FUNCTION prepare.closest_place IS 'internal: the nearest of the points';

