"""Answers the server's requests, and keeps the executions that are under way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextvars import Context
from typing import Any

from . import failure, wire
from .analysis import Analysis
from .failure import UNDEFINED_OBJECT, StepError
from .plain import PlainStep
from .program import Program
from .purity import find_variation
from .step import Step
from .supervision import CANCELS, supervised

Settings = Mapping[str, Any]


def _read_code(settings: Settings) -> str:
    if "file" not in settings:
        return str(settings["code"])

    import tokenize

    try:
        with tokenize.open(settings["file"]) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise StepError(f"could not read its file: {error}", UNDEFINED_OBJECT) from None


def _describe(program: Program, settings: Settings, columns: list[str]) -> dict[str, Any]:
    if settings["mode"] == "script":
        return {"varies": find_variation(program)}
    return Analysis(program, settings, columns).describe()


def _step_type(settings: Settings) -> type[Step]:
    """Only the steps that need pandas import it."""
    if settings["mode"] == "script":
        from .script import ScriptStep

        return ScriptStep
    if settings["vectorize"]:
        from .vectorized import VectorizedStep

        return VectorizedStep
    return PlainStep


class _Execution:
    def __init__(self, is_compiling: bool) -> None:
        # What code prints while the compiler tries it out is of no use to anyone.
        self.is_quiet = is_compiling
        # Holds such settings as decimal's precision, which must not reach other steps.
        self.context = Context()
        self.program: Program | None = None
        self.step: Step | None = None

    def start(
        self, request: wire.Message, settings: Settings, libraries: Mapping[str, str]
    ) -> Iterator[bytes]:
        self.program = program = Program(_read_code(settings), libraries)
        if request.kind == wire.OPEN:
            self.step = _step_type(settings)(program, settings, request.meta)
        else:
            description = _describe(program, settings, request.meta["columns"])
            yield wire.pack(wire.DESCRIBE, meta=description)

    def answer(self, request: wire.Message) -> Iterator[bytes]:
        if self.step is None:
            raise ValueError("the step is not open")
        if request.kind == wire.ROWS:
            yield from self.step.feed(request)
        elif request.kind == wire.TABLE:
            self.step.add_table(request)
        elif request.kind == wire.FINISH:
            yield from self.step.finish()

    def describe_failure(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, CANCELS):
            return {"interrupted": True}
        if self.step:
            return vars(self.step.explain(error))
        return vars(failure.explain(error, self.program.sources if self.program else {}))


_executions: dict[int, _Execution] = {}


def _close(number: int) -> None:
    execution = _executions.pop(number, None)
    if execution and execution.program:
        execution.program.clear()


def serve(
    batch: bytes, settings: Settings, libraries: Mapping[str, str]
) -> Iterator[bytes]:
    """Yields the replies to one request. A failure is a reply too, and the last."""
    request = wire.unpack(batch)
    if request.kind == wire.CLOSE:
        _close(request.execution)
        return

    if request.kind in (wire.DESCRIBE, wire.OPEN):
        # A query that fails elsewhere never closes its executions.
        for abandoned in request.meta["abandoned"]:
            _close(abandoned)
        execution = _Execution(request.meta["discover"])
        replies = execution.start(request, settings, libraries)
        if request.kind == wire.OPEN:
            _executions[request.execution] = execution
    else:
        execution = _executions[request.execution]
        replies = execution.answer(request)

    while True:
        try:
            with supervised(execution.is_quiet):
                reply = execution.context.run(lambda: next(replies, None))
        except BaseException as error:
            reply = wire.pack(wire.FAILURE, meta=execution.describe_failure(error))
            _close(request.execution)
        if reply is None:
            return
        yield reply
