"""Quantities as people read them."""

import math

_PREFIXES = {-3: "n", -2: "µ", -1: "m", 0: "", 1: "k", 2: "M", 3: "G"}


def prefixed(value: float) -> tuple[float, str]:
    """The power of a thousand that suits a value, and its SI prefix."""
    step = math.floor(math.log10(abs(value)) / 3) if value and math.isfinite(value) else 0
    step = min(max(step, -3), 3)
    return 1000.0**step, _PREFIXES[step]


def si(value: float, unit: str, digits: int = 4) -> str:
    """With an SI prefix: si(2e-5, "s") is "20 µs"."""
    value = float(f"{value:.{digits}g}")
    scale, prefix = prefixed(value)
    return f"{value / scale:.{max(digits, 3)}g} {prefix}{unit}"
