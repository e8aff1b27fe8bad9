"""Runs process(rows) on a batch of pandas columns, in cell, row and rows mode."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from . import frames, wire
from .analysis import Analysis
from .failure import DATATYPE_MISMATCH, PLAIN_HINT, StepError, wrong_shape
from .program import Program
from .step import Step


class _Values(np.ndarray):  # type: ignore[misc]
    """Serves both as DataFrame.values and as the method of a mapping."""

    series: list[Any]

    def __call__(self) -> list[Any]:
        return self.series


class Rows(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that also reads as Dataiku's mapping of names to Series."""

    @property
    def _constructor(self) -> Any:
        return pd.DataFrame


class _RowsWithValues(Rows):
    @property
    def values(self) -> _Values:
        values: _Values = pd.DataFrame(self).values.view(_Values)
        values.series = [self[name] for name in self]
        return values


def _length(value: Any) -> int:
    return len(value.columns if isinstance(value, Rows) else value)


def count_columns_with_len(program: Program) -> None:
    """len(rows) counts columns. pandas needs __len__ to count rows, so len() gives way."""
    program.builtins["len"] = _length


def _in_input_order(result: Any, index: Any, what: str) -> Any:
    if len(result) != len(index):
        raise StepError(
            f"must return {what} for each of its {len(index)} rows, "
            f"but returned {len(result)}",
            DATATYPE_MISMATCH,
            hint="Use rows mode to add or remove rows.",
        )
    if not result.index.equals(index) and result.index.is_unique:
        is_permutation = result.index.dtype.kind == "i" and result.index.isin(index).all()
        if is_permutation:
            result = result.reindex(index)
    return result.reset_index(drop=True)


class VectorizedStep(Step):
    def start(self, analysis: Analysis) -> None:
        self.mode: str = self.settings["mode"]
        self.process = analysis.function

        access = analysis.access
        self.written = access.writes if access and access.returns_row else None

        calls_values = any(".values()" in text for text in self.program.sources.values())
        self.rows_type = _RowsWithValues if calls_values else Rows

    def feed(self, batch: wire.Message) -> Iterator[bytes]:
        # An accessor such as .str leaves its Series in a cycle. The collector counts
        # objects, not bytes, and so would let dozens of earlier batches pile up.
        gc.collect(1)

        errors: dict[int, str] = {}
        try:
            result = self.process(
                self.rows_type(frames.to_frame(self.inputs, batch.columns, batch.rows))
            )
            rows, returned = self._result_columns(result, pd.RangeIndex(batch.rows))
        except Exception as error:
            if not self.is_tolerant or isinstance(error, StepError):
                raise self.explain(error) from None

            # No one row is to blame, so all of them stay as they came.
            errors = dict.fromkeys(range(batch.rows), self.absorb(error))
            kept = [output.name for output in self.outputs]
            rows, returned = batch.rows, self._inputs_named(batch, kept)

        # Read afresh, since the code may have changed its own copy.
        originals = {} if self.mode == "rows" else self._inputs_named(batch, list(returned))
        if rows or self.is_discovery:
            yield frames.reply(self, returned, rows, originals, errors)

    def _inputs_named(self, batch: wire.Message, names: list[str]) -> dict[str, Any]:
        return {
            name: frames.to_series(column, kind, batch.rows)
            for (name, kind), column in zip(self.inputs, batch.columns)
            if name in names
        }

    def _result_columns(self, result: Any, index: Any) -> tuple[int, dict[str, Any]]:
        if self.mode == "cell":
            series = _in_input_order(self._series(result), index, "a value")
            return len(series), {self.settings["output"]: series}

        frame = self._frame(result)
        if self.mode == "row":
            frame = _in_input_order(frame, index, "a row")
        columns = frames.frame_columns(frame)
        if self.written is not None:
            columns = {name: columns[name] for name in columns if name in self.written}
        return len(frame), columns

    @staticmethod
    def _series(result: Any) -> Any:
        if isinstance(result, pd.Series):
            return result
        if isinstance(result, pd.DataFrame) and len(result.columns) == 1:
            return result.iloc[:, 0]
        if isinstance(result, list):
            return pd.Series(result, dtype=object)
        is_array = isinstance(
            result, (np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)
        )
        if is_array and result.ndim == 1:
            return pd.Series(result)
        hint = PLAIN_HINT if result is not None and np.isscalar(result) else None
        raise wrong_shape("a Series in vectorized cell mode", result, hint)

    def _frame(self, result: Any) -> Any:
        if isinstance(result, pd.DataFrame):
            return result
        if isinstance(result, Mapping) and not all(map(np.isscalar, result.values())):
            return pd.DataFrame(dict(result))
        hint = PLAIN_HINT if isinstance(result, (Mapping, list)) else None
        raise wrong_shape(f"a DataFrame in vectorized {self.mode} mode", result, hint)
