"""Reads a server's tables and dump2bq's output into the same Python values, to compare them."""

import base64
import re
from collections import defaultdict
from datetime import datetime
from decimal import Decimal

# These two repairs change what the server holds, on purpose.
EXACT = ("--keep", "null-marker", "--keep", "control-chars")

WHOLE = ("tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit")
BYTES = ("binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob")
DATES = ("date", "datetime", "timestamp")


def is_geometry(kind):
    return bool(re.search("geometry|point|linestring|polygon", kind))


def selection(name, kind):
    """SQL for a column's value in hex, which no client escapes."""
    column = "`" + name.replace("`", "``") + "`"
    if kind in BYTES:
        return f"HEX({column})"
    if kind in WHOLE:
        column += " + 0"
    elif is_geometry(kind):
        column = f"ST_AsText({column})"
    return f"HEX(CONVERT({column} USING utf8mb4))"


def moment(text):
    """None for a date that BigQuery lacks."""
    try:
        return datetime.fromisoformat(text.removesuffix(" UTC")).replace(tzinfo=None)
    except ValueError:
        return None


def value_of(kind, text):
    if kind in WHOLE or kind == "decimal":
        return Decimal(text)
    if kind == "double":
        return float(text)
    if kind == "float":
        # The server shows six digits of what it holds.
        return float(f"{float(text):.6g}")
    if kind in DATES:
        return moment(text)
    if is_geometry(kind):
        # MariaDB puts no brackets round the points of a MULTIPOINT.
        return re.sub(r"(?<=[(,])\(([^(),]+)\)", r"\1", text)
    return text


def server_value(kind, cell):
    if cell == "NULL":
        return None
    raw = bytes.fromhex(cell)
    return raw if kind in BYTES else value_of(kind, raw.decode(errors="replace"))


def output_value(kind, cell):
    if cell is None:
        return None
    if kind in BYTES:
        return base64.b64decode(cell)
    value = value_of(kind, cell)
    assert value is not None, f"{cell} is not a date"
    return value


class Tables:
    """All that one database holds. `kinds` and `rows` are by table."""

    def __init__(self, server, database):
        self.kinds = defaultdict(dict)
        self.rows = defaultdict(list)
        for table, column, kind in server.run(
            "SELECT table_name, column_name, data_type FROM information_schema.columns"
            f" WHERE table_schema = '{database}' ORDER BY ordinal_position"
        ):
            self.kinds[table][column] = kind
        queries = (
            f"SELECT '{table}', {', '.join(selection(*c) for c in columns.items())} FROM `{table}`;"
            for table, columns in self.kinds.items()
        )
        for table, *cells in server.run("\n".join(queries), database):
            pairs = zip(self.kinds[table].items(), cells, strict=True)
            self.rows[table].append({name: server_value(kind, cell) for (name, kind), cell in pairs})

    def rows_in(self, output, table):
        """What an NDJSON output holds, in the form of `rows`."""
        names = [column["source"] for column in output.table(table)["columns"]]
        assert names == list(self.kinds[table])
        return [
            {name: output_value(self.kinds[table][name], cell) for name, cell in zip(names, row, strict=True)}
            for row in output.rows(table)
        ]
