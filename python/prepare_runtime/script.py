"""Runs a whole script over a DataFrame, and takes its result from variables."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from . import cells, frames, labels, wire
from .failure import UNDEFINED_OBJECT, StepError
from .gathering import Gatherer
from .program import Program
from .step import Input, Step

_MAX_REPLY_ROWS = 65536


def _frame(inputs: Sequence[Input], columns: Sequence[wire.Column], rows: int) -> Any:
    return frames.to_frame(frames.to_arrays(inputs, columns, rows), rows)


def _variable_cell(value: Any) -> Any:
    """Bytes for bytes and for a figure, else text."""
    # pandas' plotting functions return the axes of a figure, or an array of them.
    axes = value.flat[0] if getattr(value, "size", 0) and hasattr(value, "flat") else value
    figure = getattr(axes, "figure", axes)
    if type(figure).__module__.startswith("matplotlib") and hasattr(figure, "savefig"):
        png = io.BytesIO()
        figure.savefig(png, format="png")
        return png.getvalue()
    if isinstance(value, (bytes, bytearray, memoryview)):
        return value
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return value.to_string()
    return str(value) if callable(value) else cells.cell_text(value) or None


class ScriptStep(Step):
    def __init__(
        self, program: Program, settings: Mapping[str, Any], layout: Mapping[str, Any]
    ) -> None:
        super().__init__(program, settings, layout)
        self.variables = vars(program.main)
        self.variables["__name__"] = "__main__"
        self.other_names = iter(settings["others"])
        self.gatherer = Gatherer(settings.get("sample"), settings.get("seed"))

    def add_table(self, table: wire.Message) -> None:
        inputs = [Input(*column) for column in table.meta]
        self.variables[next(self.other_names)] = _frame(inputs, table.columns, table.rows)

    def feed(self, batch: wire.Message) -> Iterator[bytes]:
        if self.settings["input"] == "all":
            self.gatherer.add(batch)
        elif self.settings["input"] != "none":
            yield from self._run(batch.columns, batch.rows)

    def finish(self) -> Iterator[bytes]:
        if self.settings["input"] in ("all", "none"):
            no_rows = [wire.Column(_empty_encoding(kind)) for _, kind in self.inputs]
            yield from self._run(*self.gatherer.finish() or (no_rows, 0))

    def _run(self, columns: Sequence[wire.Column], rows: int) -> Iterator[bytes]:
        names = self.settings["outputs"]
        if self.settings["input"] != "none":
            self.variables[self.settings["variable"]] = _frame(self.inputs, columns, rows)
        del columns

        try:
            self.program.run()
            values = [self._variable(name) for name in names]
            if len(values) == 1 and isinstance(values[0], pd.DataFrame):
                yield from self._frame_replies(self._with_labels(values[0]))
            else:
                yield self._variables_reply(dict(zip(names, map(_variable_cell, values))))
        finally:
            # pyplot would keep every figure for the life of the connection.
            if "matplotlib.pyplot" in sys.modules:
                sys.modules["matplotlib.pyplot"].close("all")

    def _with_labels(self, frame: Any) -> Any:
        if labels.are_row_numbers(frame, self.names, self.program):
            return frame
        return labels.as_columns(frame, [output.name for output in self.outputs])

    def _variable(self, name: str) -> Any:
        if name not in self.variables:
            raise StepError(
                f'did not set the output variable "{name}"',
                UNDEFINED_OBJECT,
                hint='Name the variables that hold the result in "outputVariables".',
            )
        return self.variables[name]

    def _frame_replies(self, frame: Any) -> Iterator[bytes]:
        arrays, rows = frames.arrays_of(frame), len(frame)

        # Discovery learns the columns even of a frame that has no rows.
        for start in range(0, max(rows, self.is_discovery), _MAX_REPLY_ROWS):
            end = min(start + _MAX_REPLY_ROWS, rows)
            part = frames.select(arrays, slice(start, end))
            yield frames.reply(self, part, end - start, {}, {})

    def _variables_reply(self, values: Mapping[str, Any]) -> bytes:
        encoded = []
        for output in self.output_columns(values):
            column, found = self.encode(
                output._replace(kind="text"), [values.get(output.name)], None
            )
            encoded.append((column, {**found, "is_variable": True}))
        return self.reply(1, encoded, {})


def _empty_encoding(kind: str) -> bytes:
    if kind in ("float", "decimal"):
        return wire.DOUBLES
    is_text = kind in ("text", "bytes", "array", "other")
    return wire.TEXT if is_text else wire.INTEGERS
