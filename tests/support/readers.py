"""Reads an output's shards with independent readers, as tuples of Python values."""

import io
import json
import zlib

import duckdb
import fastavro
import pyarrow.parquet as pq
from backports import zstd

from support.bigquery_files import csv_records, from_text, type_of


def text_of(path):
    """Also checks that a gzip file is one member, with the right CRC and length."""
    data = path.read_bytes()
    if path.suffix == ".gz":
        member = zlib.decompressobj(wbits=31)
        data = member.decompress(data)
        assert member.eof and not member.unused_data
    return (zstd.decompress(data) if path.suffix == ".zst" else data).decode()


def read_parquet(path, fields):
    table = pq.ParquetFile(path).read(use_threads=False)
    assert table.column_names == [field["name"] for field in fields]
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def read_parquet_with_duckdb(path, fields):
    """DuckDB gives decimals of over 38 digits as doubles."""
    with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as connection:
        relation = connection.read_parquet(str(path))
        assert relation.columns == [field["name"] for field in fields]
        return relation.fetchall()


def read_avro(path, fields):
    records = fastavro.reader(io.BytesIO(path.read_bytes()))
    return [tuple(record[field["name"]] for field in fields) for record in records]


def value_of_json(value, kind):
    if kind == "JSON":
        return json.dumps(value)
    return from_text(value, kind) if isinstance(value, str) else float(value) if kind == "FLOAT64" else value


def read_ndjson(path, fields):
    """A JSON column's documents come back as json.dumps() spells them."""
    columns = [(field["name"], type_of(field)) for field in fields]
    return [
        tuple(
            None if record.get(name) is None else value_of_json(record[name], kind) for name, kind in columns
        )
        for record in map(json.loads, text_of(path).split("\n")[:-1])
    ]


def read_csv(path, fields):
    header, *records = csv_records(text_of(path))
    assert header == [field["name"] for field in fields]
    kinds = [type_of(field) for field in fields]
    return [
        tuple(
            None if cell is None else from_text(cell, kind) for cell, kind in zip(record, kinds, strict=True)
        )
        for record in records
    ]


READERS = {"parquet": read_parquet, "avro": read_avro, "ndjson": read_ndjson, "csv": read_csv}


def shard_paths(output, table=None):
    return [output.folder / shard["path"] for shard in output.table(table)["shards"]]


def read_table(output, table=None, reader=None):
    """All rows of a table of a support.program.Output, checking each shard's count."""
    reader, fields, rows = reader or READERS[output.manifest["format"]], output.schema(table), []
    for shard in output.table(table)["shards"]:
        found = reader(output.folder / shard["path"], fields)
        assert len(found) == shard["rows"]
        rows += found
    return rows
