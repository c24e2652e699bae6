"""A prefix as input."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from support.loopback import together
from support.payloads import ONE_PART, dump_of

SMALL = dump_of(ONE_PART)


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_prefix_is_read_as_a_folder(program, bucket, slash):
    bucket.put("in/empty/", b"")
    bucket.put("in/t.sql", SMALL)
    bucket.put("in/a b+c%20&é.sql", dump_of(ONE_PART, "u"))
    bucket.put("in-too/v.sql", dump_of(ONE_PART, "v"))
    assert sorted(program.convert(f"{bucket.root}/in{slash}").tables) == ["t", "u"]


def test_a_listing_of_many_pages(program, gcs):
    gcs.page_size = 2
    for n in range(7):
        gcs.put(f"in/t{n}.sql", dump_of(10, f"t{n}"))
    assert len(program.convert("gs://lake/in/").tables) == 7


def test_a_listing_of_more_than_a_thousand_keys(program, s3):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: s3.put(f"in/._a +{n}", b""), range(1001)))
    s3.put("in/z.sql", SMALL)
    assert program.convert(f"{s3.root}/in/").tables == ["t"]
    assert s3.seen("continuation-token")


def test_small_files_are_read_side_by_side(program, bucket):
    for n in range(8):
        bucket.put(f"in/t{n}.sql", dump_of(10, f"t{n}"))
    bucket.inject(r"^GET .*t[4-7]\.sql", together(4), times=1e9)
    assert len(program.convert(f"{bucket.root}/in/").tables) == 8
