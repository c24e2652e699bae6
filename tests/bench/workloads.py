"""Seeded dumps for the benchmark. Each writer fills a file or folder with about `size` bytes.

To be quick, most repeat a block of 20 MB of rows with fresh ids, which is too far apart for dump2bq
to notice. ClickHouse's dictionaries would, so in the dumps that it is given every row is new.
"""

import itertools
import math
import random
import time
from dataclasses import dataclass

STATEMENT_BYTES = 1_046_528  # mysqldump's default --net-buffer-length
SQL_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\0": "\\0"})
TEXT_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\\t", "\n": "\\\n"})
XML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class Bare(str):
    """A value that SQL spells without quotes."""


class Draw(random.Random):
    def __init__(self, letters="eeeeetttaaaooiinnsshhrrdlcumwfgypbvk", lengths=(2, 9)):
        super().__init__(1)
        self.vocabulary = ["".join(self.choices(letters, k=self.randint(*lengths))) for _ in range(30_000)]
        self.vocabulary[40], self.vocabulary[90], self.vocabulary[150] = "it's", '"ok"', "café"
        # Zipf's law, so that text compresses about as prose does.
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, 30_001)))

    def words(self, least, most, joiner=" "):
        count = self.randint(least, most)
        return joiner.join(self.choices(self.vocabulary, cum_weights=self.weights, k=count))

    def maybe(self, chance, value):
        return value if self.random() < chance else None


def stamp(seconds):
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(1_500_000_000 + seconds))


def order(draw, n):
    made = n * 7 + draw.randrange(7)
    return (
        draw.randrange(2_000_000),
        draw.choice(["new", "paid", "paid", "shipped", "shipped", "shipped", "refunded"]),
        Bare(f"{draw.randrange(200_000) / 100:.2f}"),
        draw.randrange(1, 12),
        int(draw.random() < 0.1),
        draw.choice(["US", "US", "US", "DE", "FR", "GB", "IN", "BR", "JP", "CA"]),
        f"{draw.choice(draw.vocabulary[1000:1200])}{draw.randrange(9999)}@example.com",
        draw.maybe(0.4, draw.words(2, 12)),
        draw.maybe(0.8, draw.randrange(-89_000_000, 89_000_000) / 1e6),
        stamp(made),
        stamp(made + draw.randrange(86_400)),
        draw.maybe(0.7, stamp(made + 259_200)[:10]),
    )


def link(draw, n):
    return draw.choice([0, 0, 0, 0, 2, 4, 14]), draw.words(1, 3, "_"), draw.randrange(60_000_000)


def post(draw, n):
    body = "\r\n".join(f'<p class="body">{draw.words(20, 120)}</p>' for _ in range(draw.randint(1, 8)))
    return (
        draw.randrange(500),
        stamp(n * 600),
        draw.words(6, 6),
        body,
        f'{{"views": {draw.randrange(99_999)}}}',
    )


def wide(draw, n):
    return tuple(v for _ in range(133) for v in (draw.randrange(9999), draw.words(1, 2), stamp(n)[:10]))


def blob(draw, n):
    return draw.randbytes(draw.randrange(2000))


@dataclass(frozen=True)
class Table:
    types: list  # after the first column, which is the id
    row: object
    draw: object = Draw
    charset: str = "utf8mb4"
    block: float = 20e6

    def columns(self):
        return [("id", "bigint NOT NULL")] + [(f"column_{n}", kind) for n, kind in enumerate(self.types, 2)]

    def create(self, name="t"):
        return f"CREATE TABLE `{name}` (\n" + ",\n".join(f"  `{c}` {t}" for c, t in self.columns()) + "\n);\n"

    def rows(self, spell, size):
        """Pairs of an id and the text that `spell` gives the row's other values."""
        draw, block, total = self.draw(), [], 0
        for n in itertools.count():
            if total >= size:
                return
            if total < self.block:
                block.append(spell(self.row(draw, n)))
            total += len(block[n % len(block)].encode(errors="replace")) + 10
            yield n + 1, block[n % len(block)]


def required(*types):
    return [f"{kind} NOT NULL" for kind in types]


ORDER_TYPES = [
    *required("int", "enum('new','paid','shipped','refunded')", "decimal(12,2)", "smallint", "tinyint(1)"),
    *required("char(2)", "varchar(255)"),
    *["varchar(500)", "double", "datetime NOT NULL", "timestamp NULL", "date"],
]
POST_TYPES = [*required("int", "datetime", "text", "longtext"), "json"]
CJK = [chr(code) for code in range(0x4E00, 0x5600)]

ORDERS = Table(ORDER_TYPES, order)
NEW_ORDERS = Table(ORDER_TYPES, order, block=math.inf)
LINKS = Table(required("int", "varchar(255)", "bigint"), link, block=math.inf)
POSTS = Table(POST_TYPES, post, block=math.inf)
WIDE = Table(["int", "varchar(40)", "date"] * 133, wide)
HEX_BLOBS = Table(["blob"], lambda draw, n: (Bare("0x00" + blob(draw, n).hex().upper()),))
RAW_BLOBS = Table(["blob"], lambda draw, n: (blob(draw, n).decode("latin1"),), charset="latin1")
NULLS = Table(["int", "text"] * 20, lambda draw, n: [draw.maybe(0.05, v) for v in (n, "some text") * 20])
DOUBLES = Table(["double"] * 8, lambda draw, n: [draw.gauss(0, 10.0 ** (k * 3 - 12)) for k in range(8)])
DECIMALS = Table(
    ["decimal(38,9)", "decimal(65,30)"],
    lambda draw, n: [Bare(f"{draw.randrange(10**28)}.{draw.randrange(10**s):0{s}}") for s in (9, 30)],
)
LATIN1 = Table(POST_TYPES, post, lambda: Draw("eeeéètttaaàooöiinnsshhrrdlçüumwfg"), "latin1")
CHINESE = Table(POST_TYPES, post, lambda: Draw(CJK, (1, 3)))
ZERO_DATES = Table(ORDER_TYPES, lambda draw, n: (*order(draw, n)[:-1], "0000-00-00"))
BAD_DATES = Table(ORDER_TYPES, lambda draw, n: (*order(draw, n)[:-1], "2019-02-30"))


def sql_value(value):
    return (
        "NULL" if value is None else f"'{value.translate(SQL_ESCAPES)}'" if type(value) is str else str(value)
    )


def write_sql(table, path, size, statement=STATEMENT_BYTES, comma=",", between=",", listed=False, name="t"):
    names = " (" + ", ".join(f"`{column}`" for column, _ in table.columns()) + ")" if listed else ""
    insert, used = f"INSERT INTO `{name}`{names} VALUES ", 0
    with path.open("a", encoding="utf8" if table.charset == "utf8mb4" else table.charset, newline="") as file:
        file.write(f"/*!40101 SET NAMES {table.charset} */;\n{table.create(name)}")
        for number, text in table.rows(lambda row: comma.join(map(sql_value, row)), size):
            file.write(f"{between if used else insert}({number}{comma}{text})")
            used += len(text) + 10
            if used >= statement:
                file.write(";\n")
                used = 0
        file.write(";\n" if used else "")


def write_xml(table, path, size):
    def field(name, value):
        ending = ' xsi:nil="true" />' if value is None else f">{str(value).translate(XML_ESCAPES)}</field>"
        return f'\t\t<field name="{name}"{ending}\n'

    names = [name for name, _ in table.columns()]
    with path.open("w") as file:
        file.write(
            '<?xml version="1.0"?>\n<mysqldump xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n'
        )
        file.write('<database name="bench">\n\t<table_structure name="t">\n')
        for name, kind in table.columns():
            null = "NO" if "NOT NULL" in kind else "YES"
            file.write(f'\t\t<field Field="{name}" Type="{kind.split()[0]}" Null="{null}" Extra="" />\n')
        file.write('\t</table_structure>\n\t<table_data name="t">\n')
        for number, text in table.rows(lambda row: "".join(map(field, names[1:], row)), size):
            file.write(f"\t<row>\n{field('id', number)}{text}\t</row>\n")
        file.write("\t</table_data>\n</database>\n</mysqldump>\n")


def write_tab(table, path, size):
    def spell(row):
        return "\t".join("\\N" if value is None else str(value).translate(TEXT_ESCAPES) for value in row)

    path.mkdir()
    (path / "t.sql").write_text(table.create())
    with (path / "t.txt").open("w") as file:
        file.writelines(f"{number}\t{text}\n" for number, text in table.rows(spell, size))


def write_mydumper(table, path, size):
    def spell(row):
        return ",".join(f'"{text[1:-1]}"' if text[0] == "'" else text for text in map(sql_value, row))

    path.mkdir()
    (path / "metadata").write_text(
        "Started dump at: 2025-01-01 00:00:00\nFinished dump at: 2025-01-01 00:01:00\n"
    )
    (path / "bench.t-schema.sql").write_text(table.create())
    rows = (f"({number},{text})" for number, text in table.rows(spell, size))
    for number, chunk in enumerate(iter(lambda: list(itertools.islice(rows, 7000)), [])):
        text = "/*!40101 SET NAMES binary*/;\nINSERT INTO `t` VALUES\n" + ",\n".join(chunk) + ";\n"
        (path / f"bench.t.{number:05}.sql").write_text(text)


def write_tables(table, path, size, count):
    write_sql(table, path, size // count)
    one = path.read_text()
    with path.open("w") as file:
        file.writelines(one.replace("`t`", f"`t{number}`") for number in range(count))
