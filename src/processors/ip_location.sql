-- inet sorts by network before address, so a prefix length would break the lookup.
CREATE TABLE prepare.ip_locations (
    first_ip inet PRIMARY KEY,
    last_ip inet NOT NULL,
    continent_code text,
    country_code text,
    region text,
    region_code text,
    region_hierarchy text,
    city text,
    postal_code text,
    latitude double precision,
    longitude double precision,
    timezone text,
    CONSTRAINT range_of_addresses CHECK (
        first_ip = set_masklen(first_ip, -1) AND last_ip = set_masklen(last_ip, -1)
        AND family(first_ip) = family(last_ip) AND first_ip <= last_ip)
);
COMMENT ON TABLE prepare.ip_locations IS 'where ranges of IP addresses are';
GRANT SELECT ON prepare.ip_locations TO PUBLIC;
SELECT pg_catalog.pg_extension_config_dump('prepare.ip_locations', '');

-- One ordered scan per statement; an exclusion constraint would slow a load many times over.
CREATE FUNCTION prepare.refuse_overlapping_ranges() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    low inet;
    high inet;
    clash record;
BEGIN
    SELECT min(first_ip), max(last_ip) INTO low, high FROM written;
    SELECT coalesce(max(first_ip), low) INTO low FROM prepare.ip_locations WHERE first_ip < low;
    SELECT * INTO clash
    FROM (SELECT first_ip, last_ip, lead(first_ip) OVER (ORDER BY first_ip) AS next_ip
          FROM prepare.ip_locations WHERE first_ip BETWEEN low AND high) AS ranges
    WHERE next_ip <= last_ip LIMIT 1;
    IF FOUND THEN
        RAISE exclusion_violation USING
            MESSAGE = format('the range from %s overlaps that from %s to %s',
                             clash.next_ip, clash.first_ip, clash.last_ip),
            HINT = 'Split the wider range around the narrower one.';
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION prepare.refuse_overlapping_ranges IS 'internal: the trigger on ip_locations';

CREATE TRIGGER inserted_ranges_are_apart AFTER INSERT ON prepare.ip_locations
REFERENCING NEW TABLE AS written EXECUTE FUNCTION prepare.refuse_overlapping_ranges();
CREATE TRIGGER updated_ranges_are_apart AFTER UPDATE ON prepare.ip_locations
REFERENCING NEW TABLE AS written EXECUTE FUNCTION prepare.refuse_overlapping_ranges();

