"""Starting on a database, and the manual's load balancer."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from companion.cli import main
from companion.server.cluster.app import _reachable_host, _split
from companion.server.settings import Settings
from protocol.errors import Refusal, validate
from tests import needs
from tests.server.games import uvtt
from tests.server.harness import Peer, failure_of, until

NOWHERE = "postgresql://ann:the-password@/companion?host=/nonexistent"


def test_a_first_start_prints_a_link_and_a_second_server_needs_only_the_url(start_server, database, tmp_path):
    (cellar := tmp_path / "cellar.dd2vtt").write_bytes(uvtt())
    first = start_server(cellar, "--database", database, env={"COMPANION_GM_KEY": None})
    second = start_server("--database", database, "--peer-address=localhost", env={"COMPANION_GM_KEY": None})
    assert (first.data / "gm.key").read_text().strip() == first.key
    assert second.key is None
    assert "Other servers reach this one at localhost, port" in second.log()
    assert [scene["id"] for scene in second.connect(first.key).welcome["scenes"]] == ["cellar"]
    assert ["now owns the campaign 'first'" in each.log() for each in (first, second)] == [True, False]
    assert not list(first.data.glob("*.sqlite3"))


def test_a_wrong_password_is_explained_and_not_shown(postgres, tmp_path):
    url = postgres.url().replace(postgres.password, "not-the-password")
    log = failure_of("serve", "--port=0", f"--data={tmp_path}", f"--database={url}")
    assert "password" in log and "not-the-password" not in log


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["backup", "copy.sqlite3"], "companion campaign backup first"),
        (["restore", "copy.sqlite3"], "companion campaign restore first"),
        (["new-key"], "companion campaign new-key first"),
        (["campaign", "list", f"--data={NOWHERE}"], "goes after --database"),
        (["campaign", "list", NOWHERE], "goes after --database"),
        (["campaign", "create", "new", "--from", NOWHERE], "goes after --database"),
        (["serve", NOWHERE.replace(":", "+psycopg:", 1)], "goes after --database"),
        (["campaign", "new-key", "first"], "comes from COMPANION_GM_KEY"),
    ],
)
def test_a_folder_is_not_taken_for_the_database(words, advice, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_DATABASE", NOWHERE)
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path))
    monkeypatch.setenv("COMPANION_GM_KEY", "a server would put this one back when it next starts")
    monkeypatch.setattr(sys, "argv", ["companion", *words])
    with pytest.raises(SystemExit, match=advice) as ended:
        main()
    assert "the-password" not in str(ended.value) and not list(tmp_path.iterdir())


def test_an_empty_url_does_not_mean_the_folder(tmp_path):
    """It is what a shell makes of a variable that is not set."""
    assert "URL cannot be read" in failure_of("serve", "--port=0", f"--data={tmp_path}", "--database=")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("missing", ["psycopg", "cryptography"])
def test_without_the_extra_a_server_says_how_to_install_it(missing, tmp_path):
    script = f"import sys; sys.modules['{missing}'] = None; from companion.cli import main; main()"
    command = [sys.executable, "-c", script, "serve", f"--data={tmp_path}", f"--database={NOWHERE}"]
    [line] = subprocess.run(command, capture_output=True, text=True, timeout=120).stderr.splitlines()
    assert line.endswith("pipx install --force '.[postgres]'")


def test_the_address_that_a_server_gives_others():
    assert _reachable_host("10.0.0.5", "127.0.0.1") == "10.0.0.5"
    assert _reachable_host("127.0.0.1", "127.0.0.1") == "127.0.0.1"
    assert _reachable_host("127.0.0.1", "192.0.2.4") == "192.0.2.4"
    assert [_split(each) for each in ("", ":9", "a", "[fd00::5]:9")] == [(None, 0), (None, 9), ("a", 0), ("fd00::5", 9)]
    for wrong in ("http://a", "a:b", "a:70000", "fd00::5"):
        with pytest.raises(Refusal, match="--peer-address is"):
            _split(wrong)


def test_only_a_named_proxy_may_say_where_a_client_is():
    settings = validate(Settings, {"proxies": ["10.0.0.0/24", "192.0.2.1"]})
    peers = ("10.0.0.9", "192.0.2.1", "127.0.0.1", "10.0.1.9", "fd00::1", "the tunnel")
    assert [settings.is_proxy(peer) for peer in peers] == [True, True, True, False, False, False]
    assert not Settings().is_proxy("10.0.0.9")


def test_the_documented_haproxy_recipe(cluster, table, certificate, tmp_path):
    program, (folder, trust) = needs.program("HAProxy", "haproxy"), certificate
    (tmp_path / "site.pem").write_bytes((folder / "cert.pem").read_bytes() + (folder / "key.pem").read_bytes())
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    manual = (Path(__file__).parents[2] / "docs/hosting.md").read_text(encoding="utf-8")
    recipe = re.search(r"```haproxy\n(.*?)```", manual, re.DOTALL)[1]
    recipe = recipe.replace("bind :443", f"bind 127.0.0.1:{port}").replace("/etc/ssl/companion", str(tmp_path))
    ports = iter(server.port for server in cluster.servers)
    recipe, servers = re.subn(r"(?m)^( +server \w+) \S+", lambda line: f"{line[1]} 127.0.0.1:{next(ports)}", recipe)
    assert servers == 3
    (tmp_path / "haproxy.cfg").write_text(recipe, encoding="utf-8")

    def is_listening():
        with socket.socket() as attempt:
            return not attempt.connect_ex(("127.0.0.1", port))

    with subprocess.Popen([program, "-db", "-f", tmp_path / "haproxy.cfg"]) as haproxy:
        try:
            until(is_listening)
            forged = {"X-Forwarded-For": "203.0.113.66"}
            for x in (15, 20, 25):
                ann = Peer(f"wss://127.0.0.1:{port}/ws", table.player_key, ssl=trust, additional_headers=forged)
                assert ann.ask("move", scene="s", token="mira", path=[[x, 50]])["at"] == [x, 50]
                ann.close()
        finally:
            haproxy.terminate()
    assert "203.0.113.66" not in table.owner.log()
