"""Finds which columns a function reads and writes, from its syntax tree.

Only uses of the row that name a column by a literal are understood. Any other use
might touch every column.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from . import syntax

# With these, code can reach the row without naming it.
_REFLECTION = {"locals", "vars", "eval", "exec", "_getframe", "currentframe"}

# These change a Series, or hand out its own cells rather than a copy.
_SHARING_METHODS = {
    *("head", "pipe", "pop", "ravel", "squeeze", "tail"),
    *("to_frame", "to_numpy", "update", "view"),
}


class Use(NamedTuple):
    node: ast.AST  # the whole of row["x"], row.get("x") or "x" in row
    column: str
    reads: bool
    writes: bool


class Access(NamedTuple):
    uses: list[Use]
    reads: list[str]  # not those that the code sets first
    returns_row: bool  # every return gives back the row that came in
    numbers: dict[str, set[str]]  # columns read only through these of float() and int()

    @property
    def writes(self) -> list[str]:
        return list(dict.fromkeys(use.column for use in self.uses if use.writes))

    @property
    def deletes(self) -> list[str]:
        return [
            column
            for node, column, _, writes in self.uses
            if isinstance(getattr(node, "ctx", None), ast.Del)
            or (writes and isinstance(node, ast.Call))
        ]


def _subscript_uses(node: ast.Subscript, parents: syntax.Parents) -> list[Use] | None:
    keys = node.slice.elts if isinstance(node.slice, ast.List) else [node.slice]
    columns = [syntax.string_constant(key) for key in keys]
    is_load = isinstance(node.ctx, ast.Load)
    is_update = isinstance(parents[node], ast.AugAssign) and not is_load
    if None in columns:
        return None
    return [Use(node, name or "", is_load or is_update, not is_load) for name in columns]


def _uses_of(
    row: ast.Name, parents: syntax.Parents, attributes: Collection[str] | None
) -> list[Use] | None:
    parent = parents[row]
    if isinstance(parent, ast.Subscript) and parent.value is row:
        return _subscript_uses(parent, parents)

    test = syntax.membership_test(row, parents)
    column = syntax.string_constant(test.left) if test else None
    if test and column is not None:
        return [Use(test, column, True, False)]

    name, call = syntax.method_call(row, parents) or (None, None)
    column = syntax.string_constant(call.args[0]) if call and call.args else None
    if call and name in ("get", "pop") and column is not None:
        return [Use(call, column, True, name == "pop")]

    if attributes is not None and isinstance(parent, ast.Attribute):
        if not isinstance(parent.ctx, ast.Load):
            return None
        if parent.attr == "index":
            return []
        if parent.attr in attributes:
            return [Use(parent, parent.attr, True, False)]
    return None


def _conversion(use: Use, parents: syntax.Parents, hidden: Collection[str]) -> str:
    """All that is done with the cell: "float", "int", "" for a None test, or "other"."""
    parent = parents[use.node]
    if use.writes or not isinstance(use.node, ast.Subscript):
        return "other"
    if isinstance(parent, ast.Compare) and isinstance(parent.ops[0], (ast.Is, ast.IsNot)):
        other = parent.comparators[0]
        if len(parent.ops) == 1 and isinstance(other, ast.Constant) and other.value is None:
            return ""
    function = syntax.calling_function(use.node, parents)
    return function if function in {"float", "int"} - set(hidden) else "other"


def _number_columns(
    uses: list[Use], parents: syntax.Parents, hidden: Collection[str]
) -> dict[str, set[str]]:
    conversions: dict[str, set[str]] = {}
    for use in uses:
        conversions.setdefault(use.column, set()).add(_conversion(use, parents, hidden))
    return {
        column: found - {""}
        for column, found in conversions.items()
        if "other" not in found
    }


def _position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _reads(uses: list[Use], parents: syntax.Parents) -> list[str]:
    """To read back a new cell "total" is not to name the column "Total"."""
    set_at: dict[str, tuple[int, int]] = {}
    for use in uses:
        statement = parents[use.node]
        if not use.reads and isinstance(statement, (ast.Assign, ast.AnnAssign)):
            end = statement.end_lineno or 0, statement.end_col_offset or 0
            set_at.setdefault(use.column, end)

    def is_set(use: Use) -> bool:
        return use.column in set_at and _position(use.node) >= set_at[use.column]

    return list(dict.fromkeys(use.column for use in uses if use.reads and not is_set(use)))


def find_access(
    function: Callable[..., Any],
    definition: ast.FunctionDef | None,
    may_return_row: bool,
    attributes: Collection[str] | None = None,
) -> Access | None:
    """None if the function may use any column.

    For a DataFrame, "attributes" are the columns that rows.name stands for.
    """
    if definition is None or not definition.args.args or definition.args.posonlyargs:
        return None

    row = definition.args.args[0].arg
    parents = syntax.parents_of(definition)
    local_names = syntax.bound_names(definition)
    if row in local_names:
        return None

    if not _REFLECTION.isdisjoint(map(syntax.name_of, parents)):
        return None

    uses: list[Use] = []
    returned = syntax.returned_values(definition)
    for node in parents:
        if isinstance(node, ast.Name) and node.id == row:
            found = [] if node in returned else _uses_of(node, parents, attributes)
            if found is None:
                return None
            uses += found

    is_row = [isinstance(value, ast.Name) and value.id == row for value in returned]
    if any(is_row) and not (all(is_row) and may_return_row):
        return None

    uses.sort(key=lambda use: _position(use.node))
    reads = _reads(uses, parents)
    if attributes is None:
        parameters = {argument.arg for argument in definition.args.args}
        hidden = local_names | parameters | set(function.__globals__)
        return Access(uses, reads, any(is_row), _number_columns(uses, parents, hidden))

    # A Series that is only read here may still be changed in place.
    changed = [use._replace(writes=use.writes or _is_changed(use, parents)) for use in uses]
    return Access(changed, reads, any(is_row), {})


def _is_changed(use: Use, parents: syntax.Parents) -> bool:
    """False only where the Series is plainly an operand, or a method's receiver."""
    if isinstance(parents[use.node], (ast.BinOp, ast.Compare, ast.UnaryOp)):
        return False
    method, call = syntax.method_call(use.node, parents) or (None, None)
    if call is None or method in _SHARING_METHODS or isinstance(parents[call], ast.Expr):
        return True
    return any(keyword.arg in ("inplace", "copy", None) for keyword in call.keywords)
