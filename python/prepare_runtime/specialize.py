"""Rewrites process(row) to take its cells as arguments, so that no dict is built.

This is done only where it cannot be told apart: every use of the row is row["name"] or
row.get("name"), and a cell is never read before it exists. Line numbers are kept.
Where the columns that it gives back are plain to see too, each row goes as a tuple.
"""

from __future__ import annotations
import __future__

import ast
import copy
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from . import syntax
from .access import Access, Use
from .analysis import Analysis


class Specialized(NamedTuple):
    function: Callable[..., Any]
    keys: Sequence[str] | None  # if a row is a tuple, the names of its cells


def _id(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""


class _CellsToVariables(ast.NodeTransformer):
    def __init__(
        self,
        row: str,
        variables: Mapping[str, str],
        returned: Sequence[str],
        numbers: Mapping[str, str],
    ) -> None:
        self.row = row
        self.variables = variables
        self.returned = returned
        self.numbers = {variables[name]: function for name, function in numbers.items()}

    def _cell(self, key: ast.AST, context: ast.expr_context) -> ast.Name:
        variable = self.variables[syntax.string_constant(key) or ""]
        return ast.copy_location(ast.Name(variable, context), key)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Attribute) and _id(node.func.value) == self.row:
            return self._cell(node.args[0], ast.Load())

        self.generic_visit(node)
        if len(node.args) != 1 or self.numbers.get(_id(node.args[0])) != _id(node.func):
            return node

        # A cell that arrives as a number needs float() or int() only to fail on None.
        cell = node.args[0]
        is_filled = ast.Compare(cell, [ast.IsNot()], [ast.Constant(None)])
        return ast.copy_location(ast.IfExp(is_filled, cell, node), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if _id(node.value) != self.row:
            return self.generic_visit(node)
        return self._cell(node.slice, node.ctx)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """What is left of the row is "return row"."""
        if node.id != self.row:
            return node
        cells: list[ast.expr] = [
            ast.Name(self.variables[n], ast.Load()) for n in self.returned
        ]
        return ast.copy_location(ast.Tuple(cells, ast.Load()), node)


def _result_nodes(definition: ast.FunctionDef, mode: str) -> list[ast.AST | None]:
    """The expressions that give the function's rows, with None for any that is hidden."""
    yields = syntax.own_nodes(definition, (ast.Yield, ast.YieldFrom))
    returned = syntax.returned_values(definition)
    if mode == "row" and not yields:
        return returned
    if mode != "rows":
        return []
    if yields:
        return [node.value if isinstance(node, ast.Yield) else None for node in yields]

    rows: list[ast.AST | None] = []
    for value in returned:
        if isinstance(value, (ast.ListComp, ast.GeneratorExp)):
            rows.append(value.elt)
        elif isinstance(value, ast.List):
            rows += value.elts
        else:
            rows.append(None)
    return rows


def _literal_keys(node: ast.AST | None) -> tuple[str, ...] | None:
    if not isinstance(node, ast.Dict):
        return None
    names = [syntax.string_constant(key) if key else None for key in node.keys]
    keys = tuple(dict.fromkeys(filter(None, names)))
    return keys if len(keys) == len(names) else None


class _DictsToTuples(ast.NodeTransformer):
    def __init__(self, rows: Sequence[ast.AST | None]) -> None:
        self.rows = rows

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        if node not in self.rows:
            return node
        return ast.copy_location(ast.Tuple(node.values, ast.Load()), node)


def _is_one_cell(use: Use) -> bool:
    """Is this row["name"], or a row.get() whose default does nothing by being evaluated?"""
    node = use.node
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Constant) and not isinstance(node.ctx, ast.Del)
    if isinstance(node, ast.Call) and not use.writes and not node.keywords:
        return len(node.args) <= 2 and isinstance(node.args[-1], ast.Constant)
    return False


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

    # A "finally" block can still change the row after "return row".
    if access.returns_row and any(getattr(node, "finalbody", None) for node in parents):
        return False

    # The top-level statements that set a new cell, for all the lines after them
    set_by_line = {
        use.column: parents[use.node].end_lineno or 0
        for use in reversed(access.uses)
        if not use.reads and parents[parents[use.node]] is definition
        if isinstance(parents[use.node], ast.Assign)
    }
    for use in access.uses:
        line = getattr(use.node, "lineno", 0)
        is_set = use.column in inputs or line > set_by_line.get(use.column, line)
        if not _is_one_cell(use) or (use.reads and not is_set):
            return False
        if use.writes and syntax.enclosing_scope(use.node, parents) is not definition:
            return False
    return True


@lru_cache(maxsize=64)
def _rewritten(
    definition: ast.FunctionDef,
    file: str,
    flags: int,
    mode: str,
    columns: tuple[str, ...],
    returned: tuple[str, ...],
    numbers: tuple[tuple[str, str], ...],
) -> tuple[CodeType, tuple[str, ...] | None]:
    # No name in the code can have a space.
    variables = {name: f"cell {number}" for number, name in enumerate(columns)}
    row = definition.args.args[0].arg
    rewriter = _CellsToVariables(row, variables, returned, dict(numbers))

    rewritten = copy.deepcopy(definition)
    rows = _result_nodes(rewritten, mode)
    key_sets = set(map(_literal_keys, rows))
    keys = key_sets.pop() if len(key_sets) == 1 else None
    if keys is not None:
        _DictsToTuples(rows).visit(rewritten)

    rewritten.body = [rewriter.visit(statement) for statement in rewritten.body]
    rewritten.args.args = [ast.arg(variable) for variable in variables.values()]
    rewritten.args.defaults = []

    module = ast.fix_missing_locations(ast.Module([rewritten], []))
    constants = compile(module, file, "exec", flags, dont_inherit=True).co_consts
    code = next(
        item
        for item in constants
        if isinstance(item, CodeType) and item.co_name == definition.name
    )
    return code, keys


def specialize(
    analysis: Analysis, mode: str, inputs: Sequence[str], numbers: Mapping[str, str]
) -> Specialized | None:
    """A function of the input cells. Those in "numbers" come as an "int" or a "float"."""
    function, definition, access = analysis.function, analysis.definition, analysis.access
    if not definition or not access or not _can_specialize(definition, access, inputs):
        return None

    columns = tuple(dict.fromkeys([*inputs, *access.writes]))
    code, keys = _rewritten(
        definition,
        function.__code__.co_filename,
        function.__code__.co_flags & __future__.annotations.compiler_flag,
        mode,
        columns,
        tuple(access.writes),
        tuple(numbers.items()),
    )

    # A new cell starts empty.
    defaults = (None,) * (len(columns) - len(inputs))
    return Specialized(
        FunctionType(code, function.__globals__, argdefs=defaults),
        access.writes if access.returns_row else keys,
    )
