"""Which way up a picture is shown. The importer and the tile cutter must both agree with the GM's browser."""

import struct

from PIL import ExifTags, Image

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_ON_ITS_SIDE = {_TO_UPRIGHT[orientation] for orientation in (5, 6, 7, 8)}


def upright(picture: Image.Image) -> Image.Image:
    """One that has just been opened, turned as a browser turns it."""
    turn = _turn(picture)
    return picture if turn is None else picture.transpose(turn)


def upright_size(picture: Image.Image) -> tuple[int, int]:
    """The size of that, without decoding any pixel."""
    return (picture.height, picture.width) if _turn(picture) in _ON_ITS_SIDE else picture.size


def _turn(picture: Image.Image) -> Image.Transpose | None:
    """Browsers heed only EXIF that comes before the pixels, and none in a WebP. Pillow's own turning heeds more."""
    exif = Image.Exif()
    try:
        exif.load(b"" if picture.format == "WEBP" else picture.info.get("exif", b""))
        return _TO_UPRIGHT.get(exif.get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, LookupError, TypeError, struct.error):
        return None
