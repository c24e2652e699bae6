"""What the summary, inspect and verify tell people."""

import json
import re
import subprocess

import pytest
from support.samples import SHOP, counted, table


def words(text):
    return [line.split() for line in text.splitlines()]


def test_summary(program):
    said = program.run(SHOP, "-o", "out").stderr
    assert re.search(r"^shop\.orders +5 +1 +[\d.]+ (Ki)?B +4$", said, re.M)
    assert "shop.orders.paid 2 zero_date now NULL".split() in words(said)
    assert "shop.orders.paid 1 invalid_date now NULL; see repairs.ndjson".split() in words(said)
    assert "\n  shop.products.price_with_tax\n" in said
    assert "Wrote 8 rows of 3 tables to out" in said
    assert "dump2bq load out --dataset PROJECT.DATASET\n" in said


def test_summary_stays_short_and_shows_the_largest(program):
    dump = "".join(table(f"t{i}", "d date", *["'0000-00-00'"] * (1 + (i == 150))) for i in range(200))
    said = program.convert(stdin=dump).said
    assert len(said.splitlines()) < 55
    assert re.search(r"^t150 +2 ", said, re.M)
    assert re.search(r"^180 other tables +180 ", said, re.M)
    assert "and 188 more" in said


def bq_calls(program, said):
    """Runs the summary's commands for one table with a bq that only notes its arguments."""
    script = "bq() { printf '%s\\0' \"$@\"; printf '\\1'; }\n" + said.split("or one table at a time:")[1]
    printed = subprocess.run(
        ["bash", "-ec", script], cwd=program.folder, capture_output=True, check=True
    ).stdout
    return [call.split("\0")[:-1] for call in printed.decode().split("\1")[:-1]]


@pytest.mark.parametrize(
    ("form", "flags"),
    [
        ("parquet", {"--source_format=PARQUET", "--decimal_target_types=BIGNUMERIC"}),
        ("avro", {"--source_format=AVRO", "--use_avro_logical_types"}),
        ("ndjson", {"--source_format=NEWLINE_DELIMITED_JSON"}),
        ("csv", {"--source_format=CSV", "--skip_leading_rows=1", "--allow_quoted_newlines"}),
    ],
)
def test_the_load_line_suits_the_format(program, form, flags):
    (call,) = bq_calls(program, program.run(SHOP, "-f", form, "-o", "out/").stderr)
    assert flags < set(call)
    assert call[-3:-1] == ["--schema=out/shop/orders/schema.json", "DATASET.orders"]
    assert (program.folder / call[-1]).is_file()


@pytest.mark.parametrize("folder", ["it's $HOME *", "-dash", "line\nbreak"])
def test_the_load_line_reaches_every_shard_of_any_folder(program, folder):
    said = program.run("--shard-size=16K", f"--output={folder}", stdin=counted(4000)).stderr
    shards = sorted((program.folder / folder / "t").glob("part-*"))
    operands = [call[-1] for call in bq_calls(program, said)]
    assert len(shards) > 1
    assert [program.folder / operand for operand in operands] == shards
    assert not operands[0].startswith("-")


def test_no_load_line_for_files_that_bigquery_cannot_read(program):
    assert "bq load" not in program.convert(SHOP, "--compression", "zstd").said


def test_names_cannot_command_the_terminal(program):
    name = "a\x1b[2J\x9b\u202e\r"
    dump = table(name, f"`{name}` date", "'0000-00-00'")
    texts = [
        program.convert("--progress", stdin=dump).said,
        program.run("inspect", stdin=dump).stdout.decode(),
        program.refuse(stdin=table(name, "x int", "'n/a'")),
    ]
    for text in texts:
        assert r"a\x1B[2J\xC2\x9B" in text
        assert not set("\x1b\x9b\u202e\r") & set(text)


def test_inspect(program):
    done = program.run("inspect", SHOP)
    lines = words(done.stdout.decode())
    assert "shop.orders: 5 rows".split() in lines
    assert "order id bigint INT64 primary key, renamed order_id".split() in lines
    assert "paid date DATE 2 zero_date, 1 invalid_date".split() in lines
    assert "price_with_tax - - left out: the dump has no values".split() in lines
    assert lines[-1] == "3 tables, 8 rows, 4 repairs. The dump is whole.".split()
    assert (done.stderr, list(program.folder.iterdir())) == ("", [])


def test_inspect_aligns_wide_characters(program):
    listing = program.run("inspect", stdin=table("t", "`名前です` int, abcdefgh int")).stdout.decode()
    assert "  名前です  int" in listing
    assert "  abcdefgh  int" in listing


def test_inspect_json_agrees_with_a_conversion(program):
    def facts(manifest):
        return [(entry["table"], entry["rows"], entry["columns"]) for entry in manifest["tables"]]

    assert facts(json.loads(program.run("inspect", "--json", SHOP).stdout)) == facts(
        program.convert(SHOP).manifest
    )


def test_inspect_tells_a_cut_backup(program):
    cut = SHOP.read_bytes().split(b"'refunded',24")[0]
    assert program.run("inspect", stdin=cut, status=1).stdout == b""
    assert program.run("inspect", "--allow-incomplete", stdin=cut).stdout.endswith(
        b"The dump is incomplete.\n"
    )


def test_verify_names_each_damaged_file(program):
    output = program.convert(SHOP)
    assert "is intact" in program.run("verify", output.folder).stderr
    assert program.run("verify", "-q", output.folder).stderr == ""

    gone, changed = (output.table(name)["shards"][0]["path"] for name in ("orders", "products"))
    (output.folder / gone).unlink()
    (output.folder / changed).write_bytes(output.files()[changed][::-1])
    said = program.run("verify", "-qq", output.folder, status=1).stderr
    assert gone in said
    assert changed in said
    assert "2 of " in said


def test_verify_needs_a_manifest(program):
    assert "manifest.json" in program.run("verify", ".", status=1).stderr
