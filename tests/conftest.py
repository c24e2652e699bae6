import os

import pytest
from support.mariadb import MariaDB, installed
from support.program import Program


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def mariadb():
    """One server for all tests, so each makes databases of its own."""
    if not installed():
        pytest.skip("needs MariaDB (Debian: mariadb-server-core, mariadb-client)")
    with MariaDB() as server:
        yield server


def fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    fail_if_skipped_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_skipped_in_ci((yield).get_result())


def pytest_make_parametrize_id(val, argname):
    """Bytes can hold a time, as gzip's do, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None
