"""The map's art, cut to the ground that a player has seen."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import product

import httpx
import numpy as np
import pytest
import shapely
from PIL import Image

from companion.client import Client, Refusal
from companion.geometry.ground import Ground
from companion.geometry.masks import pixels_within
from companion.geometry.shapes import polygon
from companion.importers.pictures import inspect
from tests.server.games import b64, new_game, png, step, unique, upload, uvtt

WIDTH, HEIGHT = 1303, 651
"""Pixels, over a hall of 100 by 50 ft. They are odd, so that no wall follows the edge of a pixel or a tile."""
SLANT = [{"id": "wall", "a": [40, 0], "b": [60, 50], "door": "closed"}]
"""West of it is Mira's room."""
RED, GREEN, BLUE, WHITE = (200, 0, 0), (0, 200, 0), (0, 0, 200), (250, 250, 250)
TORN_EXIF = b"Exif\0\0MM" + bytes.fromhex("002a 00000008 0001 0112 0003 00010001 00060000 00000010")
"""It says that there are 65,537 orientations."""


def encoded(picture, format="PNG", **options):
    picture.save(file := BytesIO(), format, **options)
    return file.getvalue()


def west_of_the_slant(level=0, margin=0.0):
    """For each pixel of a level, whether its north-east corner, and so all of it, is this far west of the wall."""
    rows, columns = np.mgrid[0 : HEIGHT : 2**level, 0 : WIDTH : 2**level]
    return (columns + 2**level) * 100 / WIDTH + margin <= 40 + 0.4 * rows * 50 / HEIGHT


def noise(seed, channels):
    return np.random.default_rng(seed).integers(0, 256, (HEIGHT, WIDTH, channels), np.uint8)


def with_art(gm, art, shared="explored", **fields):
    return new_game(gm, image={"data": b64(art), "shared": shared}, **fields)


@pytest.fixture(scope="module")
def get(server):
    with httpx.Client(base_url=server.http, trust_env=False, timeout=60) as web:

        def ask(scene, key, place=(), tag=None, **query):
            headers = {"Authorization": f"Bearer {key}"} | ({"If-None-Match": tag} if tag else {})
            return web.get("/".join(map(str, ("/tiles", *place))), params={"scene": scene, **query}, headers=headers)

        yield ask


def every_tile(get, scene, key, **query):
    places = [*product([0], range(3), range(2)), *product([1], range(2), range(1)), (2, 0, 0)]
    return {place: get(scene, key, place, **query) for place in places}


def stitched(tiles, level):
    whole = Image.new("RGBA", (1536, 1024))
    for (its_level, column, row), response in tiles.items():
        if its_level == level and response.status_code != 204:
            whole.paste(Image.open(BytesIO(response.content)).convert("RGBA"), (512 * column, 512 * row))
    return np.asarray(whole)


def on_the_wire(responses):
    return [(each.status_code, each.headers.raw, each.content) for each in responses]


@pytest.mark.parametrize("format", ["PNG", "WEBP"])
def test_the_art_sent_to_a_player_is_the_same_whatever_is_painted_in_unseen_rooms(server, gm, get, format):
    def play(secret):
        """Every pixel that is not wholly in Mira's room is the secret's, and so is all that transparency hides."""
        paint = np.where(west_of_the_slant()[..., None], noise(0, 4), noise(secret, 4))
        paint[100:200, 100:200] = secret, 255 - secret, secret * 80, 0
        (exif := Image.Exif())[0x010E] = f"Room {secret} holds the treasure" * secret
        art = encoded(Image.fromarray(paint), format, lossless=True, exact=True, method=0, exif=exif)
        scene, key = with_art(gm, art, walls=SLANT)
        player = server.connect(key)
        player.ask("subscribe", scene=scene, outlines=True)
        # She brushes along the wall, so the strip that she has walked reaches through it.
        player.ask("move", scene=scene, token="mira", path=[[43.95, 10], [55.95, 40], [10, 10]])
        asset = hashlib.sha256(art).hexdigest()
        assert server.get(f"/art/{asset}", key).status_code == 404
        assert asset not in json.dumps(player.received)
        snapshot = player.ask("subscribe", scene=scene)["snapshot"]
        return scene, key, snapshot | {"id": "", "walls": []}, get(scene, key), every_tile(get, scene, key)

    (*first, snapshot, layout, tiles), (*second, twin_snapshot, twin_layout, twin_tiles) = play(1), play(2)
    assert snapshot == twin_snapshot
    assert snapshot["image"] == {"shared": "explored"}
    assert layout.json() == {"width": WIDTH, "height": HEIGHT, "tile": 512, "levels": 3}
    assert on_the_wire([layout, *tiles.values()]) == on_the_wire([twin_layout, *twin_tiles.values()])
    for level in range(3):
        room, opaque = west_of_the_slant(level), stitched(tiles, level)[..., 3] > 0
        shown = opaque[: room.shape[0], : room.shape[1]]
        assert shown.sum() == opaque.sum()
        assert not (shown & ~room).any()
        assert shown[2:-2, 2:][west_of_the_slant(level, margin=0.1 * 2**level)[2:-2, 2:]].all()

    for scene, _ in (first, second):
        gm.ask("set-door", scene=scene, wall="wall", state="open")
    assert get(*first, (2, 0, 0)).content != get(*second, (2, 0, 0)).content


def test_ground_is_taken_back_and_an_unchanged_tile_is_not_sent_again(server, gm, get):
    scene, key = with_art(gm, png("teal", (WIDTH, HEIGHT)), walls=SLANT, preparing=True)
    west, middle, east = ((0, column, 0) for column in range(3))
    assert get(scene, key, west).status_code == 404
    gm.ask("set-scene", scene=scene, preparing=False)
    before = every_tile(get, scene, key)
    assert {each.headers["Cache-Control"] for each in before.values()} == {"no-store"}

    def news():
        return [get(scene, key, place, before[place].headers.get("ETag")).status_code for place in (west, middle, east)]

    assert news() == [304, 304, 204]
    for taking_back in ("undo", "reset-scene"):
        gm.ask("set-door", scene=scene, wall="wall", state="open")
        assert news() == [304, 200, 200]
        gm.ask(taking_back, scene=scene)
        gm.ask("set-scene", scene=scene, preparing=False)
        assert news() == [304, 304, 204]

    assert on_the_wire(every_tile(get, scene, server.key, **{"as": "mira"}).values()) == on_the_wire(before.values())
    assert get(scene, server.key, east).status_code == 200
    assert get(scene, key, east, **{"as": "ogre"}).status_code == 403
    assert get(scene, new_game(gm)[1], west).status_code == 404
    assert [get(scene, key, place).status_code for place in ((3, 0, 0), (0, 3, 0), (0, 0, 2), (0, -1, 0))] == [404] * 4

    gm.ask("set-scene", scene=scene, width=200)  # Her room is now under the first three tenths of the picture.
    assert news() == [200, 204, 204]
    gm.ask("set-scene", scene=scene, width=100, image={"shared": True})
    assert news() == [200, 200, 200]
    gm.ask("set-scene", scene=scene, image={"shared": False})
    assert news() == [404] * 3
    gm.ask("set-scene", scene=scene, image={"shared": "explored"}, preparing=True)
    assert news() == [404] * 3
    gm.ask("delete-seat", name=scene)
    assert get(scene, key, west).status_code == 401


def test_ground_walked_in_the_dark_shows_no_art_even_after_a_restart(start_server):
    server = start_server()
    scene, key = with_art(gm := server.connect(), png("teal", (500, 250)), ambient="dark")
    gm.send(step(scene, 40))
    gm.ask("set-scene", scene=scene, name="This stores the trail")
    server.stop()
    gm = server.start().connect()
    assert gm.ask("view-as", scene=scene, tokens=["mira"])["outline"]["explored"]
    assert server.get(f"/tiles/0/0/0?scene={scene}", key).status_code == 204
    gm.ask("put", scene=scene, lights=[{"id": "lamp", "at": [40, 10], "bright": 5, "dim": 5}])
    tile = Image.open(BytesIO(server.get(f"/tiles/0/0/0?scene={scene}", key).content))
    assert [tile.getpixel((5 * x, 50))[3] for x in (20, 38)] == [0, 255]


def quarters():
    picture = Image.new("RGB", (64, 32), RED)
    for box, colour in (((32, 0, 64, 16), GREEN), ((0, 16, 32, 32), BLUE), ((32, 16, 64, 32), WHITE)):
        picture.paste(colour, box)
    return picture


def turned(format, orientation):
    (exif := Image.Exif())[0x0112] = orientation
    return encoded(quarters(), format, exif=exif, quality=95)


@pytest.mark.parametrize(
    ("art", "size", "north_west", "south_west"),
    [
        (turned("JPEG", 6), (32, 64), BLUE, WHITE),  # A quarter turn clockwise.
        (turned("PNG", 6), (32, 64), BLUE, WHITE),
        (turned("PNG", 2), (64, 32), GREEN, WHITE),  # Mirrored.
        (turned("WEBP", 6), (64, 32), RED, BLUE),  # Browsers leave these as they are.
        (encoded(quarters(), exif=TORN_EXIF), (64, 32), RED, BLUE),
        (encoded(quarters().convert("CMYK"), "JPEG"), (64, 32), RED, BLUE),
        (
            encoded(palette := quarters().quantize(), transparency=palette.getpixel((0, 0))),
            (64, 32),
            (11, 13, 18),
            BLUE,
        ),
        (encoded(Image.new("I;16", (64, 32), 0x8080)), (64, 32), (128,) * 3, (128,) * 3),
        (encoded(Image.new("I;16", (64, 32), 0x8080), transparency=0x8080), (64, 32), (11, 13, 18), (11, 13, 18)),
        (encoded(Image.new("I;16", (64, 32), 0x8080), transparency=0x80), (64, 32), (128,) * 3, (128,) * 3),
    ],
    ids=["turned", "png", "mirrored", "webp", "torn-exif", "cmyk", "palette", "deep-grey", "deep-clear", "deep-opaque"],
)
def test_each_kind_of_picture_is_cut_as_a_browser_shows_it(gm, get, art, size, north_west, south_west):
    scene, key = with_art(gm, art)
    layout, (width, height) = get(scene, key).json(), size
    assert (layout["width"], layout["height"], layout["levels"]) == (*size, 1)
    assert inspect(art)[1:] == size
    tile = Image.open(BytesIO(get(scene, key, (0, 0, 0)).content))
    assert tile.getpixel((width // 4, height // 4)) == pytest.approx((*north_west, 255), abs=16)
    assert tile.getpixel((width // 4, height * 3 // 4)) == pytest.approx((*south_west, 255), abs=16)
    assert tile.getpixel((width // 2, height // 4))[3] == 0


def test_a_mask_has_no_seams_between_cells_and_no_pixel_that_overhangs():
    random, ground, views = np.random.default_rng(1), Ground({}), []
    for centre in random.uniform(0, 100, (25, 2)):
        turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        views.append(
            (centre + random.uniform(4, 16, (24, 1)) * np.column_stack((np.cos(turns), np.sin(turns)))).round(2)
        )
        ground = ground.with_view(polygon(views[-1]))
    assert len(ground.cells) > 4
    seen = shapely.union_all([shapely.Polygon(view) for view in views])
    shapely.prepare(seen)
    top, left = np.mgrid[:128, :128] * np.array([0.5, 0.75])[:, None, None] + 3
    mask = pixels_within(ground, (3, 3, 99, 67), 128)
    assert shapely.contains(seen, shapely.box(left, top, left + 0.75, top + 0.5))[mask].all()
    assert mask[shapely.contains(seen, shapely.box(left - 0.5, top - 0.6, left + 1.25, top + 1.1))].all()
    assert 0.3 < mask.mean() < 0.9


def test_new_art_is_announced_without_its_name_and_art_that_cannot_be_read_is_refused(server, gm, get):
    scene, key = with_art(gm, png("teal"))
    player = server.connect(key)
    player.ask("subscribe", scene=scene)
    gm.ask("set-scene", scene=scene, image={"asset": "0" * 64})
    player.drain()
    assert [(each["status"]["image"], each["status"]["art_edition"]) for each in player.events()] == [
        ({"shared": "explored"}, 1)
    ]
    with ThreadPoolExecutor(4) as threads:
        refusals = list(threads.map(lambda _: get(scene, key), range(8)))
    assert {(each.status_code, "0000" in each.text) for each in refusals} == {(503, False)}
    assert server.log().count("cannot be cut into tiles") == 1


def test_imports_share_a_first_picture_only_if_asked_and_keep_the_setting(gm):
    def bring(data, name, **fields):
        upload(gm, data)
        (scene,) = gm.ask("import-file", filename=name, **fields)["scenes"]
        return scene, gm.ask("subscribe", scene=scene)["snapshot"].get("image", {}).get("shared", False)

    assert bring(uvtt(2), f"{unique('plain')}.dd2vtt")[1] is False
    scene, shared = bring(uvtt(2, 3, 5, 8), name := f"{unique('page')}.dd2vtt", share_art=True, mode="beside")
    assert shared == "explored"
    update = {"mode": "update", "scene": scene, "share_art": True}
    assert bring(png("blue", (8, 8)), "art.png", width=50, **update)[1] == "explored"
    gm.ask("set-scene", scene=scene, image={"shared": False})
    assert bring(png("green", (8, 8)), "art.png", width=50, **update)[1] is False
    bare = json.loads(uvtt(1, 2, 4, 7)) | {"image": ""}
    update["scene"], _ = bring(json.dumps(bare).encode(), name, mode="beside")
    assert bring(uvtt(1, 2, 4, 7), name, **update)[1] == "explored"
    gm.ask("put", scene=update["scene"], tokens=[{"id": "mira", "at": [30, 30]}])
    gm.ask("create-seat", name=unique("ann"), role="player", scene=update["scene"], tokens=["mira"])
    # Other walls put other rooms under the ground that she has explored.
    for colour, walls, shared in (("navy", (1, 2, 4, 7), "explored"), ("pink", (2, 3, 5, 8), False)):
        repainted = json.loads(uvtt(*walls)) | {"image": b64(png(colour, (40, 40)))}
        assert bring(json.dumps(repainted).encode(), name, **update)[1] == shared


async def test_the_python_client_fetches_tiles(server, gm):
    scene, key = with_art(gm, art := png("teal", (WIDTH, HEIGHT)))
    async with Client(server.http, key) as player, Client(server.link) as master:
        assert (await player.art_layout(scene))["levels"] == 3
        tile = await player.art_tile(scene, (0, 0, 0))
        assert Image.open(BytesIO(tile.webp)).getpixel((99, 99)) == pytest.approx((0, 128, 128, 255), abs=4)
        assert await player.art_tile(scene, (0, 0, 0), known=tile) is tile
        assert await player.art_tile(scene, (0, 2, 0)) is None
        assert await master.art_tile(scene, (0, 0, 0), view_as=["mira"]) == tile
        asset = hashlib.sha256(art).hexdigest()
        assert await master.picture(asset) == art
        with pytest.raises(Refusal) as refused:
            await player.picture(asset)
        assert refused.value.code == "not-found"
