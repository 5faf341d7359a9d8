"""The figures that the MDFNet paper reports, in percent. They are from the authors' own data."""

from ..labels import TYPES

METRICS = ("accuracy", "precision", "recall", "f1", "kappa")


def _metrics(*values: float) -> dict[str, float]:
    return dict(zip(METRICS, values, strict=True))


_BY_TYPE = (76.71, 98.83, 79.17, 99.75, 99.77, 100.0, 99.90, 100.0, 99.69, 99.50, 99.54, 99.75)
TABLE_2 = dict(zip(TYPES, _BY_TYPE, strict=True)) | _metrics(96.05, 96.09, 96.05, 96.05, 95.69)
TABLE_3 = {"parameters": 6.47e6, "multiply_adds": 1.62e9, "v100_ms": 24.1}
TABLE_4 = {
    "without RD": _metrics(86.46, 87.45, 86.46, 86.35, 85.23),
    "without PC-TF": _metrics(90.22, 90.89, 90.22, 90.3, 89.34),
    "without ADF": _metrics(94.87, 95.02, 94.87, 94.78, 94.4),
    "without DMFF": _metrics(93.41, 93.83, 93.41, 93.44, 92.81),
    "MDFNet": {name: TABLE_2[name] for name in METRICS},
}
# The only point of its curves against JNR that the paper states as a number.
WEAKEST_JNR_DB, WEAKEST_ACCURACY = -20, 88.98
