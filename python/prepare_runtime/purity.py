"""Proves that a step keeps no state from one call to the next.

State can live only in what the modules hold once they have run, or in what they import.
So every such value must be immutable, or a plain container that the syntax tree shows
is only ever read. Whatever is not understood counts as state.
"""

from __future__ import annotations

import ast
import re
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from . import syntax
from .program import Program

PURE_MODULES = frozenset(
    """__future__ ast base64 binascii bisect calendar cmath codecs collections
    collections.abc csv datetime decimal difflib fractions functools hashlib heapq html
    ipaddress itertools json math operator re statistics string textwrap typing
    unicodedata urllib.parse zlib zoneinfo""".split()
)

# Vectorized code is never row-wise unless declared so, but may be shown to keep no state.
FRAME_MODULES = frozenset({"numpy", "pandas"})

_VARYING_MODULES = {
    "random": "random numbers",
    "secrets": "random numbers",
    "uuid": "random numbers",
    "time": "the clock",
}
_CLOCK_ATTRIBUTES = {"now", "utcnow", "today"}

_UNSAFE_NAMES = frozenset(
    """__import__ __builtins__ delattr eval exec getattr getcontext globals setattr
    setcontext setfirstweekday""".split()
)
# These are common names for variables too. hash() differs from one process to the next.
_UNSAFE_CALLS = {"hash", "id", "input", "open", "to_csv", "vars"}
# The statistics module draws random numbers with these.
_UNSAFE_CALLS |= {"kde_random", "samples"}
_IMMUTABLE_TYPES = (type(None), bool, int, float, complex, str, bytes, range, re.Pattern)
_IMMUTABLE_MODULES = {"datetime", "decimal", "fractions", "ipaddress", "zoneinfo", "typing"}

# These give a fresh container, or an iterator, of the same items.
_COPYING_FUNCTIONS = {
    *("dict", "enumerate", "frozenset", "list", "max", "min"),
    *("reversed", "set", "sorted", "sum", "tuple"),
}
_MAX_DEPTH = 8


class _Stateful(Exception):
    """Its text completes "the code ..."."""


def _imports(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        members = [f"{node.module}.{alias.name}" for alias in node.names]
        return [name if name in PURE_MODULES else node.module or "" for name in members]
    return []


def _check_statement(
    node: ast.AST, is_in_function: bool, program: Program, modules: frozenset[str]
) -> None:
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        raise _Stateful(f'assigns the outer variable "{node.names[0]}"')
    if isinstance(node, ast.ClassDef):
        raise _Stateful(f'defines the class "{node.name}"')
    if isinstance(node, ast.Attribute) and (
        node.attr.startswith("_") or not isinstance(node.ctx, ast.Load)
    ):
        raise _Stateful(f'uses the attribute "{node.attr}"')

    if isinstance(node, ast.Call) and syntax.name_of(node.func) in _UNSAFE_CALLS:
        raise _Stateful(f"calls {syntax.name_of(node.func)}()")

    name = syntax.name_of(node)
    if name in _UNSAFE_NAMES or (
        isinstance(node, ast.Attribute) and name in _CLOCK_ATTRIBUTES
    ):
        raise _Stateful(f"calls {name}()")

    if is_in_function and isinstance(node, ast.ImportFrom) and node.level:
        raise _Stateful("imports a library inside a function")
    for module in _imports(node):
        if not program.is_library(module) and module not in modules:
            raise _Stateful(f'imports "{module}"')
        if program.is_library(module) and is_in_function:
            raise _Stateful("imports a library inside a function")


def _is_fixed(value: Any, program: Program, budget: int) -> bool:
    """Does calling or reading this always do the same?"""
    if isinstance(value, (*_IMMUTABLE_TYPES, ModuleType, type)):
        return True
    if isinstance(value, BuiltinFunctionType):
        return _depth(value.__self__, program, budget) == 0
    if isinstance(value, FunctionType):
        held = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        held += [cell.cell_contents for cell in value.__closure__ or ()]
        is_ours = value.__code__.co_filename in program.sources
        return not is_ours or all(_depth(item, program, budget) == 0 for item in held)

    home = type(value).__module__
    is_value = home in _IMMUTABLE_MODULES and type(value).__name__ != "Context"
    return is_value or home == "__future__"


def _depth(value: Any, program: Program, budget: int = _MAX_DEPTH) -> int:
    """How many containers must be looked into before all is immutable.

    More than _MAX_DEPTH for anything but plain containers and immutable values.
    """
    if budget == 0:
        return _MAX_DEPTH + 1
    if type(value) not in (dict, list, set, tuple, frozenset):
        return 0 if _is_fixed(value, program, budget - 1) else _MAX_DEPTH + 1

    items = [*value, *value.values()] if isinstance(value, dict) else value
    deepest = 0
    for item in items:
        if not isinstance(item, _IMMUTABLE_TYPES) and deepest <= _MAX_DEPTH:
            deepest = max(deepest, _depth(item, program, budget - 1))
    return deepest + (deepest > 0 or isinstance(value, (dict, list, set)))


def _is_only_read(node: ast.AST, depth: int, parents: syntax.Parents) -> bool:
    """Can nothing change the container that this expression gives?"""
    parent = parents[node]
    if depth == 0 or syntax.membership_test(node, parents):
        return True
    if syntax.calling_function(node, parents) == "len":
        return True

    if isinstance(parent, ast.Subscript) and parent.value is node:
        inner = depth if isinstance(parent.slice, ast.Slice) and depth > 1 else depth - 1
        return isinstance(parent.ctx, ast.Load) and _is_only_read(parent, inner, parents)

    method, call = syntax.method_call(node, parents) or (None, None)
    if call and method == "get":
        return _is_only_read(call, depth - 1, parents)
    if method in ("index", "count", "keys"):
        return True

    # Whatever else is done with the items, they are immutable.
    is_looped = isinstance(parent, (ast.For, ast.comprehension)) and parent.iter is node
    is_text_argument = isinstance(parent, ast.Call) and (
        getattr(parent.func, "attr", None) in ("join", "translate")
    )
    return depth == 1 and (
        is_looped
        or is_text_argument
        or method in ("items", "values", "copy")
        or syntax.calling_function(node, parents) in _COPYING_FUNCTIONS
    )


def _mutable_globals(program: Program) -> dict[str, int]:
    depths: dict[str, int] = {}
    for module in program.modules.values():
        for name, value in vars(module).items():
            if name in ("__builtins__", "__annotations__"):
                continue
            depth = _depth(value, program)
            if depth > _MAX_DEPTH:
                raise _Stateful(f'may keep state in "{name}"')
            if depth:
                depths[name] = max(depth, depths.get(name, 0))
    return depths


def find_state(program: Program, modules: frozenset[str]) -> str | None:
    """What stands in the way of the proof, or None. The code may import those modules."""
    trees = [syntax.parents_of(program.source(file).tree) for file in program.sources]
    nodes = [
        (node, parents, syntax.enclosing_scope(node, parents) is not None)
        for parents in trees
        for node in parents
    ]
    try:
        for node, _, is_in_function in nodes:
            _check_statement(node, is_in_function, program, modules)

        # Names are matched whatever their scope or module, which errs on the safe side.
        depths = _mutable_globals(program)
        for node, parents, is_in_function in nodes:
            name = syntax.name_of(node)
            if is_in_function and not _is_only_read(node, depths.get(name, 0), parents):
                raise _Stateful(f'may change "{name}"')
    except _Stateful as reason:
        return str(reason)
    return None


def find_variation(program: Program) -> str | None:
    """What makes the result differ from one read to the next, if that is plain to see."""
    for file in program.sources:
        for node in ast.walk(program.source(file).tree):
            attribute = getattr(node, "attr", None)
            if attribute in _CLOCK_ATTRIBUTES:
                return "the clock"
            for name in [*_imports(node), "random" * (attribute == "random")]:
                if name in _VARYING_MODULES:
                    return _VARYING_MODULES[name]
    return None
