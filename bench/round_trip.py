"""The cleaning recipe done outside the database: COPY out, clean, COPY back.

Usage: round_trip.py DATABASE polars|duckdb

Prints the best of three times in milliseconds, and leaves the table bench.built.
The server itself writes and reads the files, on a memory disk, and the time to
start Python is left out.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import polars as pl
import psycopg2

SPACES = " \t\r\n"
TICKET = "[A-Z]{2}-([0-9]+)"


def clean_with_polars(dirty: Path, clean: Path) -> None:
    pl.scan_csv(dirty, infer_schema=False).with_columns(
        pl.col("customer").str.strip_chars(SPACES).str.to_lowercase().replace("", None),
        pl.col("amount").str.strip_chars(" ").cast(pl.Float64, strict=False),
        pl.col("ordered").str.to_date("%d/%m/%Y", strict=False),
        ticket=pl.col("note").str.extract(TICKET),
    ).sink_csv(clean)


def clean_with_duckdb(dirty: Path, clean: Path) -> None:
    duckdb.execute(f"""
        SET preserve_insertion_order = false;
        COPY (SELECT id,
                     nullif(lower(trim(customer, '{SPACES}')), '') AS customer,
                     try_cast(amount AS double) AS amount,
                     try_strptime(ordered, '%d/%m/%Y')::date AS ordered,
                     note,
                     nullif(regexp_extract(note, '{TICKET}', 1), '') AS ticket
              FROM read_csv('{dirty}', header = true, all_varchar = true))
        TO '{clean}' (HEADER)""")


def round_trip_ms(database: str, tool: Callable[[Path, Path], None]) -> float:
    connection = psycopg2.connect(dbname=database)
    cursor = connection.cursor()
    cursor.execute("DROP TABLE IF EXISTS bench.built; CHECKPOINT")
    connection.commit()

    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        folder = Path(name)
        folder.chmod(0o777)
        dirty, clean = folder / "dirty.csv", folder / "clean.csv"

        started = time.perf_counter()
        cursor.execute(f"COPY bench.dirty_orders TO '{dirty}' (FORMAT csv, HEADER)")
        tool(dirty, clean)
        cursor.execute(f"""
            CREATE TABLE bench.built (
                id int, customer text, amount float8, ordered date, note text, ticket text);
            COPY bench.built FROM '{clean}' (FORMAT csv, HEADER)""")
        connection.commit()
        elapsed = time.perf_counter() - started

    connection.close()
    return elapsed * 1000


if __name__ == "__main__":
    tools = {"polars": clean_with_polars, "duckdb": clean_with_duckdb}
    print(min(round_trip_ms(sys.argv[1], tools[sys.argv[2]]) for _ in range(3)))
