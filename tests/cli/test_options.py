"""The effect of each option. Their misuse is in test_usage.py."""

import gzip
import json

import pytest
from support.program import Output
from support.samples import SHOP, counted, table


def types(output, name=None):
    return {column["name"]: column["type"] for column in output.table(name)["columns"]}


@pytest.mark.parametrize(
    ("arguments", "shard", "compression", "magic"),
    [
        ("", "part-00000.parquet", "zstd", b"PAR1"),
        ("-f AVRO", "part-00000.avro", "zstd", b"Obj\1"),
        ("-f ndjson", "part-00000.ndjson.gz", "gzip", b"\x1f\x8b"),
        ("-f csv", "part-00000.csv.gz", "gzip", b"\x1f\x8b"),
        ("-f csv --compression none", "part-00000.csv", "none", b"order_id,"),
        ("-f csv --compression zstd", "part-00000.csv.zst", "zstd", b"\x28\xb5\x2f\xfd"),
    ],
)
def test_format_and_compression(program, arguments, shard, compression, magic):
    said = program.run(SHOP, "-q", "-o", "out", *arguments.split()).stderr
    output = Output(program.folder / "out")
    assert output.manifest["compression"] == compression
    assert output.files()[f"shop/orders/{shard}"].startswith(magic)
    assert ("BigQuery cannot load" in said) == shard.endswith(".zst")


def test_level(program):
    def size(level):
        output = program.convert("--level", level, stdin=dump, form="avro")
        return output.table()["shards"][0]["bytes"]

    dump = table("t", "x text", *(f"'{line.encode().hex()}'" for line in SHOP.read_text().splitlines()))
    assert size(19) < size(1)


@pytest.mark.parametrize("size", ["16K", "16kb", "16KiB", "16384", "0.015625M"])
def test_shard_size(program, size):
    shards = program.convert("--shard-size", size, stdin=counted(6000)).table()["shards"]
    assert 3 <= len(shards) <= 12
    assert max(shard["bytes"] for shard in shards) <= 2 * 16384


def test_force(program):
    program.run(SHOP, "-o", "out")
    assert "--force" in program.run(SHOP, "-t", "orders", "-o", "out", status=2).stderr
    program.run(SHOP, "-t", "orders", "-o", "out", "--force")
    assert Output(program.folder / "out").tables == ["orders"]


@pytest.mark.parametrize(
    ("arguments", "tables"),
    [
        ("-t orders -t shop.ret*", ["orders", "returns"]),
        ("-t *.*r*s --exclude-table p*", ["orders", "returns"]),
        ("--exclude-table shop.orders --exclude-table returns", ["products"]),
        (
            "-t products --exclude-column orders.note --type orders.note=BYTES --columns orders:note",
            ["products"],
        ),
    ],
)
def test_choosing_tables(program, arguments, tables):
    assert program.convert(SHOP, *arguments.split()).tables == tables


def test_a_name_matches_itself(program):
    assert program.convert("-t", "a[1]", stdin=table("a[1]", "x int") + table("b", "x int")).tables == [
        "a[1]"
    ]


def test_a_bad_value_in_another_table_is_no_error(program):
    dump = table("bad", "x int", "'n/a'") + table("good", "x int", "1")
    assert program.convert("-t", "good", stdin=dump).rows() == [(1,)]


@pytest.mark.parametrize(
    ("arguments", "row"),
    [
        (["--columns", "t:c, A"], {"c": 3, "a": 1}),
        (["--columns", "t:c", "--columns", "t:*"], {"c": 3, "a": 1, "b": 2}),
        (["--columns", "t:c,b", "--exclude-column", "t.B"], {"c": 3}),
        (["--exclude-column", "*.[ac]"], {"b": 2}),
    ],
)
def test_choosing_columns(program, arguments, row):
    line = program.run("-o", "-", *arguments, stdin=table("t", "a int, b int, c int", "1,2,3")).stdout
    assert list(json.loads(line).items()) == list(row.items())


def test_an_excluded_column_is_in_no_file(program):
    output = program.convert(SHOP, "--exclude-column", "shop.orders.paid")
    for path, content in output.files().items():
        assert b"2019-02-30" not in (gzip.decompress(content) if path.endswith(".gz") else content)
    assert "paid" not in types(output, "orders")


def test_type(program):
    columns = "flag tinyint(1), n tinyint, raw varbinary(4), at time, doc json, d decimal(4,1)"
    rules = [
        "t.n=string",
        "tinyint=FLOAT",
        "tinyint(1)=boolean",
        "varbinary=STRING",
        "time=TIME",
        "json=JSON",
    ]
    rules += ["decimal=NUMERIC(6,2)", "blob=STRING"]
    dump = table("t", columns, "1,2,0x6869,'12:30:00','[1]',2.5")
    output = program.convert(*(f"--type={rule}" for rule in rules), stdin=dump)
    assert list(types(output).values()) == ["BOOL", "STRING", "STRING", "TIME", "JSON", "NUMERIC"]
    assert output.rows() == [(True, "2", "hi", "12:30:00", [1], "2.50")]


def test_a_value_that_does_not_fit_the_chosen_type_is_refused(program):
    assert "t.at" in program.refuse("--type", "time=TIME", stdin=table("t", "at time", "'25:00:00'"))


@pytest.mark.parametrize(
    ("style", "name", "columns"),
    [("classic", "_2_u00e9", ["a_b_2", "a_b"]), ("flexible", "2 é", ["a b", "a_b"])],
)
def test_names(program, style, name, columns):
    output = program.convert("--names", style, stdin=table("2 é", "`a b` int, a_b int", "1,2"))
    assert output.table()["name"] == name
    assert list(types(output)) == columns


@pytest.mark.parametrize(
    ("arguments", "row"),
    [
        ("", (None, None, None, "a\1")),
        ("--keep zero-date", ("0000-00-00", None, None, "a\1")),
        ("--keep invalid_date,null-marker", (None, "2019-02-30", "\\N", "a\1")),
        ("--repair control-chars", (None, None, None, "a")),
        (
            "--keep null-marker --repair null-marker,control-chars --keep control-chars",
            (None, None, None, "a\1"),
        ),
    ],
)
def test_keep_and_repair(program, arguments, row):
    dump = table("t", "z date, i date, n text, c text", "'0000-00-00','2019-02-30','\\\\N','a\1'")
    assert program.convert(*arguments.split(), stdin=dump).rows() == [row]


def test_charset(program):
    dump = table("t", "x text", "'café'").encode("latin1")
    assert "--charset" in program.refuse(stdin=dump)
    assert program.convert("--charset", "latin1", stdin=dump).rows() == [("café",)]
    assert program.convert("--repair", "invalid-text", stdin=dump).rows() == [("caf\ufffd",)]


@pytest.mark.parametrize("zone", ["+02:00", "Europe/Oslo"])
def test_time_zone(program, zone):
    program.env["TZ"] = "Asia/Tokyo"
    output = program.convert("--time-zone", zone, stdin=table("t", "x timestamp", "'2020-07-01 12:00:00'"))
    assert "10:00:00" in output.rows()[0][0]


def test_allow_incomplete(program):
    dump = table("t", "x int") + "INSERT INTO t VALUES (1),(2),(3"
    assert "--allow-incomplete" in program.refuse(stdin=dump)
    output = program.convert("--allow-incomplete", stdin=dump)
    assert (output.rows(), output.manifest["complete"]) == ([(1,), (2,)], False)
    assert "The dump was incomplete" in output.said


def test_duplicates(program):
    dump = table("t", "x int PRIMARY KEY") + "REPLACE INTO t VALUES (1),(1);"
    assert "--duplicates" in program.refuse("--duplicates", "refuse", stdin=dump)
    assert program.convert("--duplicates", "keep", stdin=dump).rows() == [(1,), (1,)]


@pytest.mark.parametrize(
    ("arguments", "text", "value"),
    [
        (["--fields-terminated-by", "||"], "1||a|b\n", "a|b"),
        (["--fields-terminated-by", "0x1F"], "1\x1fa\n", "a"),
        (["--fields-terminated-by", r"\t", "--lines-terminated-by", r";\r\n"], "1\ta\nb;\r\n", "a\nb"),
        (["--fields-enclosed-by", "'"], "'1'\t'a\tb'\n", "a\tb"),
        (["--fields-optionally-enclosed-by", "'"], "1\t'a''b'\n", "a'b"),
        (["--fields-escaped-by", "^"], "1\ta^n\\n\n", "a\n\\n"),
        (["--fields-escaped-by", ""], "1\ta\\n\n", "a\\n"),
        (["--fields-escaped-by", "\\"], "1\ta\\n\n", "a\n"),
        (["--ignore-lines", "2"], "title\n\n1\ta\n", "a"),
    ],
)
def test_delimiters(program, arguments, text, value):
    inputs = program.write("schema.sql", table("t", "id int, x text")), program.write("t.txt", text)
    assert program.convert(*inputs, *arguments).rows() == [(1, value)]


def test_threads_do_not_change_the_output(program):
    one, *others = (program.convert("-j", threads, SHOP, form="parquet").files() for threads in (1, 0, 7))
    assert others == [one, one]


def test_quiet(program):
    untyped = "INSERT INTO t VALUES (1);"
    assert program.convert(SHOP, "-q").said == ""
    assert program.convert("-q", stdin=untyped).said.startswith("dump2bq: warning: ")
    assert program.convert("-qq", stdin=untyped).said == ""
    assert program.refuse("-qq", stdin="").startswith("dump2bq: ")


def test_progress_in_a_log_is_plain_lines(program):
    said = program.convert(SHOP, "-q", "--progress").said
    assert "%" in said
    assert not {"\r", "\x1b"} & set(said)
    assert "%" not in program.convert(SHOP).said
