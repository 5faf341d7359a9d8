"""Accuracy against JNR and by type, and confusion matrices, as PNG."""

from __future__ import annotations

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..evaluation.metrics import Figures
from ..labels import TYPES
from . import published


def accuracy(models: Mapping[str, Figures]) -> bytes:
    figure = Figure((11, 4), layout="constrained")
    by_jnr, by_type = figure.subplots(1, 2)
    _against_jnr(by_jnr, models)
    for figures in models.values():
        rates, errors = _with_errors([figures["by_type"][name] for name in TYPES])
        by_type.errorbar(TYPES, rates, errors, fmt="o", capsize=3)
    by_type.plot(TYPES, [published.TABLE_2[name] for name in TYPES], "k*", zorder=3)
    by_type.tick_params("x", labelrotation=45)
    by_type.grid(alpha=0.3)
    return _png(figure)


def ablations(variants: Mapping[str, Figures]) -> bytes:
    figure = Figure((7, 4.5), layout="constrained")
    _against_jnr(figure.subplots(), variants)
    return _png(figure)


def confusion(models: Mapping[str, Figures]) -> bytes:
    """A row for each model, and a column for each JNR."""
    figure = Figure((14, 4.8 * len(models)), layout="constrained")
    for row, (name, figures) in enumerate(models.items()):
        matrices = figures["details"]["confusion_by_jnr_db"]
        for column, (jnr_db, counts) in enumerate(matrices.items()):
            axes = figure.add_subplot(len(models), len(matrices), row * len(matrices) + column + 1)
            _matrix(axes, np.array(counts))
            axes.set_title(f"{name} at {jnr_db} dB (%)", parse_math=False)
    return _png(figure)


def _against_jnr(axes: Axes, results: Mapping[str, Figures]) -> None:
    for name, figures in results.items():
        jnrs_db = sorted(map(int, figures["by_jnr_db"]))
        rates, errors = _with_errors([figures["by_jnr_db"][str(jnr)] for jnr in jnrs_db])
        axes.errorbar(jnrs_db, rates, errors, fmt=".-", capsize=3, label=name)
    axes.plot(published.WEAKEST_JNR_DB, published.WEAKEST_ACCURACY, "k*", label="published")
    axes.set(xlabel="JNR (dB)", ylabel="Accuracy (%), with 95% intervals", xticks=jnrs_db)
    axes.grid(alpha=0.3)
    for text in axes.legend().get_texts():
        text.set_parse_math(False)


def _with_errors(shares: list[Figures]) -> tuple[np.ndarray, np.ndarray]:
    rates = 100 * np.array([share["rate"] for share in shares])
    return rates, abs(100 * np.array([share["interval"] for share in shares]).T - rates)


def _matrix(axes: Axes, counts: np.ndarray) -> None:
    percent = 100 * counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(percent, cmap="Blues", vmin=0, vmax=100)
    for row, column in np.argwhere(counts):
        value = percent[row, column]
        colour = "white" if value > 50 else "black"
        axes.text(column, row, f"{round(value, 1):g}", ha="center", va="center", c=colour, size=7)
    axes.set_xticks(range(len(TYPES)), TYPES, rotation=45)
    axes.set_yticks(range(len(TYPES)), TYPES)
    axes.set(xlabel="Chosen", ylabel="True")


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100)
    return buffer.getvalue()
