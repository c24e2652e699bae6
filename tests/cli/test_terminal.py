"""dump2bq among terminals, pipes, signals and shells."""

import contextlib
import fcntl
import json
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import termios

import pytest
from support.program import BINARY
from support.samples import SHOP, counted, table

ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def start(program, *arguments, **streams):
    return subprocess.Popen([BINARY, *map(str, arguments)], cwd=program.folder, env=program.env, **streams)


class Terminal:
    """Runs a command with a terminal for each standard stream that is not given."""

    def __init__(self, program, command, columns=100, **streams):
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs} | streams
        env = {"TERM": "xterm"} | program.env
        self.process = subprocess.Popen(
            command, cwd=program.folder, env=env, start_new_session=True, **streams
        )
        os.close(theirs)
        self.shown = b""

    def read(self, until=None):
        """Reads until those bytes have been shown, or to the end."""
        with contextlib.suppress(OSError):  # how Linux reports the end
            while until is None or until not in self.shown:
                assert select.select([self.ours], [], [], 60)[0], self.shown
                self.shown += os.read(self.ours, 65536)
        return self.shown.decode()

    def finish(self, status=0):
        shown = self.read()
        os.close(self.ours)
        assert self.process.wait() == status, shown
        return shown


def on_terminal(program, *arguments, status=0, **options):
    return Terminal(program, [BINARY, *arguments], **options).finish(status)


def bars(shown):
    return [ESCAPE.sub("", bar) for bar in re.findall(r"\r([^\r\n]+)\x1b\[K", shown)]


def test_a_bar_is_drawn_and_removed_before_the_summary(program):
    shown = on_terminal(program, SHOP, "-o", "out")
    assert re.match(r"\[[# ]+\] +\d+%  [\d.]+ \w+ of [\d.]+ KiB", bars(shown)[0])
    assert ESCAPE.sub("", shown.rpartition("\r\x1b[K")[2]).startswith("table ")
    assert "\x1b[1m" in shown


def test_a_bar_never_wraps(program):
    dump = program.write("wide.sql", table("名" * 60, "x int", "1"))
    for bar in bars(on_terminal(program, dump, "-o", "out", columns=20)) or [None]:
        assert len(bar) + bar.count("名") < 20


def test_a_pipe_has_no_total(program):
    with subprocess.Popen(["cat", SHOP], stdout=subprocess.PIPE) as cat:
        shown = on_terminal(program, "-o", "out", stdin=cat.stdout)
    assert re.match(r"[\d.]+ (Ki)?B(?! of)", bars(shown)[0])


def test_no_color_keeps_the_bar_but_no_colour(program):
    program.env["NO_COLOR"] = "1"
    assert set(ESCAPE.findall(on_terminal(program, SHOP, "-o", "out"))) == {"\x1b[K"}


def test_a_dumb_terminal_gets_plain_text(program):
    program.env["TERM"] = "dumb"
    assert "\x1b" not in on_terminal(program, SHOP, "-o", "out")


def test_quiet_on_a_terminal(program):
    assert on_terminal(program, SHOP, "-qo", "out") == ""


@pytest.mark.parametrize("arguments", [[], ["-o", "out"], ["inspect"]])
def test_a_terminal_is_not_waited_on(program, arguments):
    assert on_terminal(program, *arguments, status=2).startswith("Usage: dump2bq")


@pytest.mark.parametrize("arguments", [["-f", "parquet"], ["-f", "avro"], ["--compression", "gzip"]])
def test_binary_is_not_written_to_a_terminal(program, arguments):
    assert "not written to a terminal" in on_terminal(program, SHOP, "-torders", "-o-", *arguments, status=2)


def test_rows_on_a_terminal_come_without_a_bar(program):
    shown = on_terminal(program, SHOP, "-t", "products", "-o", "-")
    assert shown.startswith('{"id"')
    assert bars(shown) == []


def test_standard_output_takes_one_table(program):
    rows = map(json.loads, program.run(SHOP, "-t", "products", "-o", "-").stdout.splitlines())
    assert [row["id"] for row in rows] == [1, 2, 3]
    assert "--table" in program.run(SHOP, "-o", "-", status=2).stderr


@pytest.mark.parametrize("arguments", [["-t", "products", "-o", "-"], ["inspect"], ["--help"]])
def test_a_closed_pipe_ends_the_run_quietly(program, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with start(program, *arguments, SHOP, stdout=writer, stderr=subprocess.PIPE) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGPIPE)


def test_a_full_standard_output_is_a_failure(program):
    with (
        open("/dev/full", "wb") as full,
        start(program, "inspect", SHOP, stdout=full, stderr=subprocess.PIPE) as run,
    ):
        assert b"No space left" in run.stderr.read()
    assert run.returncode == 3


def test_messages_never_land_in_a_file_that_took_a_closed_descriptor(program):
    dump = program.write("dump.sql", counted(10) + "INSERT INTO untyped VALUES (1);")
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", BINARY, dump, "-o", "out", "--progress"]
    subprocess.run(command, cwd=program.folder, env=program.env, check=True)
    program.run("verify", "out")


def waiting_for_input(program, number, disposition):
    """A run that has read more than a pipe holds, so its handlers are in place."""
    streams = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = start(program, "-qo", "out", preexec_fn=lambda: signal.signal(number, disposition), **streams)
    process.stdin.write(counted(20000).encode())
    process.stdin.flush()
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_clears_up_and_is_passed_on(program, number):
    with waiting_for_input(program, number, signal.SIG_DFL) as process:
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (-number, b"")
    assert list(program.folder.iterdir()) == []


def test_an_ignored_signal_stays_ignored(program):
    with waiting_for_input(program, signal.SIGHUP, signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        process.stdin.close()
        assert process.wait(60) == 0


COMPLETIONS = [
    ("insp", "inspect"),
    ("--shard", "--shard-size"),
    ("inspect --js", "--json"),
    ("-f par", "parquet"),
    ("--keep=zero", "--keep=zero-date"),
    ("-q completions z", "zsh"),
    ("-o sam", "sample.sql"),
    ("inspect sam", "sample.sql"),
]
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "PS1=; source ./_dump2bq"),
    "zsh": (["zsh", "-fi"], "fpath=($PWD $fpath); autoload -U compinit; compinit -uD"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_completions(program, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    command, setup = SHELLS[shell]
    program.write("_dump2bq", program.run("completions", shell).stdout)
    program.write("sample.sql", "")
    terminal = Terminal(program, command)
    os.write(terminal.ours, f'{setup}; dump2bq() {{ echo "${{@: -1}}" >>words; }}; echo ready$?\n'.encode())
    terminal.read(until=b"ready0")
    for i, (typed, _) in enumerate(COMPLETIONS):
        os.write(terminal.ours, f"dump2bq {typed}\t; echo done$(({i}))\n".encode())
        terminal.read(until=f"done{i}".encode())
    os.write(terminal.ours, b"exit\n")
    terminal.finish()
    assert [word.rstrip("=") for word in (program.folder / "words").read_text().split()] == [
        word for _, word in COMPLETIONS
    ]
