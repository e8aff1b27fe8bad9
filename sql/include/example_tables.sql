-- The tables that the processors' examples read
CREATE TEMP TABLE orders (
    id int PRIMARY KEY, name text, city text, country text, email text, url text, query text,
    ip text, agent text, amount text, qty int, price double precision, paid boolean,
    ordered text, day date, shipped timestamptz, tags text, items text, details text,
    lat double precision, lon double precision, point text, note text
);
INSERT INTO orders VALUES
    (1, ' Zoé Martin ', 'Paris', 'FR', 'zoe@example.org', 'https://example.org/a?b=1', 'b=1&c=2',
     '192.0.2.1', 'Wget/1.21', '1,200.50', 2, 19.99, true, '05/07/2024', '2024-07-05',
     '2024-07-08 10:00+00', 'new,gift', '[3, 1, 2]', '{"size": "M", "box": {"kg": 2}}',
     48.85, 2.35, 'POINT(2.35 48.85)', 'Leave at door 12. Ring twice'),
    (2, 'Li Wei', NULL, 'US', 'none', '', NULL, 'x', NULL, 'n/a', NULL, NULL, false, 'soon',
     NULL, NULL, '', 'not json', NULL, NULL, NULL, NULL, NULL);
CREATE TEMP TABLE cities (city text PRIMARY KEY, population int, lat float8, lon float8);
INSERT INTO cities VALUES ('Paris', 2100000, 48.86, 2.35), ('Lyon', 520000, 45.76, 4.84);
