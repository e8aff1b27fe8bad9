"""What the server sets up outside any step."""

from __future__ import annotations

import os
import site
import sys

import plpy

from .failure import StepError
from .program import parse_source

_added_paths: list[str] = []


def configure(python_path: str) -> None:
    """Puts the folders of the setting prepare.python_path ahead of the system's."""
    system = [entry for entry in sys.path if entry not in _added_paths]
    sys.path[:] = system

    for folder in filter(None, python_path.split(os.pathsep)):
        if os.path.exists(os.path.join(folder, "pyvenv.cfg")):
            import sysconfig

            folder = sysconfig.get_path("purelib", "posix_prefix", {"base": folder})
        site.addsitedir(folder)

    _added_paths[:] = [entry for entry in sys.path if entry not in system]
    sys.path[:] = _added_paths + system

    # The server has no display.
    os.environ.setdefault("MPLBACKEND", "Agg")


def check_library(name: str, source: str) -> None:
    try:
        parse_source(f"library {name}", source)
    except StepError as error:
        fields = {key: getattr(error, key) for key in ("detail", "hint", "sqlstate")}
        plpy.error(
            f'library "{name}" {error.message}',
            **{key: value for key, value in fields.items() if value},
        )
