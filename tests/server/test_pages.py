"""A browser keeps the page's files for good, and still picks up an upgrade."""

import re
import shutil
from urllib.parse import urljoin

import pytest

from companion import web_root
from companion.server.pages import Pages


def script_in(page):
    return "/" + re.search(r'<script type="module" src="(.*?)"', page)[1]


def test_only_the_page_itself_is_asked_for_again(server):
    page = server.get("/")
    assert page.headers["cache-control"] == "no-cache"
    main = script_in(page.text)
    for path, file in ((main, "page/main.js"), (urljoin(main, "../client/client.js"), "client/client.js")):
        response = server.get(path)
        assert response.content == (web_root() / file).read_bytes() and "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize(("accepted", "encoding"), [("br, gzip", "gzip"), ("identity", None), ("gzip;q=0", None)])
def test_files_are_compressed_for_those_who_ask(server, accepted, encoding):
    response = server.get("/main.js", headers={"Accept-Encoding": accepted})
    assert response.headers.get("content-encoding") == encoding
    assert response.content == (web_root() / "page/main.js").read_bytes()


def test_every_style_comes_in_one_request(server):
    [path] = re.findall(r'rel="stylesheet" href="(.*?)"', server.get("/").text)
    styles = server.get(f"/{path}").content
    sheets = [file for file in (web_root() / "page/css").iterdir() if file.stem not in ("page", "starting")]
    assert b"@import" not in styles and [file.name for file in sheets if file.read_bytes() not in styles] == []


@pytest.mark.parametrize("changed", ["client/pulse.js", "page/css/map.css"])
def test_an_upgrade_renames_every_file_and_the_old_names_are_no_longer_kept(tmp_path, changed):
    for folder in ("page", "client"):
        shutil.copytree(web_root() / folder, tmp_path / folder)
    old, twin = Pages(tmp_path), Pages(tmp_path)
    (tmp_path / changed).write_text("/* Newer. */")
    new = Pages(tmp_path)
    old_main, twins_main, new_main = (script_in(each.find("/").file.body.decode()) for each in (old, twin, new))
    assert old_main == twins_main != new_main and old.find("/").file.tag != new.find("/").file.tag
    assert new.find(new_main).is_lasting and not new.find(old_main).is_lasting and not old.find(new_main).is_lasting


def test_what_is_only_named_like_a_file_is_passed_over(tmp_path):
    (tmp_path / "page/library.js").mkdir(parents=True)
    (tmp_path / "page/index.html").touch()
    assert Pages(tmp_path).find("/library.js") is None
