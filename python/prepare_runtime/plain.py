"""Runs process(row) on one row at a time, in cell, row and rows mode."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from types import GeneratorType
from typing import Any

from . import wire
from .analysis import Analysis
from .failure import VECTORIZE_HINT, StepError, wrong_shape
from .program import Program
from .specialize import specialize
from .step import Step

Columns = dict[str, Sequence[Any]]

# Few enough to stay in the processor's cache
_MAX_REPLY_ROWS = 2048

_SCALARS = frozenset({str, int, float, bool, type(None), bytes, Decimal, date, datetime})

# Stands in the results for a row whose error was recorded.
_FAILED = object()

# Generated for the number of columns, so that a row costs one call and no more.
_LOOP = """
def loop(process, names, columns, rows, results, failed):
    {names} = names
    for {cells} in {source}:
        try:
            {keep_result}
        except Exception as error:
            {keep_failure}
"""

# What the loop does with a result
_APPEND = "results.append({})"
_APPEND_COPY = "results.append(got if type(got := {}) in scalars else snapshot(got))"
_YIELD = "yield {}"


@lru_cache(maxsize=64)
def _loop(width: int, takes_cells: bool, keep: str) -> Callable[..., Any]:
    cells = ", ".join(f"c{i}" for i in range(width))
    row = "{" + ", ".join(f"n{i}: c{i}" for i in range(width)) + "}"
    namespace: dict[str, Any] = {"scalars": _SCALARS, "snapshot": _snapshot}
    exec(
        _LOOP.format(
            names="[" + ", ".join(f"n{i}" for i in range(width)) + "]",
            cells=cells or "_",
            source=("range(rows)", "columns[0]", "zip(*columns)")[min(width, 2)],
            keep_result=keep.format(f"process({cells if takes_cells else row})"),
            keep_failure=keep.format("failed(error)"),
        ),
        namespace,
    )
    loop: Callable[..., Any] = namespace["loop"]
    return loop


def _snapshot(value: Any) -> Any:
    """A copy that later calls cannot change."""
    found = type(value)
    if found is tuple or found is dict or found is list:
        for item in value.values() if found is dict else value:
            if type(item) not in _SCALARS:
                break
        else:
            return value if found is tuple else value.copy()
    is_mutable = found.__hash__ is None and hasattr(value, "copy")
    return copy.deepcopy(value) if is_mutable or isinstance(value, tuple) else value


def _wrong_result(expected: str, value: Any) -> StepError:
    hint = "End the function with a return statement." if value is None else None
    if type(value).__module__.startswith("pandas"):
        hint = VECTORIZE_HINT
    return wrong_shape(expected, value, hint)


def _check_rows(found: Any) -> None:
    """Raises unless a call in rows mode gave some kind of list."""
    if isinstance(found, Exception):
        raise found
    is_one = isinstance(found, (Mapping, str, bytes)) or hasattr(found, "dtypes")
    if is_one or not isinstance(found, Iterable):
        raise _wrong_result("a list of dicts in rows mode", found)


class PlainStep(Step):
    takes_frames = False

    def __init__(
        self, program: Program, settings: Mapping[str, Any], layout: Mapping[str, Any]
    ) -> None:
        super().__init__(program, settings, layout)
        analysis = Analysis(program, settings, self.names)
        self.mode: str = settings["mode"]
        self.style_hint = VECTORIZE_HINT if analysis.looks_vectorized else None
        self.is_pure = analysis.state is None
        self.written = analysis.written
        self.cells: dict[str, list[Any]] = {}
        self.numbers = {
            name: "int" if self.kinds[name] == "integer" else "float"
            for name in layout["numbers"]
        }

        specialized = specialize(analysis, self.mode, self.names, self.numbers)
        self.process = specialized.function if specialized else analysis.function
        self.keys = specialized.keys if specialized else None

        keep = _YIELD if self.mode == "rows" else _APPEND if self.is_pure else _APPEND_COPY
        self.loop = _loop(len(self.names), specialized is not None, keep)

    def feed(self, batch: wire.Message) -> Iterator[bytes]:
        self.cells = {n: column.values() for n, column in zip(self.names, batch.columns)}
        if self.mode == "rows":
            yield from self._expand(batch.rows)
            return

        results: list[Any] = []
        errors: dict[int, str] = {}

        def failed(error: Exception) -> object:
            errors[len(results)] = self._absorb_at(len(results), error)
            return _FAILED

        self._call(batch.rows, results, failed)
        yield self._reply(results, range(batch.rows), errors)

    def _call(
        self, rows: int, results: list[Any], failed: Callable[[Exception], Any]
    ) -> Any:
        columns = list(self.cells.values())
        return self.loop(self.process, self.names, columns, rows, results, failed)

    def _at_row(self, error: StepError, number: int) -> StepError:
        return error.at_row(number, {n: values[number] for n, values in self.cells.items()})

    def _absorb_at(self, number: int, error: Exception) -> str:
        if not self.tolerates(error):
            raise self._at_row(self.explain(error), number) from None
        return self.absorb(error)

    def _expand(self, rows: int) -> Iterator[bytes]:
        """Rows mode. Replies as it goes, since one row may give any number."""
        results: list[Any] = []
        parents: list[int] = []
        errors: dict[int, str] = {}
        is_pure = self.is_pure

        def flush() -> bytes:
            reply = self._reply(results, parents, errors)
            results.clear()
            parents.clear()
            errors.clear()
            return reply

        def one_by_one(number: int, found: Any) -> Iterator[Any]:
            try:
                if type(found) is not GeneratorType and type(found) is not list:
                    _check_rows(found)
                for row in found:
                    yield _snapshot(row)
            except Exception as error:
                errors[len(results)] = self._absorb_at(number, error)
                yield _FAILED

        for number, found in enumerate(self._call(rows, results, lambda error: error)):
            if is_pure and type(found) is list:
                results += found
                parents += [number] * len(found)
            else:
                for row in one_by_one(number, found):
                    results.append(row)
                    parents.append(number)
                    if len(results) >= _MAX_REPLY_ROWS:
                        yield flush()
            if len(results) >= _MAX_REPLY_ROWS:
                yield flush()
        if results:
            yield flush()

    def _tuple_columns(self, results: list[Any], keys: Sequence[str]) -> Columns:
        if set(map(type, results)) != {tuple}:
            for number, result in enumerate(results):
                if result is _FAILED:
                    results[number] = (None,) * len(keys)
                elif type(result) is not tuple:
                    raise self._at_row(_wrong_result("a dict in row mode", result), number)
        return {name: list(map(itemgetter(i), results)) for i, name in enumerate(keys)}

    def _dict_columns(self, results: list[Any], parents: Sequence[int]) -> Columns:
        if set(map(type, results)) != {dict}:
            expected = "a dict in row mode" if self.mode == "row" else "dicts in rows mode"
            for i, result in enumerate(results):
                if result is not _FAILED and not isinstance(result, Mapping):
                    raise self._at_row(_wrong_result(expected, result), parents[i])
                results[i] = {} if result is _FAILED else dict(result)

        # Usually every row has the keys of the first, and no others.
        keys = list(results[0])
        try:
            if sum(map(len, results)) != len(keys) * len(results):
                raise KeyError
            columns = {key: list(map(itemgetter(key), results)) for key in keys}
        except KeyError:
            keys = list({key: None for row in results for key in row})
            columns = {key: [row.get(key) for row in results] for key in keys}
        return {
            str(key): values
            for key, values in columns.items()
            if self.written is None or key in self.written
        }

    def _columns(self, results: list[Any], parents: Sequence[int]) -> Columns:
        if self.mode == "cell":
            return {self.settings["output"]: results}
        if self.keys is not None:
            return self._tuple_columns(results, self.keys)
        return self._dict_columns(results, parents)

    def _reply(
        self, results: list[Any], parents: Sequence[int], errors: dict[int, str]
    ) -> bytes:
        returned = self._columns(results, parents)
        rows = len(parents)
        encoded = []
        for output in self.output_columns(list(returned)):
            values = returned.pop(output.name, None) or [None] * rows
            original = self.cells.get(output.name)

            # A row that failed stays as it came.
            if errors:
                values = list(values)
                for i in errors:
                    values[i] = original[parents[i]] if original else None
            is_comparable = self.mode != "rows" and output.name not in self.numbers
            encoded.append(self.encode(output, values, original if is_comparable else None))

        for name, values in returned.items():
            self.refuse_new_column(name, values)
        return self.reply(rows, encoded, errors, parents if self.mode == "rows" else None)
