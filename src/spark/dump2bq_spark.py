"""Converts a folder dump on a Spark cluster: one task for each part, then one for the merge.

    spark-submit dump2bq_spark.py --parts 64 -o gs://lake/shop -- gs://backups/shop --format avro

dump2bq must be installed on every worker. See dump2bq-parts(7).
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

from py4j.protocol import Py4JJavaError  # type: ignore[import-untyped]
from pyspark import SparkConf, SparkContext, TaskContext

MAX_PARTS = 99_999
# dump2bq's exit statuses.
DONE, REFUSED, USAGE, FAILED = range(4)


class Outcome(NamedTuple):
    status: int
    said: str


def run(command: Sequence[str]) -> Outcome:
    """Raises where another attempt may do better, so that Spark makes one."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    outcome = Outcome(done.returncode, done.stderr.decode(errors="replace"))
    task = TaskContext.get()
    # An earlier attempt that Spark has given up on may still hold the part.
    contested = outcome.status == USAGE and task is not None and task.attemptNumber() > 0
    if contested or outcome.status not in (DONE, REFUSED, USAGE):
        raise RuntimeError(f"dump2bq ended with status {outcome.status}: {outcome.said}")
    return outcome


def run_all(spark: SparkContext, commands: Sequence[Sequence[str]]) -> int:
    """Runs each command as a task, passes on each distinct message, and returns the worst status."""
    outcomes = spark.parallelize(commands, len(commands)).map(run).collect()
    sys.stderr.writelines(dict.fromkeys(outcome.said for outcome in outcomes))
    return max(outcome.status for outcome in outcomes)


def convert(spark: SparkContext, program: str, parts: int, output: str, arguments: Sequence[str]) -> int:
    threads = spark.getConf().get("spark.task.cpus", "1")
    common = [f"--output={output}", f"--threads={threads}", "--quiet", *arguments]
    status = run_all(spark, [[program, f"--part={k}/{parts}", *common] for k in range(1, parts + 1)])
    return status or run_all(spark, [[program, "merge", "--", output]])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--parts", type=int, required=True, metavar="N", help="how many tasks share the work")
    parser.add_argument("-o", "--output", required=True, help="a URL, or a folder that all workers share")
    parser.add_argument("--program", default="dump2bq", metavar="PATH", help="where the workers have dump2bq")
    parser.add_argument("arguments", nargs="+", metavar="ARGUMENT", help="after --: the inputs, and options")
    options = parser.parse_args()
    if not 1 <= options.parts <= MAX_PARTS:
        parser.error(f"--parts: expected a number from 1 to {MAX_PARTS}")
    return options


def main() -> int:
    options = parse_arguments()
    # Of two attempts at one part, dump2bq refuses one.
    settings = SparkConf().setIfMissing("spark.app.name", "dump2bq").set("spark.speculation", "false")
    with SparkContext(conf=settings) as spark:
        try:
            return convert(spark, options.program, options.parts, options.output, options.arguments)
        except Py4JJavaError as error:
            print(f"dump2bq_spark: {error.java_exception.getMessage()}", file=sys.stderr)
            return FAILED


if __name__ == "__main__":
    sys.exit(main())
