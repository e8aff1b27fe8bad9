-- Seeded tables with the columns that the processors' examples read.  About 3% of the cells
-- of each text column are dirty: NULL, empty, spaces or junk.  Typed columns are 3% NULL.
SELECT setseed(0.7319) \g /dev/null

CREATE FUNCTION any_of(VARIADIC choices text[]) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN choices[1 + floor(random() ^ 1.5 * cardinality(choices))];
END
$$;
CREATE FUNCTION below(bound int) RETURNS int LANGUAGE sql RETURN floor(random() * bound);
CREATE FUNCTION dirty(cell text) RETURNS text LANGUAGE sql
RETURN CASE WHEN random() < 0.03 THEN any_of(NULL, '', '  ', 'n/a', '#REF!', '-') ELSE cell END;
CREATE FUNCTION sparse(cell anyelement) RETURNS anyelement LANGUAGE sql
AS 'SELECT CASE WHEN random() >= 0.03 THEN cell END';

-- The other alphabets.  Keys, separators and keywords are left alone, so cells stay valid.
CREATE FUNCTION spelled(cell text, is_ascii boolean) RETURNS text LANGUAGE sql
RETURN CASE WHEN is_ascii THEN cell ELSE translate(cell, 'aeinsuLM', 'áéїñšüŁ東') END;

CREATE FUNCTION town(number int, is_ascii boolean) RETURNS text LANGUAGE sql
RETURN spelled((ARRAY['Mar', 'Lin', 'Ash', 'Bel', 'Ken', 'Dun', 'Sut', 'Wey', 'Hal', 'Pen'])[1 + number % 10]
            || (ARRAY['ing', 'er', 'a', 'sea', 'den', 'ni', 'lu', 'wes', 'tam', 'cas'])[1 + number / 10 % 10]
            || (ARRAY['ton', 'bury', 'ford', 'mouth', 'field'])[1 + number / 100 % 5], is_ascii);

CREATE PROCEDURE make_orders(name text, size int, is_ascii boolean) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($make$ CREATE UNLOGGED TABLE %I AS
    SELECT id,
           dirty(spelled(concat(any_of('', ' '), first, ' ', last, any_of('', '  ')), $2)) AS name,
           dirty(town(below(550), $2)) AS city,
           dirty(any_of('FR', 'US', 'DE', 'GB', 'JP', 'BR', 'IN', 'ES')) AS country,
           dirty(concat(lower(first), '.', lower(last), below(1000), '@mail', below(40), '.example.org')) AS email,
           dirty(concat(any_of('https', 'http'), '://shop', below(30), '.example.org/', spelled(word, $2), '/',
                        below(99999), any_of('', '?page=2', '?ref=mail#top'))) AS url,
           dirty(concat('page=', below(50), '&q=', word, CASE WHEN NOT $2 THEN '%%C3%%A9' END,
                        any_of('', '&sort=price+asc'))) AS query,
           dirty(concat_ws('.', 10, below(256), below(256), below(256))) AS ip,
           dirty(format(any_of(
               'Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%%s.0 Safari/537.36',
               'Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/%%s.0', 'curl/8.%%s'), below(130))) AS agent,
           dirty(to_char(random() ^ 3 * 20000, 'FM99,990.00')) AS amount,
           sparse(1 + below(40)) AS qty,
           sparse(below(50000) / 100::float8) AS price,
           sparse(random() < 0.8) AS paid,
           dirty(to_char(day, 'DD/MM/YYYY')) AS ordered,
           sparse(day) AS day,
           sparse((day + below(400000) * interval '1 second') AT TIME ZONE 'UTC') AS shipped,
           dirty(spelled(concat_ws(',', any_of('new', 'sale', 'used'), any_of(NULL, 'gift', 'bulk'),
                                   any_of(NULL, 'late')), $2)) AS tags,
           dirty(concat('[', concat_ws(', ', below(9), below(9), any_of(NULL, '12', '7'), below(9)), ']')) AS items,
           dirty(format('{"size": "%%s", "box": {"kg": %%s}}', spelled(any_of('Medium', 'Large', 'small'), $2),
                        below(300) / 10::float8)) AS details,
           sparse(lat) AS lat, sparse(lon) AS lon,
           dirty(format('POINT(%%s %%s)', lon, lat)) AS point,
           dirty(concat(spelled(any_of('Leave it at', 'Meet the driver by', 'Parcels go behind'), $2), ' door ', below(200),
                        '. ', spelled(concat('The ', word, ' weighs '), $2), below(900), any_of(' g', ' kg', ' lb'))) AS note
    FROM (SELECT id, date '2021-01-01' + below(1400) AS day,
                 (4200000 + below(900000)) / 1e5::float8 AS lat, (below(1200000) - 400000) / 1e5::float8 AS lon,
                 any_of('Maria', 'Luis', 'Anne', 'Sunil', 'Mei', 'Jean', 'Nadia', 'Tom') AS first,
                 any_of('Meunier', 'Lindqvist', 'Nakamura', 'Silva', 'Osei', 'Brennan', 'Li') AS last,
                 any_of('kettle', 'blanket', 'lantern', 'saucepan', 'cushion', 'mirror') AS word
          FROM generate_series(1, $1) AS id OFFSET 0) AS parts$make$, name) USING size, is_ascii;
END
$$;

-- A tenth of the orders name a town that is not here.
CREATE TABLE cities AS
SELECT town(number, is_ascii) AS city, below(900000) AS population,
       42 + random() * 9 AS lat, random() * 12 - 4 AS lon
FROM generate_series(0, 499) AS number, unnest('{t,f}'::boolean[]) AS is_ascii
WHERE is_ascii OR town(number, false) <> town(number, true);
ALTER TABLE cities ADD PRIMARY KEY (city);
ANALYZE cities;
