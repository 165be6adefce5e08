"""Fixtures that run a real server, and a real PostgreSQL."""

import gc
import shutil
import ssl
import subprocess
from collections import Counter

import pytest

from tests import needs
from tests.server.harness import Server

Server.may_fork = True

SLOW_FOLDERS = ("page", "foundry", "browsers", "views", "engine")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the collector off the modules and tests, which last the whole run. Walking them took a tenth of its time."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests of sockets and pages spend some of their time waiting."""
    return (yield) + 1


def pytest_collection_modifyitems(items):
    """Slow folders go first, so that no process is left with a long file. Each stays whole, and starts one browser."""
    ranks = {folder: rank for rank, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: ranks.get(item.path.parent.name, len(ranks)))


def pytest_terminal_summary(terminalreporter):
    """Say why tests were skipped, once for each reason. `-rs` would repeat a fixture's for every test that uses it."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason.removeprefix('Skipped: ')}", yellow=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server that a module's tests share. It starts with the demo dungeon."""
    running = Server(tmp_path_factory.mktemp("server")).start()
    yield running
    running.close()


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts servers for one test. Arguments go after `serve`, and the options are those of `Server`."""
    started = []

    def start(*args, **options):
        started.append(Server(tmp_path_factory.mktemp("server"), *args, **options).start())
        return started[-1]

    yield start
    for running in started:
        running.close()


@pytest.fixture
def gm(server):
    """The GM's connection to `server`."""
    peer = server.connect()
    yield peer
    peer.close()


@pytest.fixture(scope="session")
def postgres():
    """One for each test process."""
    with needs.postgres() as running:
        yield running


@pytest.fixture
def database(postgres):
    """The URL of an empty database. If the test stops PostgreSQL, it is started again afterwards."""
    url = postgres.new_database()
    yield url
    postgres.start()
    postgres.drop_database(url)


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A folder with cert.pem and key.pem for 127.0.0.1, and a context that trusts them."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    subprocess.run(
        [*command.split(), "-addext=subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True
    )
    trust = ssl.create_default_context(cafile=folder / "cert.pem")
    # `Peer` reads in one thread and writes in another, which under TLS 1.3 now and then breaks its first request.
    trust.maximum_version = ssl.TLSVersion.TLSv1_2
    return folder, trust
