"""The PySpark driver on a real Spark with two executors. `make check-spark` runs it."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pyspark
from support.folders import assert_same_result, mydumper_folder
from support.program import BINARY, ROOT, Output

SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.master.rest.enabled": "false",
    "spark.executor.memory": "512m",
}

# Notes each call. The first attempt at part 2 writes other shards than a retry will, and then dies.
FLAKY = """#!/bin/sh
cd {folder}
echo "$1" >>calls
if [ "$1" = --part=2/4 ] && mkdir failed-once 2>/dev/null; then
    {binary} "$@" --shard-size 4K
    kill -KILL $$
fi
exec {binary} "$@"
"""


def submit(program, *arguments):
    # Spark's workers keep their files under its home, so they are given one that can be thrown away.
    home = program.folder / "spark"
    home.mkdir()
    for entry in Path(pyspark.__file__).parent.iterdir():
        (home / entry.name).symlink_to(entry)
    env = program.env | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(program.folder),
        "SPARK_SCALA_VERSION": next((home / "jars").glob("scala-library-*")).name.split("-")[2][:4],
        "PYSPARK_PYTHON": sys.executable,
    }
    settings = [word for name, value in SETTINGS.items() for word in ("--conf", f"{name}={value}")]
    command = [shutil.which("spark-submit"), "--master", "local-cluster[2,1,1024]", *settings]
    return subprocess.run(
        [*command, ROOT / "src/spark/dump2bq_spark.py", *arguments],
        cwd=program.folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


def test_a_task_fails_once_and_the_result_equals_a_single_run(program):
    dump, out = mydumper_folder(program), program.folder / "out"
    flaky = program.write(
        "flaky", FLAKY.format(folder=shlex.quote(str(program.folder)), binary=shlex.quote(str(BINARY)))
    )
    flaky.chmod(0o755)
    done = submit(program, "--parts", "4", "--program", flaky, "-o", out, "--", dump, "--format", "ndjson")
    assert done.returncode == 0, done.stdout[-5000:]

    calls = (program.folder / "calls").read_text().split()
    assert sorted(calls) == [*(f"--part={k}/4" for k in (1, 2, 2, 3, 4)), "merge"]
    assert done.stdout.count("Registered executor") == 2
    assert_same_result(Output(out), program.convert(dump))
    program.run("verify", out)


def test_a_refusal_ends_the_job_with_its_message_and_status(program):
    dump, out = mydumper_folder(program), program.folder / "out"
    (dump / "shop.users.00001.sql").write_text("INSERT INTO users VALUES (1);")
    done = submit(program, "--parts", "2", "--program", BINARY, "-o", out, "--", dump)
    assert done.returncode == 1 and "shop.users.00001.sql:1" in done.stdout
    assert not (out / "manifest.json").exists()
