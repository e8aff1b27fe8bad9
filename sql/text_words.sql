-- TextSimplifierProcessor, Tokenizer and NGramExtract
\pset null '(null)'
\pset format unaligned
CREATE TEMP TABLE t (id serial PRIMARY KEY, s text, n float8);
INSERT INTO t (s, n) VALUES ('The Cats ran. Zoé''s cats, running!', 1.5), ('?!', NULL), ('', NULL), (NULL, NULL);

SELECT try_step('t', 'TextSimplifierProcessor', '{"inCol": "s", "outCol": "plain", "normalize": true, "sortAlphabetically": true}'), columns_of('result');
SELECT plain FROM result ORDER BY id;
-- each option works alone; stemming does not drop stop words
SELECT prepare.simplify(s, false) AS cut, prepare.simplify(s, false, drop_stop_words => true) AS stopped,
       prepare.simplify(s, false, stem => true) AS stemmed, prepare.simplify(s, false, sort => true) AS sorted
FROM t WHERE id = 1;
-- stop words are found with and without their accents; words keep their marks
SELECT prepare.simplify('Il a été chanté à Paris', true, true, true, language => 'french_2021') AS folded,
       prepare.simplify('Il a ÉTÉ chanté à Paris', false, true, language => 'french') AS accented,
       prepare.words('हिंदी, 東京 x²_1') AS scripts;
-- a language that the server lacks matters only where it is needed
SELECT engine, reason FROM prepare.explain('t',
    prepare.step('Tokenizer', '{"inCol": "s", "language": "yoruba"}')
    || prepare.step('Tokenizer', '{"inCol": "s", "language": "yoruba", "stem": true}')
    || prepare.step('Tokenizer', '{"inCol": "s", "language": "yoruba", "clearStopWords": true}'));
SELECT prepare.simplify('a', drop_stop_words => true, language => 'no such');

SELECT try_step('t', 'Tokenizer', '{"inCol": "s", "normalize": true, "clearStopWords": true}');
SELECT s FROM result ORDER BY id;
-- a row without words is kept once
SELECT try_step('t', 'Tokenizer', '{"inCol": "s", "outCol": "word", "operation": "FOLD", "clearStopWords": true}');
SELECT id, word FROM result ORDER BY id, word COLLATE "C";
-- a later row with more words than columns is an error
SELECT try_step('t', 'Tokenizer', '{"inCol": "n", "operation": "SPLIT"}'), columns_of('result');
SELECT n_0, n_1 FROM result WHERE id <= 2 ORDER BY id;
INSERT INTO t (n) VALUES (1.5e300);
SELECT count(n_0) FROM result;

-- n-grams normalize and drop stop words by default, and stay within a sentence
SELECT try_step('t', 'NGramExtract', '{"inCol": "s"}');
SELECT s FROM result WHERE id <= 4 ORDER BY id;
SELECT try_step('t', 'NGramExtract', '{"inCol": "s", "nmin": 4, "nmax": 5, "sentenceSplit": false, "operation": "SPLIT", "prefix": "g"}');
SELECT g0, g1, g2 FROM result WHERE id = 1;
SELECT prepare.ngrams('a b c d', min_size => 2, max_size => 3, skip => true) AS gaps,
       prepare.ngrams('a b c', min_size => 3, max_size => 2) AS none;
SELECT prepare.ngrams(repeat('a ', 70), min_size => 5, max_size => 5, skip => true, label => 'step 1');
SELECT prepare.ngrams('a b', max_size => 11);
