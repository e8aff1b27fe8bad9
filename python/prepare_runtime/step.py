"""What all kinds of step share: the columns of one execution, and its replies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import plpy

from . import cells, failure, wire
from .failure import DATA_EXCEPTION, StepError
from .program import Program
from .supervision import CANCELS, printable

# A column of a reply, and what discovery reports about it
Encoded = tuple[wire.Column, dict[str, Any]]


class Input(NamedTuple):
    name: str
    kind: str


class Output(NamedTuple):
    name: str
    kind: str
    keeps_type: bool  # it replaces an input of the same type, in the same row


def is_from_code(error: Exception) -> bool:
    return not isinstance(error, (StepError, *CANCELS))


class Step:
    """One execution. In discovery it finds its outputs, and sends them as text."""

    takes_frames = True

    def __init__(
        self, program: Program, settings: Mapping[str, Any], layout: Mapping[str, Any]
    ) -> None:
        self.program = program
        self.settings = settings
        self.number: int = layout["step"]
        self.inputs = [Input(*column) for column in layout["inputs"]]
        self.names = [column.name for column in self.inputs]
        self.kinds = dict(layout["inputs"])
        self.is_discovery: bool = layout["discover"]
        self.outputs = [self._output(*column) for column in layout["outputs"]]
        self.table_columns: list[str] = layout["columns"]
        self.records_errors: bool = layout["records_errors"]
        self.is_tolerant = bool(settings.get("tolerant"))
        self.style_hint: str | None = None
        self._has_warned = self.is_discovery or self.records_errors

    def _output(self, name: str, kind: str, keeps_type: bool) -> Output:
        # Whole numbers that came from text go back without the ".0" that pandas may add.
        if kind == "text" and self.takes_frames and self.kinds.get(name) == "integer":
            kind = "integer"
        return Output(name, kind, keeps_type)

    def feed(self, batch: wire.Message) -> Iterator[bytes]:
        raise NotImplementedError

    def add_table(self, table: wire.Message) -> None:
        raise ValueError("this step takes no other inputs")

    def finish(self) -> Iterator[bytes]:
        return iter(())

    def explain(self, error: BaseException) -> StepError:
        if isinstance(error, CANCELS):
            raise error
        return failure.explain(
            error, self.program.sources, self.table_columns, self.style_hint
        )

    def tolerates(self, error: Exception) -> bool:
        return self.is_tolerant and is_from_code(error)

    def absorb(self, error: Exception) -> str:
        """The message to record for a row's error, in a step that goes on."""
        if not self._has_warned:
            self._has_warned = True
            plpy.warning(
                printable(f"step {self.number} {self.explain(error).message}"),
                hint="It goes on, as stopOnError is false. "
                "Set errorColumn to see every error.",
            )
        return printable(failure.summary(error))

    def output_columns(self, returned: Iterable[str]) -> list[Output]:
        if not self.is_discovery:
            return self.outputs

        # An output named like an input is written as that input would be.
        return [Output(name, self.kinds.get(name, "text"), False) for name in returned]

    def refuse_new_column(self, name: str, values: Iterable[Any]) -> None:
        for text in filter(None, map(cells.cell_text, values)):
            raise StepError(
                f'returned a value for "{name}", which is not one of its columns: '
                f'"{text[:200]}"',
                DATA_EXCEPTION,
                detail="The columns were found from a sample when the recipe was compiled.",
                hint='Add the column to the step\'s "outputColumns", or call '
                "prepare.refresh() if the first rows now have it.",
            )

    def encode(
        self, output: Output, values: Sequence[Any], original: Sequence[Any] | None
    ) -> Encoded:
        """The original is the text of the input of that name, row for row."""
        if output.keeps_type and is_same(values, original):
            return wire.Column(wire.UNCHANGED), {}

        encode = cells.encode_text if self.is_discovery else cells.encode
        column = encode(values, output.kind, output.name)

        # Not every type can be read back from its cell's text, nor need it be.
        if original and output.kind != "text" and (output.keeps_type or self.is_discovery):
            states = [
                wire.IS_UNCHANGED if type(new) is str and new == old else new is None
                for new, old in zip(values, original)
            ]
            column = column._replace(mask=bytes(states))

        if not self.is_discovery:
            return column, {}
        return column, {"name": output.name, "hint": cells.type_hint(values)}

    def reply(
        self,
        rows: int,
        encoded: Sequence[Encoded],
        errors: Mapping[int, str],
        parents: Sequence[int] | None = None,
    ) -> bytes:
        columns = [column for column, _ in encoded]
        if self.is_discovery:
            return wire.pack(wire.ROWS, rows, [found for _, found in encoded], columns)

        if self.records_errors:
            messages = [""] * rows
            for row, message in errors.items():
                messages[row] = message
            columns.append(cells.encode_text(messages, "text", "error"))
        if parents is not None:
            columns.append(wire.numbers(wire.INTEGERS, parents))
        return wire.pack(wire.ROWS, rows, None, columns)


def is_same(values: Sequence[Any], original: Sequence[Any] | None) -> bool:
    try:
        return original is not None and list(values) == original
    except (ValueError, TypeError):
        # An array or pd.NA among the values compares to neither true nor false.
        return False
