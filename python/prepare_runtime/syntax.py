"""Small questions about syntax trees."""

from __future__ import annotations

import ast
from functools import lru_cache
from typing import Any

Parents = dict[ast.AST, ast.AST]

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


@lru_cache(maxsize=64)
def parents_of(tree: ast.AST) -> Parents:
    """The keys are all nodes below the root, and quicker to go through than a walk."""
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def enclosing_scope(node: ast.AST, parents: Parents) -> ast.AST | None:
    """The innermost function or class around a node."""
    while node in parents:
        node = parents[node]
        if isinstance(node, SCOPES):
            return node
    return None


def own_nodes(definition: ast.FunctionDef, kinds: type | tuple[type, ...]) -> list[Any]:
    """The nodes of those kinds that are not inside an inner function or class."""
    parents = parents_of(definition)
    return [
        node
        for node in parents
        if isinstance(node, kinds) and enclosing_scope(node, parents) is definition
    ]


def returned_values(definition: ast.FunctionDef) -> list[ast.AST | None]:
    return [statement.value for statement in own_nodes(definition, ast.Return)]


def name_of(node: ast.AST) -> str:
    """The x of x, or of anything.x; else empty."""
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def string_constant(node: ast.AST) -> str | None:
    is_string = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return getattr(node, "value", None) if is_string else None


def method_call(node: ast.AST, parents: Parents) -> tuple[str, ast.Call] | None:
    """The name and the call, if the node is the x of x.name(...)."""
    attribute = parents.get(node)
    call = parents.get(attribute) if attribute else None
    if isinstance(attribute, ast.Attribute) and isinstance(call, ast.Call):
        return (attribute.attr, call) if call.func is attribute else None
    return None


def calling_function(node: ast.AST, parents: Parents) -> str | None:
    """The name f, if the node is the x of f(x)."""
    call = parents.get(node)
    if isinstance(call, ast.Call) and call.args == [node] and not call.keywords:
        return call.func.id if isinstance(call.func, ast.Name) else None
    return None


def membership_test(node: ast.AST, parents: Parents) -> ast.Compare | None:
    """The test, if the node is the x of "item in x"."""
    test = parents.get(node)
    if isinstance(test, ast.Compare) and test.comparators == [node]:
        return test if isinstance(test.ops[0], (ast.In, ast.NotIn)) else None
    return None


@lru_cache(maxsize=64)
def bound_names(tree: ast.AST) -> frozenset[str]:
    """Every name that anything inside the tree assigns, other than its own parameters."""
    own = ast.walk(tree.args) if isinstance(tree, ast.FunctionDef) else ()
    skipped = {tree, *own}
    names = set()
    for node in ast.walk(tree):
        if node in skipped:
            continue
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        for field in ("arg", "name", "asname", "rest"):
            if not isinstance(node, ast.keyword):
                names.add(getattr(node, field, None) or "")
    return frozenset(names)
