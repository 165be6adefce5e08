"""A campaign other than the first, on a host that does its chores only when a test calls them."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from companion.rules import registry
from companion.server.core import Core
from companion.server.host import Host
from companion.server.local import LocalClient
from companion.server.settings import Settings
from companion.store.directory import Limits
from tests.server.games import b64, hall, png
from tests.server.test_files import asset_of
from tests.store.places import InFolder


@pytest.fixture
async def club(tmp_path):
    """`gm` prepares the campaign `c`, until `place` releases it."""
    with closing(InFolder(tmp_path)) as place:
        host = Host(place.another(), Settings(idle_seconds=1e-9))
        yield SimpleNamespace(place=place, host=host, gm=LocalClient(Core(place.reopen(), "gm"), "gm"))
        await host.stop(1001, "")


@pytest.mark.parametrize("cause", ["damage", "no rules"])
async def test_the_clock_of_a_scene_that_cannot_open_keeps_no_campaign_open(club, cause, monkeypatch):
    club.gm.ask("create-scene", document=hall("s", running=True, ruleset="pf2e"))
    club.place.release()
    if cause == "damage":
        club.place.flip("journal")
    else:
        monkeypatch.delitem(registry._load()[0], "pf2e")
    assert (await club.host.open("c")).health() == "cannot-open-scene"
    await club.host.follow_directory()
    assert not club.host.tenants
    await club.host.stop(1001, "")
    assert "c" not in club.place.directory.unattended()


async def test_the_room_for_tiles_follows_the_limit(club):
    first, second = arts = png("teal"), png("navy")
    for id, art in zip("ab", arts, strict=True):
        club.gm.ask("create-scene", document=hall(id, image={"data": b64(art)}))
    club.place.release()
    pyramids = (await club.host.open("c")).tiles._pyramids
    club.place.directory.set_limits("c", Limits(megabytes=1))
    await club.host._take_news()
    earlier = await pyramids.get(asset_of(first))
    await pyramids.get(asset_of(second))
    assert await pyramids.get(asset_of(first)) is not earlier
