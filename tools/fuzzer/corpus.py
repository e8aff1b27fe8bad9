"""Valid texts of each language that the extension parses, and ways to damage them."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

INTEGERS = [0, 1, -1, 2, 3, 7, 10, 64, 255, 1000, -1000, 2**31 - 1, -(2**31)]
BIG_INTEGERS = [*INTEGERS, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), 1700000000000]
FLOATS = [0.5, -0.0, -2.5, 1e-320, 1e15, 1e19, -1e308, 1.7976931348623157e308]

# fmt: off
NUMBERS = [
    "0", "-0", "007", "12", "-3.50", "1e5", "1e999", "1e-999", "1,200.50", "1 234,5",
    "1.234.567,8", "9223372036854775808", "-9223372036854775808", "NaN", "Infinity",
    "$12.5k", "12 €", "(5)", "0x1F", "1e2147483647", ".", "9" * 400, "2.5 kg", "١٢",
]
DATES = [
    "2024-02-29", "2024-07-08T10:00:00.123Z", "2024-07-08 10:00:00+05:30", "05/07/2024",
    "Mon, 8 Jul 2024 10:00 GMT", "8 février 24", "0000-00-00", "-4713-11-24", "2024-W27-5",
    "294276-12-31 23:59:59", "5874897-12-31", "2024-03-31 02:30 Europe/Paris", "20240708",
]
DATE_PATTERNS = [
    "yyyy-MM-dd", "yyyy-MM-dd'T'HH:mm:ss.SSSZZ", "dd/MM/yy", "EEE, d MMM yyyy HH:mm z",
    "d MMMM yy", "xxxx-'W'ww-e", "yyyyMMdd", "G C YYYY DDD", "hh:mm a KK kk ZZZ", "''",
    "yyyy-MM-dd HH:mm ZZZ", "yyyy-MM-dd HH:mm:ssXXX", "yyyyyyyyyyyy SSSSSSSSSSSS",
]
ZONES = ["UTC", "Europe/Paris", "Pacific/Apia", "+18:00", "-0330", "EST", "Etc/GMT+12"]
REGEXES = [
    r"(\d+)", r"(?<name>[a-z]+)\s*\k<name>", r"[\w-.&&[^a-c]]+", r"\p{Punct}|\P{IsLatin}",
    r"(?i)\Qa.b\E\u00e9\x{1F600}\0101\cA", r"(?<=a{1,3}|b?)c(?!d)", r"(a*)*b", r"\b|$|^",
    r"(?x) a # note", r"[^[a-z][0-9]&&[\p{L}]]", r"(?U)\w\R\h\X", r"a{2,}+(?>b|c)*?", "",
    r"\p{InGreek}\p{javaLowerCase}", r"(?s-i:.)\1\G\z", r"\ud83d\ude00", "%{WORD:a}%{INT}",
]
REPLACEMENTS = ["$1", "${name}", "\\$", "$0$0", "$99", "x", "\\"]
JSON_TEXTS = [
    '[3, 1.50, "a", null, [true]]', '{"size": "M", "box": {"kg": 2, "l": [1, {"a": 2}]}}',
    '{"a": 1, "a": 2, "": {}}', '"\\ud83d\\ude00\\u0000"', '["\\ud800"]', "[1e999999]",
    "[]", "[" * 200 + "]" * 200, '[{"a": 1}, {"a": "x"}]', "null",
]
JSON_PATHS = [
    "$.box.kg", "$..a", "$[*]", "$[-1]", "$[0:9:2]", "$[0,1]", "$['a','size']", "box.l[1]",
    "$[?(@.a > 1 && @.a != 'x' || !(@.b))]", "$..[?(@.a =~ /x.*/i)]", "$.length()",
    "$[?(@.a in [1, 2])].a", "$..*..*", "$[?(@ == $[0])]",
]
GEOMETRIES = [
    "POINT(2.35 48.85)", "POINT Z (180 -90 1)", "SRID=4326;LINESTRING(0 0, 1 1, 1e15 0)",
    "POLYGON((0 0, 4 0, 4 4, 0 0), (1 1, 2 1, 2 2, 1 1))", "MULTIPOINT((0 0), EMPTY, 1 1)",
    "GEOMETRYCOLLECTION(POINT EMPTY, MULTIPOLYGON(((0 0, 1 0, 1 1, 0 0))))", "48.85,2.35",
    '{"type": "Point", "coordinates": [2, 48]}',
    "0101000000000000000000F03F0000000000000040",
    '{"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[0,0],[1,1]]}}',
]
WORDS = [
    "", " ", " Zoé Martin ", "Paris", "FR", "true", "a,b,,c", "İß ǅ ﬃ ΑΣ",
    "😀e\u0301\u200d",
    "中文。Next one. Third", "a\r\nb\tc", "it's \\ \"q\" $$ */ -- $1 %s",
    "zoe@example.org", "https://u:p@example.org:80/a%2?b=1&c=%ff%00#x", "b=1&c=%C3%A9&b",
    "192.0.2.1", "2001:db8::1", "Mozilla/5.0 (X11; Linux) Firefox/128.0", "ab " * 200,
    "&#0;&#x110000;&amp;\\u0000\\ud800", "<p id=a class='b'>x<br><b>y</p>", "p > b, #a.b",
    "%5.2f %s %,d %2$s %tY", "\ufeffx\u00a0",
]
NAMES = [
    "day", "days", "month", "year", "week", "hour", "DAY", "MONTH", "YEAR", "SECOND", "EN",
    "FR", "RAW", "ROUND", "FLOOR", "PATTERN", "SUBSTRING", "FULL_STRING", "NORMALIZED",
    "LOWERCASE", "EXACT", "english", "french", "auto", "fr_FR", "ja", "Email", "Date",
    "first", "random", "all", "EPSG:3857", "EPSG:4326", ",", ".", "html", "url",
    "UTF-16", "MILES",
    "USD", "sum", "avg", "min", "lag", "count", "median", "stddev", "rank", "range", "rows",
    "int", "smallint", "numeric(4, 2)", "real", "date", "timestamp", "jsonb", "varchar(2)",
    "text[]", "boolean", "interval", "6 days",
]
# fmt: on

CELLS = [*NUMBERS, *DATES, *JSON_TEXTS, *GEOMETRIES, *WORDS]

_PIECES = [*"()[]{}<>'\"\\/$%&*+-.,:;=?@^|!# 019eE\né😀İ", "${x}", "9" * 20, "\\u", "(?"]


def mutate(random: Random, text: str, relatives: Sequence[str]) -> str:
    """Changes the text in a few places, at times with a part of one of its relatives."""
    for _ in range(random.choice((1, 1, 2, 4))):
        start = random.randint(0, len(text))
        end = min(len(text), start + random.choice((0, 1, 1, 2, 5, 1000)))
        other = random.choice(relatives)
        cut = random.randint(0, len(other))
        middle = random.choice(
            (
                "",
                random.choice(_PIECES),
                random.choice(_PIECES),
                text[start:end][:20] * random.choice((2, 3, 40, 1100)),
                other[cut : cut + random.randint(1, 12)],
                other,
            )
        )
        text = text[:start] + middle + text[end:]
    return text


def sample(random: Random, texts: Sequence[str], damage: float = 0.5) -> str:
    text = random.choice(texts)
    return mutate(random, text, texts) if random.random() < damage else text
