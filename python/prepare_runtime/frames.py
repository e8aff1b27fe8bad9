"""Columns as pandas Series, and back. Only steps that need pandas import this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import timezone
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from . import wire
from .failure import DATATYPE_MISMATCH, StepError
from .step import Input, Output, Step

MAX_EXACT_INTEGER = 2**53

# PostgreSQL counts from 2000, in days for dates and in microseconds otherwise.
_UNITS = {"date": "D", "timestamp": "us", "instant": "us"}
_EPOCH = {"D": 10957, "us": 10957 * 86400 * 10**6}
_INFINITY = {"D": 2**31 - 1, "us": 2**63 - 1}

# Before version 2, pandas counts nanoseconds, which reach from 1677 to 2262.
_RESOLUTION = "ns" if pd.__version__.startswith("1.") else "us"
_RANGE = ("1678", "2262") if _RESOLUTION == "ns" else ("-200000", "200000")


def column_attributes(columns: Sequence[str]) -> set[str]:
    return {name for name in columns if not hasattr(pd.DataFrame, name)}


def _objects(values: Sequence[Any]) -> Any:
    return pd.Series(np.fromiter(values, object, len(values)), dtype=object, copy=False)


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


def _moments(counts: Any, nulls: Any, kind: str) -> Any:
    unit = _UNITS[kind]
    low, high = (
        np.datetime64(year, unit).astype(np.int64) - _EPOCH[unit] for year in _RANGE
    )
    if len(counts) and (counts.min() < low or counts.max() >= high):
        cells = [_far_moment(count, unit, kind) for count in counts.tolist()]
        return _objects(cells) if nulls is None else _objects(cells).mask(nulls, None)

    moments = (counts + _EPOCH[unit]).view(f"M8[{unit}]").astype(f"M8[{_RESOLUTION}]")
    if nulls is not None:
        moments[nulls] = np.datetime64("NaT")
    series = pd.Series(moments, copy=False)
    return series.dt.tz_localize("UTC") if kind == "instant" else series


def _is_exact_as_float(integers: Any) -> bool:
    return not len(integers) or bool(
        integers.min() >= -MAX_EXACT_INTEGER and integers.max() <= MAX_EXACT_INTEGER
    )


def to_series(column: wire.Column, kind: str, rows: int) -> Any:
    if column.encoding == wire.TEXT:
        cells = column.strings() if rows else []
        if kind in ("integer", "float", "decimal"):
            # The server sends numbers as text only when a double would lose digits.
            cells = [cell and Decimal(cell) for cell in cells]
        elif kind == "bytes":
            cells = [cell and bytes.fromhex(cell[2:]) for cell in cells]
        return _objects(cells)

    values = np.frombuffer(column.data, column.encoding.decode()).copy()
    nulls = None if column.mask is None else np.frombuffer(column.mask, bool).copy()
    if kind in _UNITS:
        return _moments(values, nulls, kind)
    if kind == "boolean":
        values = values.astype(bool)
        return pd.Series(values if nulls is None else pd.arrays.BooleanArray(values, nulls))
    if nulls is not None:
        if column.encoding == wire.INTEGERS and not _is_exact_as_float(values):
            return pd.Series(pd.arrays.IntegerArray(values, nulls))
        values = values.astype(float, copy=False)
        values[nulls] = np.nan
    return pd.Series(values, copy=False)


def to_frame(inputs: Sequence[Input], columns: Sequence[wire.Column], rows: int) -> Any:
    series = {
        name: to_series(column, kind, rows) for (name, kind), column in zip(inputs, columns)
    }

    # A copy joins the columns into blocks, which pays only when there are many.
    return pd.DataFrame(series, index=pd.RangeIndex(rows), copy=len(series) > 50)


def frame_columns(frame: Any) -> dict[str, Any]:
    columns = {}
    for position, label in enumerate(frame.columns):
        parts = label if isinstance(label, tuple) else (label,)
        name = "_".join(str(part) for part in parts if part != "")
        if name in columns:
            raise StepError(f'returned two columns named "{name}"', DATATYPE_MISMATCH)
        columns[name] = frame.iloc[:, position]
    return columns


def _raw_moments(series: Any, kind: str, filled: Any) -> Any:
    is_zoned = getattr(series.dtype, "tz", None) is not None
    if is_zoned != (kind == "instant"):
        return None
    unit = _UNITS[kind]
    moments = (series.dt.tz_convert(None) if is_zoned else series).to_numpy()
    counts = moments.astype(f"M8[{unit}]")
    if kind == "date" and (counts != moments)[filled].any():
        return None
    return np.where(filled, counts.view(np.int64) - _EPOCH[unit], 0)


def _raw_numbers(series: Any, kind: str, filled: Any) -> Any:
    """The values as the server's own numbers, or None if that could change one."""
    found = series.dtype.kind
    if found == "M" and kind in _UNITS:
        return _raw_moments(series, kind, filled)
    if (found, kind) in (("i", "integer"), ("b", "boolean")):
        return series.to_numpy(np.int64, na_value=0)
    if (found, kind) == ("i", "float"):
        integers = series.to_numpy(np.int64, na_value=0)
        return integers.astype(float) if _is_exact_as_float(integers) else None
    if found != "f" or series.dtype.itemsize != 8 or kind not in ("float", "integer"):
        return None

    floats = series.to_numpy(float, na_value=np.nan)
    if kind == "float":
        return floats
    floats = np.where(filled, floats, 0)
    is_whole = _is_exact_as_float(floats) and (floats == np.trunc(floats)).all()
    return floats.astype(np.int64) if is_whole else None


def to_values(series: Any) -> list[Any]:
    """Built-in values, with None for all that pandas counts as missing."""
    if series.dtype == np.float32:
        series = series.astype(str).astype(float)
    values: list[Any] = series.tolist()
    for position in np.flatnonzero(series.isna().to_numpy()).tolist():
        values[position] = None
    return values


def _unchanged_cells(series: Any, original: Any) -> Any:
    if series.dtype.kind in "ifb" and original.dtype.kind in "ifb":
        is_equal = (series == original).to_numpy(bool, na_value=False)
        return is_equal | (series.isna() & original.isna()).to_numpy()
    pairs = zip(to_values(series), to_values(original))
    return np.array([type(a) is type(b) and a == b for a, b in pairs], bool)


def _encode_series(
    step: Step, output: Output, series: Any, original: Any
) -> tuple[wire.Column, dict[str, Any]]:
    # Passing a number through pandas can lose its spelling, its scale or a NaN, so a
    # cell that the code left alone is taken from the input.
    unchanged = None
    if original is not None and (output.keeps_type or step.is_discovery):
        unchanged = _unchanged_cells(series, original)

    if step.is_discovery:
        column, found = step.encode(output, to_values(series), None)
        if unchanged is not None:
            column = column._replace(
                mask=(unchanged * np.uint8(wire.IS_UNCHANGED)).tobytes()
            )
        return column, found
    if unchanged is not None and unchanged.all():
        return wire.Column(wire.UNCHANGED), {}

    if series.dtype == object and unchanged is None and output.kind == "text":
        try:
            return wire.Column(wire.TEXT, "\0".join(series.tolist()).encode()), {}
        except (TypeError, UnicodeEncodeError):
            pass

    nulls = series.isna().to_numpy()
    mask = nulls.astype(np.uint8)
    numbers = _raw_numbers(series, output.kind, ~nulls)
    if numbers is None:
        column, _ = step.encode(output, to_values(series), None)
    else:
        encoding = wire.DOUBLES if output.kind == "float" else wire.INTEGERS
        column = wire.Column(encoding, numbers.tobytes())
    if unchanged is not None:
        mask[unchanged] = wire.IS_UNCHANGED
    return column._replace(mask=mask.tobytes() if mask.any() else None), {}


def reply(
    step: Step,
    returned: dict[str, Any],
    rows: int,
    originals: Mapping[str, Any],
    errors: Mapping[int, str],
) -> bytes:
    """The reply for Series of that many rows. "originals" are the inputs, row for row."""
    encoded = []
    for output in step.output_columns(list(returned)):
        series = returned.pop(output.name, None)
        if series is None:
            series = _objects([None] * rows)
        encoded.append(_encode_series(step, output, series, originals.get(output.name)))

    for name, series in returned.items():
        step.refuse_new_column(name, to_values(series))
    return step.reply(rows, encoded, errors)
