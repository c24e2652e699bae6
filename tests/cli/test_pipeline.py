"""Dumps of many frames: order, and the same bytes however the work is shared or the input split."""

import random
import subprocess

import pytest
from support.program import BINARY, Output

TABLE = "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, s TEXT, d DATE);\n"
ROWS = 30_000


def values(seed=1):
    rng = random.Random(seed)
    words = ["plain words ", "it\\'s", "é", "),(", ";\\n", "\\\\", "/*", "--", '"', "x" * 150]
    dates = ["'2024-02-29'"] * 9 + ["NULL", "'2023-02-29'"]
    for number in range(1, ROWS + 1):
        yield f"({number},'{''.join(rng.choices(words, k=rng.randrange(12)))}',{rng.choice(dates)})"


def without_inputs(output):
    files = output.files()
    del files["manifest.json"]
    return files, output.manifest["tables"]


@pytest.fixture(scope="module")
def dump():
    return (TABLE + "INSERT INTO t VALUES " + ",".join(values()) + ";\n").encode()


@pytest.mark.parametrize("form", ["parquet", "avro", "ndjson", "csv"])
def test_bytes_do_not_depend_on_threads(program, dump, form):
    program.write("d.sql", dump)
    one, *others = (program.convert("d.sql", "-j", threads, form=form).files() for threads in (1, 3, 64))
    assert others == [one, one]


def test_bytes_do_not_depend_on_how_a_pipe_splits_the_input(program, dump):
    rng = random.Random(2)
    command = [BINARY, "-q", "-o", program.folder / "piped"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=program.env) as process:
        at = 0
        while at < len(dump):
            at += process.stdin.write(dump[at : at + rng.choice([1, 7, 500, 9000])])
    from_file = program.convert(program.write("d.sql", dump), form="parquet")
    assert without_inputs(Output(program.folder / "piped")) == without_inputs(from_file)


@pytest.mark.parametrize(
    "between",
    [",\r\n  ", ";\nINSERT INTO t VALUES ", ";INSERT INTO t (id, s, d) VALUES ", " /* ') */, # (\n"],
)
def test_rows_are_the_same_however_they_are_laid_out(program, dump, between):
    plain = program.convert(stdin=dump)
    other = program.convert(stdin=TABLE + "INSERT INTO t VALUES " + between.join(values()))
    assert [row[0] for row in other.rows()] == list(range(1, ROWS + 1))
    assert (other.rows(), other.repair_log()) == (plain.rows(), plain.repair_log())


def usual_values(rng):
    digits = "".join(rng.choices("0123456789", k=24))
    sign, length = rng.choice(["", "-"]), rng.randint(1, 18)
    date = f"{rng.randint(1971, 2037)}-{rng.randint(0, 12):02}-{rng.randint(0, 31):02}"
    clock = (
        f"{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}{'.' + digits[: length % 8]}"
    )
    return [
        sign + digits[:length],
        str(rng.getrandbits(rng.choice([8, 63, 64]))),
        f"{sign}{digits[: length + 5]}.{digits[:9]}",
        f"{sign}{digits[: length % 12 + 1]}.{digits[: rng.choice([2, 3, 3, 4])]}",
        rng.choice(
            [repr(rng.gauss(0, 10.0 ** rng.randint(-300, 300))), f"{sign}0.000{digits[: length + 5]}"]
        ),
        f"'{date}'",
        f"'{date} {clock.rstrip('.')}'",
        f"'{date} {clock[:8]}'",
        rng.choice(["'a'", "'a long label'", "'A'", "''", "NULL"]),
        rng.choice(["'a'", "'a  '", "'ééé'", "'\\\\N'", "'\\0'", "NULL"]),
    ]


def test_short_cuts_agree_with_the_general_parser(program):
    rng = random.Random(3)
    rows = [usual_values(rng) for _ in range(5000)]
    head = """SET time_zone = '+05:30'; CREATE TABLE t (a BIGINT, b BIGINT UNSIGNED, w DECIMAL(32,9),
        c DECIMAL(16,3), d DOUBLE,
        e DATE, f DATETIME(4), g TIMESTAMP NULL, h ENUM('a','a long label'), i CHAR(3)); INSERT t VALUES """
    quick, general = (
        program.convert(stdin=head + ",".join(f"({(space + ',').join(row)}{space})" for row in rows))
        for space in ("", " ")
    )
    assert quick.table()["rows"] == len(rows)
    assert without_inputs(quick) == without_inputs(general)


def test_the_first_fault_is_reported_with_its_line(program):
    rows = list(values())
    rows[20_000], rows[29_000] = "(1,'','soon')", "(oops"
    for threads in (1, 8):
        said = program.refuse("-j", threads, stdin=TABLE + "INSERT INTO t VALUES\n" + ",\n".join(rows) + ";")
        assert ":20003: t.d: expected a date, found 'soon'" in said


def test_generated_ids_follow_on_across_frames(program):
    rows = (row if n < 10_000 else "(NULL" + row[row.index(",") :] for n, row in enumerate(values()))
    output = program.convert("-j", 4, stdin=TABLE + "INSERT INTO t VALUES " + ",".join(rows))
    assert [row[0] for row in output.rows()] == list(range(1, ROWS + 1))


def test_a_key_repeated_frames_apart_is_found(program, dump):
    upsert = dump.removesuffix(b";\n") + b",(7,'',NULL) ON DUPLICATE KEY UPDATE s = VALUES(s);"
    assert f"row {ROWS + 1} repeats" in program.refuse(stdin=upsert)
    assert program.convert("--duplicates", "keep", stdin=upsert).table()["rows"] == ROWS + 1
