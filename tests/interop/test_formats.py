"""We write these formats ourselves, so independent readers must get back what the dump held."""

import functools
import io
import math
import random
from decimal import Decimal

import pytest
from support.every_type import OPTIONS, dump_of, every_type
from support.samples import table

duckdb = pytest.importorskip("duckdb")
fastavro = pytest.importorskip("fastavro")
pq = pytest.importorskip("pyarrow.parquet")
readers = pytest.importorskip("support.readers")

FORMATS = ["parquet", "avro", "ndjson", "csv"]
MIB = 2**20

sample = functools.cache(every_type)


def convert_sample(program, count, *options, form="parquet"):
    sql, rows = sample(count)
    return program.convert(*OPTIONS, *options, stdin=sql, form=form), rows


def only_shard(output):
    (path,) = readers.shard_paths(output)
    return path


def blobs(count, size):
    """Rows that do not compress, and their SQL."""
    rng = random.Random(size)
    rows = [(i % 100, rng.randbytes(size)) for i in range(count)]
    return dump_of("t", "n tinyint NOT NULL, data longblob", rows), rows


@pytest.mark.parametrize("compression", ["zstd", "gzip", "none"])
@pytest.mark.parametrize("form", FORMATS)
def test_every_type_reads_back_across_shards(program, form, compression):
    output, rows = convert_sample(
        program, 300, "--compression", compression, "--shard-size", "64K", form=form
    )
    assert len(output.table()["shards"]) > 1
    assert readers.read_table(output) == rows


@pytest.mark.parametrize("form", FORMATS)
def test_pieces_join_into_one_file_whatever_the_threads(program, form):
    output, rows = convert_sample(program, 3000, "-j", "1", form=form)
    assert len(sample(3000)[0]) > 2 * MIB
    assert only_shard(output) and readers.read_table(output) == rows
    assert convert_sample(program, 3000, "-j", "4", form=form)[0].files() == output.files()


@pytest.mark.parametrize("count", [1, 8, 9, 64, 65, 3000])
def test_two_parquet_readers_agree_at_any_length(program, count):
    output, rows = convert_sample(program, count)
    assert readers.read_table(output) == rows
    output, _ = convert_sample(program, count, "--exclude-column", "*.d65*")
    assert readers.read_table(output, reader=readers.read_parquet_with_duckdb) == readers.read_table(output)


@pytest.mark.parametrize("count", [1, 3000])
def test_parquet_statistics_are_exact(program, count):
    output, rows = convert_sample(program, count)
    group = pq.read_metadata(only_shard(output)).row_group(0)
    for index, (field, column) in enumerate(zip(output.schema(), zip(*rows, strict=True), strict=True)):
        statistics, values = group.column(index).statistics, [value for value in column if value is not None]
        assert statistics.null_count == count - len(values), field
        assert statistics.has_min_max == (bool(values) and field["type"] not in ("STRING", "BYTES")), field
        if statistics.has_min_max:
            assert (statistics.min, statistics.max) == (min(values), max(values)), field


def test_a_bound_at_zero_takes_in_both_zeros(program):
    output = program.convert(stdin=table("t", "a double, b double", "0,-0e0", "1,-1"), form="parquet")
    group = pq.read_metadata(only_shard(output)).row_group(0)
    bounds = group.column(0).statistics.min, group.column(1).statistics.max
    assert [(bound, math.copysign(1, bound)) for bound in bounds] == [(0, -1), (0, 1)]


def test_parquet_is_laid_out_as_bigquery_reads_it(program):
    output, _ = convert_sample(program, 9)
    file = pq.ParquetFile(only_shard(output))
    columns = {column.name: column for column in file.schema}
    assert [column.max_definition_level == 0 for column in columns.values()] == [
        field["mode"] == "REQUIRED" for field in output.schema()
    ]
    widths = {"digit": 1, "price": 6, "d18": 8, "d19": 9, "big_unsigned": 9, "d38": 16, "d65": 28}
    assert {name: columns[name].length for name in widths} == widths
    types = {"whole": "INT32", "whole_unsigned": "INT64", "day": "INT32", "truth": "BOOLEAN"}
    assert {name: columns[name].physical_type for name in types} == types
    chunks = {chunk["path_in_schema"]: chunk for chunk in file.metadata.row_group(0).to_dict()["columns"]}
    assert {name for chunk in chunks.values() for name in chunk["encodings"]} == {
        "PLAIN",
        "RLE",
        "RLE_DICTIONARY",
    }
    assert chunks["size"]["has_dictionary_page"] and not chunks["words"]["has_dictionary_page"]


def test_row_groups_are_at_least_16_mib_with_their_own_dictionaries(program):
    sql, rows = blobs(90, 200_000)
    output = program.convert(stdin=sql, form="parquet")
    metadata = pq.read_metadata(only_shard(output))
    first, second = (metadata.row_group(i) for i in range(metadata.num_row_groups))
    assert first.column(1).total_compressed_size >= 16 * MIB
    assert (second.column(0).statistics.min, second.column(0).statistics.max) == (first.num_rows, 89)
    assert readers.read_table(output) == rows
    assert readers.read_table(output, reader=readers.read_parquet_with_duckdb) == rows


@pytest.mark.parametrize("form", ["parquet", "avro"])
def test_a_batch_that_defaults_make_large_is_split(program, form):
    """A few KB of dump become more than a page, or a block, may hold."""
    columns = f"id int, note varchar(2000) DEFAULT '{'x' * 2000}', cost decimal(30,0) DEFAULT 7"
    values = ",".join(f"({i})" for i in range(9000))
    sql = table("t", columns) + f"INSERT INTO t (id) VALUES {values};\nINSERT INTO t VALUES (NULL,NULL,NULL);"
    output = program.convert("--compression", "none", stdin=sql, form=form)
    assert readers.read_table(output) == [(i, "x" * 2000, Decimal(7)) for i in range(9000)] + [(None,) * 3]
    data = only_shard(output).read_bytes()
    if form == "avro":
        assert max(block.size for block in fastavro.block_reader(io.BytesIO(data))) < 16_000_000
    else:
        value = (2000).to_bytes(4, "little") + b"x" * 2000
        assert value * 500 in data and value * (MIB // len(value) + 1) not in data


def test_a_row_too_long_for_avro_is_written_with_a_warning(program):
    rows = [("short",), ("x" * 17_000_000,), ("short",)]
    output = program.convert(stdin=dump_of("t", "body longtext", rows), form="avro")
    assert "--format parquet" in output.said
    assert readers.read_table(output) == rows
    blocks = fastavro.block_reader(io.BytesIO(only_shard(output).read_bytes()))
    assert [block.num_records for block in blocks] == [1, 1, 1]


@pytest.mark.parametrize(("compression", "levels"), [("zstd", (1, 19)), ("gzip", (1, 9))])
def test_a_higher_level_is_smaller(program, compression, levels):
    sizes = []
    for level in levels:
        output, rows = convert_sample(
            program, 300, "--compression", compression, "--level", level, form="csv"
        )
        assert readers.read_table(output) == rows
        sizes.append(only_shard(output).stat().st_size)
    assert sizes[1] < sizes[0]


def test_ndjson_quotes_only_what_a_double_would_round(program):
    sql = table("t", "n bigint, d decimal(3,1)", f"{2**53 - 1},1", f"{-(2**53)},NULL")
    lines = program.run("-o", "-", stdin=sql).stdout.decode().splitlines()
    assert lines == ['{"n":9007199254740991,"d":"1.0"}', '{"n":"-9007199254740992","d":null}']


def test_ndjson_holds_a_json_column_as_it_is_on_one_line(program):
    sql = table("t", "doc json", "'{\\r\\n\"a\": [1]\\n}'", "'null'", "NULL")
    lines = program.run("--type", "json=JSON", "-o", "-", stdin=sql).stdout.decode().splitlines()
    assert lines == ['{"doc":{  "a": [1] }}', '{"doc":null}', "{}"]


def test_duckdb_reads_the_csv_as_we_do(program):
    output, _ = convert_sample(program, 300, "--columns", "t:whole,words,words_or_null,size", form="csv")
    relation = duckdb.read_csv(str(only_shard(output)), header=True, allow_quoted_nulls=False, sep=",")
    assert relation.fetchall() == readers.read_table(output)


def test_avro_refuses_a_name_that_it_cannot_hold(program):
    sql = table("t", "`unit price` int", "1")
    assert "--names classic" in program.refuse("--names", "flexible", "-f", "avro", stdin=sql, status=2)
