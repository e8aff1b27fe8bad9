"""Scripts made from the processors' examples, and formulas from the table of functions."""

from __future__ import annotations

import copy
import json
from random import Random
from typing import Any

from . import corpus, tables
from .session import Session

# Damaged code would be run, and a damaged path read.
_LEFT_ALONE = {"code", "file", "pythonSourceCode"}

_OPERATORS = ["+", "-", "*", "/", "//", "%", "==", "!=", "<", ">=", "&&", "||"]
_JUNK: list[Any] = [None, True, "", [], {}, [None], [[]], [{}], {"": ""}, "x" * 70, 1.5]

# By a part of the name of a param or an argument
_TEXTS_BY_NAME = {
    "zone": corpus.ZONES,
    "format": corpus.DATE_PATTERNS,
    "regex": corpus.REGEXES,
    "pattern": corpus.REGEXES + corpus.DATE_PATTERNS,
    "replacement": corpus.REPLACEMENTS,
    "path": corpus.JSON_PATHS,
    "expression": corpus.JSON_PATHS,
    "date": corpus.DATES,
    "geo": corpus.GEOMETRIES,
    "point": corpus.GEOMETRIES,
    "array": corpus.JSON_TEXTS,
    "object": corpus.JSON_TEXTS,
    "cell": corpus.CELLS,
    "unit": corpus.NAMES,
}


def text_for(random: Random, name: str) -> str:
    for part, texts in _TEXTS_BY_NAME.items():
        if part in name.lower() and random.random() < 0.8:
            return corpus.sample(random, texts, 0.3)
    return corpus.sample(random, random.choice((corpus.NAMES, corpus.CELLS)), 0.15)


def _number(random: Random) -> float:
    numbers: list[float] = [*corpus.BIG_INTEGERS, *corpus.FLOATS]
    return random.choice(numbers) if random.random() < 0.6 else random.randint(0, 4)


class Scripts:
    def __init__(self, session: Session) -> None:
        self.processors = json.loads(
            session.require("SELECT json_agg(p) FROM prepare.processors AS p")
        )
        self.functions = json.loads(
            session.require("SELECT json_agg(f) FROM prepare.formula_functions AS f")
        )
        self.examples = [function["example"] for function in self.functions]

    def _term(self, random: Random, depth: int, name: str = "") -> str:
        if name in ("v", "i", "k"):
            return "v" if name == "v" else "i"
        kind = random.random() * (1 if depth else 0.6)
        if kind < 0.3:
            return random.choice([*tables.COLUMNS, "v", "null", "true"])
        if kind < 0.4:
            return str(_number(random))
        if kind < 0.6:
            return json.dumps(text_for(random, name), ensure_ascii=False)
        return self._compound(random, depth - 1)

    def _compound(self, random: Random, depth: int) -> str:
        if random.random() < 0.3:
            left, right = self._term(random, depth), self._term(random, depth)
            return random.choice(
                [f"({left} {operator} {right})" for operator in _OPERATORS]
                + [f"[{left}, {right}]", f"{left}[{right}]"]
            )
        name, _, rest = random.choice(self.functions)["signature"].partition("(")
        arguments = [
            self._term(random, depth, argument.strip("[]"))
            for argument in rest[:-1].replace(",", "").split()
            if argument[0] not in "[." or random.random() < 0.5
        ]
        return f"{name}({', '.join(arguments)})"

    def formula(self, random: Random) -> str:
        if random.random() < 0.15:
            return corpus.sample(random, self.examples, 1)
        return self._compound(random, random.randint(0, 3))

    def _value(self, random: Random, param: dict[str, Any]) -> Any:
        kind = param["type"]
        if kind.startswith("list of "):
            item = {**param, "type": kind[len("list of ") : -1]}
            return [self._value(random, item) for _ in range(random.randint(0, 3))]
        if kind == "choice":
            return random.choice(param["choices"].split("|"))
        if kind == "boolean":
            return random.random() < 0.5
        if kind in ("integer", "number"):
            return _number(random)
        if kind == "column":
            return random.choice(tables.COLUMNS)
        if kind == "dataset":
            return "cities"
        if kind == "formula":
            return self.formula(random)
        if kind == "object":
            return {
                "from": text_for(random, "regex"),
                "to": text_for(random, "replacement"),
            }
        return text_for(random, kind + param["name"])

    def _mutate(self, random: Random, value: Any, name: str) -> Any:
        """A value of the same shape, as a rule."""
        if random.random() < 0.05:
            return copy.deepcopy(random.choice(_JUNK))
        if isinstance(value, dict) and value:
            key = random.choice(list(value))
            if key in _LEFT_ALONE:
                return value
            return {**value, key: self._mutate(random, value[key], key)}
        if isinstance(value, list) and value:
            changed = self._mutate(random, random.choice(value), name)
            return random.choice(([changed], [*value, changed]))
        if isinstance(value, (int, float)):
            return _number(random)
        if value in tables.COLUMNS:
            return random.choice(tables.COLUMNS)
        if isinstance(value, str) and random.random() < 0.4:
            return corpus.mutate(random, value, corpus.NAMES)
        return text_for(random, name)

    def step(self, random: Random) -> dict[str, Any]:
        processor = random.choice(self.processors)
        params = copy.deepcopy(processor["example"]["params"])
        choices = [p for p in processor["params"] if p["name"] not in _LEFT_ALONE]
        for _ in range(random.choice((0, 1, 2, 3, 5))):
            if choices and isinstance(params, dict) and random.random() < 0.6:
                param = random.choice(choices)
                params[param["name"]] = self._value(random, param)
            else:
                params = self._mutate(random, params, "")
        return {"type": processor["type"], "params": params}
