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


_depth = 0


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    if _depth:
        raise Interrupted


# src/bridge/interpreter.c raises this signal, which PostgreSQL does not use.
signal.signal(signal.SIGVTALRM, _interrupt)


class _Notices(io.TextIOBase):
    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._partial = ""

    def write(self, text: str) -> int:
        if not self._quiet:
            *lines, self._partial = (self._partial + text).split("\n")
            for line in lines:
                try:
                    plpy.notice(line.replace("\0", "").encode(errors="replace").decode())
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
