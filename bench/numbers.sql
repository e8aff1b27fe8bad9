-- The number, fill and relational steps against the best hand-written SQL with the same results.
SELECT setseed(0.25) \gset

CREATE TABLE readings AS
SELECT i AS id,
       CASE WHEN random() < 0.9 THEN (random() * 1000)::int END AS qty,
       CASE WHEN random() < 0.9 THEN (random() * 1e6)::int / 1000::float8 END AS price,
       round((random() * 1000)::numeric, 3) AS total,
       CASE WHEN random() < 0.9 THEN round((random() * 1000)::numeric, 3)::text ELSE 'n/a' END AS amount,
       CASE WHEN random() < 0.9 THEN 'city ' || (random() ^ 3 * 200)::int ELSE '' END AS city,
       date '2020-01-01' + (random() * 1500)::int AS day,
       (random() * 999)::int AS store
FROM generate_series(1, :rows) AS i;
ALTER TABLE readings ADD PRIMARY KEY (id);
CREATE TABLE phrases AS
SELECT id, to_char(total * 100, 'FM999,990.00') AS grouped, 'about ' || total || ' in 3 parts' AS note,
       qty || (ARRAY[' g', ' kg', ' boxes'])[1 + id % 3] AS weight, day::text AS day, qty::text AS qty
FROM readings;
CREATE TABLE stores AS SELECT i AS id, 'store ' || i AS name FROM generate_series(0, 999) AS i;
VACUUM (FREEZE, ANALYZE) readings, phrases, stores;

-- Times one step.  The peer selects "id" and the outputs; $n stands for the test of a plain number.
CREATE PROCEDURE versus_sql(work text, source regclass, type text, params jsonb, outputs text[], peer_query text)
LANGUAGE plpgsql AS $$
BEGIN
    CALL compare(work, source,
                 prepare.step(type, params) || prepare.step('ColumnsSelector', jsonb_build_object('keep', true, 'columns', outputs)),
                 'hand-written SQL', replace(peer_query, '$n', $re$~ '^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)$'$re$), 0.91);
END
$$;

CALL versus_sql('ColumnsConcat', 'readings', 'ColumnsConcat', '{"columns": ["city", "qty", "amount"], "join": "-", "outputColumn": "k"}', '{id,k}',
    $$SELECT id, nullif(concat_ws('-', nullif(city, ''), qty, nullif(amount, '')), '') FROM readings$$);
CALL versus_sql('FillColumn', 'readings', 'FillColumn', '{"column": "k", "value": "web"}', '{id,k}',
    $$SELECT id, 'web' FROM readings$$);
CALL versus_sql('FillEmptyWithValue', 'readings', 'FillEmptyWithValue', '{"columns": ["qty", "city"], "value": "0"}', '{id,qty,city}',
    $$SELECT id, coalesce(qty, 0), coalesce(nullif(city, ''), '0') FROM readings$$);
CALL versus_sql('LongTailGrouper', 'readings', 'LongTailGrouper', '{"column": "city", "toKeep": ["city 0", "city 1"], "replace": "rest"}', '{id,city}',
    $$SELECT id, CASE WHEN city IN ('city 0', 'city 1') THEN city ELSE 'rest' END FROM readings$$);
CALL versus_sql('UpDownFiller', 'readings', 'UpDownFiller', '{"columns": ["qty"]}', '{id,qty}',
    $$SELECT id, first_value(qty) OVER (PARTITION BY run ORDER BY id)
      FROM (SELECT id, qty, count(qty) OVER (ORDER BY id) AS run FROM readings) s$$);
CALL versus_sql('FillEmptyWithComputedValue, mean', 'readings', 'FillEmptyWithComputedValue', '{"column": "qty", "mode": "MEAN"}', '{id,qty}',
    $$SELECT id, coalesce(qty, (SELECT avg(qty)::float8 FROM readings)) FROM readings$$);
CALL versus_sql('FillEmptyWithComputedValue, median', 'readings', 'FillEmptyWithComputedValue', '{"column": "qty", "mode": "MEDIAN"}', '{id,qty}',
    $$SELECT id, coalesce(qty, (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY qty) FROM readings)) FROM readings$$);
CALL versus_sql('FillEmptyWithComputedValue, mode', 'readings', 'FillEmptyWithComputedValue', '{"column": "city", "mode": "MODE"}', '{id,city}',
    $$SELECT id, coalesce(nullif(city, ''), (SELECT city FROM readings WHERE city <> '' GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1)) FROM readings$$);
CALL versus_sql('MergeLongTailValues', 'readings', 'MergeLongTailValues', '{"columns": ["city"], "thresholdMode": "COUNT", "replacementValue": "rest"}', '{id,city}',
    $$SELECT id, CASE WHEN city IN (SELECT city FROM readings WHERE city <> '' GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 10) OR coalesce(city, '') = ''
                      THEN city ELSE 'rest' END FROM readings$$);
CALL versus_sql('ComputeNTile', 'readings', 'ComputeNTile', '{"columns": ["price"], "n": 10}', '{id,price}',
    $$SELECT id, ntile(10) OVER (ORDER BY price, id) FROM readings$$);

CALL versus_sql('FilterOnNumericalRange, float', 'readings', 'FilterOnNumericalRange', '{"columns": ["price"], "min": 100, "max": 500, "action": "KEEP_ROW"}', '{id}',
    $$SELECT id FROM readings WHERE price BETWEEN 100 AND 500$$);
CALL versus_sql('FlagOnNumericalRange, text', 'readings', 'FlagOnNumericalRange', '{"columns": ["amount"], "min": 100, "max": 500, "flagColumn": "k"}', '{id,k}',
    $$SELECT id, CASE WHEN CASE WHEN amount $n THEN amount::float8 END BETWEEN 100 AND 500 THEN 1 END FROM readings$$);
CALL versus_sql('MinMaxProcessor', 'readings', 'MinMaxProcessor', '{"columns": ["qty"], "lowerBound": "100", "upperBound": "900"}', '{id,qty}',
    $$SELECT id, CASE WHEN qty < 100 THEN 100 WHEN qty > 900 THEN 900 ELSE qty END FROM readings$$);
CALL versus_sql('BinnerProcessor, float', 'readings', 'BinnerProcessor', '{"input": "price", "mode": "WIDTH", "width": 10}', '{id,price}',
    $$SELECT id, floor(price / 10) * 10 || ' : ' || floor(price / 10) * 10 + 10 FROM readings$$);
CALL versus_sql('BinnerProcessor, integer', 'readings', 'BinnerProcessor', '{"input": "qty", "mode": "WIDTH", "width": 10}', '{id,qty}',
    $$SELECT id, qty - (qty % 10 + 10) % 10 || ' : ' || qty - (qty % 10 + 10) % 10 + 10 FROM readings$$);
CALL versus_sql('RoundProcessor, float', 'readings', 'RoundProcessor', '{"columns": ["price"]}', '{id,price}',
    $$SELECT id, trunc(price + sign(price) * 0.49999999999999994) + 0 FROM readings$$);
CALL versus_sql('RoundProcessor, float to 2 places', 'readings', 'RoundProcessor', '{"columns": ["price"], "places": 2}', '{id,price}',
    $$SELECT id, round(price::numeric, 2)::float8 FROM readings$$);
CALL versus_sql('RoundProcessor, numeric', 'readings', 'RoundProcessor', '{"columns": ["total"], "places": 2}', '{id,total}',
    $$SELECT id, round(total, 2) FROM readings$$);
CALL versus_sql('RoundProcessor, text', 'readings', 'RoundProcessor', '{"columns": ["amount"], "places": 2}', '{id,amount}',
    $$SELECT id, CASE WHEN amount $n THEN trim_scale(round(amount::numeric, 2))::text ELSE amount END FROM readings$$);
CALL versus_sql('MeanProcessor', 'readings', 'MeanProcessor', '{"columns": ["qty", "price"], "outputColumn": "k"}', '{id,k}',
    $$SELECT id, (coalesce(qty, 0) + coalesce(price, 0)) / nullif(num_nonnulls(qty, price), 0) FROM readings$$);
CALL versus_sql('NumericalCombinator', 'readings', 'NumericalCombinator', '{"columns": ["price", "qty"]}', '{id,add_price_qty,sub_price_qty,mul_price_qty,div_price_qty}',
    $$SELECT id, price + qty, price - qty, price * qty, price / nullif(qty, 0) FROM readings$$);
CALL versus_sql('NumericalFormatConverter', 'phrases', 'NumericalFormatConverter', '{"columns": ["grouped"], "inFormat": "EN", "outFormat": "RAW"}', '{id,grouped}',
    $$SELECT id, CASE WHEN grouped ~ '^-?[0-9]{1,3}(,[0-9]{3})*(\.[0-9]+)?$' THEN replace(grouped, ',', '') END FROM phrases$$);
CALL versus_sql('ExtractNumbers', 'phrases', 'ExtractNumbers', '{"input": "note", "delimiter": "DOT"}', '{id,note}',
    $$SELECT id, substring(note FROM '-?[0-9]+(?:\.[0-9]+)?')::numeric FROM phrases$$);
CALL versus_sql('MeasureNormalize', 'phrases', 'MeasureNormalize', '{"column": "weight"}', '{id,weight}',
    $$SELECT id, CASE WHEN weight ~ '^[0-9]+ g$' THEN trim_scale(split_part(weight, ' ', 1)::numeric * 0.001) || ' kg' ELSE weight END FROM phrases$$);

CALL versus_sql('Cast to integer, failing', 'phrases', 'Cast', '{"columns": ["qty"], "to": "int"}', '{id,qty}',
    $$SELECT id, nullif(qty, '')::int FROM phrases$$);
CALL versus_sql('Cast to date, failing', 'phrases', 'Cast', '{"columns": ["day"], "to": "date"}', '{id,day}',
    $$SELECT id, nullif(day, '')::date FROM phrases$$);
CALL versus_sql('Cast to numeric, tolerant', 'readings', 'Cast', '{"columns": ["amount"], "to": "numeric", "onInvalid": "empty"}', '{id,amount}',
    $$SELECT id, CASE WHEN amount $n THEN amount::numeric END FROM readings$$);
CALL versus_sql('Cast to auto', 'phrases', 'Cast', '{"columns": ["qty", "day"], "to": "auto"}', '{id,day,qty}',
    $$SELECT id, nullif(day, '')::date, nullif(qty, '')::bigint FROM phrases$$);
CALL versus_sql('Join', 'readings', 'Join', '{"right": "stores", "on": [{"left": "store", "right": "id"}]}', '{id,name}',
    $$SELECT r.id, name FROM readings r LEFT JOIN stores s ON s.id = store$$);
CALL versus_sql('Window, 7 days', 'readings', 'Window',
    '{"partitionBy": ["store"], "orderBy": ["day"], "frame": {"mode": "range", "preceding": "6 days"}, "aggregates": [{"function": "sum", "column": "qty"}]}', '{id,qty_sum}',
    $$SELECT id, sum(qty) OVER (PARTITION BY store ORDER BY day RANGE '6 days' PRECEDING) FROM readings$$);
CALL versus_sql('Window, lag', 'readings', 'Window', '{"partitionBy": ["store"], "orderBy": ["day"], "aggregates": [{"function": "lag", "column": "qty"}]}', '{id,qty_lag}',
    $$SELECT id, lag(qty) OVER (PARTITION BY store ORDER BY day, id) FROM readings$$);
CALL versus_sql('Group', 'readings', 'Group', '{"by": ["store"], "aggregates": [{"function": "count"}, {"function": "sum", "column": "total"}]}', '{store,count,total_sum}',
    $$SELECT store, count(*), sum(total) FROM readings GROUP BY store$$);
CALL compare('Group, floats', 'readings',
    prepare.step('Group', '{"by": ["store"], "aggregates": [{"function": "sum", "column": "price"}]}') || prepare.step('RoundProcessor', '{"columns": ["price_sum"], "places": 3}'),
    'hand-written SQL', $$SELECT store, round(sum(price)::numeric, 3)::float8 FROM readings GROUP BY store$$, 0.91);
CALL versus_sql('Sample', 'readings', 'Sample', '{"method": "random", "rows": 1000}', '{id,city}',
    $$SELECT * FROM (SELECT id, city FROM readings ORDER BY hashint4extended(id, 0) LIMIT 1000) s$$);
