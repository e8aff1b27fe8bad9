"""Feeds the extension damaged input, and prints each kind of fault with its shortest case.

A fault is a crash, a statement that ignores its timeout, an internal error, generated
SQL that the server refuses, text that is not UTF-8, or a recipe that raises on a cell.
A case depends only on the seed, its target and its number.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from . import batches, calls, corpus, tables
from .scripts import Scripts
from .session import CRASHED, STUCK, Outcome, Session, literal

_DATABASE = "fuzz"

# A value with no column or that Cast refuses, a limit, the timeout, and Python's own
_DELIBERATE = {"22000", "54000", "54001", "53400", "57014", "38000"}

_OUR_SQL = re.compile(r"^QUERY:  (-- step|SELECT|WITH|CREATE)", re.MULTILINE)


class Case(NamedTuple):
    query: str
    preparation: str = ""
    must_succeed: bool = False  # the query, once the preparation has


def _recipe(script: str) -> Case:
    create = f"SELECT prepare.create_recipe('result', 'orders', {literal(script)})"
    return Case("TABLE result", create, must_succeed=True)


def _targets(session: Session) -> dict[str, Callable[[Random], Case]]:
    scripts = Scripts(session)
    functions = calls.Calls(session, scripts)

    def script(random: Random) -> Case:
        steps = [scripts.step(random) for _ in range(random.choice((1, 1, 1, 2, 3)))]
        text = json.dumps(steps, ensure_ascii=False)
        if "Python" not in text and random.random() < 0.05:
            text = corpus.mutate(random, text, corpus.JSON_TEXTS)
        return _recipe(text)

    def formula(random: Random) -> Case:
        params = {"column": "v", "expression": scripts.formula(random)}
        return _recipe(json.dumps({"type": "CreateColumnWithGREL", "params": params}))

    def reply(random: Random) -> Case:
        preparation, query = batches.replies(random, functions)
        return Case(query, preparation)

    return {
        "scripts": script,
        "formulas": formula,
        "functions": lambda random: Case(functions.any_call(random)),
        "dates": lambda random: Case(calls.date_pattern(random)),
        "regexes": lambda random: Case(calls.regex(random)),
        "paths": lambda random: Case(calls.json_path(random)),
        "geometries": lambda random: Case(calls.geometry(random)),
        "arguments": lambda random: Case(batches.arguments(random, functions)),
        "requests": lambda random: Case(batches.requests(random)),
        "replies": reply,
    }


def _is_fault(outcome: Outcome, must_succeed: bool) -> bool:
    if outcome.state in (CRASHED, STUCK, "XX000") or _OUR_SQL.search(outcome.output):
        return True
    return bool(outcome.state) and must_succeed and outcome.state not in _DELIBERATE


def _run(session: Session, case: Case) -> tuple[Outcome, bool]:
    """How the case ends, and whether that is a fault."""
    outcome = session.run(f"BEGIN; {case.preparation}")
    is_fault = _is_fault(outcome, must_succeed=False)
    if not outcome.state:
        outcome = session.run(
            "SELECT count(*) FILTER (WHERE NOT is_utf8(result::text)) "
            f"FROM ({case.query}) AS result"
        )
        if not outcome.state and int(outcome.output) > 0:
            outcome = outcome._replace(state="XX000", message="the result is not UTF-8")
        is_fault = _is_fault(outcome, case.must_succeed)
    session.run("ROLLBACK")
    return outcome, is_fault


def _fuzz(session: Session, name: str, cases: list[Case]) -> bool:
    findings: dict[str, tuple[str, Outcome]] = {}
    endings: Counter[str] = Counter()
    for case in cases:
        outcome, is_fault = _run(session, case)
        endings[outcome.state or "accepted"] += 1
        if is_fault:
            kind = outcome.raised_in + re.sub(r'".*|\d+', "", outcome.message)
            sql = f"{case.preparation};\n{case.query};".lstrip(";\n")
            kind = kind or sql
            if kind not in findings or len(sql) < len(findings[kind][0]):
                findings[kind] = sql, outcome

    for sql, outcome in findings.values():
        print(f"-- {outcome.state} {outcome.raised_in}: {outcome.message[:200]}\n{sql}\n")
    verdict = "not ok" if findings else "ok"
    counts = ", ".join(f"{state} {count}" for state, count in endings.most_common())
    print(f"{verdict} - fuzz {name} ({counts})", flush=True)
    return not findings


def _create_database(seed: int) -> Session:
    Session("postgres").require(
        f"SET statement_timeout = 0; DROP DATABASE IF EXISTS {_DATABASE} WITH (FORCE);"
        f"CREATE DATABASE {_DATABASE}"
    )
    session = Session(_DATABASE)
    session.require(f"""
        BEGIN;
        SET LOCAL statement_timeout = 0;
        CREATE EXTENSION prepare;
        CREATE EXTENSION plpython3u;
        SELECT 'CREATE EXTENSION postgis' FROM pg_available_extensions
        WHERE name = 'postgis' \\gexec
        CREATE FUNCTION is_utf8(value text) RETURNS boolean STRICT LANGUAGE plpgsql AS $$
        BEGIN
            RETURN convert_from(textsend(value), 'UTF8') = value;
        EXCEPTION WHEN character_not_in_repertoire THEN
            RETURN false;
        END $$;
        {tables.create(Random(seed))};
        {batches.SETUP};
        COMMIT
    """)
    return session


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help="all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=500, help="for each target")
    options = parser.parse_args()

    session = _create_database(options.seed)
    targets = _targets(session)
    if not targets.keys() >= set(options.targets):
        parser.error(f"the targets are {', '.join(targets)}")

    passed = True
    for name in options.targets or targets:
        seeds = (f"{options.seed} {name} {number}" for number in range(options.cases))
        passed &= _fuzz(session, name, [targets[name](Random(seed)) for seed in seeds])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
