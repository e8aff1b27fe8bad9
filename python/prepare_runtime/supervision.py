"""Lets the server stop running code, and sends what that code prints to the client."""

from __future__ import annotations

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TextIO, cast

import plpy


class Interrupted(BaseException):
    """The query was cancelled."""


# The second is a cancel that the server took itself, in a query that the code ran.
CANCELS: tuple[type[BaseException], ...] = (Interrupted, plpy.spiexceptions.QueryCanceled)

_depth = 0


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    if _depth:
        raise Interrupted


# src/bridge/interpreter.c raises this signal, which PostgreSQL does not use.
signal.signal(signal.SIGVTALRM, _interrupt)


def printable(text: str) -> str:
    """Without NUL and lone surrogates, which the server does not take."""
    return text.replace("\0", "").encode(errors="replace").decode()


class _Notices(io.TextIOBase):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._partial = ""

    def write(self, text: str) -> int:
        if not self._quiet:
            *lines, self._partial = (self._partial + text).split("\n")
            for line in lines:
                try:
                    plpy.notice(printable(line))
                except plpy.Error:
                    # Sending a notice is where the server itself acts on a cancel.
                    raise Interrupted from None
        return len(text)

    def end_line(self) -> None:
        if self._partial:
            self.write("\n")


@contextmanager
def supervised(quiet: bool) -> Iterator[None]:
    global _depth
    depth, stdout, notices = _depth, sys.stdout, _Notices(quiet)
    try:
        sys.stdout = cast(TextIO, notices)
        _depth = depth + 1
        yield
    finally:
        _depth = depth
        sys.stdout = stdout
        notices.end_line()
