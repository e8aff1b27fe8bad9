"""Runs process(rows) on a batch of pandas columns, in cell, row and rows mode."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from . import frames, wire
from .analysis import Analysis
from .culprits import CulpritSearch
from .failure import DATATYPE_MISMATCH, PLAIN_HINT, StepError, wrong_shape
from .frames import Arrays
from .program import Program
from .step import Step, is_from_code


class _Values(np.ndarray):  # type: ignore[misc]
    """Serves both as DataFrame.values and as the method of a mapping."""

    series: list[Any]

    def __call__(self) -> list[Any]:
        return self.series


class _RowsWithValues(frames.Rows):
    @property
    def values(self) -> _Values:
        values: _Values = pd.DataFrame(self).values.view(_Values)
        values.series = [self[name] for name in self]
        return values


class VectorizedStep(Step):
    def __init__(
        self, program: Program, settings: Mapping[str, Any], layout: Mapping[str, Any]
    ) -> None:
        super().__init__(program, settings, layout)
        analysis = Analysis(program, settings, self.names)
        self.mode: str = settings["mode"]
        self.may_retry: bool = layout["retries"]
        self.process = analysis.function
        self.written = analysis.written

        calls_values = any(".values()" in text for text in program.sources.values())
        self.rows_type = _RowsWithValues if calls_values else frames.Rows

    def feed(self, batch: wire.Message) -> Iterator[bytes]:
        # An accessor such as .str leaves its Series in a cycle. The collector counts
        # objects, not bytes, and so would let dozens of earlier batches pile up.
        gc.collect(1)

        inputs = frames.to_arrays(self.inputs, batch.columns, batch.rows)
        try:
            rows, returned = self._results(inputs, batch.rows)
        except Exception as error:
            if not self.tolerates(error):
                raise self._located(error, inputs, batch.rows) from None
            yield from self._recover(error, inputs, batch.rows)
        else:
            yield from self._replies(returned, rows, inputs, {})

    def _replies(
        self, returned: Arrays, rows: int, inputs: Arrays, errors: Mapping[int, str]
    ) -> Iterator[bytes]:
        if rows or self.is_discovery:
            originals = {} if self.mode == "rows" else inputs
            yield frames.reply(self, returned, rows, originals, errors)

    def _error_of(self, inputs: Arrays, positions: Any) -> Exception | None:
        part = frames.select(inputs, positions)
        try:
            self.process(frames.to_frame(part, len(positions), self.rows_type))
        except Exception as error:
            if not is_from_code(error):
                raise
            return error
        return None

    def _search(self, error: Exception, inputs: Arrays, rows: int) -> CulpritSearch | None:
        """None if the code may not be called on these rows again."""
        if not self.may_retry or not is_from_code(error):
            return None
        return CulpritSearch(partial(self._error_of, inputs), error, rows)

    def _located(self, error: Exception, inputs: Arrays, rows: int) -> StepError:
        """The batch's error, with the first row that gives the like of it."""
        search = self._search(error, inputs, rows)
        first = search.first() if search else None
        if first is None:
            return self.explain(error)
        number, own_error = first
        row = frames.select(inputs, slice(number, number + 1))
        cells = {name: frames.to_values(array)[0] for name, array in row.items()}
        return self.explain(own_error).at_row(number, cells)

    def _recover(self, error: Exception, inputs: Arrays, rows: int) -> Iterator[bytes]:
        """Gives the rows that are not to blame the results that they have by themselves."""
        search = self._search(error, inputs, rows)
        errors = {n: self.absorb(own) for n, own in search.every()} if search else {}
        rest = np.delete(np.arange(rows), list(errors))
        count = 0
        returned: Arrays = {}

        blame: Exception | None = None if errors else error
        if errors and len(rest):
            try:
                count, returned = self._results(frames.select(inputs, rest), len(rest))
            except Exception as second_error:
                if not self.tolerates(second_error):
                    raise
                blame = second_error
        if blame is not None:
            message = self.absorb(blame) + f" (in a batch of {rows} rows)" * (rows > 1)
            errors.update(dict.fromkeys(rest.tolist(), message))

        yield from self._mixed_replies(returned, count, inputs, errors)

    def _mixed_replies(
        self, returned: Arrays, count: int, inputs: Arrays, errors: Mapping[int, str]
    ) -> Iterator[bytes]:
        """The rows that failed stay as they came, and in cell and row mode in place."""
        outputs = self.output_columns(returned)
        kept = {out.name: inputs[out.name] for out in outputs if out.name in inputs}

        def failed_rows(numbers: list[int]) -> Iterator[bytes]:
            cells = frames.select(kept, numbers)
            messages = {row: errors[number] for row, number in enumerate(numbers)}
            return self._replies(cells, len(numbers), cells, messages)

        if self.mode == "rows":
            yield from self._replies(returned, count, inputs, {})
            yield from failed_rows(sorted(errors))
            return

        done = 0
        for has_failed, run in groupby(range(count + len(errors)), errors.__contains__):
            numbers = list(run)
            if has_failed:
                yield from failed_rows(numbers)
            else:
                results = frames.select(returned, slice(done, done + len(numbers)))
                done += len(numbers)
                yield from self._replies(
                    results, len(numbers), frames.select(inputs, numbers), {}
                )

    def _results(self, inputs: Arrays, rows: int) -> tuple[int, Arrays]:
        """Calls the code. Gives the number of rows that it returns, and their columns."""
        result = self.process(frames.to_frame(inputs, rows, self.rows_type))
        if self.mode == "cell":
            series = self._in_input_order(self._series(result), rows, "a value")
            return rows, {self.settings["output"]: frames.array_of(series)}

        frame = self._frame(result)
        if self.mode == "row":
            frame = self._in_input_order(frame, rows, "a row")
        arrays = frames.arrays_of(frame)
        if self.written is not None:
            arrays = {name: arrays[name] for name in arrays if name in self.written}
        return len(frame.index), arrays

    def _in_input_order(self, result: Any, rows: int, what: str) -> Any:
        if len(result.index) != rows:
            raise StepError(
                f"must return {what} for each of its {rows} rows, "
                f"but returned {len(result.index)}",
                DATATYPE_MISMATCH,
                hint="Use rows mode to add or remove rows.",
            )

        # groupby() puts its keys ahead of the row numbers. A column's values are none.
        labels = result.index.get_level_values(-1)
        are_numbers = labels.dtype.kind == "i" and labels.name not in self.names
        if not are_numbers or labels.is_monotonic_increasing:
            return result
        order = labels.argsort()
        return result.iloc[order] if (labels[order] == np.arange(rows)).all() else result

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
