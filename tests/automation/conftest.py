import pytest

from tests.automation.receiver import Receiver


@pytest.fixture
def receiver():
    listening = Receiver()
    yield listening
    listening.close()
