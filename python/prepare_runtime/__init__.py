"""Runs the Python steps of recipes inside PL/Python.

The body of every step function is one call to serve(). Those bodies are stored in
users' databases, so its signature must not change.
"""

from .environment import check_library, configure
from .server import serve

__all__ = ["check_library", "configure", "serve"]
