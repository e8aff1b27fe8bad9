"""Python values as the text or the numbers that the server reads."""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from typing import Any

from . import wire
from .failure import DATA_EXCEPTION, VECTORIZE_HINT, StepError, wrong_shape

MAX_EXACT_INTEGER = 2**53

Writer = Callable[[Any], str]

_NONE: type = type(None)
_NON_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_BYTES = (bytes, bytearray, memoryview)

# For each kind of column, the types that go as raw numbers
_RAW: dict[str, tuple[set[type], bytes]] = {
    "integer": ({int}, wire.INTEGERS),
    "boolean": ({bool}, wire.INTEGERS),
    "float": ({float, int}, wire.DOUBLES),
    "decimal": ({float}, wire.DOUBLES),
    "date": ({date}, wire.INTEGERS),
}
_FIRST_DAY = date(2000, 1, 1).toordinal()


def _is_from_numpy(found: type) -> bool:
    return found.__module__.startswith(("numpy", "pandas"))


def _plain(value: Any) -> Any:
    """The built-in value for one of NumPy's or pandas'."""
    name = type(value).__name__
    if not _is_from_numpy(type(value)):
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


def _set_order(item: Any) -> tuple[bool, Any]:
    """Numbers, then all else by its text: a set's own order varies by process."""
    is_number = isinstance(item, (int, float, Decimal))
    return not is_number, item if is_number else cell_text(item)


def _json_ready(value: Any) -> Any:
    value = _plain(value)
    if isinstance(value, Mapping):
        return {cell_text(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=_set_order)
    if isinstance(value, (list, tuple)):
        return [_json_ready(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    is_native = value is None or isinstance(value, (str, int, float))
    return value if is_native else cell_text(value)


def _json_text(value: Any) -> str:
    return _JSON.encode(_json_ready(value))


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


def _float_text(value: float) -> str:
    text = float.__repr__(value)
    return _NON_FINITE.get(text, text)


def _whole_float_text(value: float) -> str:
    """pandas makes floats of integers as soon as one is missing."""
    return str(int(value)) if value.is_integer() else _float_text(value)


def _decimal_text(value: Decimal) -> str:
    return format(value, "f") if abs(value.adjusted()) < 1000 else str(value)


def _datetime_text(value: datetime) -> str:
    if value.utcoffset() is None:
        return datetime.isoformat(value, " ")
    moment = value.astimezone(timezone.utc).replace(tzinfo=None)
    precision = "microseconds" if moment.microsecond % 1000 else "milliseconds"
    return datetime.isoformat(moment, "T", precision) + "Z"


def _midnight_text(value: datetime) -> str:
    is_day = value.utcoffset() is None and value.time() == time()
    return value.date().isoformat() if is_day else _datetime_text(value)


def _timedelta_text(value: timedelta) -> str:
    """Python holds minus an hour as -1 day and 23 hours; an interval would keep both."""
    sign, size = "-" if value.days < 0 else "+", abs(value)
    return f"{sign}{size.days} days {sign}{size.seconds}.{size.microseconds:06} seconds"


def _refuse(value: Any) -> str:
    raise wrong_shape("one value for a cell", value)


# The first entry that fits a value's type, and the column's kind if it has one, is used.
_WRITERS: list[tuple[Any, str | None, Writer]] = [
    (_NONE, None, lambda _: ""),
    ((str, list, tuple), "array", _array_text),
    (str, None, str.__str__),
    (bool, None, lambda value: "true" if value else "false"),
    (float, "integer", _whole_float_text),
    (float, None, _float_text),
    (Decimal, None, _decimal_text),
    (datetime, "date", _midnight_text),
    (datetime, None, _datetime_text),
    (date, None, date.isoformat),
    (time, None, time.isoformat),
    (timedelta, None, _timedelta_text),
    (_BYTES, None, lambda value: f"\\x{value.hex()}"),
    ((list, tuple, set, frozenset, Mapping), None, _json_text),
    ((Iterator, Callable, Awaitable), None, _refuse),
    (object, None, str),
]


@lru_cache(maxsize=256)
def _writer(found: type, kind: str) -> Writer:
    return next(
        writer
        for types, only_kind, writer in _WRITERS
        if issubclass(found, types) and only_kind in (None, kind)
    )


def cell_text(value: Any, kind: str = "text") -> str:
    """The text of a value on its way to a column of that kind. Empty for None."""
    value = _plain(value)
    found: type = type(value)
    return _writer(found, kind)(value)


def _joined_texts(values: Sequence[Any], kind: str) -> str:
    if kind != "array":
        with suppress(TypeError):
            return "\0".join(values)
        with suppress(TypeError):
            return "\0".join(["" if value is None else value for value in values])

    def by_its_value(value: Any) -> str:
        return cell_text(value, kind)

    writers = {
        found: by_its_value if _is_from_numpy(found) else _writer(found, kind)
        for found in _types_of(values)
    }
    return "\0".join([writers[type(value)](value) for value in values])


def _types_of(values: Sequence[Any]) -> set[type]:
    return set(map(type, values))


def encode_text(values: Sequence[Any], kind: str, name: str) -> wire.Column:
    try:
        return wire.Column(wire.TEXT, _joined_texts(values, kind).encode())
    except UnicodeEncodeError as error:
        raise StepError(
            f'returned text for column "{name}" that is not valid Unicode: {error.reason}',
            DATA_EXCEPTION,
        ) from None


def _encode_numbers(values: Sequence[Any], kind: str) -> wire.Column | None:
    """None if a value is of another type, or would change."""
    raw_types, encoding = _RAW[kind]
    types = _types_of(values)
    if not types - {_NONE} <= raw_types:
        return None
    if encoding == wire.DOUBLES and int in types:
        largest = max([abs(value) for value in values if type(value) is int])
        if largest > MAX_EXACT_INTEGER:
            return None

    if date in types:
        values = [day and day.toordinal() - _FIRST_DAY for day in values]

    mask = None
    if _NONE in types:
        mask = bytes([value is None for value in values])
        values = [0 if value is None else value for value in values]
    try:
        return wire.numbers(encoding, values, mask)
    except struct.error:
        return None


def encode(values: Sequence[Any], kind: str, name: str) -> wire.Column:
    numbers = _encode_numbers(values, kind) if kind in _RAW else None
    return numbers or encode_text(values, kind, name)


def type_hint(values: Sequence[Any]) -> str | None:
    """The SQL type of values whose text does not tell it. None if all are empty."""
    types = _types_of(values) - {_NONE}
    if not types:
        return None
    if all(issubclass(found, _BYTES) for found in types):
        return "bytea"
    if all(issubclass(found, timedelta) for found in types):
        return "interval"
    return "numeric" if Decimal in types else "text"
