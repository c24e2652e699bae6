import pytest
from support import minio as minio_support


@pytest.fixture(scope="session")
def minio():
    if not minio_support.installed():
        pytest.skip("needs MinIO (conda-forge: minio-server)")
    with minio_support.MinIO() as server:
        yield server


@pytest.fixture
def s3(minio, program):
    with minio_support.S3Proxy(minio) as proxy:
        proxy.attach(program)
        yield proxy


@pytest.fixture
def gcs(program):
    pytest.importorskip("googleapiclient")
    with pytest.importorskip("support.google_standin").GoogleStandIn() as standin:
        standin.attach(program)
        yield standin


@pytest.fixture(params=["s3", "gcs"])
def bucket(request):
    return request.getfixturevalue(request.param)
