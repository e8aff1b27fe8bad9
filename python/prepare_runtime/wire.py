"""The messages between the server and this runtime. src/bridge/wire.h is the format."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

# Requests
DESCRIBE = b"D"
OPEN = b"O"
TABLE = b"T"
FINISH = b"F"
CLOSE = b"C"
# In both directions
ROWS = b"R"
# Replies
FAILURE = b"E"

# Encodings of a column
TEXT = b"t"
INTEGERS = b"q"
DOUBLES = b"d"
UNCHANGED = b"="

# Bytes of a mask
IS_NULL = 1
IS_UNCHANGED = 2

_MAX_BATCH_ROWS = 10_000_000

_HEADER = struct.Struct("=cQII")
_COLUMN = struct.Struct("=c?I")


class Column(NamedTuple):
    encoding: bytes
    data: bytes | memoryview = b""
    mask: bytes | memoryview | None = None

    def strings(self) -> list[Any]:
        """The cells of a text column, with None for the empty ones."""
        cells: list[Any] = str(self.data, "utf-8").split("\0")
        return cells if self.mask is None else [cell or None for cell in cells]

    def values(self) -> list[Any]:
        if self.encoding == TEXT:
            return self.strings()
        numbers = memoryview(self.data).cast(self.encoding.decode()).tolist()
        if self.mask is None:
            return numbers
        return [None if null else number for number, null in zip(numbers, self.mask)]


def numbers(encoding: bytes, values: Sequence[Any], mask: bytes | None = None) -> Column:
    return Column(
        encoding, struct.pack(f"={len(values)}{encoding.decode()}", *values), mask
    )


class Message(NamedTuple):
    kind: bytes
    execution: int
    rows: int
    meta: Any
    columns: list[Column]


def unpack(buffer: bytes) -> Message:
    kind, execution, rows, size = _HEADER.unpack_from(buffer)
    view = memoryview(buffer)
    position = _HEADER.size + size
    meta = json.loads(buffer[_HEADER.size : position]) if size else None
    columns = []

    while position < len(buffer):
        encoding, has_mask, size = _COLUMN.unpack_from(buffer, position)
        start = position + _COLUMN.size + rows * has_mask
        position = start + size
        if position > len(buffer) or (
            size + 1 < rows if encoding == TEXT else size != 8 * rows
        ):
            raise ValueError("malformed batch")
        mask = view[start - rows : start] if has_mask else None
        columns.append(Column(encoding, view[start:position], mask))
    if rows > _MAX_BATCH_ROWS and not columns:
        raise ValueError("malformed batch")
    return Message(kind, execution, rows, meta, columns)


def pack(
    kind: bytes, rows: int = 0, meta: Any = None, columns: Sequence[Column] = ()
) -> bytes:
    text = b""
    if meta is not None:
        # The server takes neither NUL nor a lone surrogate, which an error may quote.
        # Between the escaped backslashes, every other one starts an escape.
        pieces = json.dumps(meta, ensure_ascii=False).split("\\\\")
        escaped = "\\\\".join(piece.replace("\\u0000", "\\ufffd") for piece in pieces)
        text = escaped.encode(errors="replace")

    parts: list[bytes | memoryview] = [_HEADER.pack(kind, 0, rows, len(text)), text]
    for encoding, data, mask in columns:
        parts += _COLUMN.pack(encoding, mask is not None, len(data)), mask or b"", data
    return b"".join(parts)
