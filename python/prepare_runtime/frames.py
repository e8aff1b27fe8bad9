"""Columns as pandas' arrays, and back. Only steps that need pandas import this.

An array is NumPy's for numbers, booleans and objects, and one of pandas' own for all
else. A Series costs some 20 microseconds to make, so only the code's frames have them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timezone
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from . import wire
from .cells import MAX_EXACT_INTEGER
from .failure import DATATYPE_MISMATCH, StepError
from .step import Encoded, Input, Output, Step, is_same

Array = Any
Arrays = dict[str, Array]

# PostgreSQL counts from 2000, in days for dates and in microseconds otherwise.
_UNITS = {"date": "D", "timestamp": "us", "instant": "us"}
_EPOCH = {"D": 10957, "us": 10957 * 86400 * 10**6}
_INFINITY = {"D": 2**31 - 1, "us": 2**63 - 1}

# Before version 2, pandas counts nanoseconds, which reach from 1677 to 2262.
_RESOLUTION = "ns" if pd.__version__.startswith("1.") else "us"
_RANGE = ("1678", "2262") if _RESOLUTION == "ns" else ("-200000", "200000")


class Rows(pd.DataFrame):  # type: ignore[misc]
    """A DataFrame that also reads as Dataiku's mapping of names to Series."""

    @property
    def _constructor(self) -> Any:
        return pd.DataFrame


def length(value: Any) -> int:
    """len(rows) counts columns. pandas needs __len__ to count rows, so len() gives way."""
    return len(value.columns if isinstance(value, Rows) else value)


def column_attributes(columns: Sequence[str]) -> set[str]:
    """The columns that rows.name stands for."""
    return {name for name in columns if not hasattr(pd.DataFrame, name)}


def _objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def _far_moment(count: int, unit: str, kind: str) -> Any:
    """A datetime if Python has one for it, else its text."""
    if abs(count) >= _INFINITY[unit]:
        return "infinity" if count > 0 else "-infinity"
    if count + _EPOCH[unit] > _INFINITY["us"]:
        # NumPy's years end before the server's, but the calendar repeats every 400.
        year, rest = _far_moment(count - 146097 * 86400 * 10**6, unit, kind).split("-", 1)
        return f"{int(year) + 400}-{rest}"
    moment = np.datetime64(count + _EPOCH[unit], unit)
    if isinstance(moment.item(), int):
        return str(moment) + "Z" * (kind == "instant")
    return (
        moment.item().replace(tzinfo=timezone.utc) if kind == "instant" else moment.item()
    )


def _moments(counts: Any, nulls: Any, kind: str) -> Array:
    unit = _UNITS[kind]
    low, high = (
        np.datetime64(year, unit).astype(np.int64) - _EPOCH[unit] for year in _RANGE
    )
    if len(counts) and (counts.min() < low or counts.max() >= high):
        cells = _objects([_far_moment(count, unit, kind) for count in counts.tolist()])
        return cells if nulls is None else np.where(nulls, None, cells)

    moments = (counts + _EPOCH[unit]).view(f"M8[{unit}]").astype(f"M8[{_RESOLUTION}]")
    if nulls is not None:
        moments[nulls] = np.datetime64("NaT")
    array = pd.array(moments, copy=False)
    return array.tz_localize("UTC") if kind == "instant" else array


def is_exact_as_float(numbers: Any) -> bool:
    return not len(numbers) or bool(
        numbers.min() >= -MAX_EXACT_INTEGER and numbers.max() <= MAX_EXACT_INTEGER
    )


def numbers_of(column: wire.Column) -> Any:
    """A view of the message, which cannot be changed."""
    return np.frombuffer(column.data, column.encoding.decode())


def _to_array(column: wire.Column, kind: str, rows: int) -> Array:
    if column.encoding == wire.TEXT:
        cells = column.strings() if rows else []
        if kind in ("integer", "float", "decimal"):
            # The server sends numbers as text only when a double would lose digits.
            cells = [cell and Decimal(cell) for cell in cells]
        elif kind == "bytes":
            cells = [cell and bytes.fromhex(cell[2:]) for cell in cells]
        return _objects(cells)

    values = numbers_of(column)
    nulls = None if column.mask is None else np.frombuffer(column.mask, bool)
    if kind in _UNITS:
        return _moments(values, nulls, kind)
    if kind == "boolean":
        values = values.astype(bool)
        return values if nulls is None else pd.arrays.BooleanArray(values, nulls)
    if nulls is None:
        return values
    if column.encoding == wire.INTEGERS and not is_exact_as_float(values):
        return pd.arrays.IntegerArray(values, nulls)
    return np.where(nulls, np.nan, values)


def to_arrays(inputs: Sequence[Input], columns: Sequence[wire.Column], rows: int) -> Arrays:
    return {
        name: _to_array(column, kind, rows) for (name, kind), column in zip(inputs, columns)
    }


def to_frame(arrays: Arrays, rows: int, frame_type: Any = pd.DataFrame) -> Any:
    """A frame of copies, which the code is free to change."""
    index = pd.RangeIndex(rows)

    # Given bare objects, a frame would look for a type of its own for them.
    columns = {
        name: pd.Series(array.copy(), index, object, copy=False)
        if array.dtype == object
        else array.copy()
        for name, array in arrays.items()
    }

    # One more copy joins the columns into blocks, which pays only when there are many.
    return frame_type(columns, index=index, copy=len(columns) > 50)


def array_of(series: Any) -> Array:
    is_numpy = isinstance(series.dtype, np.dtype) and series.dtype.kind not in "Mm"
    return series.values if is_numpy else series.array


def arrays_of(frame: Any) -> Arrays:
    arrays = {}
    for label, series in frame.items():
        parts = label if isinstance(label, tuple) else (label,)
        name = "_".join(str(part) for part in parts if part != "")
        if name in arrays:
            raise StepError(f'returned two columns named "{name}"', DATATYPE_MISMATCH)
        arrays[name] = array_of(series)
    return arrays


def select(arrays: Arrays, rows: Any) -> Arrays:
    """Takes a slice, or an array of positions."""
    return {name: array[rows] for name, array in arrays.items()}


def to_values(array: Array) -> list[Any]:
    """Built-in values, with None for all that pandas counts as missing."""
    if array.dtype == np.float32:
        array = array.astype(str).astype(float)
    objects = np.asarray(array.astype(object))
    objects[_nulls_of(array)] = None
    values: list[Any] = objects.tolist()
    return values


def _nulls_of(array: Array) -> Any:
    return np.asarray(pd.isna(array))


def _as_numpy(array: Array, dtype: Any, missing: Any) -> Any:
    if isinstance(array, np.ndarray):
        return array.astype(dtype, copy=False)
    return array.to_numpy(dtype, na_value=missing)


def _raw_moments(array: Array, kind: str, nulls: Any) -> Any:
    if (array.tz is not None) != (kind == "instant"):
        return None
    unit = _UNITS[kind]
    moments = (array.tz_convert(None) if kind == "instant" else array).to_numpy()
    counts = moments.astype(f"M8[{unit}]")
    if kind == "date" and (counts != moments)[~nulls].any():
        return None
    return np.where(nulls, 0, counts.view(np.int64) - _EPOCH[unit])


def _raw_numbers(array: Array, kind: str, nulls: Any) -> Any:
    """The values as the server's own numbers, or None if that could change one."""
    found = array.dtype.kind
    if isinstance(array, pd.arrays.DatetimeArray) and kind in _UNITS:
        return _raw_moments(array, kind, nulls)
    if (found, kind) in (("i", "integer"), ("i", "decimal"), ("b", "boolean")):
        return _as_numpy(array, np.int64, 0)
    if (found, kind) == ("i", "float"):
        integers = _as_numpy(array, np.int64, 0)
        return integers.astype(float) if is_exact_as_float(integers) else None
    if found != "f" or getattr(array.dtype, "itemsize", None) != 8:
        return None

    floats = _as_numpy(array, float, np.nan)
    if kind != "integer":
        return floats if kind in ("float", "decimal") else None
    floats = np.where(nulls, 0, floats)
    is_whole = is_exact_as_float(floats) and (floats == np.trunc(floats)).all()
    return floats.astype(np.int64) if is_whole else None


def _unchanged_cells(array: Array, original: Array) -> Any:
    kinds = array.dtype.kind + original.dtype.kind
    if kinds in ("ii", "if", "fi", "ff", "bb") or (
        kinds == "MM" and array.dtype == original.dtype
    ):
        is_equal = _as_numpy(array == original, bool, False)
        return is_equal | (_nulls_of(array) & _nulls_of(original))
    if kinds == "OO" and is_same(array, original.tolist()):
        return np.ones(len(array), bool)
    pairs = zip(to_values(array), to_values(original))
    return np.array([type(a) is type(b) and a == b for a, b in pairs], bool)


def _encode_values(step: Step, output: Output, array: Array) -> Encoded:
    if array.dtype == object and output.kind == "text" and not step.is_discovery:
        with suppress(TypeError, UnicodeEncodeError):
            return wire.Column(wire.TEXT, "\0".join(array.tolist()).encode()), {}

    nulls = _nulls_of(array)
    numbers = None if step.is_discovery else _raw_numbers(array, output.kind, nulls)
    if numbers is None:
        return step.encode(output, to_values(array), None)
    encoding = wire.DOUBLES if numbers.dtype.kind == "f" else wire.INTEGERS
    data = np.ascontiguousarray(numbers).view(np.uint8).data
    return wire.Column(encoding, data, nulls.tobytes() if nulls.any() else None), {}


def _encode_array(step: Step, output: Output, array: Array, original: Array) -> Encoded:
    if original is None or not (output.keeps_type or step.is_discovery):
        return _encode_values(step, output, array)

    # Passing a number through pandas can lose its spelling, its scale or a NaN, so a
    # cell that the code left alone is taken from the input.
    unchanged = _unchanged_cells(array, original)
    if unchanged.all() and not step.is_discovery:
        return wire.Column(wire.UNCHANGED), {}

    column, found = _encode_values(step, output, array)
    mask = _nulls_of(array).astype(np.uint8)
    mask[unchanged] = wire.IS_UNCHANGED
    return column._replace(mask=mask.tobytes()), found


def reply(
    step: Step,
    returned: Mapping[str, Array],
    rows: int,
    originals: Mapping[str, Array],
    errors: Mapping[int, str],
) -> bytes:
    """The reply for arrays of that many rows. The originals are the inputs, row for row."""
    unsent = dict(returned)
    encoded = []
    for output in step.output_columns(returned):
        array = unsent.pop(output.name, None)
        if array is None:
            array = np.full(rows, None)
        encoded.append(_encode_array(step, output, array, originals.get(output.name)))

    for name, array in unsent.items():
        step.refuse_new_column(name, to_values(array))
    return step.reply(rows, encoded, errors)
