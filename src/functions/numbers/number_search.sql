CREATE FUNCTION prepare.extract_number(cell text, decimal_mark text DEFAULT '',
                                       multipliers boolean DEFAULT false) RETURNS numeric
AS 'MODULE_PATHNAME', 'prepare_extract_number' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 2;
COMMENT ON FUNCTION prepare.extract_number IS 'the first number in a text, or NULL';

CREATE FUNCTION prepare.extract_numbers(cell text, decimal_mark text DEFAULT '',
                                        multipliers boolean DEFAULT false) RETURNS numeric[]
AS 'MODULE_PATHNAME', 'prepare_extract_numbers' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION prepare.extract_numbers IS 'all numbers in a text, or NULL if it has none';

