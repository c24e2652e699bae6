"""The commands that the summary offers for an output in a bucket."""

import fnmatch
import subprocess

import pytest
from support.samples import counted

standin = pytest.importorskip("support.google_standin")

# Each notes the argument that names something in the bucket.
SHELL_STAND_INS = """
gcloud() { echo "$3"; }
bq() { echo "${@: -1}"; }
"""


def test_the_load_line_names_the_schema_and_every_shard(program):
    with standin.GoogleStandIn() as google:
        google.attach(program)
        said = program.run("--shard-size=16K", "-o", "gs://lake/my shop/", stdin=counted(4000)).stderr
        urls = [f"gs://lake/{name}" for name in google.files()]
    assert "dump2bq load 'gs://lake/my shop' --dataset" in said

    script = SHELL_STAND_INS + said.split("or one table at a time:")[1]
    env = program.env | {"TMPDIR": str(program.folder)}
    schema, shards = subprocess.check_output(["bash", "-ec", script], env=env, text=True).splitlines()
    assert schema in urls
    assert fnmatch.filter(urls, shards) == [url for url in urls if url.endswith(".parquet")]
    assert len(fnmatch.filter(urls, shards)) > 1
