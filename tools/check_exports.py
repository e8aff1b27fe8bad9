#!/usr/bin/env python3
"""Runs exported Dataiku scripts over made-up dirty data, and reports what goes wrong.

Each line of the file is a JSON object with these keys:

  script          the exported script
  input_schema    [{"name": ..., "type": ...}], with Dataiku's storage types
  output_columns  the column names that Dataiku saved, in order (optional)
  from            a label for the report (optional)

psql finds the server by the usual PG* variables.  Each script runs in a transaction
that is rolled back.  Python steps do run, so check only scripts that you trust.
The exit status is 1 if a script raises an error.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# fmt: off
TEXT_CELLS = [
    "", " ", "plain", "Two Words", "  padded\t", "Zoé Ærø 東京 🙂", "it's \"quoted\" \\",
    "line\nbreak", "a,b;c|d/e-f_g:h.i", "0", "007", "-1", "2.5", "1,234.50", "1e308",
    "1e999", "99999999999999999999", "NaN", "true", "N/A", "2024-02-29", "2023-02-30",
    "07/05/2024", "2024-07-05 10:30:00", "2024-07-05T10:30:00.000Z", "zoe@example.org",
    "https://example.org/a?b=1&c=%zz#d", "192.0.2.1", "POINT(2.35 48.85)", "POINT(",
    '[3, "a", null]', '{"k": 1.10, "o": {"p": [1]}}', '{"k":',
]
TYPED_CELLS = {
    "smallint": ["0", "1", "-1", "12", "32767", "-32768"],
    "integer": ["0", "1", "-1", "2024", "2147483647", "-2147483648"],
    "bigint": ["0", "1", "-1", "2024", "9223372036854775807", "-9223372036854775808"],
    "real": ["0", "-0", "0.1", "-2.5", "48.85", "3.4e38", "1e-45", "NaN", "Infinity"],
    "double precision": ["0", "-0", "0.1", "-2.5", "48.85", "1.7e308", "-1.7e308", "5e-324",
                         "NaN", "Infinity", "-Infinity"],
    "boolean": ["true", "false"],
    "date": ["2024-02-29", "1970-01-01", "0001-01-01", "5874897-12-31", "infinity"],
    "timestamp": ["2024-03-31 02:30", "0001-01-01", "294276-12-31", "-infinity"],
    "timestamptz": ["2024-02-29 23:59:59.999+00", "1969-12-31 12:00+00", "4713-01-01+00 BC",
                    "294276-12-31+00", "infinity", "-infinity"],
}
# Dataiku types that are kept as text, and the cells that they add to TEXT_CELLS
STRUCTURED_CELLS = {
    "array": ["[]", '["b", "a"]', "[2, 10, 1.50]", '[{"k": 1}, {"k": [2]}]'],
    "map": ["{}", '{"a": "x", "b": null}', '{"a": {"c": [1, 2]}}'],
    "object": ["{}", '{"a": "x", "b": null}'],
    "geopoint": ["POINT(0 0)", "POINT(-180 90)", "POINT(999 999)"],
    "geometry": ["LINESTRING(0 0, 1 1)", "POLYGON((0 0, 1 0, 1 1, 0 0))", "POLYGON((0 0))"],
}
SQL_TYPES = {
    "tinyint": "smallint", "smallint": "smallint", "int": "integer", "bigint": "bigint",
    "float": "real", "double": "double precision", "boolean": "boolean",
    "date": "timestamptz", "datetimenotz": "timestamp", "dateonly": "date",
}
# fmt: on

# The params that name another dataset, and those that name its columns
DATASET_PARAMS = {
    "rightInput": ["rightCol", "rightLatCol", "rightLonCol", "copyColumns"],
    "mappingDatasetRef": ["mappingDatasetFromColumn", "mappingDatasetToColumn"],
}
VARIABLE = re.compile(r"\$\{([^}]+)\}")
SHORTENED = re.compile(r"(.*)_[0-9a-f]{8}", re.DOTALL)
MAX_NAME_BYTES = 63


class Verdict(Enum):
    MATCH = "give the saved columns"
    MISMATCH = "give other columns"
    FROM_DATA = "run, with columns that depend on the data"
    NOT_SAVED = "run, with no saved columns to compare"
    UNSUPPORTED = "have an unsupported step"
    ERROR = "raise an error"


@dataclass
class Outcome:
    verdict: Verdict
    details: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def enabled_steps(steps: list[Json]) -> Iterator[Json]:
    for step in steps:
        if step.get("disabled"):
            continue
        if "steps" in step:
            yield from enabled_steps(step["steps"])
        else:
            yield step


@dataclass
class TableMaker:
    rows: int
    all_text: bool
    chance: random.Random

    def cells(self, dataiku_type: str) -> list[str | None]:
        """One column, in which each kind of cell occurs if there are enough rows."""
        typed = TYPED_CELLS.get(SQL_TYPES.get(dataiku_type, ""), [])
        pool: list[str | None] = [None, *typed, *STRUCTURED_CELLS.get(dataiku_type, [])]
        if self.all_text or not typed:
            pool += TEXT_CELLS
        cells = pool + self.chance.choices(pool, k=self.rows)
        return self.chance.sample(cells[: max(self.rows, len(pool))], self.rows)

    def create(self, name: str, schema: list[Json]) -> str:
        types = {} if self.all_text else SQL_TYPES
        columns = ", ".join(
            f"{identifier(column['name'])} {types.get(column['type'], 'text')}"
            for column in schema
        )
        rows = zip(*(self.cells(column["type"]) for column in schema))
        values = ",\n".join(f"({', '.join(map(literal, row))})" for row in rows)
        insert = f"INSERT INTO {name} VALUES {values};\n" if values else ""
        return f"CREATE TEMP TABLE {name} ({columns});\n{insert}"


def other_datasets(steps: list[Json]) -> dict[str, list[Json]]:
    """A schema for each other dataset, from the columns that the steps read in it."""
    names: dict[str, list[str]] = {}
    for params in (step.get("params") or {} for step in steps):
        for dataset_param, column_params in DATASET_PARAMS.items():
            if not params.get(dataset_param):
                continue
            columns = names.setdefault(params[dataset_param], [])
            for value in (params.get(param) or [] for param in column_params):
                columns += [value] if isinstance(value, str) else value
    return {
        dataset: [{"name": name, "type": "string"} for name in dict.fromkeys(columns)]
        for dataset, columns in names.items()
    }


def case_sql(case: Json, maker: TableMaker) -> str:
    """Prints the report, and then the result's column names if every step can run."""
    steps = list(enabled_steps(case["script"].get("steps", [])))
    tables = maker.create("checked_input", case["input_schema"])
    datasets = {}
    for number, (dataset, schema) in enumerate(other_datasets(steps).items()):
        datasets[dataset] = f"pg_temp.checked_dataset_{number}"
        tables += maker.create(datasets[dataset], schema)

    formulas = " ".join(str((s.get("params") or {}).get("expression")) for s in steps)
    options = {
        "missing_columns": "empty",
        "datasets": datasets,
        "variables": dict.fromkeys(VARIABLE.findall(formulas), 1),
    }
    script = literal(json.dumps(case["script"]))
    arguments = f"'checked_input', {script}::text, {literal(json.dumps(options))}"
    return f"""
        BEGIN;
        SET LOCAL standard_conforming_strings = on;
        SET LOCAL client_min_messages = warning;
        SET LOCAL statement_timeout = '60s';
        CREATE EXTENSION IF NOT EXISTS prepare;
        SELECT 'CREATE EXTENSION IF NOT EXISTS ' || name FROM pg_available_extensions
        WHERE name = 'plpython3u' AND current_setting('is_superuser')::boolean \\gexec
        {tables}
        SELECT coalesce(jsonb_agg(r), '[]') AS report,
               coalesce(bool_and(engine <> 'unsupported'), true) AS can_run
        FROM prepare.explain({arguments}) r \\gset
        \\echo :report
        \\if :can_run
            SET LOCAL client_min_messages = error;
            SELECT count(*)
            FROM prepare.create_recipe('pg_temp.checked', {arguments}) \\gset
            SELECT sum(length(checked_row::text)) FROM pg_temp.checked checked_row \\gset
            SELECT coalesce(jsonb_agg(attname ORDER BY attnum), '[]') FROM pg_attribute
            WHERE attrelid = 'pg_temp.checked'::regclass AND attnum > 0;
        \\endif
        ROLLBACK;
    """


def psql(sql: str) -> subprocess.CompletedProcess[str]:
    command = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=on"]
    return subprocess.run(
        command, input=f"\\encoding UTF8\n{sql}", capture_output=True, encoding="utf-8"
    )


def restore_long_names(names: list[str], saved: list[str]) -> list[str]:
    """Undoes the shortening of names that PostgreSQL cannot hold."""
    long_names = [name for name in saved if len(name.encode()) > MAX_NAME_BYTES]
    restored = []
    for name in names:
        shortened = SHORTENED.fullmatch(name)
        start = shortened[1] if shortened else name
        if name not in saved and len(name.encode()) > MAX_NAME_BYTES - 4:
            name = next((long for long in long_names if long.startswith(start)), name)
            long_names = [long for long in long_names if long != name]
        restored.append(name)
    return restored


def describe_mismatch(names: list[str], saved: list[str]) -> list[str]:
    missing = [name for name in saved if name not in names]
    extra = [name for name in names if name not in saved]
    details = [
        f"{label}: {found[:8]}{' ...' if len(found) > 8 else ''}"
        for label, found in (("missing", missing), ("extra", extra))
        if found
    ]
    ours = [name for name in names if name in saved]
    theirs = [name for name in saved if name in names]
    for i, (our, their) in enumerate(zip(ours, theirs)):
        if our != their:
            details.append(f"order: {ours[i : i + 4]} where saved has {theirs[i : i + 4]}")
            break
    return details


def check(case: Json, maker: TableMaker) -> Outcome:
    run = psql(case_sql(case, maker))
    messages = [re.sub(r"^psql:\S* ", "", line)[:300] for line in run.stderr.splitlines()]
    if run.returncode != 0:
        return Outcome(Verdict.ERROR, messages)

    report, *columns = map(json.loads, run.stdout.split("\n")[:-1])
    warnings = [message for message in messages if message.startswith("WARNING")]
    if not columns:
        blocked = [
            f"step {row['step']} ({row['type']}): {row['reason']}"
            for row in report
            if row["engine"] == "unsupported"
        ]
        return Outcome(Verdict.UNSUPPORTED, blocked, warnings)

    saved = case.get("output_columns")
    if not saved:
        return Outcome(Verdict.NOT_SAVED, warnings=warnings)
    names = restore_long_names(columns[0], saved)
    if names == saved:
        return Outcome(Verdict.MATCH, warnings=warnings)
    from_data = any("columns from the data" in (row["reason"] or "") for row in report)
    verdict = Verdict.FROM_DATA if from_data else Verdict.MISMATCH
    return Outcome(verdict, describe_mismatch(names, saved), warnings)


def read_cases(path: Path) -> Iterator[tuple[int, Json]]:
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                case = json.loads(line)
            except ValueError as error:
                sys.exit(f"{path}:{number}: {error}")
            if not isinstance(case, dict) or not {"script", "input_schema"} <= case.keys():
                sys.exit(f"{path}:{number}: expected the keys script and input_schema")
            yield number, case


def print_summary(counts: Counter[Verdict]) -> None:
    print(f"\nOf {sum(counts.values())} scripts:")
    for verdict in Verdict:
        print(f"{counts[verdict]:6} {verdict.value}")
    compared = counts[Verdict.MATCH] + counts[Verdict.MISMATCH]
    if compared:
        print(f"{counts[Verdict.MATCH] / compared:.1%} of the {compared} compared match.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path, help="scripts, one JSON object per line")
    parser.add_argument("--line", type=int, action="append", help="check only this line")
    parser.add_argument("--rows", type=int, default=50, help="rows per table (50)")
    parser.add_argument("--seed", type=int, default=0, help="for the cells (0)")
    parser.add_argument("--text", action="store_true", help="make every column text")
    parser.add_argument("--verbose", action="store_true", help="list every script")
    arguments = parser.parse_args()
    if not arguments.file.is_file():
        parser.error(f"no such file: {arguments.file}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    connection = psql("SELECT;")
    if connection.returncode != 0:
        sys.exit(connection.stderr.strip())

    counts: Counter[Verdict] = Counter()
    for number, case in read_cases(arguments.file):
        if arguments.line and number not in arguments.line:
            continue
        chance = random.Random(f"{arguments.seed} {number}")
        outcome = check(case, TableMaker(arguments.rows, arguments.text, chance))
        counts[outcome.verdict] += 1

        is_fault = outcome.verdict in (Verdict.MISMATCH, Verdict.UNSUPPORTED, Verdict.ERROR)
        if is_fault or outcome.warnings or arguments.verbose:
            print(f"line {number}: {outcome.verdict.name.lower()}: {case.get('from', '')}")
            for detail in outcome.details + outcome.warnings:
                print(f"    {detail}", flush=True)

    print_summary(counts)
    return 1 if counts[Verdict.ERROR] else 0


if __name__ == "__main__":
    sys.exit(main())
