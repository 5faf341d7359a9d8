"""How one complex sample is stored, and its conversion to complex64."""

import re
from dataclasses import dataclass

import numpy as np

from ..errors import InputError

# The names of raw formats, which are also their file extensions, by SigMF datatype.
_RAW_NAMES = {
    "cf32": ["cf32", "fc32", "cfile", "32fc", "complex", "complex64"],
    "cf64": ["cf64", "fc64", "complex128"],
    "ci32": ["cs32", "sc32", "ci32"],
    "ci16": ["cs16", "sc16", "ci16", "c16", "16sc", "complex32s"],
    "ci8": ["cs8", "sc8", "ci8", "c8", "complex16s"],
    "cu16": ["cu16"],
    "cu8": ["cu8", "uc8", "complex16u"],
    "rf32": ["f32", "rf32"],
    "ri16": ["s16", "ri16"],
}
RAW_FORMATS = {name: datatype for datatype, names in _RAW_NAMES.items() for name in names}
_DATATYPE = re.compile(r"([cr])(f32|f64|[iu]32|[iu]16|[iu]8)(?:_([lb])e)?")


def real_valued(what: str) -> InputError:
    """The refusal of data that has no quadrature part."""
    return InputError(f"holds real-valued samples ({what}): record or convert to complex IQ")


@dataclass(frozen=True)
class SampleType:
    """I then Q, each of `bits` bits. Integers are scaled so that full scale is 1, as in SigMF."""

    kind: str  # "f", "i" or "u"
    bits: int
    big_endian: bool = False

    @classmethod
    def parse(cls, name: str) -> "SampleType":
        """From a SigMF datatype (`ci16_le`) or the name of a raw format (`cs16`)."""
        word = name.strip().lower()
        match = _DATATYPE.fullmatch(RAW_FORMATS.get(word, word))
        if not match:
            raise InputError(
                f"unknown sample type {name!r:.40}: "
                "use cf32, cf64, cs32, cs16, cs8, cu8, or a SigMF datatype such as ci16_be"
            )
        if match[1] == "r":
            raise real_valued(word)
        bits = int(match[2][1:])
        return cls(match[2][0], bits, match[3] == "b" and bits > 8)

    @property
    def name(self) -> str:
        """The SigMF datatype."""
        order = "" if self.bits == 8 else "_be" if self.big_endian else "_le"
        return f"c{self.kind}{self.bits}{order}"

    @property
    def size(self) -> int:
        """Bytes per complex sample."""
        return self.bits // 4

    def convert(self, raw: np.ndarray, out: np.ndarray) -> None:
        """Fills `out` (complex64) from the contiguous bytes of as many samples."""
        parts = out.view(np.float32)
        if self.bits == 24:
            padded = np.zeros((len(parts), 4), np.uint8)
            padded[:, 1:] = raw.reshape(-1, 3)
            return SampleType("i", 32).convert(padded.ravel(), out)
        stored = raw.view(f"{'>' if self.big_endian else '<'}{self.kind}{self.bits // 8}")
        # A plain cast and then in-place arithmetic are vectorised; one mixed-type ufunc is not.
        with np.errstate(over="ignore", invalid="ignore"):
            np.copyto(parts, stored, casting="unsafe")
        if self.kind != "f":
            parts *= np.float32(2.0 ** (1 - self.bits))
        if self.kind == "u":
            parts -= np.float32(1)


CF32 = SampleType("f", 32)
