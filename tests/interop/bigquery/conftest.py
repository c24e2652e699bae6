import pytest
from support.loading import Loading

NEEDED = "backports.zstd cryptography duckdb fastavro google_crc32c googleapiclient pyarrow"


@pytest.fixture
def bigquery(program):
    for module in NEEDED.split():
        pytest.importorskip(module)
    from support.bigquery_standin import BigQueryStandIn

    with BigQueryStandIn() as server:
        server.attach(program)
        yield server


@pytest.fixture
def direct(program, bigquery):

    return Loading(program, bigquery)


@pytest.fixture
def scripted(program, bigquery):
    from support.fake_bq import FakeBq

    with FakeBq(bigquery, program) as bq:
        yield Loading(program, bigquery, bq)


@pytest.fixture(params=["direct", "scripted"])
def either(request):
    """What holds for a load holds for the script that --print writes."""
    return request.getfixturevalue(request.param)
