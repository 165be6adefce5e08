"""Checking pictures without decoding their pixels, and making a scene of a plain one."""

import base64
import re
import struct
from io import BytesIO

from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile

from companion.importers.naming import slug, title
from companion.importers.result import Identity, ImportResult, summary
from companion.importers.scale import SQUARE, squares_across
from companion.upright import upright_size
from protocol import limits
from protocol.errors import Refusal, validate
from protocol.scene import Document

SIDE = 32_767
PIXELS = 16_384**2

_FORMATS: dict[bytes, tuple[str, type[ImageFile]]] = {
    rb"\x89PNG": ("image/png", PngImageFile),
    rb"\xff\xd8\xff": ("image/jpeg", JpegImageFile),
    rb"(?s)RIFF....WEBP": ("image/webp", WebPImageFile),
}
_END_OF_JPEG = b"\xff\xd9"


def is_picture(data: bytes) -> bool:
    return any(re.match(magic, data) for magic in _FORMATS)


def inspect(data: bytes) -> tuple[str, int, int]:
    """The media type, width and height of a whole PNG, JPEG or WebP picture, as a browser shows it."""
    if len(data) > limits.IMAGE_BYTES:
        raise Refusal("too-large", f"The picture is over the limit of {limits.IMAGE_BYTES // 2**20} MB.")
    for magic, (mime, reader) in _FORMATS.items():
        if re.match(magic, data):
            try:
                return mime, *_measure(reader, data)
            except (OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, struct.error):
                raise Refusal("invalid", f"The {reader.format} picture is damaged or cut short.") from None
    raise Refusal("invalid", "The picture is not a PNG, JPEG or WebP.")


def _measure(reader: type[ImageFile], data: bytes) -> tuple[int, int]:
    stream = BytesIO(data)
    picture = reader(stream)
    width, height = upright_size(picture)
    if max(width, height) > SIDE or width * height > PIXELS:
        limit = f"{SIDE:,} a side and {PIXELS // 10**6} million in all"
        raise Refusal("too-large", f"The picture is {width:,} by {height:,} pixels, and the limit is {limit}.")
    if reader is not JpegImageFile:
        picture.verify()
    elif data.find(_END_OF_JPEG, stream.tell()) < 0:
        raise EOFError
    return width, height


def read_picture(data: bytes, filename: str, ruleset: str, width: float | None) -> ImportResult:
    """An empty scene under a picture that spans `width` feet, or as many squares as its name says."""
    _, across, down = inspect(data)
    name = title(filename)
    account = []
    if width is None:
        if not (squares := squares_across(name, across, down)):
            advice = "give its `width` in feet, or put its squares or its pixels to a square in its name"
            raise Refusal("invalid", f"A plain picture needs a scale: {advice}, as in 30x20 or 70ppi.")
        width = squares * SQUARE
        account.append(f"The scale comes from the file's name, at {SQUARE} ft a square.")
    document = {
        # The suffix keeps crypt.png from replacing the walls of crypt.dd2vtt.
        "id": f"{slug(name)}-picture",
        "name": name,
        "ruleset": ruleset,
        "width": width,
        "height": round(width * down / across, 3),
        "image": {"data": base64.b64encode(data).decode()},
    }
    scene = validate(Document, document)
    return ImportResult(
        [scene], account=[summary(scene), *account], identities={scene.id: Identity(named_after_file=True)}
    )
