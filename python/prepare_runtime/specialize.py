"""Rewrites process(row) to take its cells as arguments, so that no dict is built.

This is done only where it cannot be told apart: every use of the row is row["name"],
and a cell is never read before it exists. Line numbers are kept.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from . import syntax
from .access import Access


class _CellsToVariables(ast.NodeTransformer):
    def __init__(self, row: str, variables: dict[str, str], access: Access) -> None:
        self.row = row
        self.variables = variables
        self.returned = access.writes
        self.numbers = {variables[name] for name in access.numbers if name in variables}

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """A cell that arrives as a number needs no float() or int()."""
        self.generic_visit(node)
        if len(node.args) != 1 or getattr(node.args[0], "id", None) not in self.numbers:
            return node
        cell = node.args[0]
        cell_type = ast.Attribute(cell, "__class__", ast.Load())
        is_converted = ast.Compare(cell_type, [ast.Is()], [node.func])
        return ast.copy_location(ast.IfExp(is_converted, cell, node), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if getattr(node.value, "id", None) != self.row:
            return self.generic_visit(node)
        variable = self.variables[syntax.string_constant(node.slice) or ""]
        return ast.copy_location(ast.Name(variable, node.ctx), node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """What is left of the row is "return row"."""
        if node.id != self.row:
            return node
        cells: list[ast.expr] = [
            ast.Name(self.variables[n], ast.Load()) for n in self.returned
        ]
        return ast.copy_location(ast.Tuple(cells, ast.Load()), node)


def _can_specialize(
    definition: ast.FunctionDef, access: Access, inputs: Sequence[str]
) -> bool:
    parents = syntax.parents_of(definition)
    arguments = definition.args
    if (
        len(arguments.args) > 1
        or arguments.vararg
        or arguments.kwonlyargs
        or arguments.kwarg
    ):
        return False

    # The top-level statements that set a new cell, for all the lines after them
    set_by_line = {
        use.column: parents[use.node].end_lineno or 0
        for use in reversed(access.uses)
        if not use.reads and parents[parents[use.node]] is definition
        if isinstance(parents[use.node], ast.Assign)
    }
    for use in access.uses:
        node = use.node
        if not isinstance(node, ast.Subscript) or not isinstance(node.slice, ast.Constant):
            return False
        if isinstance(node.ctx, ast.Del):
            return False
        if use.writes and syntax.enclosing_scope(node, parents) is not definition:
            return False
        is_set = use.column in inputs or node.lineno > set_by_line.get(
            use.column, node.lineno
        )
        if use.reads and not is_set:
            return False
    return True


def specialize(
    function: Callable[..., Any],
    definition: ast.FunctionDef,
    access: Access,
    inputs: Sequence[str],
) -> Callable[..., Any] | None:
    """A function of the input cells, or None.

    Where the original returns the row, this returns a tuple of the cells it writes.
    """
    if not _can_specialize(definition, access, inputs):
        return None

    columns = list(dict.fromkeys([*inputs, *access.writes]))
    variables = {name: f"_cell{number}" for number, name in enumerate(columns)}
    rewriter = _CellsToVariables(definition.args.args[0].arg, variables, access)

    rewritten = copy.deepcopy(definition)
    rewritten.body = [rewriter.visit(statement) for statement in rewritten.body]
    rewritten.args.args = [ast.arg(variable) for variable in variables.values()]
    rewritten.args.defaults = []

    module = ast.fix_missing_locations(ast.Module([rewritten], []))
    compiled = compile(module, function.__code__.co_filename, "exec", dont_inherit=True)
    code = next(
        item
        for item in compiled.co_consts
        if getattr(item, "co_name", "") == definition.name
    )

    # A new cell starts empty.
    defaults = (None,) * (len(columns) - len(inputs))
    return FunctionType(code, function.__globals__, argdefs=defaults)
