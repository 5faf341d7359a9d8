"""Finding and reading SAR images: PNG, JPEG, TIFF and NumPy arrays."""

import math
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps

from ..errors import InputError
from ..files import visible_files
from .windows import MIN_CHIP_SIDE

if TYPE_CHECKING:
    from tifffile import TiffPage

SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".tif", ".tiff", ".npy"}
VERDICTS_SUFFIX = ".verdicts.png"  # our own drawings, which a second run must not screen
_PICTURE_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF")
_SAMPLE_SIDE, _VIVID = 128, 30
_GREY_MODES = {"L", "I", "F", "I;16", "I;16B", "I;16L"}
_DEEP_COLOUR = ("RGB;16", "RGBA;16", "LA;16")  # of which Pillow keeps only the high bytes


def _is_image(file: Path) -> bool:
    named = file.suffix.lower() in SUFFIXES and not file.name.endswith(VERDICTS_SUFFIX)
    return named or file.is_dir()


def find_images(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths given, each folder replaced by the images under it, if it has any."""
    for path in paths:
        found = list(filter(_is_image, visible_files(path))) if path.is_dir() else []
        yield from found or [path]


def _read_picture(path: Path) -> np.ndarray:
    with Image.open(path, formats=_PICTURE_FORMATS) as picture:
        if picture.mode not in _GREY_MODES and any(k in str(picture.tile) for k in _DEEP_COLOUR):
            raise ValueError("16-bit colour; save one band, or a plain TIFF")
        shown = ImageOps.exif_transpose(picture) if "exif" in picture.info else picture
        return np.asarray(shown) if shown.mode in _GREY_MODES else _as_grey(shown)


def _as_grey(picture: Image.Image) -> np.ndarray:
    """A colour map such as viridis has no black. A rainbow's brightness is not the echo's."""
    grey = np.asarray(picture.convert("L"))
    sample = picture.resize((_SAMPLE_SIDE,) * 2, Image.Resampling.NEAREST).convert("RGB")
    red, green, blue = colours = np.array(sample.split(), np.int16)
    if np.mean(np.ptp(colours, axis=0) > _VIVID) < 0.9:
        return grey
    if (red - np.maximum(green, blue) > 2 * _VIVID).any() and (green - red > 2 * _VIVID).any():
        raise ValueError("drawn in a rainbow of colours; save it in grey")
    return grey - grey.min()


def _read_tiff(path: Path) -> np.ndarray:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        alike = [each.shape == page.shape and not each.aspage().is_mask for each in tiff.pages[:2]]
        if sum(alike) > 1:
            raise ValueError("several pages; save each as a file")
        pixels = _tiff_pixels(page)
        pixels = _read_picture(path) if pixels is None else pixels
        mark = float(page.tags.valueof("GDAL_NODATA") or "nan")
        is_black = math.isnan(mark) or (mark == 0 and pixels.dtype.kind == "u")
        if not is_black and pixels.ndim == 2:
            pixels = _with_nan(pixels, mark)
        if page.photometric == tifffile.PHOTOMETRIC.MINISWHITE and page.bitspersample > 8:
            return np.nanmax(pixels) - pixels
        return pixels


def _tiff_pixels(page: "TiffPage") -> np.ndarray | None:
    """Pillow has the codecs and colour models; tifffile has the sample types and the mapping."""
    from tifffile import PHOTOMETRIC, TIFF

    if page.compression in TIFF.DECOMPRESSORS and page.predictor in TIFF.UNPREDICTORS:
        if page.photometric == PHOTOMETRIC.MINISBLACK:
            return page.asarray(out="memmap")
        if page.photometric == PHOTOMETRIC.RGB and page.dtype != np.uint8:
            bands = np.moveaxis(page.asarray(out="memmap"), page.axes.index("S"), 0)
            return bands[:3].mean(axis=0, dtype=np.float32)
    return None


def _with_nan(pixels: np.ndarray, mark: float) -> np.ndarray:
    """A copy on disk, since a scene need not fit in memory."""
    with tempfile.TemporaryFile() as file:
        copy = np.memmap(file, np.result_type(pixels, np.float32), shape=pixels.shape)
    for row, stored in zip(copy.view(np.ndarray), np.asarray(pixels), strict=True):
        row[:] = np.where(stored == mark, np.nan, stored)
    return copy


def read_image(path: Path) -> np.ndarray:
    """The pixels as stored, real or complex. TIFF and `.npy` are mapped, not loaded."""
    suffix = path.suffix.lower()
    try:
        if suffix == ".npy":
            pixels = np.lib.format.open_memmap(path, mode="r")
        else:
            pixels = _read_tiff(path) if suffix in (".tif", ".tiff") else _read_picture(path)
    except IsADirectoryError:
        raise InputError(f"{path}: holds no image ({' '.join(sorted(SUFFIXES))})") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: too large to decode whole; save it as TIFF or .npy") from None
    except Image.UnidentifiedImageError:
        raise InputError(f"{path}: not a PNG, JPEG, TIFF or .npy image") from None
    except Exception as error:  # Decoders raise a dozen kinds on a damaged file.
        raise InputError(f"{path}: unreadable ({getattr(error, 'strerror', 0) or error})") from None
    pixels = np.asarray(pixels).squeeze()
    if pixels.ndim != 2 or pixels.dtype.kind not in "uifc":
        raise InputError(
            f"{path}: holds {pixels.dtype} of shape {pixels.shape}; save one band of numbers"
        )
    if min(pixels.shape) < MIN_CHIP_SIDE:
        raise InputError(f"{path}: under {MIN_CHIP_SIDE} pixels a side; cut a larger chip")
    return pixels
