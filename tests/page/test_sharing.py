"""Getting everyone in: the page that waits for the server, and Players, then Share."""

import os
import signal

import segno
from playwright.sync_api import expect

from companion.cli.browser import WaitingRoom
from tests.page.screens import PHONE, eventually
from tests.sharing.stand_ins import Cloudflared, needs_network, posix_only
from tests.sharing.test_browser import on_a_terminal, ticket

pytestmark = posix_only


def dialog(screen, name):
    return screen.page.get_by_role("dialog", name=name, exact=True)


def expect_link(screen, label, link):
    """The text, and a QR code with the very modules that it should have."""
    expect(screen.dialog.get_by_label(label, exact=True)).to_have_value(link)
    rows = segno.make_qr(link).matrix
    squares = "".join(f"M{x + 4} {y + 4}h1v1h-1z" for y, row in enumerate(rows) for x, bit in enumerate(row) if bit)
    expect(screen.dialog.get_by_role("img", name="QR code").locator("path")).to_have_attribute("d", squares)


def test_the_waiting_page_shows_progress_and_goes_on_by_itself(visit, server, monkeypatch):
    opened, done = [], [3]
    monkeypatch.setattr("webbrowser.open", opened.append)
    room = WaitingRoom(lambda: (done[0], 20))
    room.show()
    screen = visit(eventually(lambda: opened)[0])
    expect(screen.page.get_by_role("status")).to_have_text("3 of 20 parts are ready")
    done[0] = 15
    screen.page.reload()
    expect(screen.page.get_by_role("progressbar")).to_have_js_property("position", 0.75)
    room.admit(server.link)
    screen.ready()
    assert screen.page.url == f"{server.http}/" and len(opened) == 1


def test_a_first_start_opens_the_page_at_once_and_says_if_it_stops(visit, tmp_path):
    with on_a_terminal(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "empty")) as server:
        screen = visit(ticket(server))
        expect(screen.page.get_by_role("status")).to_contain_text("parts are ready")
        os.killpg(server.process.pid, signal.SIGTERM)  # With the process that shares the compiling.
        expect(screen.page.get_by_role("heading")).to_have_text("The server has stopped")


@needs_network
def test_an_invitation_follows_the_sharing_and_players_find_their_way_back(visit, start_server, tmp_path):
    cloudflared = Cloudflared(tmp_path)
    server = start_server(env=cloudflared.env)
    host = server.connect().ask("server-info")["sharing"]["addresses"][0]
    gm = visit(server.link, **PHONE).ready()
    gm.press("Players")
    gm.press("Invite someone")
    gm.fill("Their name", "Sam")
    gm.press("Mira", gm.dialog)
    gm.press("Make a link")
    expect(gm.dialog).to_contain_text("only on this computer")
    fragment = gm.dialog.get_by_label("Link", exact=True).input_value().removeprefix(f"{server.http}/")

    gm.press("Share", gm.dialog)
    share = dialog(gm, "Share")
    network, tunnel = (share.get_by_role("region", name=name) for name in ("On this network", "Friends elsewhere"))
    expect(tunnel).to_contain_text("This needs cloudflared")
    network.get_by_role("switch").dblclick()
    expect(network.get_by_role("status")).to_have_text("Open")
    cloudflared.install().do("offline")
    gm.page.evaluate("dispatchEvent(new Event('focus'))")  # The GM comes back from installing it.
    expect(tunnel).to_contain_text("Start a tunnel…")
    gm.press("Close", share)
    expect_link(gm, "Link", link := f"http://{host}:{server.port}/{fragment}")
    sam = visit(link, **PHONE).ready()
    sam.page.clock.install()

    gm.press("Share", gm.dialog)
    gm.press("Start a tunnel…")
    expect(gm.dialog).to_contain_text("Cloudflare, which can read it")
    assert not (tmp_path / "run.json").exists()
    gm.press("Start the tunnel")
    expect(tunnel).to_contain_text("could not start")
    cloudflared.reset()
    gm.press("Try again")
    expect(tunnel.get_by_role("status").first).to_have_text("Starting…")
    cloudflared.do("address calm-owl", "connect")
    expect(tunnel.get_by_role("status").first).to_have_text("Open")
    network.get_by_role("switch").click()
    share.get_by_text("Players whose link has an old address").click()
    expect_link(gm, "Address", "https://calm-owl.trycloudflare.com/")
    gm.press("Close", share)
    expect(share).to_have_count(0)
    expect_link(gm, "Link", f"https://calm-owl.trycloudflare.com/{fragment}")

    # The tunnel's near end takes the place of its public address, which must never be visited.
    expect(sam.page.get_by_text("Offline. Reconnecting…")).to_be_visible()
    sam.page.clock.fast_forward(5000)
    sam.press("Enter the new address")
    sam.fill("New address", "see you there")
    sam.press("Go")
    expect(sam.page.get_by_role("alert")).to_contain_text("not a web address")
    sam.fill("New address", f"Tonight: {cloudflared.target}")
    sam.press("Go")
    sam.page.wait_for_url(f"{cloudflared.target}/")
    sam.ready()
    laptop = visit(cloudflared.target)
    laptop.fill("Link or key", link, laptop.page)
    laptop.press("Join")
    laptop.ready()

    gm.press("Share", gm.dialog)
    gm.press("Stop…")
    gm.press("Stop it")
    expect(laptop.page.get_by_text("Offline. Reconnecting…")).to_be_visible()
    expect(tunnel.get_by_role("status").first).to_have_text("Off")


def test_a_hosted_server_says_what_already_applies(visit, start_server):
    gm = visit(start_server(settings='url = "https://table.example/"').link).ready()
    gm.press("Players")
    expect(gm.dialog).to_contain_text("Links lead to table.example.")
    gm.press("Share")
    expect(gm.dialog).to_contain_text("already be reached at https://table.example/")
    expect(gm.dialog.get_by_role("button")).to_have_count(1)
