import pytest

from tests.history.days import Days


@pytest.fixture
def days(tmp_path):
    runs = Days(tmp_path)
    yield runs
    runs.close()
