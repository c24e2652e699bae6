"""Times dump2bq on two cores and a RAM disk: beside ClickHouse, and on every other path.

usage: run.py BINARY [--chart FILE] [JOB_GLOB...]
Prints a Markdown table. Dumps and ClickHouse are kept in the user's cache folder.
"""

import argparse
import fnmatch
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import workloads as w

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "dump2bq" / "bench"
SIZE = 300_000_000
RUNS = 5
PEER_FORMATS = {"parquet": "Parquet", "avro": "Avro", "ndjson": "JSONEachRow", "csv": "CSV"}


def write_gzip(path, size):
    with path.open("wb") as file:
        subprocess.run(["gzip", "-c", dump_path("orders.sql")], stdout=file, check=True)


DUMPS = {
    "orders.sql": partial(w.write_sql, w.NEW_ORDERS),
    "links.sql": partial(w.write_sql, w.LINKS),
    "posts.sql": partial(w.write_sql, w.POSTS),
    "orders.xml": partial(w.write_xml, w.ORDERS),
    "orders.sql.gz": write_gzip,
    "row-inserts.sql": partial(w.write_sql, w.ORDERS, statement=1, listed=True),
    "giant-insert.sql": partial(w.write_sql, w.ORDERS, statement=2 * SIZE),
    "spaced-crlf.sql": partial(w.write_sql, w.ORDERS, comma=", ", between=",\r\n\t"),
    "400-columns.sql": partial(w.write_sql, w.WIDE),
    "hex-blobs.sql": partial(w.write_sql, w.HEX_BLOBS),
    "raw-blobs.sql": partial(w.write_sql, w.RAW_BLOBS),
    "mostly-nulls.sql": partial(w.write_sql, w.NULLS),
    "doubles.sql": partial(w.write_sql, w.DOUBLES),
    "wide-decimals.sql": partial(w.write_sql, w.DECIMALS),
    "latin1.sql": partial(w.write_sql, w.LATIN1),
    "cjk.sql": partial(w.write_sql, w.CHINESE),
    "zero-dates.sql": partial(w.write_sql, w.ZERO_DATES),
    "logged-repairs.sql": partial(w.write_sql, w.BAD_DATES),
    "tab": partial(w.write_tab, w.ORDERS),
    "mydumper": partial(w.write_mydumper, w.ORDERS),
    "5000-tables.sql": partial(w.write_tables, w.ORDERS, count=5000),
    "10-kb.sql": lambda path, size: w.write_sql(w.ORDERS, path, 10_000),
}


@dataclass(frozen=True)
class Job:
    dump: str
    form: str = "parquet"
    peer: bool = False
    command: str = 'exec "$0" -q "$1" -f "$3" -o "$2"'  # the binary, dump, output and format


JOBS = {
    "orders": Job("orders.sql", peer=True),
    "links": Job("links.sql", peer=True),
    "posts": Job("posts.sql", peer=True),
    "from gzip": Job("orders.sql.gz", peer=True),
    **{f"to {form}": Job("orders.sql", form, peer=True) for form in ("avro", "ndjson", "csv")},
    "xml": Job("orders.xml", peer=True),
    **{name.removesuffix(".sql"): Job(name) for name in list(DUMPS)[5:]},
    "pipe": Job("orders.sql", command='cat "$1" | "$0" -q -o "$2"'),
    "inspect": Job("orders.sql", command='exec "$0" inspect "$1" >/dev/null'),
    "one table": Job("5000-tables.sql", command='exec "$0" -q "$1" -t t2500 -o "$2"'),
    "where": Job("orders.sql", command='exec "$0" -q "$1" --where "t:column_3=paid" -o "$2"'),
    "verify": Job(
        "orders.sql", command='[ -e "$2.kept" ] || "$0" -q "$1" -o "$2.kept"; "$0" verify -q "$2.kept"'
    ),
}


def dump_path(name):
    path, unfinished = CACHE / name, CACHE / f"{name}.unfinished"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(unfinished) if unfinished.is_dir() else unfinished.unlink(missing_ok=True)
        DUMPS[name](unfinished, SIZE)
        unfinished.rename(path)
    return path


def size_of(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def timed(*command):
    """Wall seconds and peak memory in MB. The memory of this script is a floor under that."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], list(map(str, command)), os.environ), 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def time_peer(job, dump, scratch):
    """Seconds, and the output's size. For XML the peer is libxml2, parsing and nothing more."""
    if dump.suffix == ".xml":
        return timed("xmllint", "--sax", "--noout", "--huge", dump)[0], None
    modules = CACHE / "node_modules"
    if not (modules / "chdb").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", CACHE, "chdb@3.4.0"], check=True)
    output = scratch / ("peer.gz" if job.form in ("ndjson", "csv") else "peer")
    command = ["node", HERE / "clickhouse.js", dump, output, PEER_FORMATS[job.form]]
    return float(subprocess.check_output(command, env={**os.environ, "NODE_PATH": modules})), size_of(output)


@dataclass(frozen=True)
class Result:
    name: str
    rate: float  # MB of uncompressed dump a second
    seconds: float
    memory: float
    speed_up: float | None
    size_ratio: float | None


def measure(name, job, binary, scratch):
    # A process of its own writes the dump, so that this one stays small.
    if (writer := os.fork()) == 0:
        dump_path(job.dump)
        os._exit(0)
    os.waitpid(writer, 0)
    dump, out, ours, theirs = dump_path(job.dump), scratch / "out", [], []
    for _ in range(RUNS + 1):
        shutil.rmtree(out, ignore_errors=True)
        ours.append(timed("sh", "-c", job.command, binary, dump, out, job.form))
        theirs.append(time_peer(job, dump, scratch) if job.peer else (0, None))
    seconds, peer_seconds = (statistics.median(run[0] for run in runs[1:]) for runs in (ours, theirs))
    rate = size_of(dump_path(job.dump.removesuffix(".gz"))) / 1e6 / seconds
    size_ratio = theirs[0][1] and size_of(out) / theirs[0][1]
    return Result(
        name, rate, seconds, max(run[1] for run in ours), peer_seconds / seconds or None, size_ratio
    )


def chart(results):
    step, left, scale = 20, 130, 480 / max(result.rate for result in results)
    bars = "".join(
        f'<text x="{left - 8}" y="{n * step + 44}" text-anchor="end">{result.name}</text>'
        f'<rect x="{left}" y="{n * step + 32}" width="{result.rate * scale:.0f}" height="15" fill="#3b7dc4"/>'
        f'<text x="{left + result.rate * scale + 6:.0f}" y="{n * step + 44}">{result.rate:,.0f}</text>\n'
        for n, result in enumerate(results)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{len(results) * step + 40}" '
        'font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="white"/>\n'
        f'<text x="{left}" y="20" font-weight="bold">MB of dump converted a second, on two cores</text>\n'
        f"{bars}</svg>\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("jobs", nargs="*", default=["*"])
    parser.add_argument("--chart", type=Path)
    args = parser.parse_intermixed_args()

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    results = []
    for name, job in JOBS.items():
        if any(fnmatch.fnmatch(name, glob) for glob in args.jobs):
            with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
                results.append(measure(name, job, args.binary.resolve(), Path(scratch)))
    results.sort(key=lambda result: result.rate)

    print("| Path | MB/s | Seconds | Memory, MB | Speed against the peer | Size against the peer |")
    print("|---|--:|--:|--:|--:|--:|")
    for r in results:
        ratios = f"{r.speed_up:.1f}x" if r.speed_up else "", f"{r.size_ratio:.2f}x" if r.size_ratio else ""
        print(f"| {r.name} | {r.rate:,.0f} | {r.seconds:.3f} | {r.memory:.0f} | {' | '.join(ratios)} |")
    if args.chart:
        converting = [r for r in results if r.name not in ("10-kb", "inspect", "one table", "verify")]
        args.chart.write_text(chart(converting))


if __name__ == "__main__":
    main()
