"""--where, --incremental, --state and --last-value."""

import json
import signal
import subprocess
import time

import pytest
from support.program import BINARY

TYPED = """CREATE TABLE t (id INT, n DECIMAL(30,2), f DOUBLE, d DATE, ts TIMESTAMP NULL, tm TIME,
                e ENUM('b','a'), s TEXT);
INSERT INTO t VALUES
(1, -5, -0.5, '2019-02-30', '2024-01-01 10:00:00', '-1:00:00', 'a', 'Zoe'),
(2, 9.99, 0, '2024-01-02', '2024-01-01 12:00:00', '9:00:00', 'b', 'abe'),
(3, 10, 1e10, '2024-01-10', NULL, '100:00:00', NULL, ''),
(4, NULL, NULL, '2019-04-31', NULL, NULL, NULL, NULL);"""


@pytest.mark.parametrize(
    "tests, ids",
    [
        (["id>=3"], [3, 4]),
        (["ID != 2", "id<4"], [1, 3]),
        (["n<10"], [1, 2]),
        (["f>-0"], [3]),
        (["d<=2024-1-2"], [2]),
        (["ts>2024-01-01 12:30:00+01:00"], [2]),
        (["tm>10:00:00"], [3]),
        (["e<b"], [1]),
        (["s=''"], [3]),
        (["s>Zoe"], [2]),
        (["id>9"], []),
    ],
)
def test_where_compares_by_type(program, tests, ids):
    options = [f"--where=t:{test}" for test in tests]
    assert program.convert(*options, "--columns", "t:id", stdin=TYPED).rows() == [(n,) for n in ids]


def test_only_the_repairs_of_kept_rows_count(program):
    output = program.convert("--where", "t:id>2", stdin=TYPED)
    assert [row[7] for row in output.rows()] == ["", None]
    assert output.repairs() == {"d": {"invalid_date": 1}}
    assert [(entry["row"], entry["original"]) for entry in output.repair_log()] == [(2, "2019-04-31")]


@pytest.mark.parametrize(
    "options, message",
    [
        ("--where t:id", "expected TABLE:COLUMN"),
        ("--where t:di=1", "did you mean 'id'?"),
        ("--where u:id=1", "no table matches 'u'"),
        ("--where t:id>1.5", "'1.5' does not fit INT64"),
        ("--incremental t.id", "needs --state"),
        ("--state s", "go with --incremental"),
        ("--incremental id --state s", "expected TABLE.COLUMN"),
        ("--incremental t.s --state s", "not an integer, date or time"),
        ("--incremental t.*d --state s", "matches both"),
        ("--incremental t.id --state s --exclude-column t.id", "not among the columns"),
        ("--incremental t.id --state s --allow-incomplete", "rows that were cut off"),
        ("--incremental t.id --last-value soon", "'soon' does not fit INT64"),
        ("--incremental t.id --last-value t.d=1", "no incremental column matches"),
    ],
)
def test_misuse(program, options, message):
    assert message in program.refuse(*options.split(), stdin=TYPED, status=2)


def night(rows):
    return (
        "USE shop; CREATE TABLE log (id INT PRIMARY KEY, at DATETIME); CREATE TABLE kinds (k INT);"
        f"INSERT INTO kinds VALUES (1); INSERT INTO log VALUES {rows};"
    )


FIRST = "(2,'2024-01-01 08:00:00'),(1,'2024-01-01 09:00:00')"
SECOND = FIRST + ",(3,'2024-01-01 09:00:00'),(4,NULL),(5,'2024-01-02 00:00:00')"


def ids(output):
    return [row[0] for row in output.rows("log")]


def test_each_run_takes_the_rows_past_the_last_id(program):
    options = ["--incremental", "*.id", "--state", "state"]
    runs = [program.convert(*options, stdin=night(rows)) for rows in (FIRST, SECOND, SECOND)]
    ranges = [run.table("log")["increment"] for run in runs]
    assert [ids(run) for run in runs] == [[2, 1], [3, 4, 5], []]
    assert [(r["after"], r["through"]) for r in ranges] == [(None, "2"), ("2", "5"), ("5", "5")]
    assert runs[2].rows("kinds") == [(1,)]


def test_rows_that_share_a_time_mark_or_have_none_are_not_lost(program):
    options = ["--incremental", "log.at", "--state", "state"]
    program.convert(*options, stdin=night(FIRST))
    assert ids(program.convert(*options, stdin=night(SECOND))) == [1, 3, 4, 5]


def test_a_version_1_state_is_read_and_other_marks_are_kept(program):
    marks = {"shop": {"log": {"column": "id", "value": "4"}, "old": {"column": "n", "value": "9"}}}
    state = program.write("state", json.dumps({"format_version": 1, "marks": marks}))
    options = ["--incremental", "log.id", "--state", state]
    assert ids(program.convert(*options, stdin=night(SECOND))) == [5]
    assert ids(program.convert(*options, "--last-value", "log.id=3", stdin=night(SECOND))) == [4, 5]
    marks["shop"]["log"]["value"] = "5"
    assert json.loads(state.read_text())["marks"] == marks


@pytest.mark.parametrize("text, message", [("{", "damaged"), ('{"format_version": 2}', "later release")])
def test_a_state_that_cannot_be_read_is_refused(program, text, message):
    program.write("state", text)
    assert message in program.refuse("--incremental", "log.id", "--state", "state", stdin=night(FIRST))


def test_a_run_that_fails_or_is_killed_leaves_the_mark(program):
    options = ["--incremental", "log.id", "--state", program.folder / "state", "--force"]
    program.convert(*options, stdin=night(FIRST))
    before = (program.folder / "state").read_bytes()
    program.refuse(*options, stdin=night(SECOND + ",('x',NULL)"))

    out = program.folder / "killed"
    with subprocess.Popen([BINARY, *options, "-o", out], stdin=subprocess.PIPE, env=program.env) as process:
        process.stdin.write(night(SECOND).encode())
        process.stdin.flush()
        while not out.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert (program.folder / "state").read_bytes() == before
    assert ids(program.convert(*options, stdin=night(SECOND))) == [3, 4, 5]
