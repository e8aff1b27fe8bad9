"""The index of a script's result: left-over row numbers, or labels that become columns."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import Any

import pandas as pd

from . import frames, syntax
from .program import Program
from .step import is_same

# These put values in an index, and may leave it without a name.
_LABELLING = {"from_dict", "set_axis", "value_counts"}


def _sets_labels(node: ast.AST) -> bool:
    if isinstance(node, ast.keyword) and node.arg == "index":
        is_flag = isinstance(node.value, ast.Constant)
        return not is_flag and syntax.name_of(node.value) != "index"
    if isinstance(node, ast.Attribute) and node.attr == "index":
        return isinstance(node.ctx, ast.Store)
    return syntax.name_of(node) in _LABELLING


def _are_set_by(program: Program) -> bool:
    """Does the code put values in an index, and leave them there?"""
    trees = [program.source(file).tree for file in program.sources]
    nodes = [node for tree in trees for node in syntax.parents_of(tree)]
    return any(map(_sets_labels, nodes)) and "reset_index" not in map(syntax.name_of, nodes)


def are_row_numbers(frame: Any, inputs: Collection[str], program: Program) -> bool:
    """Unnamed integers look alike whatever they mean, so the code has to tell."""
    index = frame.index
    if index.nlevels > 1 or index.name is not None:
        return False
    if index.dtype.kind != "i":
        return bool(index.empty)

    is_default = isinstance(index, pd.RangeIndex) and index.start == 0
    has_input_rows = len(inputs) > 1 and set(inputs) <= set(frame.columns)
    return is_default or has_input_rows or not _are_set_by(program)


def _is_same_column(level: Any, column: Any) -> bool:
    values = frames.to_values(frames.array_of(level))
    return is_same(values, frames.to_values(frames.array_of(column)))


def as_columns(frame: Any, outputs: Collection[str]) -> Any:
    """The frame with its index as columns. The outputs are those that the step has."""
    index = frame.index

    # A column with a level's name is a copy of the key, or something such as its count.
    names, copies = list(index.names), []
    for level, name in enumerate(index.names):
        if name is not None and name in frame.columns and frame[name].ndim == 1:
            names[level] = f"{name}_index"
            if names[level] not in outputs and _is_same_column(
                index.get_level_values(level), frame[name]
            ):
                copies.append(level)
    if len(copies) == index.nlevels:
        return frame
    frame = frame.rename_axis(names)
    return (frame.droplevel(copies) if copies else frame).reset_index()
