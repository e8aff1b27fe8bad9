"""Calls of the extension's SQL functions, with arguments of the right types only."""

from __future__ import annotations

import json
from random import Random
from typing import Any

from . import corpus, tables
from .scripts import Scripts, text_for
from .session import Session, literal

_FUNCTIONS = """
SELECT json_agg(json_build_object(
    'name', proname, 'kind', prokind, 'names', proargnames, 'optional', pronargdefaults,
    'is_variadic', provariadic <> 0,
    'types', string_to_array(oidvectortypes(proargtypes), ', '))
    ORDER BY oid::regprocedure::text COLLATE "C")
FROM pg_proc
WHERE pronamespace = 'prepare'::regnamespace AND 'internal'::regtype <> ALL (proargtypes)
"""

_TIMES = ["date", "timestamp without time zone", "timestamp with time zone"]

_EXPRESSIONS = {
    "regclass": ["'orders'", "'cities'", "'recipe'", "'orders_pkey'", "0", "4000000000"],
    "regclass[]": ["'{orders,NULL}'"],
    "regtype": ["0", "'positive'", "'text'", "'record'", "4000000000"],
    "regprocedure": ["'recipe__step1(bytea)'", "'now()'", "0"],
    "record": [
        "ROW()",
        "ROW(1, 'a')",
        "ROW(NULL::text, 2.5)",
        "(SELECT o FROM cities o LIMIT 1)",
    ],
    '"char"': ["'+'", "'-'", "'*'", "'/'", "'%'", "''", "'x'"],
    "cstring": ["'x'"],
}


class Calls:
    def __init__(self, session: Session, scripts: Scripts) -> None:
        self.functions = json.loads(session.require(_FUNCTIONS))
        self.scripts = scripts

    def _text(self, random: Random, name: str) -> str:
        if name == "script":
            return json.dumps(self.scripts.step(random))
        if name == "formula":
            formula = self.scripts.formula(random)
            for number, column in enumerate(tables.COLUMNS):
                formula = formula.replace(f"({column}", f"(${number % 3}")
            return formula
        if name == "column_name":
            return random.choice(tables.COLUMNS)
        return text_for(random, name)

    def _array(self, random: Random, name: str) -> str:
        items = [
            self.argument(random, "text", name) for _ in range(random.choice((1, 2, 4)))
        ]
        return f"ARRAY[{', '.join(items)}]"

    def argument(self, random: Random, type_name: str, name: str = "") -> str:
        if type_name in ("anyelement", '"any"', "anycompatible"):
            type_name = random.choice(
                [*tables.VALUES, *_TIMES * 4, *["text"] * 8, "record"]
            )
        elif type_name == "anyarray":
            type_name = random.choice(("text[]", "integer[]", "date[]"))

        if random.random() < 0.05:
            value = "NULL"
        elif type_name == "text" or name == "script":
            value = literal(self._text(random, name))
        elif name == "options":
            value = "'{}'"
        elif type_name == "text[]" and random.random() < 0.6:
            value = self._array(random, "regex" if name == "pairs" else name)
        elif type_name == "prepare.spelling_index":
            value = f"prepare.index_spellings({self.argument(random, 'text[]', 'cell')})"
        elif type_name == "prepare.place_index":
            value = f"prepare.index_places({self.argument(random, 'text[]', 'point')})"
        elif type_name in _EXPRESSIONS:
            value = random.choice(_EXPRESSIONS[type_name])
        else:
            value = literal(random.choice(tables.VALUES.get(type_name, [""])))
        return f"({value})::{type_name}"

    def _arguments(self, random: Random, function: dict[str, Any]) -> list[str]:
        types = function["types"]
        types = types[: len(types) - random.randint(0, function["optional"])]
        if function["is_variadic"]:
            types = types + types[-1:] * random.randint(0, 3)
        names = (function["names"] or []) + [""] * len(types)
        return [self.argument(random, *pair) for pair in zip(types, names)]

    def any_call(self, random: Random) -> str:
        """Some arguments change from row to row, which tries what a call remembers."""
        function = random.choice(self.functions)
        arguments = self._arguments(random, function)
        for position, type_name in enumerate(function["types"][: len(arguments)]):
            if "any" not in type_name and random.random() < 0.2:
                other = self.argument(random, type_name)
                arguments[position] = (
                    f"CASE n WHEN 2 THEN {other} ELSE {arguments[position]} END"
                )
        if function["is_variadic"] and random.random() < 0.1:
            arguments[-1] = "VARIADIC " + arguments[-1]
        window = "" if function["kind"] == "f" else " OVER (ORDER BY n ROWS 1 PRECEDING)"
        return (
            f"SELECT prepare.{function['name']}({', '.join(arguments)}){window} "
            "FROM generate_series(1, 3) AS n"
        )


def _over_cells(random: Random, call: str, cells: list[str]) -> str:
    rows = ", ".join(f"({literal(corpus.sample(random, cells, 0.3))})" for _ in range(12))
    return f"SELECT prepare.{call} FROM (VALUES {rows}) AS cells(cell)"


def date_pattern(random: Random) -> str:
    pattern = literal(corpus.sample(random, corpus.DATE_PATTERNS, 0.8))
    language = literal(random.choice(("auto", "fr_FR", "ja", "ar", "tr")))
    rest = f"{pattern}, {language}, {literal(corpus.sample(random, corpus.ZONES, 0.1))}"
    time = f"{literal(random.choice(tables.VALUES[_TIMES[2]]))}::timestamptz"
    text = random.choice(("cell", f"prepare.format_date({time}, {rest})"))
    return _over_cells(random, f"parse_timestamptz({text}, {rest})", corpus.DATES)


def regex(random: Random) -> str:
    pattern = literal(corpus.sample(random, corpus.REGEXES, 0.9))
    replacement = literal(corpus.sample(random, corpus.REPLACEMENTS, 0.2))
    call = random.choice(
        (
            f"regex_replace(cell, {pattern}, {replacement})",
            f"regex_groups(cell, {pattern})",
            f"regex_extract_all(cell, {pattern}, 0)",
            f"chunks(cell, 9, 2, ARRAY[{pattern}], true)",
            f"replace_pairs(cell, ARRAY[{pattern}, 'x'], 'PATTERN', 'NORMALIZED')",
        )
    )
    return _over_cells(random, call, corpus.WORDS)


def json_path(random: Random) -> str:
    path = literal(corpus.sample(random, corpus.JSON_PATHS, 0.8))
    return _over_cells(random, f"json_path(cell, {path})", corpus.JSON_TEXTS)


def geometry(random: Random) -> str:
    other = literal(corpus.sample(random, corpus.GEOMETRIES))
    call = random.choice(
        ("to_wkb(cell)", f"geo_distance(cell, {other})", "geo_circle(cell, 1e7)")
    )
    return _over_cells(random, call, corpus.GEOMETRIES)
