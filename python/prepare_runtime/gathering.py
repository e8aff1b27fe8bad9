"""Joins batches into one, optionally keeping only a uniform sample of the rows.

This works on the wire's columns. pandas would choose a type for each batch, and lose
digits when it joined them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import wire
from .cells import cell_text
from .frames import is_exact_as_float, numbers_of


def _nulls(column: wire.Column, rows: int) -> Any:
    return np.frombuffer(column.mask or bytes(rows), np.uint8)


def _as_text(column: wire.Column) -> wire.Column:
    if column.encoding == wire.TEXT:
        return column
    data = "\0".join(map(cell_text, column.values())).encode()
    return wire.Column(wire.TEXT, data, column.mask)


def _in_one_encoding(parts: Sequence[wire.Column]) -> Sequence[wire.Column]:
    """Numbers parsed from text come as integers, doubles or text, batch by batch."""
    encodings = {part.encoding for part in parts}
    if len(encodings) == 1:
        return parts
    integers = [numbers_of(part) for part in parts if part.encoding == wire.INTEGERS]
    if wire.TEXT in encodings or not all(map(is_exact_as_float, integers)):
        return [_as_text(part) for part in parts]
    return [
        wire.Column(wire.DOUBLES, numbers_of(part).astype(float).tobytes(), part.mask)
        for part in parts
    ]


def _joined(parts: Sequence[wire.Column], sizes: Sequence[int]) -> wire.Column:
    parts = _in_one_encoding(parts)
    encoding = parts[0].encoding
    data = (b"\0" if encoding == wire.TEXT else b"").join(part.data for part in parts)
    if all(part.mask is None for part in parts):
        return wire.Column(encoding, data)
    masks = [part.mask or bytes(rows) for part, rows in zip(parts, sizes)]
    return wire.Column(encoding, data, b"".join(masks))


def _taken(column: wire.Column, rows: int, positions: Any) -> wire.Column:
    nulls = _nulls(column, rows)[positions]
    if column.encoding == wire.TEXT:
        cells = bytes(column.data).split(b"\0")
        data = b"\0".join([cells[position] for position in positions.tolist()])
    else:
        data = numbers_of(column)[positions].tobytes()
    return wire.Column(column.encoding, data, nulls.tobytes() if nulls.any() else None)


class Gatherer:
    def __init__(self, sample_size: int | None, seed: int | None) -> None:
        self._batches: list[Sequence[wire.Column]] = []
        self._sizes: list[int] = []
        self._sample_size = sample_size
        self._random = np.random.default_rng(seed)
        self._keys = np.empty(0)

    def add(self, batch: wire.Message) -> None:
        self._batches.append(batch.columns)
        self._sizes.append(batch.rows)
        if self._sample_size:
            self._keys = np.concatenate([self._keys, self._random.random(batch.rows)])
            if len(self._keys) > 2 * self._sample_size:
                self._thin(self._sample_size)

    def finish(self) -> tuple[list[wire.Column], int] | None:
        """The columns and the number of rows, or None if no batch came."""
        if self._sample_size and len(self._keys) > self._sample_size:
            self._thin(self._sample_size)
        return self._take_all() if self._batches else None

    def _take_all(self) -> tuple[list[wire.Column], int]:
        batches, sizes, self._batches, self._sizes = self._batches, self._sizes, [], []
        return [_joined(parts, sizes) for parts in zip(*batches)], sum(sizes)

    def _thin(self, size: int) -> None:
        """The rows with the smallest random keys are a uniform sample. Order is kept."""
        positions = np.sort(np.argpartition(self._keys, size)[:size])
        columns, rows = self._take_all()
        self._batches = [[_taken(column, rows, positions) for column in columns]]
        self._sizes = [size]
        self._keys = self._keys[positions]
