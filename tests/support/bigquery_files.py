"""Reads a file against a load job's schema, refusing what BigQuery's documentation says it refuses."""

import base64
import datetime
import decimal
import gzip
import io
import json
import re

import fastavro
import pyarrow as pa
import pyarrow.parquet as pq
from backports import zstd

STANDARD_NAMES = {"INTEGER": "INT64", "FLOAT": "FLOAT64", "BOOLEAN": "BOOL"}
TEXTS = ("STRING", "JSON", "GEOGRAPHY")
DECIMALS = ("NUMERIC", "BIGNUMERIC")
CSV_FIELD = re.compile(r'(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n|\Z)')


class BadFile(Exception):
    pass


def need(condition, message):
    if not condition:
        raise BadFile(message)


def type_of(field):
    return STANDARD_NAMES.get(field["type"], field["type"])


def from_text(text, kind):
    if kind in TEXTS:
        return text
    return {
        "INT64": int,
        "FLOAT64": float,
        "NUMERIC": decimal.Decimal,
        "BIGNUMERIC": decimal.Decimal,
        "BOOL": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
        "BYTES": lambda text: base64.b64decode(text, validate=True),
        "DATE": datetime.date.fromisoformat,
        "TIME": datetime.time.fromisoformat,
        "DATETIME": datetime.datetime.fromisoformat,
        "TIMESTAMP": datetime.datetime.fromisoformat,
    }[kind](text)


def from_json(value, kind):
    if kind == "JSON":
        return json.dumps(value)
    need(kind != "INT64" or isinstance(value, str) or abs(value) < 2**53, "a large integer must be quoted")
    return from_text(value if isinstance(value, str) else json.dumps(value), kind)


def text_of(data):
    return (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode()


def read_ndjson(data, job, fields):
    kinds = {field["name"]: type_of(field) for field in fields}
    for line in text_of(data).split("\n")[:-1]:
        record = json.loads(line)
        need(record.keys() <= kinds.keys(), f"No such field: {record.keys() - kinds.keys()}")
        yield {name: from_json(value, kinds[name]) for name, value in record.items() if value is not None}


def csv_records(text):
    """An unquoted empty field is None."""
    at, record = 0, []
    while at < len(text) or record:
        match = CSV_FIELD.match(text, at)
        need(match, "Data between close double quote and field separator")
        record.append(match[2] or None if match[1] is None else match[1].replace('""', '"'))
        at = match.end()
        if match[3] != ",":
            yield record
            record = []


def read_csv(data, job, fields):
    text = text_of(data)
    need("\0" not in text or job.get("preserveAsciiControlCharacters"), "Bad character (ASCII 0)")
    for record in list(csv_records(text))[int(job.get("skipLeadingRows", 0)) :]:
        need(len(record) == len(fields), "Wrong number of values in a row")
        cells = [(field, cell) for field, cell in zip(fields, record, strict=True) if cell is not None]
        need(job.get("allowQuotedNewlines") or all("\n" not in c for _, c in cells), "Missing close quote")
        yield {field["name"]: from_text(cell, type_of(field)) for field, cell in cells}


def decimal_kinds(job, precision, scale):
    fits_numeric = scale <= 9 and precision - scale <= 29
    return DECIMALS if fits_numeric else {"BIGNUMERIC"} & set(job.get("decimalTargetTypes", []))


def parquet_kinds(kind, job):
    if pa.types.is_decimal(kind):
        return decimal_kinds(job, kind.precision, kind.scale)
    if pa.types.is_timestamp(kind):
        return ("TIMESTAMP",) if kind.tz else ("TIMESTAMP", "DATETIME")
    tests = {
        pa.types.is_integer: ("INT64",),
        pa.types.is_floating: ("FLOAT64",),
        pa.types.is_boolean: ("BOOL",),
        pa.types.is_string: ("STRING", "GEOGRAPHY"),
        pa.types.is_binary: ("BYTES",),
        pa.types.is_date: ("DATE",),
        pa.types.is_time: ("TIME",),
    }
    return next((kinds for test, kinds in tests.items() if test(kind)), ())


def avro_kinds(kind, job):
    if isinstance(kind, list):
        (kind,) = (member for member in kind if member != "null")
    kind = kind if isinstance(kind, dict) else {"type": kind}
    logical = kind.get("logicalType")
    if logical == "decimal":
        return decimal_kinds(job, kind["precision"], kind.get("scale", 0))
    return {
        "date": ("DATE",),
        "time-micros": ("TIME",),
        "timestamp-micros": ("TIMESTAMP",),
        "local-timestamp-micros": ("DATETIME",),
        "int": ("INT64",),
        "long": ("INT64",),
        "double": ("FLOAT64",),
        "boolean": ("BOOL",),
        "bytes": ("BYTES",),
        "string": TEXTS,
        "enum": TEXTS,
    }[logical if logical and job.get("useAvroLogicalTypes") else kind["type"]]


def check_types(kinds, fields):
    need(kinds.keys() == {field["name"] for field in fields}, "The file's columns differ from the schema")
    for field in fields:
        need(type_of(field) in kinds[field["name"]], f"Field {field['name']} has changed type")


def read_parquet(data, job, fields):
    table = pq.ParquetFile(pa.BufferReader(data)).read(use_threads=False)
    check_types({column.name: parquet_kinds(column.type, job) for column in table.schema}, fields)
    return table.to_pylist()


def read_zstd_block(stream):
    return io.BytesIO(zstd.decompress(fastavro.schemaless_reader(stream, "bytes")))


# Some releases of fastavro look for another package to do this.
fastavro.read.BLOCK_READERS["zstandard"] = read_zstd_block


def read_avro(data, job, fields):
    reader = fastavro.reader(io.BytesIO(data))
    check_types({f["name"]: avro_kinds(f["type"], job) for f in reader.writer_schema["fields"]}, fields)
    return list(reader)


READERS = {"NEWLINE_DELIMITED_JSON": read_ndjson, "CSV": read_csv, "PARQUET": read_parquet, "AVRO": read_avro}


def read_rows(data, job):
    """The rows, as dicts of Python values. `job` is a job's `configuration.load`."""
    fields = job["schema"]["fields"]
    try:
        rows = list(READERS[job.get("sourceFormat", "CSV")](data, job, fields))
    except (ValueError, KeyError, OSError, EOFError, ArithmeticError) as problem:
        raise BadFile(f"{type(problem).__name__}: {problem}") from problem
    for field in fields:
        filled = field.get("mode") != "REQUIRED" or all(row.get(field["name"]) is not None for row in rows)
        need(filled, f"Missing required field: {field['name']}")
    return rows
