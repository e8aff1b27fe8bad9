-- Builders return a one-step list, so that || composes a script.

CREATE FUNCTION prepare.step(type text, params jsonb DEFAULT '{}') RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE
RETURN jsonb_build_array(jsonb_build_object('type', type, 'params', params));
COMMENT ON FUNCTION prepare.step IS 'a one-step script';

CREATE FUNCTION prepare.formula(output text, expression text) RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE
RETURN prepare.step('CreateColumnWithGREL',
                    jsonb_build_object('column', output, 'expression', expression));
COMMENT ON FUNCTION prepare.formula IS 'a one-step script that computes a column by formula';

CREATE FUNCTION prepare.python(mode text, code text, output text DEFAULT NULL,
                               vectorize boolean DEFAULT false, params jsonb DEFAULT '{}')
RETURNS jsonb
LANGUAGE sql STABLE PARALLEL SAFE
RETURN prepare.step('PythonUDF',
    jsonb_strip_nulls(jsonb_build_object(
        'mode', CASE lower(mode COLLATE "C") WHEN 'rows' THEN 'MULTI_ROWS'
                                             ELSE upper(mode COLLATE "C") END,
        'pythonSourceCode', code, 'column', output, 'vectorize', vectorize))
    || coalesce(params, '{}'));
COMMENT ON FUNCTION prepare.python IS 'a one-step script that runs Python in cell, row or rows mode';

