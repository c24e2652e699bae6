"""A private MariaDB server: a socket in a temporary folder, networking off, no option files read."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PROGRAMS = ("mariadbd", "mariadb", "mariadb-dump")
SEARCH_PATH = os.environ.get("PATH", "") + os.pathsep + "/usr/sbin"


def installed():
    return all(shutil.which(name, path=SEARCH_PATH) for name in PROGRAMS)


def command(name, *arguments):
    return [shutil.which(name, path=SEARCH_PATH), "--no-defaults", *map(str, arguments)]


class ServerError(Exception):
    """The server or one of its clients refused something."""


class MariaDB:
    """Use it in a `with` block. `options` go to the server, which may write in `folder`."""

    def __init__(self, *options):
        self.options = options

    def __enter__(self):
        # Not pytest's folder, whose name can be too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="mariadb-"))
        self.socket = self.folder / "socket"
        (self.folder / "data").mkdir()
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(self._server_command(), stdout=log, stderr=log)
        try:
            self._wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder)

    def _server_command(self):
        # With no grant tables there is nothing to install, which saves seconds.
        return command(
            "mariadbd",
            f"--datadir={self.folder / 'data'}",
            f"--socket={self.socket}",
            f"--tmpdir={self.folder}",
            f"--secure-file-priv={self.folder}",
            *(["--user=root"] if os.geteuid() == 0 else []),
            "--skip-networking",
            "--skip-grant-tables",
            "--character-set-server=utf8mb4",
            "--default-time-zone=+00:00",
            "--max-allowed-packet=256M",
            "--innodb-log-file-size=8M",
            "--innodb-flush-method=nosync",
            "--innodb-file-per-table=0",
            "--skip-sync-frm",
            *self.options,
        )

    def _wait_until_ready(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket(socket.AF_UNIX) as probe:
                if probe.connect_ex(str(self.socket)) == 0:
                    return
            time.sleep(0.05)
        raise ServerError((self.folder / "log").read_text(errors="replace"))

    def client(self, name, *arguments, stdin=b""):
        """Runs one of the server's client programs, and returns the finished process."""
        connection = ("--protocol=socket", f"--socket={self.socket}", "--user=root")
        return subprocess.run(
            command(name, *connection, "--default-character-set=utf8mb4", *arguments),
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            check=False,
        )

    def _output(self, name, *arguments, stdin=b""):
        done = self.client(name, *arguments, stdin=stdin)
        if done.returncode != 0:
            raise ServerError(done.stderr.decode(errors="replace")[-2000:])
        return done.stdout

    def run(self, script, *arguments):
        """Runs SQL, as text or bytes. Returns its rows: lists of strings, as the client prints."""
        output = self._output("mariadb", "--binary-mode", "-BN", *arguments, stdin=script)
        return [line.split("\t") for line in output.decode().split("\n")[:-1]]

    def dump(self, *arguments):
        """What mariadb-dump prints, as bytes."""
        return self._output("mariadb-dump", *arguments)
