"""A conversion that is caught half way."""

import contextlib
import os
import subprocess
import time

from support.program import BINARY


def files_in(folder):
    """Unlike Path.rglob(), this bears with folders that vanish meanwhile."""
    return {os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names}


@contextlib.contextmanager
def half_way(program, text, *args):
    """Yields the process once it has written a few files to `out`. Its input is still open."""
    before = files_in(program.folder / "out")
    with subprocess.Popen(
        [BINARY, "-o", "out", "--shard-size", "200K", "--threads", "2", *args],
        cwd=program.folder,
        env=program.env,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            process.stdin.write(text.encode())
            process.stdin.flush()
            deadline = time.monotonic() + 60
            while len(files_in(program.folder / "out") - before) < 4:
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            yield process
        finally:
            process.kill()
