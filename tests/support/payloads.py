"""Dumps of a chosen size, whose output shows any byte that went astray, and their way to a bucket."""

import functools
import random

from support.program import Output

MIB = 1 << 20
# With these options a shard is a little larger than its dump.
UNCOMPRESSED = ["--format", "csv", "--compression", "none"]
ONE_PART, TWO_PARTS = 5000, 8 * MIB + 600_000


@functools.cache
def dump_of(size, table="t", seed=1):
    source = random.Random(seed)
    rows = (
        f"INSERT INTO {table} VALUES ({i},'{source.randbytes(500).hex()}');\n"
        for i in range(size // 1000 + 1)
    )
    return (f"CREATE TABLE {table} (id int, body text);\n" + "".join(rows)).encode()


def local_files(program, dump, *options):
    """What a conversion to a folder writes."""
    folder = program.folder / f"local-{next(program.serial)}"
    program.run(*UNCOMPRESSED, *options, "-o", folder, stdin=dump)
    return Output(folder).files()


def send(program, bucket, dump, *options, status=0):
    """Converts to the prefix "out", and returns what the program said."""
    said = program.run(*UNCOMPRESSED, *options, "-o", f"{bucket.root}/out", stdin=dump, status=status).stderr
    assert "s3cret" not in said
    return said


def assert_arrives(program, bucket, dump, *options):
    send(program, bucket, dump, *options)
    assert bucket.files("out/") == local_files(program, dump, *options)
    assert bucket.unfinished_uploads() == []


def assert_leaves_nothing(program, bucket, dump, words, status=3):
    assert words in send(program, bucket, dump, status=status)
    assert list(bucket.files()) == []
    assert bucket.unfinished_uploads() == []
