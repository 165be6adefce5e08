"""A program that cuts a picture into raw tiles at each zoom level. It reads standard input and writes standard output.

Decoding a large map takes seconds and hundreds of megabytes, so the server leaves it to a process that then ends.

The output is the width and height, and then each level's tiles by rows, from level 0, the full size. A pixel of level N
is the mean of a square of 2**N pixels of the picture, and depends on no other. Masks rely on that.
"""

import math
import os
import struct
import sys
from io import BytesIO
from typing import BinaryIO, NamedTuple

from PIL import Image

from companion.upright import upright

TILE = 512
"""Pixels to a tile's side."""
TILE_BYTES = 3 * TILE**2
HEAD = struct.Struct("<II")

_BACKDROP = (11, 13, 18)
"""The page's own, which shows through a picture's transparent parts."""


class Place(NamedTuple):
    """Which tile."""

    level: int
    column: int
    row: int


class Layout(NamedTuple):
    """A picture's size in pixels, from which its tiles follow."""

    width: int
    height: int

    @property
    def levels(self) -> int:
        """The last is a single tile."""
        return ((max(self) - 1) // TILE).bit_length() + 1

    def grid(self, level: int) -> tuple[int, int]:
        """Its columns and rows."""
        return math.ceil(self.width / (TILE << level)), math.ceil(self.height / (TILE << level))

    def has(self, place: Place) -> bool:
        if place.level >= self.levels:
            return False
        columns, rows = self.grid(place.level)
        return place.column < columns and place.row < rows

    def offset(self, place: Place) -> int:
        """Where a tile lies in the output."""
        earlier = sum(math.prod(self.grid(level)) for level in range(place.level))
        return HEAD.size + TILE_BYTES * (earlier + place.row * self.grid(place.level)[0] + place.column)


def write_tiles(data: bytes, out: BinaryIO) -> None:
    picture = upright(Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP")))
    layout = Layout(*picture.size)
    out.write(HEAD.pack(*layout))
    for _ in range(layout.levels):
        width, height = picture.size
        half = Image.new("RGB", (math.ceil(width / 2), math.ceil(height / 2)))
        for top in range(0, height, TILE):
            band = _opaque(picture.crop((0, top, width, min(top + TILE, height))))
            out.writelines(band.crop((left, 0, left + TILE, TILE)).tobytes() for left in range(0, width, TILE))
            half.paste(band.reduce(2), (0, top // 2))
        picture = half


def _opaque(band: Image.Image) -> Image.Image:
    """As RGB, with no trace of the colours that lay under transparency."""
    if band.mode == "I;16":
        band = _shallow(band)
    if not band.has_transparency_data:
        return band if band.mode == "RGB" else band.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", band.size, _BACKDROP), band.convert("RGBA")).convert("RGB")


def _shallow(band: Image.Image) -> Image.Image:
    """16-bit grey in 8 bits. Pillow would clip it, and look for its transparent shade among the wrong values."""
    grey = band.point(lambda shade: shade / 257).convert("L")
    if (clear := band.info.get("transparency")) is not None:
        grey.putalpha(band.convert("I").point([255 * (shade != clear) for shade in range(2**16)], "L"))
    return grey


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)  # Play comes first.
    Image.MAX_IMAGE_PIXELS = None  # Its size was checked when it was stored.
    write_tiles(sys.stdin.buffer.read(), sys.stdout.buffer)
