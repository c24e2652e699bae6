"""A table with a column of each type, as SQL and as the Python values that it must read back as."""

import datetime as dt
import random
from decimal import Decimal

from support.samples import table

LABELS = [f"label {i}" for i in range(300)]
TEXTS = [
    "",
    " ",
    "a,b",
    'say "hi"',
    "line\r\nbreak",
    "back\\slash",
    "\\.",
    "é😀\u2028",
    "\x01\x7f",
    "x" * 64 + ",",
]
FIRST, LAST = dt.datetime.min, dt.datetime.max
EPOCH = dt.datetime(1970, 1, 1, 0, 0, 1, tzinfo=dt.UTC)


def integers(bits, unsigned=False):
    low = 0 if unsigned else -(2 ** (bits - 1))
    return [low, low + 2**bits - 1, 0, 1], lambda rng: low + rng.getrandbits(bits)


def decimals(precision, scale):
    most = 10**precision - 1
    edges = [most, -most, 0, -1, *(n for n in (127, 128, -128, -129, 2**63, -(2**63) - 1) if abs(n) < most)]
    return [Decimal(f"{n}e-{scale}") for n in edges], lambda rng: Decimal(
        f"{rng.randint(-most, most)}e-{scale}"
    )


def choices(values):
    return values, lambda rng: rng.choice(values)


def moment(rng):
    return FIRST + dt.timedelta(microseconds=rng.randrange((LAST - FIRST) // dt.timedelta(microseconds=1)))


# Each column's MySQL type, its edge values, and a way to draw others.
COLUMNS = {
    "tiny": ("tinyint", *integers(8)),
    "tiny_unsigned": ("tinyint unsigned", *integers(8, unsigned=True)),
    "flag": ("tinyint(1)", *choices([0, 1])),
    "zero": ("tinyint", *choices([0])),
    "small": ("smallint", [0], lambda rng: rng.randrange(200)),
    "whole": ("int", *integers(32)),
    "whole_unsigned": ("int unsigned", *integers(32, unsigned=True)),
    "big": ("bigint", [-(2**63), 2**63 - 1, 2**53, 2**53 - 1, -(2**53)], integers(64)[1]),
    "negative": ("bigint", [-1], lambda rng: -1 - rng.getrandbits(24)),
    "big_unsigned": ("bigint unsigned", [Decimal(2**64 - 1)], lambda rng: Decimal(rng.getrandbits(32))),
    "truth": ("bit(1)", *choices([False, True])),
    "digit": ("decimal(1,0)", *decimals(1, 0)),
    "price": ("decimal(12,2)", [Decimal("0.00")], lambda rng: Decimal(rng.getrandbits(20)).scaleb(-2)),
    "d18": ("decimal(18,9)", *decimals(18, 9)),
    "d19": ("decimal(19,0)", *decimals(19, 0)),
    "d38": ("decimal(38,30)", *decimals(38, 30)),
    "d65": ("decimal(65,30)", *decimals(65, 30)),
    "ratio": ("double", [5e-324, 1.7976931348623157e308, -1e21, 0.1], lambda rng: rng.uniform(-90, 90)),
    "day": ("date", [FIRST.date(), LAST.date()], lambda rng: moment(rng).date()),
    "wall": ("datetime(6)", [FIRST, LAST], moment),
    "instant": ("timestamp", [EPOCH], lambda rng: EPOCH + dt.timedelta(seconds=rng.getrandbits(16))),
    "clock": ("time(6)", [dt.time.min, dt.time.max], lambda rng: moment(rng).time()),
    "words": ("varchar(80)", *choices(TEXTS)),
    "bytes": ("blob", [b"", b"\0", b"\xff" * 100], lambda rng: rng.randbytes(rng.randrange(40))),
    "size": ("enum('S','M','L,\"XL\"')", *choices(["S", "M", 'L,"XL"'])),
    "one_of_many": (f"enum({','.join(map(repr, LABELS))})", LABELS[-1:], choices(LABELS)[1]),
}
OPTIONS = ("--type", "time=TIME")


def literal(value):
    if value is None:
        return "NULL"
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
    if isinstance(value, dt.datetime):
        return f"'{value.replace(tzinfo=None)}'"
    if isinstance(value, dt.date | dt.time):
        return f"'{value}'"
    return f"{value:f}" if isinstance(value, Decimal) else repr(value + 0)


def dump_of(name, columns, rows):
    return table(name, columns, *(",".join(map(literal, row)) for row in rows))


def every_type(count):
    """The SQL of table `t`, and its rows. Each type comes as NOT NULL and as nullable."""
    rng = random.Random(count)
    definitions, columns = ["never int"], [[None] * count]
    for name, (kind, edges, draw) in COLUMNS.items():
        definitions += [f"{name} {kind} NOT NULL", f"{name}_or_null {kind} NULL"]
        columns.append((edges + [draw(rng) for _ in range(count)])[:count])
        columns.append([draw(rng) if rng.random() < 0.7 else None for _ in range(count)])
    rows = list(zip(*columns, strict=True))
    return dump_of("t", ", ".join(definitions), rows), rows
