"""Reading the pixels of a picture. Pillow is loaded only once a file is known to be one."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError
from .files import first_bytes

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm")
MAX_PIXELS = 40_000_000
WHITE = 255
TOO_LARGE = f"a picture or a grid is limited to {MAX_PIXELS // 10**6} million pixels; scale it down"

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "PPM")
_TIFF_MARKS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SUBFILE_TYPE, _SMALLER_COPY = 254, 1
_NATIVE_ORDER = {"I;16BS": "I;16NS", "I;32BS": "I;32NS", "F;32BF": "F;32NF", "F;64BF": "F;64NF"}


def is_picture(path: Path) -> bool:
    head = first_bytes(path, 16)
    return (
        head.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", *_TIFF_MARKS))
        or head[8:12] == b"WEBP"
        or (head[:2] == b"BM" and b"\0" in head[:14])
        or head[:3].rstrip() in (b"P1", b"P2", b"P3", b"P4", b"P5", b"P6")
    )


def is_tiff(path: Path) -> bool:
    return first_bytes(path, 4) in _TIFF_MARKS


@contextmanager
def opened(path: Path) -> Iterator["ImageFile"]:
    """Open a picture, and read only its header. Pillow's errors become SandboxError."""
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of sizes and metadata
            path.open("rb") as file,
        ):
            yield _tiff_class()(file) if is_tiff(path) else Image.open(file, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise SandboxError(TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error):
        problem = "this picture is damaged, or was cut short"
        if is_tiff(path):
            problem += ", or is a rare kind of TIFF; save it with one band and LZW compression"
        raise SandboxError(problem) from None


def loaded(picture: "ImageFile") -> "Image":
    """Decode an opened picture, and turn it upright. A huge TIFF gives its own smaller copy."""
    from PIL import ImageOps, TiffImagePlugin

    if isinstance(picture, TiffImagePlugin.TiffImageFile):
        while picture.width * picture.height > MAX_PIXELS and picture.tell() < picture.n_frames - 1:
            picture.seek(picture.tell() + 1)
        if picture.tell() and picture.tag_v2.get(_SUBFILE_TYPE) != _SMALLER_COPY:
            raise SandboxError(TOO_LARGE)
        # libtiff decompresses into this machine's byte order, and Pillow would swap it again.
        tile = picture.tile[0]
        if tile.codec_name == "libtiff" and isinstance(tile.args, tuple):
            packing, *rest = tile.args
            picture.tile = [tile._replace(args=(_NATIVE_ORDER.get(packing, packing), *rest))]
    if picture.width * picture.height > MAX_PIXELS:
        raise SandboxError(TOO_LARGE)
    picture.load()
    return ImageOps.exif_transpose(picture)


def is_deep(picture: "Image") -> bool:
    """Whether a picture has one channel of more than 8 bits."""
    return picture.mode.startswith(("I", "F"))


def deep_shades(picture: "Image") -> NDArray[np.float32]:
    """Scale a picture of over 8 bits to shades from 0 to `WHITE`, its brightest pixel."""
    values = np.nan_to_num(np.array(picture, np.float32), posinf=0).clip(0)
    return np.asarray(values / (values.max() or 1) * WHITE)


def in_colour(picture: "Image") -> "Image":
    """The picture as 8 bits each of red, green, blue and alpha."""
    from PIL import Image

    if is_deep(picture):  # which Pillow would clip at 255
        picture = Image.fromarray(deep_shades(picture).astype(np.uint8))
    return (picture.convert("RGB") if picture.mode == "LAB" else picture).convert("RGBA")


def _tiff_class() -> type["ImageFile"]:
    """Pillow's TIFF reader. It can unpack 64-bit floats, but its table of formats omits them."""
    from PIL.TiffImagePlugin import II, MM, OPEN_INFO, TiffImageFile

    for order, packing in ((II, "F;64F"), (MM, "F;64BF")):
        OPEN_INFO.setdefault((order, 1, (3,), 1, (64,), ()), ("F", packing))
    return TiffImageFile
