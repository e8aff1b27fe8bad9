"""Python values as the text or the numbers that the server reads."""

from __future__ import annotations

import json
import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any

from . import wire
from .failure import DATA_EXCEPTION, VECTORIZE_HINT, StepError, wrong_shape

_NONE: type = type(None)
_NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_CONTAINERS = (list, tuple, set, frozenset, Mapping)

# For each kind of column, the one type that goes as a raw number
_RAW = {
    "integer": (int, wire.INTEGERS),
    "boolean": (bool, wire.INTEGERS),
    "float": (float, wire.DOUBLES),
}


def _plain(value: Any) -> Any:
    """The built-in value for one of NumPy's or pandas'."""
    name = type(value).__name__
    if not type(value).__module__.startswith(("numpy", "pandas")):
        return value
    if name in ("NAType", "NaTType"):
        return None
    if name in ("Series", "DataFrame"):
        raise wrong_shape("one value for a cell", value, VECTORIZE_HINT)
    if name in ("datetime64", "timedelta64") and "D" not in str(value.dtype):
        value = value.astype(f"{name}[us]")
    if name == "float32":
        return float(str(value))
    return value.tolist() if hasattr(value, "tolist") else value


def _json_ready(value: Any) -> Any:
    value = _plain(value)
    if isinstance(value, Mapping):
        return {cell_text(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=lambda item: (isinstance(item, str), item))
    if isinstance(value, (list, tuple)):
        return [_json_ready(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    is_native = value is None or isinstance(value, (str, int, float))
    return value if is_native else cell_text(value)


def _array_literal(value: Any) -> str:
    value = _plain(value)
    if value is None:
        return "NULL"
    if isinstance(value, (list, tuple)):
        return "{" + ",".join(map(_array_literal, value)) + "}"
    return '"' + cell_text(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _array_text(value: Any) -> str:
    """An array reaches Python as JSON, so it may come back that way."""
    if isinstance(value, str):
        try:
            items = json.loads(value, parse_float=Decimal)
        except ValueError:
            return value
        return _array_literal(items) if isinstance(items, list) else value
    return _array_literal(value)


def _datetime_text(value: datetime, kind: str) -> str:
    if value.utcoffset() is not None:
        moment = value.astimezone(timezone.utc).replace(tzinfo=None)
        precision = "microseconds" if moment.microsecond % 1000 else "milliseconds"
        return datetime.isoformat(moment, "T", precision) + "Z"
    if kind == "date" and value.time() == time():
        return value.date().isoformat()
    return datetime.isoformat(value, " ")


def cell_text(value: Any, kind: str = "text") -> str:
    """The text of a value on its way to a column of that kind. Empty for None."""
    value = _plain(value)
    if value is None:
        return ""
    if kind == "array" and isinstance(value, (str, list, tuple)):
        return _array_text(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        # pandas makes floats of integers as soon as one is missing.
        if kind == "integer" and value.is_integer():
            return str(int(value))
        text = float.__repr__(value)
        return _NON_FINITE.get(text, text)
    if isinstance(value, Decimal):
        return format(value, "f") if abs(value.adjusted()) < 1000 else str(value)
    if isinstance(value, datetime):
        return _datetime_text(value, kind)
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.days} days {value.seconds}.{value.microseconds:06} seconds"
    if isinstance(value, (bytes, bytearray, memoryview)):
        return "\\x" + value.hex()
    if isinstance(value, _CONTAINERS):
        return json.dumps(_json_ready(value), ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, Iterator) or callable(value):
        raise wrong_shape("one value for a cell", value)
    return str(value)


def encode_text(values: Sequence[Any], kind: str, name: str) -> wire.Column:
    try:
        joined = "\0".join(values) if kind != "array" else None
    except TypeError:
        joined = None
    if joined is None:
        texts = [
            v
            if type(v) is str and kind != "array"
            else ""
            if v is None
            else cell_text(v, kind)
            for v in values
        ]
        joined = "\0".join(texts)

    try:
        data = joined.encode()
    except UnicodeEncodeError as error:
        raise StepError(
            f'returned text for column "{name}" that is not valid Unicode: {error.reason}',
            DATA_EXCEPTION,
        ) from None
    return wire.Column(wire.TEXT, data)


def encode(values: Sequence[Any], kind: str, name: str) -> wire.Column:
    raw_type, encoding = _RAW.get(kind, (None, wire.TEXT))
    types = set(map(type, values)) if raw_type else {str}
    if not types <= {raw_type, _NONE}:
        return encode_text(values, kind, name)

    has_nulls = _NONE in types
    try:
        filled = [0 if v is None else v for v in values] if has_nulls else values
        numbers = array(encoding.decode(), filled)
    except OverflowError:
        return encode_text(values, kind, name)
    mask = bytes([v is None for v in values]) if has_nulls else None
    return wire.Column(encoding, numbers.tobytes(), mask)


def type_hint(values: Sequence[Any]) -> str | None:
    """The SQL type of values whose text does not tell it. None if all are empty."""
    types = set(map(type, values)) - {_NONE}
    if not types:
        return None
    if all(issubclass(found, (bytes, bytearray, memoryview)) for found in types):
        return "bytea"
    if all(issubclass(found, timedelta) for found in types):
        return "interval"
    return "numeric" if Decimal in types else "text"
