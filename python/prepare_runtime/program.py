"""Loads a step's code and the libraries that it imports.

Each Program has modules of its own, so that no state outlives an execution or is
shared between two.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from .failure import PYTHON_2_HINT, STEP_FILE, SYNTAX_ERROR, UNDEFINED_FUNCTION, StepError
from .supervision import CANCELS

_STEP_MODULE = "prepare_step"
_INTERRUPTED = "_prepare_interrupted"

_PYTHON_2_SYNTAX = (
    r"\b(print|exec)\s+[^\s(=]|\bexcept\s[^:(]*,|\braise\s+\w+\s*,|\bur['\"]|<>|`"
    r"|\b\d+L\b|\b0\d+\b"
)

# dataclasses and typing look a class's module up by its name.
sys.modules[_STEP_MODULE] = ModuleType(_STEP_MODULE)


class Source(NamedTuple):
    tree: ast.Module
    code: CodeType


def _let_interrupts_through(tree: ast.Module) -> None:
    """A bare "except:" must not swallow a cancel."""
    for node in ast.walk(tree):
        handlers: list[ast.ExceptHandler] = getattr(node, "handlers", [])
        if isinstance(node, ast.Try) and handlers:
            caught = ast.Name(_INTERRUPTED, ast.Load())
            handler = ast.ExceptHandler(caught, None, [ast.Raise(None, None)])
            handlers.insert(0, ast.copy_location(handler, handlers[0]))
    ast.fix_missing_locations(tree)


@lru_cache(maxsize=256)
def parse_source(file: str, text: str) -> Source:
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))

    # Code is often indented along with the SQL around it.
    if re.match(r"(\s*\n)?[ \t]+\S", text):
        import textwrap

        text = textwrap.dedent(text)

    try:
        tree = ast.parse(text, file)
        _let_interrupts_through(tree)
        return Source(tree, compile(tree, file, "exec", dont_inherit=True))
    except SyntaxError as error:
        number = error.lineno or 1
        line = "".join(text.split("\n")[number - 1 : number]).strip()
        raise StepError(
            f"has a syntax error at line {number}: {error.msg}",
            SYNTAX_ERROR,
            detail=f"The line is: {line}",
            hint=PYTHON_2_HINT if re.search(_PYTHON_2_SYNTAX, line) else None,
        ) from None


class Program:
    def __init__(self, code: str, libraries: Mapping[str, str]) -> None:
        self.libraries = libraries
        self.sources = {STEP_FILE: code}
        self.builtins = {
            **vars(builtins),
            "__import__": self._import,
            _INTERRUPTED: CANCELS,
        }
        self.main = self._new_module(_STEP_MODULE)
        self.modules = {STEP_FILE: self.main}
        self._imported: dict[str, ModuleType] = {}

    def run(self) -> None:
        exec(self.source(STEP_FILE).code, vars(self.main))

    def clear(self) -> None:
        """Functions refer back to their module, so all would wait for the collector."""
        for module in self.modules.values():
            vars(module).clear()

    def source(self, file: str) -> Source:
        return parse_source(file, self.sources[file])

    def is_library(self, name: str) -> bool:
        """Is this a library, or a package of them?"""
        return any((other + ".").startswith(name + ".") for other in self.libraries)

    def entry(self) -> Callable[..., Any]:
        namespace = vars(self.main)
        names = [n for n, v in namespace.items() if n.startswith("process") and callable(v)]
        if "process" in names:
            names = ["process"]
        if len(names) != 1:
            raise StepError(
                'must define a function named "process"',
                UNDEFINED_FUNCTION,
                detail=f"It could be any of {', '.join(names)}." if names else None,
            )
        function: Callable[..., Any] = namespace[names[0]]
        return function

    def definition(self, function: Callable[..., Any]) -> ast.FunctionDef | None:
        """The syntax of a function, if it is a plain def at the top of our code."""
        if not isinstance(function, FunctionType):
            return None
        code = function.__code__
        if code.co_filename not in self.sources:
            return None
        for node in self.source(code.co_filename).tree.body:
            if (
                isinstance(node, ast.FunctionDef)
                and (node.name, node.lineno) == (code.co_name, code.co_firstlineno)
                and not node.decorator_list
            ):
                return node
        return None

    def _new_module(self, name: str) -> ModuleType:
        module = ModuleType(name)
        vars(module)["__builtins__"] = self.builtins
        return module

    def _library(self, name: str) -> ModuleType:
        parent, _, child = name.rpartition(".")
        package = self._library(parent) if parent else None
        if name in self._imported:
            return self._imported[name]
        if not self.is_library(name):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

        module = self._imported[name] = self._new_module(name)
        is_package = any(other.startswith(name + ".") for other in self.libraries)
        module.__package__ = name if is_package else parent
        if name in self.libraries:
            file = f"library {name}"
            self.sources[file] = self.libraries[name]
            self.modules[file] = module
            self._run_library(file, module)
        if package:
            setattr(package, child, module)
        return module

    def _run_library(self, file: str, module: ModuleType) -> None:
        # dataclasses needs it in sys.modules, where it would hide an installed namesake.
        name = module.__name__
        is_listed = "dataclass" in self.sources[file] and name not in sys.modules
        if is_listed:
            sys.modules[name] = module
        try:
            exec(self.source(file).code, vars(module))
        finally:
            if is_listed:
                del sys.modules[name]

    def _import(
        self,
        name: str,
        importer: Mapping[str, Any] | None = None,
        _locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        package = (importer or {}).get("__package__")
        if level and package:
            name = ".".join(filter(None, [package.rsplit(".", level - 1)[0], name]))
        elif level or not self.is_library(name.partition(".")[0]):
            return __import__(name, importer, None, fromlist or (), level)

        module = self._library(name)
        for member in fromlist or ():
            if self.is_library(f"{name}.{member}"):
                self._library(f"{name}.{member}")
        return module if fromlist else self._library(name.partition(".")[0])
