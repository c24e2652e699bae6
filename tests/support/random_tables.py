"""Seeded SQL that fills a server with tables of every type. Each maker gives a column's type and a
function that draws a literal for it."""

import struct

AWKWARD = [
    *"'\"\\\n\t\0\x1a\x01 ,;<%_`aZ0",
    *"\\N|NULL|\r\n|  |),(|-- |/*|*/|&amp;|]]>|plain words".split("|"),
]
# The second byte of 表, ソ, 乗 and 功 is a backslash in their sets.
LETTERS = {
    "utf8mb4": "éß€東🙂\u2028\ufeff",
    "utf8mb3": "éж東",
    "latin1": "éÿ€œ\x81",
    "latin2": "łőž",
    "cp1251": "жЁя",
    "greek": "αΩ",
    "ascii": "~",
    "sjis": "表ソｱ",
    "cp932": "表①",
    "ujis": "東ｱ丂",
    "gbk": "乗中",
    "big5": "功中",
    "euckr": "한글",
    "ucs2": "é東",
    "utf16": "é🙂",
    "utf32": "é🙂",
}


def quoted(text):
    return f"_utf8mb4 x'{text.encode().hex()}'"


def integer(rng):
    name, bits = rng.choice(
        [("tinyint", 8), ("smallint", 16), ("mediumint", 24), ("int", 32), ("bigint", 64)]
    )
    sign = rng.choice(["", "", " unsigned", " zerofill"])
    low = 0 if sign else -(2 ** (bits - 1))
    high = low + 2**bits - 1
    return name + sign, lambda: rng.choice([low, high, 0, rng.randint(low, high) >> rng.randrange(bits)])


def bit(rng):
    bits = rng.choice([1, 7, 8, 9, 33, 63, 64])
    return f"bit({bits})", lambda: rng.choice([rng.getrandbits(bits), *(c % 2**bits for c in b"\0\n\t\\'1")])


def decimal(rng):
    precision = rng.choice([rng.randint(1, 20), rng.randint(18, 65)])
    scale = rng.randint(0, min(precision, 30))

    def draw():
        digits = rng.choice([10**precision - 1, rng.randrange(10 ** rng.randint(0, precision))])
        return f"{rng.choice('+-')}{digits // 10**scale}.{digits % 10**scale:0{scale}}"

    return f"decimal({precision},{scale})", draw


def real(rng):
    def any_double():
        return struct.unpack("d", struct.pack("Q", rng.randrange(0x7FF << 52)))[0]

    def typed():
        return round(rng.uniform(-999, 999), rng.randrange(5))

    return rng.choice(
        [
            ("double", lambda: f"{rng.choice([any_double, typed])():.17e}"),
            ("double(9,3)", typed),
            ("float", lambda: typed() * 10.0 ** rng.randint(-30, 30)),
        ]
    )


def temporal(rng):
    scale = rng.randint(0, 6)

    def date(first, last):
        return f"{rng.randint(first, last):04}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"

    def odd_date():
        return rng.choice(
            [date(1, 9999)] * 8 + ["0000-00-00", "2019-00-15", "2019-02-30", "0000-01-01", "2000-02-29"]
        )

    def clock(hours):
        return "{:02}:{:02}:{:02}.{:06}".format(*map(rng.randrange, (hours + 1, 60, 60, 10**6)))

    return rng.choice(
        [
            ("date", lambda: f"'{odd_date()}'"),
            (f"datetime({scale})", lambda: f"'{odd_date()} {clock(23)}'"),
            (f"timestamp({scale})", lambda: f"'{date(1971, 2037)} {clock(23)}'"),
            (f"time({scale})", lambda: f"'{rng.choice(['', '-'])}{clock(rng.choice([0, 23, 837]))}'"),
            ("year", lambda: rng.choice([0, rng.randint(1901, 2155)])),
        ]
    )


def text(rng):
    charset = rng.choice(list(LETTERS))
    name, length = rng.choice([("char(12)", 12), ("varchar(90)", 90), ("text", 900)])
    pieces = AWKWARD + list(LETTERS[charset]) * 4
    return f"{name} character set {charset}", lambda: quoted(
        "".join(rng.choices(pieces, k=rng.choice([0, 1, 3, 80])))[:length]
    )


def labelled(rng):
    labels = rng.sample(["'a'", "'it''s'", "'1'", "'é'", "'b\\\\c'", "'x y'", "'(\")'", "'NULL'"], 4)
    kind, choices = rng.choice([("enum", 5), ("set", 16)])
    return (
        f"{kind}({','.join(labels)}) character set {rng.choice(['utf8mb4', 'latin1'])}",
        lambda: rng.randrange(choices),
    )


def binary(rng):
    name, length = rng.choice([("binary(5)", 5), ("varbinary(40)", 40), ("blob", 600)])

    def draw():
        drawn = rng.choice([rng.randbytes(rng.randint(0, length)), rng.choice(AWKWARD).encode()])
        return f"x'{drawn[:length].hex()}'"

    return name, draw


def special(rng):
    shapes = [
        "POINT(# #)",
        "LINESTRING(# #,# #)",
        "POLYGON((0 0,# #,# #,0 0))",
        "MULTIPOINT(# #,# #)",
        "MULTIPOLYGON(((0 0,# #,# #,0 0)))",
        "GEOMETRYCOLLECTION(POINT(# #),MULTILINESTRING((# #,# #)))",
    ]

    def geometry():
        wkt = "".join(
            str(round(rng.uniform(-90, 90), rng.randrange(16))) if c == "#" else c for c in rng.choice(shapes)
        )
        return f"ST_GeomFromText('{wkt}', {rng.choice([0, 4326])})"

    return rng.choice(
        [
            ("geometry", geometry),
            ("json", lambda: f"JSON_OBJECT('k', {quoted(rng.choice(AWKWARD))}, 'n', {rng.random()})"),
            (
                "uuid",
                lambda: f"'{rng.getrandbits(48):012x}4{rng.getrandbits(12):03x}a{rng.getrandbits(60):015x}'",
            ),
            ("inet4", lambda: f"x'{rng.randbytes(4).hex()}'"),
            ("inet6", lambda: f"x'{rng.randbytes(16).hex()}'"),
        ]
    )


MAKERS = (integer, bit, decimal, real, temporal, temporal, text, text, labelled, binary, special)


def random_table(rng, name):
    columns = [(*rng.choice(MAKERS)(rng), rng.random() < 0.6) for _ in range(rng.randint(1, 14))]
    definitions = (
        f"`c {i}` {kind} {'NULL' if nullable else 'NOT NULL'}"
        for i, (kind, _, nullable) in enumerate(columns)
    )
    rows = [
        ", ".join("NULL" if nullable and rng.random() < 0.2 else str(draw()) for _, draw, nullable in columns)
        for _ in range(rng.choice([0, 1, 30, 30, 30]))
    ]
    options = f"ENGINE=MyISAM CHARSET={rng.choice(['utf8mb4', 'utf8mb3', 'latin1'])}"
    inserts = "".join(f"INSERT INTO {name} VALUES ({row});\n" for row in rows)
    return f"CREATE TABLE {name} ({', '.join(definitions)}) {options};\n{inserts}"
