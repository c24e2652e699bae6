"""An output for Redshift that is written to S3 names itself."""

import json

from support.samples import table


def test_copy_names_the_objects_that_were_uploaded(program, s3):
    said = program.run(
        "--target", "redshift", "-o", f"{s3.root}/a b/", stdin=table("t", "id int", "1")
    ).stderr
    files = s3.files("a b/")
    assert f"FROM '{s3.root}/a b/t/copy.manifest'" in files["load.sql"].decode()
    (entry,) = json.loads(files["t/copy.manifest"])["entries"]
    assert entry["meta"]["content_length"] == len(files[entry["url"].removeprefix(f"{s3.root}/a b/")])
    assert f"aws s3 cp '{s3.root}/a b/load.sql'" in said and "warning" not in said
