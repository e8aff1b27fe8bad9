"""Runs process(row) on one row at a time, in cell, row and rows mode."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from . import wire
from .analysis import Analysis
from .failure import VECTORIZE_HINT, StepError, wrong_shape
from .specialize import specialize
from .step import Step

_MAX_REPLY_ROWS = 8192
_SCALARS = frozenset({str, int, float, bool, type(None)})

# Stands in the results for a row whose error was recorded.
_FAILED = object()

# Generated for the number of columns, so that a row costs one call and no more.
_LOOP = """
def loop(process, names, columns, rows, append, failed):
    {names} = names
    for {cells} in {source}:
        try:
            append({call})
        except Exception as error:
            append(failed(error))
"""


@lru_cache(maxsize=64)
def _loop(width: int, takes_cells: bool) -> Callable[..., None]:
    cells = ", ".join(f"c{i}" for i in range(width))
    row = "{" + ", ".join(f"n{i}: c{i}" for i in range(width)) + "}"
    namespace: dict[str, Any] = {}
    exec(
        _LOOP.format(
            names="[" + ", ".join(f"n{i}" for i in range(width)) + "]",
            cells=cells or "_",
            source=("range(rows)", "columns[0]", "zip(*columns)")[min(width, 2)],
            call=f"process({cells if takes_cells else row})",
        ),
        namespace,
    )
    loop: Callable[..., None] = namespace["loop"]
    return loop


def _snapshot(value: Any) -> Any:
    """A copy that later calls cannot change."""
    if type(value) in _SCALARS:
        return value
    if type(value) is tuple and _SCALARS.issuperset(map(type, value)):
        return value
    if type(value) is dict and _SCALARS.issuperset(map(type, value.values())):
        return value.copy()
    return copy.deepcopy(value) if isinstance(value, (dict, list, set, tuple)) else value


def _wrong_result(expected: str, value: Any) -> StepError:
    hint = "End the function with a return statement." if value is None else None
    if type(value).__module__.startswith("pandas"):
        hint = VECTORIZE_HINT
    return wrong_shape(expected, value, hint)


class PlainStep(Step):
    def start(self, analysis: Analysis) -> None:
        self.mode: str = self.settings["mode"]
        self.style_hint = VECTORIZE_HINT if analysis.looks_vectorized else None
        self.is_pure = analysis.state is None

        access = analysis.access
        self.written = access.writes if access and access.returns_row else None

        function = None
        if access and analysis.definition:
            function = specialize(
                analysis.function, analysis.definition, access, self.names
            )
        self.takes_cells = function is not None
        self.loop = _loop(len(self.names), self.takes_cells)
        self.process = function or analysis.function

        if not self.is_pure and self.mode != "rows":
            process = self.process
            self.process = lambda *cells: _snapshot(process(*cells))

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

        columns = list(self.cells.values())
        self.loop(self.process, self.names, columns, batch.rows, results.append, failed)

        returned: dict[str, Sequence[Any]]
        if self.mode == "cell":
            returned = {self.settings["output"]: results}
        elif self.written is not None and self.takes_cells:
            returned = self._written_columns(results, self.written)
        else:
            returned = self._dict_columns(results, range(batch.rows))
        yield self._reply(returned, range(batch.rows), errors)

    def _row(self, number: int) -> dict[str, Any]:
        return {name: values[number] for name, values in self.cells.items()}

    def _absorb_at(self, number: int, error: Exception) -> str:
        if not self.is_tolerant or isinstance(error, StepError):
            raise self.explain(error).at_row(number, self._row(number)) from None
        return self.absorb(error)

    def _expand(self, rows: int) -> Iterator[bytes]:
        """Rows mode. Replies as it goes, since one row may give any number."""
        results: list[Any] = []
        parents: list[int] = []
        errors: dict[int, str] = {}
        process, names, is_pure = self.process, self.names, self.is_pure

        def flush() -> bytes:
            reply = self._reply(self._dict_columns(results, parents), parents, errors)
            results.clear()
            parents.clear()
            errors.clear()
            return reply

        for number, cells in enumerate(zip(*self.cells.values()) if names else [()] * rows):
            try:
                found = (
                    process(*cells)
                    if self.takes_cells
                    else process(dict(zip(names, cells)))
                )
                if type(found) is list and is_pure:
                    results += found
                    parents += [number] * len(found)
                else:
                    for row in self._iterable(found):
                        results.append(_snapshot(row))
                        parents.append(number)
                        if len(results) >= _MAX_REPLY_ROWS:
                            yield flush()
            except Exception as error:
                errors[len(results)] = self._absorb_at(number, error)
                results.append(_FAILED)
                parents.append(number)
            if len(results) >= _MAX_REPLY_ROWS:
                yield flush()
        if results:
            yield flush()

    @staticmethod
    def _iterable(found: Any) -> Iterable[Any]:
        is_one = isinstance(found, (Mapping, str, bytes)) or hasattr(found, "dtypes")
        if is_one or not isinstance(found, Iterable):
            raise _wrong_result("a list of dicts in rows mode", found)
        return found

    def _written_columns(
        self, results: list[Any], written: Sequence[str]
    ) -> dict[str, Sequence[Any]]:
        """The specialized function gives a tuple of the cells that it writes."""
        if set(map(type, results)) != {tuple}:
            for number, result in enumerate(results):
                if result is _FAILED:
                    results[number] = (None,) * len(written)
                elif type(result) is not tuple:
                    error = _wrong_result("a dict in row mode", result)
                    raise error.at_row(number, self._row(number))
        return {name: list(map(itemgetter(i), results)) for i, name in enumerate(written)}

    def _dict_columns(
        self, results: list[Any], parents: Sequence[int]
    ) -> dict[str, Sequence[Any]]:
        if set(map(type, results)) != {dict}:
            expected = "a dict in row mode" if self.mode == "row" else "dicts in rows mode"
            for i, result in enumerate(results):
                if result is not _FAILED and not isinstance(result, Mapping):
                    error = _wrong_result(expected, result)
                    raise error.at_row(parents[i], self._row(parents[i]))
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

    def _reply(
        self,
        returned: dict[str, Sequence[Any]],
        parents: Sequence[int],
        errors: dict[int, str],
    ) -> bytes:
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
            encoded.append(
                self.encode(output, values, None if self.mode == "rows" else original)
            )

        for name, values in returned.items():
            self.refuse_new_column(name, values)
        return self.reply(rows, encoded, errors, parents if self.mode == "rows" else None)
