"""Finds the rows that made vectorized code fail, by calling it on parts of the batch."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np

from .failure import summary

# A row's position in the batch, and its error
Culprit = tuple[int, Exception]

# A batch that fails is cut into this many, and so on down to single rows.
_PARTS = 8


class CulpritSearch:
    """error_of() calls the code on the rows at an array of positions."""

    def __init__(
        self, error_of: Callable[[Any], Exception | None], error: Exception, rows: int
    ) -> None:
        self._error_of = error_of
        self._error = error
        self._rows = rows
        self._sound_part: Any = None  # the smallest on which the code has worked

    def first(self) -> Culprit | None:
        """The first row that fails alone, if it does so as the batch did."""
        suspect = next(self._suspects(), None)
        return suspect if suspect and self._is_alike(suspect[1]) else None

    def every(self) -> Iterator[Culprit]:
        doubtful = []
        for number, error in self._suspects():
            if self._is_alike(error):
                yield number, error
            else:
                doubtful.append(number)

        # A good row may fail for being alone, as str.split() then gives fewer columns.
        company = np.arange(0) if self._sound_part is None else self._sound_part
        for number in doubtful:
            own_error = self._error_of(np.union1d(company, [number]))
            if own_error is not None:
                yield number, own_error

    def _is_alike(self, error: Exception) -> bool:
        return type(error) is type(self._error)

    def _suspects(self) -> Iterator[Culprit]:
        # What goes wrong with no rows at all, such as a mistyped name, is no row's fault.
        without_rows = self._error_of(np.arange(0))
        if without_rows is None or summary(without_rows) != summary(self._error):
            yield from self._narrow(np.arange(self._rows))

    def _narrow(self, positions: Any) -> Generator[Culprit, None, bool]:
        """Gives up, and returns False, at rows that fail only together."""
        is_explained = False
        for part in np.array_split(positions, min(_PARTS, len(positions))):
            error = self._error_of(part)
            if error is None:
                if self._sound_part is None or len(part) < len(self._sound_part):
                    self._sound_part = part
                continue
            if len(part) == 1:
                yield int(part[0]), error
            elif not (yield from self._narrow(part)):
                return False
            is_explained = True
        return is_explained
