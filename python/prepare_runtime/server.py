"""Answers the server's requests, and keeps the executions that are under way."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from . import failure, wire
from .analysis import Analysis
from .failure import STEP_FILE, UNDEFINED_OBJECT, StepError
from .plain import PlainStep
from .program import Program
from .purity import find_variation
from .step import Step
from .supervision import Interrupted, supervised

Settings = Mapping[str, Any]

_executions: dict[int, Step] = {}


def _read_code(settings: Settings) -> str:
    if "file" not in settings:
        return str(settings["code"])

    import tokenize

    try:
        with tokenize.open(settings["file"]) as file:
            return file.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        raise StepError(f"could not read its file: {error}", UNDEFINED_OBJECT) from None


def _analyze(program: Program, settings: Settings, columns: list[str]) -> Analysis:
    if settings["vectorize"]:
        from .vectorized import count_columns_with_len

        count_columns_with_len(program)
    program.run()
    return Analysis(program, settings, columns)


def _describe(program: Program, settings: Settings, columns: list[str]) -> dict[str, Any]:
    if settings["mode"] != "script":
        return _analyze(program, settings, columns).describe()
    program.source(STEP_FILE)
    return {"state": "is a whole script", "varies": find_variation(program)}


def _open(program: Program, settings: Settings, layout: Mapping[str, Any]) -> Step:
    if settings["mode"] == "script":
        from .script import ScriptStep

        return ScriptStep(program, settings, layout)

    step_type: Any = PlainStep
    if settings["vectorize"]:
        from .vectorized import VectorizedStep

        step_type = VectorizedStep

    step = step_type(program, settings, layout)
    step.start(_analyze(program, settings, step.names))
    started: Step = step
    return started


def _answer(
    request: wire.Message, settings: Settings, libraries: Mapping[str, str]
) -> Iterator[bytes]:
    if request.kind in (wire.DESCRIBE, wire.OPEN):
        # A query that fails never closes its executions.
        for abandoned in request.meta["abandoned"]:
            _executions.pop(abandoned, None)

        program = Program(_read_code(settings), libraries)
        try:
            if request.kind == wire.OPEN:
                _executions[request.execution] = _open(program, settings, request.meta)
            else:
                description = _describe(program, settings, request.meta["columns"])
                yield wire.pack(wire.DESCRIBE, meta=description)
        except (Interrupted, GeneratorExit):
            raise
        except BaseException as error:
            raise failure.explain(error, program.sources) from None
        return

    step = _executions[request.execution]
    try:
        if request.kind == wire.ROWS:
            yield from step.feed(request)
        elif request.kind == wire.TABLE:
            step.add_table(request)
        elif request.kind == wire.FINISH:
            yield from step.finish()
        elif request.kind == wire.CLOSE:
            # Its functions refer back to a module, so it would wait for the collector.
            for module in _executions.pop(request.execution).program.modules.values():
                vars(module).clear()
    except (Interrupted, GeneratorExit):
        raise
    except BaseException as error:
        raise step.explain(error) from None


def _is_compiling(request: wire.Message) -> bool:
    """What code prints while the compiler tries it out is of no use to anyone."""
    if request.kind in (wire.DESCRIBE, wire.OPEN):
        return bool(request.meta["discover"])
    return _executions[request.execution].is_discovery


def serve(
    batch: bytes, settings: Settings, libraries: Mapping[str, str]
) -> Iterator[bytes]:
    """Yields the replies to one request. A failure is a reply too."""
    request = wire.unpack(batch)
    is_quiet = _is_compiling(request)
    replies = _answer(request, settings, libraries)

    while True:
        try:
            with supervised(is_quiet):
                reply = next(replies, None)
        except Interrupted:
            reply = wire.pack(wire.FAILURE, meta={"interrupted": True})
        except StepError as error:
            reply = wire.pack(wire.FAILURE, meta=vars(error))
        if reply is None:
            return
        yield reply
