import pytest

from tests.gaps.searching import ENGLISH, JAPANESE


@pytest.fixture(params=[ENGLISH, JAPANESE], ids=["en", "ja"])
def say(request):
    return request.param
