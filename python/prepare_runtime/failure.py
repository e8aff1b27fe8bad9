"""Turns what went wrong in a step into a message, a detail and a hint."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from types import FrameType
from typing import Any

STEP_FILE = "step code"

DATA_EXCEPTION = "22000"
DATATYPE_MISMATCH = "42804"
EXTERNAL_ROUTINE_EXCEPTION = "38000"
SYNTAX_ERROR = "42601"
UNDEFINED_FUNCTION = "42883"
UNDEFINED_OBJECT = "42704"

VECTORIZE_HINT = "This code looks vectorized: set vectorize to true."
PLAIN_HINT = "This code looks written for one row at a time: set vectorize to false."
PYTHON_2_HINT = "This looks like Python 2, which Dataiku runs; steps here are Python 3."

_MAX_SHOWN_CELL = 100
_MAX_SHOWN_CELLS = 40
_MAX_SHOWN_FRAMES = 20

# Few connections need these, so they are not compiled ahead.
_PYTHON_2_ERRORS = (
    r"name '(unicode|unichr|xrange|basestring|long|reduce|cmp)' is not defined"
    r"|'(str|dict)' object has no attribute '(decode|has_key|iter(items|keys|values))'"
    r"|not supported between instances of .*'NoneType'"
)
_SERIES_ERRORS = (
    r"'Series' object|truth value of a Series|(not|got) 'Series'|the series to"
    r"|unhashable type: 'Series'"
)


class StepError(Exception):
    """A failure that this runtime words itself. No errorColumn absorbs it."""

    def __init__(
        self,
        message: str,
        sqlstate: str,
        *,
        detail: str | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.sqlstate = sqlstate
        self.detail = detail
        self.hint = hint
        self.row: int | None = None

    def at_row(self, number: int, row: Mapping[str, Any]) -> StepError:
        cells = [
            f"{name!r}: {_shortened(value)}"
            for name, value in list(row.items())[:_MAX_SHOWN_CELLS]
        ]
        shown = ", ".join(cells + ["..."] * (len(row) > _MAX_SHOWN_CELLS))
        self.detail = "\n".join(filter(None, [self.detail, f"Row: {{{shown}}}"]))
        self.row = number
        return self


def _shortened(value: Any) -> str:
    if isinstance(value, str) and len(value) > _MAX_SHOWN_CELL:
        return repr(value[:_MAX_SHOWN_CELL]) + "..."
    return repr(value)


def wrong_shape(expected: str, value: Any, hint: str | None = None) -> StepError:
    found = "None" if value is None else f"a value of type {type(value).__name__}"
    return StepError(
        f"must return {expected}, but returned {found}", DATATYPE_MISMATCH, hint=hint
    )


def summary(error: BaseException) -> str:
    text = str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _missing_module(error: ModuleNotFoundError, place: str) -> StepError:
    version = ".".join(map(str, sys.version_info[:3]))
    return StepError(
        f"failed{place}: {summary(error)}",
        UNDEFINED_OBJECT,
        detail=f"The interpreter is Python {version} in {sys.prefix}, "
        f"with the path {':'.join(sys.path)}.",
        hint="Install the module for that interpreter, add a virtual environment with "
        "the setting prepare.python_path, or store it with prepare.put_library().",
    )


def _key_hint(error: KeyError, columns: Sequence[str]) -> str | None:
    import difflib

    key = error.args[0] if error.args else None
    if not isinstance(key, str):
        return None
    by_lowercase = {name.lower(): name for name in columns if name != key}
    nearest = difflib.get_close_matches(key.lower(), by_lowercase, 1)
    return (
        f'Perhaps you meant the column "{by_lowercase[nearest[0]]}".' if nearest else None
    )


def _hint(error: BaseException, columns: Sequence[str]) -> str | None:
    if re.search(_PYTHON_2_ERRORS, str(error)):
        return PYTHON_2_HINT
    if re.search(_SERIES_ERRORS, str(error)):
        return PLAIN_HINT
    if isinstance(error, KeyError):
        return _key_hint(error, columns)
    return None


def explain(
    error: BaseException,
    sources: Mapping[str, str],
    columns: Sequence[str] = (),
    hint: str | None = None,
) -> StepError:
    """Words an exception from the user's code. Only the user's frames are shown."""
    if isinstance(error, StepError):
        return error

    import traceback

    frames: list[tuple[FrameType, int]] = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in sources
    ]
    lines = ["Traceback (most recent call last):"]
    place = ""
    for frame, line in frames[-_MAX_SHOWN_FRAMES:]:
        file = frame.f_code.co_filename
        text = re.split(r"\r\n?|\n", sources[file])[line - 1 : line]
        lines.append(f"  {file}, line {line}, in {frame.f_code.co_name}")
        lines += [f"    {statement.strip()}" for statement in text]
        place = f" at line {line}" + ("" if file == STEP_FILE else f" of {file}")

    if isinstance(error, ModuleNotFoundError):
        return _missing_module(error, place)
    return StepError(
        f"failed{place}: {summary(error)}",
        EXTERNAL_ROUTINE_EXCEPTION,
        detail="\n".join(lines) if frames else None,
        hint=hint or _hint(error, columns),
    )
