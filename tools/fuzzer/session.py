"""One psql process, which outlives errors and is started again after a crash."""

from __future__ import annotations

import re
import subprocess
import threading
import time
from typing import NamedTuple

CRASHED = "crash"
STUCK = "stuck"

_END = "end of the statement"
_ERROR = re.compile(r"ERROR:  (\w{5}): (.*)")
_LOCATION = re.compile(r"^LOCATION:  (\w+)", re.MULTILINE)

# Far beyond the statement timeout, so that a busy machine is not a finding.
_PATIENCE_SECONDS = 30

_SETTINGS = r"""
\set VERBOSITY verbose
SET client_min_messages = error;
SET statement_timeout = '2s';
SET temp_file_limit = '1GB';
SET jit = off;
SELECT pg_backend_pid();
"""


class Outcome(NamedTuple):
    state: str  # an SQLSTATE, CRASHED, STUCK, or empty for success
    message: str
    raised_in: str  # the C function
    output: str


def literal(value: str | None) -> str:
    return "NULL" if value is None else "'" + value.replace("'", "''") + "'"


class Session:
    def __init__(self, database: str) -> None:
        self._database = database
        self._connect()

    def _connect(self) -> None:
        ping = ["psql", "-Xq", "-d", self._database, "-c", ""]
        for _ in range(20 * _PATIENCE_SECONDS):
            if subprocess.run(ping, stderr=subprocess.DEVNULL).returncode == 0:
                break
            time.sleep(0.05)
        else:
            raise SystemExit("the server does not answer")
        self._psql = subprocess.Popen(
            ["psql", "-XqAt", "-d", self._database],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.backend = int(self._exchange(_SETTINGS)[0])

    def _exchange(self, sql: str) -> tuple[str, bool]:
        """All that psql prints for the statements, and whether it is still there."""
        assert self._psql.stdin and self._psql.stdout
        self._psql.stdin.write(f"{sql}\n\\echo {_END}\n".encode())
        self._psql.stdin.flush()
        lines: list[bytes] = []
        for line in self._psql.stdout:
            if line == f"{_END}\n".encode():
                return b"".join(lines).decode(errors="replace"), True
            lines.append(line)
        return b"".join(lines).decode(errors="replace"), False

    def run(self, sql: str) -> Outcome:
        watchdog = threading.Timer(_PATIENCE_SECONDS, self._psql.kill)
        watchdog.start()
        output, is_alive = self._exchange(sql + ";")
        watchdog.cancel()

        if not is_alive:
            state = STUCK if self._psql.wait() < 0 else CRASHED
            self._connect()
            return Outcome(state, "", "", output)
        error = _ERROR.search(output)
        if error is None:
            return Outcome("", "", "", output)
        location = _LOCATION.search(output, error.end())
        return Outcome(error[1], error[2], location[1] if location else "", output)

    def require(self, sql: str) -> str:
        outcome = self.run(sql)
        if outcome.state:
            raise SystemExit(outcome.output)
        return outcome.output
