"""`companion send`, and how it and `watch` find a key."""

import json

import pytest

from companion.cli.reach import reach
from protocol.errors import Refusal
from tests.cli.shell import companion


def answer(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_fields_are_read_as_their_models_say_and_the_only_scene_is_assumed(server, gm):
    gm.ask("put", scene="abbey", tokens=[{"id": "12", "at": [10, 40]}])
    done = companion("send", "move", "token=12", "path=[[10,45]]", "halt=false", "--link", server.link)
    assert answer(done)["at"] == [10, 45]


@pytest.mark.parametrize("piped", [False, True])
def test_a_whole_command_in_json(server, gm, piped):
    name = f"Crypte éclairée {piped}"
    text = json.dumps({"type": "set-scene", "name": name}, ensure_ascii=False)
    done = companion("send", "-" if piped else text, input=f"\ufeff{text}\r\n", COMPANION_LINK=server.link)
    assert answer(done) == {}
    assert gm.ask("list-scenes")["scenes"] == [{"id": "abbey", "name": name}]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["move", "token=mria", "path=[[1,1]]"], "'mria'"),
        (["move", "tokn=mira", "path=[[1,1]]"], "tokn: no such field"),
        (["move", "token=mira", "path=[[1,"], "`path` is not valid JSON"),
        (["set-scene", 'options={"ties": 1e400}'], "not valid json"),
        (["mvoe"], "Did you mean 'move'?"),
        (["move", "mira"], "'mira' is not FIELD=VALUE"),
        (['{"type": 3}'], "a map with a `type`"),
        (["delete-scene"], "scene: Field required"),
        (["http://127.0.0.1:1/#key=secret", "undo"], "Give the link after --link."),
    ],
)
def test_a_mistake_is_one_line(server, args, words):
    done = companion("send", *args, "--link", server.link)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert words in done.stderr


def test_on_the_servers_machine_the_key_is_found_and_several_scenes_need_a_choice(start_server):
    server = start_server(env={"COMPANION_GM_KEY": None})
    options = ["--link", server.http, "--data", server.data]
    document = json.dumps({"id": "attic", "width": 10, "height": 10})
    assert answer(companion("send", "create-scene", f"document={document}", *options)) == {"scene": "attic"}
    assert companion("send", "undo", *options).stderr == "companion: Add scene=ID. This seat knows: abbey, attic.\n"


def test_the_gms_key_is_never_offered_to_another_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_GM_KEY", "secret")
    (tmp_path / "gm.key").write_text("secret", encoding="utf-8")
    with pytest.raises(Refusal, match="There is no key"):
        reach("http://table.invalid:8765", tmp_path)
