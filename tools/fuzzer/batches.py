"""Python steps whose arguments, requests or replies are not what they should be."""

from __future__ import annotations

import json
import struct
from random import Random
from typing import Any

from . import corpus, tables
from .calls import Calls
from .session import literal

# The stand-in answers each batch with the replies that a setting holds.
SETUP = """
SELECT prepare.create_recipe('recipe', 'cities',
    prepare.python('cell', 'def process(row): return repr(row)', 'out0'));
SELECT prepare.create_recipe('frames', 'cities', prepare.step('PythonScript',
    '{"code": "df = df[[]].assign(out0 = 1)"}'));
SELECT prepare.create_recipe('series', 'cities', prepare.python('row',
    'def process(rows): return rows', vectorize => true));
SELECT prepare.create_recipe('twice', 'cities', prepare.python('rows',
    'def process(row): return [row, {"out0": 1}]'));
CREATE FUNCTION stand_in(batch bytea) RETURNS SETOF bytea LANGUAGE plpython3u AS $$
    replies = plpy.execute("SHOW fuzz.replies")[0]["fuzz.replies"].split()
    return map(bytes.fromhex, replies if batch[:1] in b"RF" else [])
$$
"""

_TYPES = ["text"] * 8 + list(tables.VALUES)

# The mode of each step, and whether it takes frames
_STEPS = {
    "recipe__step1": ("cell", False),
    "frames__step1": ("script", True),
    "series__step1": ("row", True),
    "twice__step1": ("rows", False),
}


def _column(random: Random, rows: int) -> bytes:
    encoding = random.choice("tttqqqd=")
    if encoding == "t":
        data = "\0".join(corpus.sample(random, corpus.CELLS) for _ in range(rows)).encode()
    elif encoding == "q":
        data = struct.pack(
            f"={rows}q", *random.choices([0] * 20 + corpus.BIG_INTEGERS, k=rows)
        )
    elif encoding == "d":
        data = struct.pack(f"={rows}d", *random.choices(corpus.FLOATS, k=rows))
    else:
        data = b""
    mask = bytes(random.choices((0, 0, 0, 1, 2, 255), k=rows * (random.random() < 0.3)))
    return struct.pack("=c?I", encoding.encode(), bool(mask), len(data)) + mask + data


def _message(random: Random, kind: str, meta: Any, columns: int) -> bytes:
    rows = random.choice((1, 1, 1, 1, 0, 2, 5))
    claimed = rows if random.random() < 0.9 else random.choice(corpus.INTEGERS)
    text = b"" if meta is None else json.dumps(meta).encode()
    message = bytearray(struct.pack("=cQiI", kind.encode(), 1, claimed, len(text)) + text)
    for _ in range(columns):
        message += _column(random, rows)
    while random.random() < 0.2:
        start = random.randrange(1, len(message) + 1)
        message[start : start + random.choice((1, 1, 4, 99))] = random.randbytes(
            random.choice((0, 1, 1, 4))
        )
    return bytes(message)


def _apply(random: Random, calls: Calls, function: str, damage: float) -> tuple[str, int]:
    """A query that calls apply(), and the number of columns that it expects in a reply."""
    mode, frames = _STEPS.get(function) or random.choice(list(_STEPS.values()))
    if random.random() < 0.2:
        mode, frames = random.choice(list(_STEPS.values()))[0], random.random() < 0.5
    cells = random.sample(tables.COLUMNS, random.randint(0, 3))
    outputs = [
        random.choice([f"out{n}", *cells]) for n in range(random.choice((1, 1, 0, 3)))
    ]
    types = [random.choice(_TYPES) for _ in outputs] + ["bigint"] * (
        mode in ("rows", "script")
    )
    signature: dict[str, Any] = {
        "step": 1,
        "mode": mode,
        "frames": frames,
        "in": cells,
        "out": outputs,
        "declared": outputs[: random.randint(0, 3)],
        random.choice(("integers", "floats")): cells[:1],
    }
    arguments = list(cells)
    while random.random() < damage:
        key = random.choice(
            [*signature, "keys", "others", "batch", "fanout", "errors", "whole"]
        )
        signature[key] = random.choice(
            ([], ["id"], [["a", "b"]], [[]], ["x"] * 60, True, *corpus.INTEGERS[-4:], 0)
        )
        extra = random.choice(
            (
                calls.argument(random, '"any"'),
                "ARRAY[ROW(1, 2), ROW(3, 'x'), NULL]",
                "cities",
            )
        )
        arguments += [extra] * random.randint(0, 1)

    nulls = ", ".join(f"NULL::{name}" for name in types)
    result = nulls if len(types) == 1 else f"ROW({nulls})"
    arguments[:0] = (
        result,
        f"'{function}(bytea)'",
        literal(json.dumps(signature)) + "::text",
    )
    call = f"prepare.{random.choice(('apply', 'apply_in_order'))}({', '.join(arguments)})"
    if len(types) != 1 and random.random() < 0.5:
        call = (
            f"prepare.field({call}, {random.randint(0, 3)}, NULL::{random.choice(_TYPES)})"
        )
    # A second set-returning call takes the step out of the batching node.
    beside = random.choice(("", "", "", ", id", ", name", ", generate_series(1, 2)"))
    query = f"SELECT {call}{beside} FROM cities WHERE id < {random.choice((1, 1, 9))}"
    return query, len(outputs) + (mode == "rows" and not signature["frames"])


def arguments(random: Random, calls: Calls) -> str:
    return _apply(random, calls, random.choice(list(_STEPS)), 0.4)[0]


def replies(random: Random, calls: Calls) -> tuple[str, str]:
    """A statement that loads the stand-in with replies, and a query that gets them."""
    query, columns = _apply(random, calls, "stand_in", 0.1)
    failure = {
        "sqlstate": "38000",
        "message": "m",
        "detail": "d",
        "row": random.randint(-1, 2),
    }
    messages = [
        _message(random, "R", None, columns)
        if random.random() < 0.9
        else _message(random, random.choice("EED"), random.choice((failure, [], None)), 0)
        for _ in range(random.choice((1, 1, 1, 0, 2)))
    ]
    return f"SET LOCAL fuzz.replies = '{' '.join(m.hex() for m in messages)}'", query


def requests(random: Random) -> str:
    """Anyone may call the function of a step."""
    kinds = ("text", "integer", "float", "date", "boolean", "x")
    inputs = [[corpus.sample(random, corpus.WORDS), random.choice(kinds)] for _ in range(2)]
    layout = {
        "step": 1,
        "abandoned": [],
        "discover": random.random() < 0.5,
        "records_errors": random.random() < 0.5,
        "columns": [name for name, _ in inputs],
        "inputs": inputs,
        "outputs": [["out0", random.choice(kinds), random.random() < 0.5]],
    }
    messages = [_message(random, "O", layout, 0)]
    messages += [_message(random, kind, None, 2) for kind in random.choices("RRRTFCD", k=2)]
    rows = ", ".join(f"('\\x{message.hex()}'::bytea)" for message in messages)
    return f"SELECT {random.choice(list(_STEPS))}(column1) FROM (VALUES {rows}) AS r"
