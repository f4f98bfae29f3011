import pytest

from tests.support.harvesting import Bench
from tests.support.server import Server


@pytest.fixture
def serve():
    """Starts loopback servers that stop with the test."""
    servers = []

    def start(site, **options):
        servers.append(Server(site, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def bench(tmp_path, serve):
    return Bench(tmp_path, serve)
