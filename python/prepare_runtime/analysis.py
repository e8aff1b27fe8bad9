"""What the compiler and the executor need to know about a step's function."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .access import find_access
from .program import Program
from .purity import FRAME_MODULES, PURE_MODULES, find_state, find_variation

_ANNOTATED_TYPES = {
    "int": "bigint",
    "float": "double precision",
    "bool": "boolean",
    "str": "text",
    "bytes": "bytea",
    "Decimal": "numeric",
    "date": "date",
    "datetime": "timestamptz",
    "time": "time",
    "timedelta": "interval",
    "UUID": "uuid",
}


def _annotated_type(function: Any) -> str | None:
    """The SQL type of a result that is annotated as X, or as X or None in any spelling."""
    annotation = getattr(function, "__annotations__", {}).get("return")
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    names = {name.rpartition(".")[2] for name in re.findall(r"[\w.]+", text)}
    names -= {"ForwardRef", "None", "NoneType", "Optional", "Union"}
    return _ANNOTATED_TYPES.get(names.pop()) if len(names) == 1 else None


class Analysis:
    """Runs a program, and looks at its function over a table with the given columns."""

    def __init__(
        self, program: Program, settings: Mapping[str, Any], columns: Sequence[str]
    ) -> None:
        modules, attributes = PURE_MODULES, None
        if settings["vectorize"]:
            from . import frames

            modules, attributes = modules | FRAME_MODULES, frames.column_attributes(columns)
            program.builtins["len"] = frames.length

        program.run()
        self.program = program
        self.function = program.entry()
        self.definition = program.definition(self.function)
        self.access = find_access(
            self.function, self.definition, settings["mode"] == "row", attributes
        )
        self.state = find_state(program, modules)

    @property
    def written(self) -> list[str] | None:
        """The columns that the code may change, if it is known to leave the others."""
        return self.access.writes if self.access and self.access.returns_row else None

    @property
    def looks_vectorized(self) -> bool:
        arguments = self.definition.args.args if self.definition else []
        return bool(arguments) and arguments[0].arg in ("rows", "df", "frame", "batch")

    def describe(self) -> dict[str, Any]:
        description: dict[str, Any] = {
            "state": self.state,
            "varies": find_variation(self.program),
            "type": _annotated_type(self.function),
        }
        if self.access:
            numbers = self.access.numbers
            description.update(
                reads=self.access.reads,
                writes=self.access.writes,
                deletes=self.access.deletes,
                returns_row=self.access.returns_row,
                floats=[name for name, uses in numbers.items() if "int" not in uses],
                integers=list(numbers),
            )
        return description
