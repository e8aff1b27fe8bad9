"""The dirty tables that scripts run over: those of the processors' examples, and more."""

from __future__ import annotations

from random import Random

from . import corpus
from .session import literal

_FLOATS = ["NaN", "Infinity", "-Infinity", "48.85", *map(repr, corpus.FLOATS)]
_DAYS = ["2024-02-29", "2024-03-31", "infinity", "-infinity", "4713-01-01 BC", "0001-01-01"]
_TIMES = [*_DAYS, "2024-03-31 02:30:00.123456", "294276-12-31 23:59:59"]

VALUES: dict[str, list[str]] = {
    "smallint": ["0", "1", "-32768", "32767"],
    "integer": [*map(str, corpus.INTEGERS)],
    "bigint": [*map(str, corpus.BIG_INTEGERS)],
    "real": ["NaN", "-Infinity", "0.1", "3.4e38", "1e-45"],
    "double precision": _FLOATS,
    "numeric": [*_FLOATS, "1e1000", "1e-1000", "0.10"],
    "numeric(6,2)": ["NaN", "9999.99", "-0.01", "0"],
    "boolean": ["true", "false"],
    "date": [*_DAYS, "5874897-12-31"],
    "timestamp without time zone": _TIMES,
    "timestamp with time zone": _TIMES,
    "interval": ["1 day", "-178000000 years"],
    "character(4)": ["", "12", "é"],
    "character varying(8)": ["", " 1 ", "a,b"],
    "bytea": ["", "\\x00ff"],
    "inet": ["192.0.2.1/24", "::1"],
    "point": ["(2,48)", "(NaN,Infinity)"],
    "jsonb": ['{"a": [1, null]}', "[2, 1e400]", '"x"', "null"],
    "json": ['{"a": 1, "a": "\\u0000"}', "[1]"],
    "text[]": ["{}", "{a,NULL}", "{a,b,a,c}", "{{a,b},{c,d}}", "[5:6]={x,y}", '{"",""}'],
    "integer[]": ["{}", "{3,NULL,1}", "{{1},{2}}"],
    "date[]": ["{}", "{2024-03-01,2024-01-01,NULL}", "{-infinity,infinity}"],
    "positive": ["1", "2147483647"],
}

_TEXTS = {
    "name city country email url query ip agent tags note": corpus.WORDS,
    "amount": corpus.NUMBERS,
    "ordered": corpus.DATES,
    "items details": corpus.JSON_TEXTS,
    "point": corpus.GEOMETRIES,
}
_TYPED = {
    "qty": "integer",
    "price": "double precision",
    "lat": "double precision",
    "lon": "double precision",
    "paid": "boolean",
    "day": "date",
    "shipped": "timestamp with time zone",
    **{f"c{number}": name for number, name in enumerate(VALUES)},
}

_COLUMNS = {
    **{name: ("text", texts) for names, texts in _TEXTS.items() for name in names.split()},
    **{name: (type_name, VALUES[type_name]) for name, type_name in _TYPED.items()},
}

COLUMNS = ["id", *_COLUMNS]
_ROWS = 30


def _cell(random: Random, type_name: str, values: list[str]) -> str:
    if random.random() < 0.1:
        return "NULL"
    if type_name != "text":
        return literal(random.choice(values))
    return literal(corpus.sample(random, random.choice((values, corpus.CELLS)), 0.3)[:500])


def create(random: Random) -> str:
    columns = ", ".join(f"{name} {column[0]}" for name, column in _COLUMNS.items())
    rows = ", ".join(
        f"({number}, {', '.join(_cell(random, *column) for column in _COLUMNS.values())})"
        for number in range(_ROWS)
    )
    return f"""
        CREATE DOMAIN positive AS integer CHECK (VALUE > 0);
        CREATE TABLE orders (id int PRIMARY KEY, {columns});
        INSERT INTO orders VALUES {rows};
        CREATE TABLE cities AS SELECT *, qty AS population FROM orders WHERE id % 3 = 0;
        INSERT INTO prepare.currency_rates
        VALUES ('USD', '2024-01-01', 1.1), ('JPY', '2024-01-01', 1e30);
        INSERT INTO prepare.ip_locations VALUES ('192.0.2.0', '192.0.2.255', 'EU', 'FR');
        INSERT INTO prepare.meanings VALUES ('region', 'VALUES_MAPPING', 'FR', 'Europe')
    """
