"""Every dump in fixtures/dumps against the cells that a real server held, whole and cut short."""

import base64
import datetime as dt
import json
import random
import re
import struct
from collections import Counter
from decimal import Decimal

import pytest
from support.program import FIXTURES

DUMPS = FIXTURES / "dumps"
CASES = sorted(path.name for path in DUMPS.iterdir())
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
WKT_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
TIMES = ("DATE", "DATETIME", "TIMESTAMP")


def comparable(text, kind, mysql_type):
    """A value from its text, without the differences of spelling that mean nothing."""
    if kind in TIMES:
        return dt.datetime.fromisoformat(re.sub(r"( UTC|Z)$", "", text))
    if kind == "FLOAT64":
        return f"{float(text) + 0.0:.5e}" if mysql_type.startswith("float") else float(text)
    if kind != "STRING":
        return Decimal(text)
    if mysql_type == "json":
        return json.dumps(json.loads(text), sort_keys=True)
    if re.match("geom|point|linestring|polygon|multi", mysql_type):
        return WKT_NUMBER.sub(lambda number: repr(float(number[0])), text)
    return text


def written(value, kind, mysql_type):
    if value is None:
        return None
    return base64.b64decode(value) if kind == "BYTES" else comparable(value, kind, mysql_type)


def wanted(cell, kind, column, syntax):
    """The server's cell after the default repairs."""
    if isinstance(cell, list):
        return struct.pack(f"<{len(cell)}f", *cell)
    if isinstance(cell, dict):
        if "hex" in cell:
            return bytes.fromhex(cell["hex"])
        cell = cell["wkt"]
    if cell is None or (cell == "\\N" and column["nullable"] and syntax != "text"):
        return None
    try:
        return comparable(CONTROLS.sub("", cell) if syntax == "xml" else cell, kind, column["mysql_type"])
    except ValueError:
        assert kind in TIMES
        return None


def check_table(output, table, syntax):
    namesakes = output.tables.count(table["table"])
    name = f"{table['database']}.{table['table']}" if namesakes > 1 else table["table"]
    columns = [column for column in table["columns"] if column.get("in_dump", True)]
    fields = output.table(name)["columns"]
    assert [field["source"] for field in fields] == [column["name"] for column in columns]

    plan = [(field["type"], column) for field, column in zip(fields, columns, strict=True)]
    got = Counter(
        tuple(written(value, kind, c["mysql_type"]) for value, (kind, c) in zip(row, plan, strict=True))
        for row in output.rows(name)
    )
    want = Counter(
        tuple(wanted(cell, kind, c, syntax) for cell, (kind, c) in zip(row, plan, strict=True))
        for row in table["rows"]
    )
    assert got == want, name


@pytest.mark.parametrize("name", CASES)
def test_output_is_what_the_server_held(program, name):
    case = DUMPS / name
    expected = json.loads((case / "expected.json").read_text())
    rules = json.loads((case / "case.json").read_text()) if (case / "case.json").exists() else {}
    arguments = [*(case / path for path in expected["inputs"]), *rules.get("options", [])]
    if cause := rules.get("message") or rules.get("may_refuse"):
        assert re.search(cause, program.refuse(*arguments))
        return

    output = program.convert(*arguments)
    suffixes = {suffix for path in (case / "input").iterdir() for suffix in path.suffixes}
    syntax = "xml" if ".xml" in suffixes else "text" if suffixes & {".txt", ".tsv", ".csv"} else "sql"
    assert sorted(output.tables) == sorted(table["table"] for table in expected["tables"])
    for table in expected["tables"]:
        check_table(output, table, syntax)


def offsets_inside_rows(dump):
    statements = rb"^(?:INSERT|REPLACE) .*?\(.*?\)(?=;\r?$)|<row>.*?</row>"
    spans = [found.span() for found in re.finditer(statements, dump, re.MULTILINE | re.DOTALL)]
    return [offset for start, end in spans for offset in range(start + 1, end)]


SINGLE_FILES = [
    path
    for path in sorted(DUMPS.glob("*/input/dump.*"))
    if path.suffix != ".gz"
    and re.match("m|wild-(adminer|heidisql|mysqlpump|navicat|phpmyadmin|workbench)", path.parts[-3])
]


@pytest.mark.parametrize("path", SINGLE_FILES, ids=lambda path: path.parts[-3])
def test_a_dump_cut_inside_its_rows_never_passes(program, path):
    dump = path.read_bytes()
    for offset in random.Random(path.parts[-3]).sample(offsets_inside_rows(dump), 16):
        said = program.run("inspect", stdin=dump[:offset], status=1).stderr
        assert "--allow-incomplete" in said, offset
