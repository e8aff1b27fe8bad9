-- No key: sources list a day once per name and zone, and lookups group by day.
CREATE TABLE prepare.holidays (
    calendar text COLLATE "C" NOT NULL CHECK (calendar ~ '^[A-Z0-9_-]+$'),
    day date NOT NULL CHECK (pg_catalog.isfinite(day)),
    name text COLLATE "C",
    kind text NOT NULL DEFAULT 'bank' CHECK (kind IN ('bank', 'school')),
    zone text COLLATE "C"
);
CREATE INDEX holidays_by_day ON prepare.holidays (calendar, day);
COMMENT ON TABLE prepare.holidays IS 'the bank and school holidays of each calendar, a row a day';
GRANT SELECT ON prepare.holidays TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('prepare.holidays', '');

