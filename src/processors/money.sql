-- The bounds on a rate keep every conversion within the range of double precision.
CREATE TABLE prepare.currency_rates (
    currency text COLLATE "C" CHECK (currency ~ '^[A-Z]{3}$'),
    day date,
    rate numeric NOT NULL CHECK (rate BETWEEN 1e-30 AND 1e30),
    PRIMARY KEY (currency, day),
    CONSTRAINT rates_are_per_euro CHECK (currency <> 'EUR' OR rate = 1)
);
COMMENT ON TABLE prepare.currency_rates IS 'what one euro buys of each currency, from a day on';
GRANT SELECT ON prepare.currency_rates TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('prepare.currency_rates', '');

