CREATE FUNCTION prepare.simplify(cell text, "normalize" boolean DEFAULT true,
    drop_stop_words boolean DEFAULT false, stem boolean DEFAULT false,
    sort boolean DEFAULT false, language text DEFAULT 'english') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_simplify' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.simplify IS 'the simplified words of a text, joined by spaces';

CREATE FUNCTION prepare.words(cell text, "normalize" boolean DEFAULT true,
    drop_stop_words boolean DEFAULT false, stem boolean DEFAULT false,
    sort boolean DEFAULT false, language text DEFAULT 'english') RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_words' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.words IS 'the simplified words of a text';

CREATE FUNCTION prepare.words_to_json(cell text, "normalize" boolean DEFAULT true,
    drop_stop_words boolean DEFAULT false, stem boolean DEFAULT false,
    sort boolean DEFAULT false, language text DEFAULT 'english') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_words_to_json' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION prepare.words_to_json IS 'the simplified words of a text, as a JSON array';

CREATE FUNCTION prepare.ngrams(cell text, "normalize" boolean DEFAULT true,
    drop_stop_words boolean DEFAULT false, stem boolean DEFAULT false,
    sort boolean DEFAULT false, language text DEFAULT 'english',
    min_size int DEFAULT 2, max_size int DEFAULT 2, split_sentences boolean DEFAULT true,
    skip boolean DEFAULT false, label text DEFAULT '') RETURNS text[]
AS 'MODULE_PATHNAME', 'prepare_ngrams' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION prepare.ngrams IS 'the runs of simplified words in a text';

CREATE FUNCTION prepare.ngrams_to_json(cell text, "normalize" boolean DEFAULT true,
    drop_stop_words boolean DEFAULT false, stem boolean DEFAULT false,
    sort boolean DEFAULT false, language text DEFAULT 'english',
    min_size int DEFAULT 2, max_size int DEFAULT 2, split_sentences boolean DEFAULT true,
    skip boolean DEFAULT false, label text DEFAULT '') RETURNS text
AS 'MODULE_PATHNAME', 'prepare_ngrams_to_json' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION prepare.ngrams_to_json IS 'the runs of simplified words in a text, as a JSON array';
