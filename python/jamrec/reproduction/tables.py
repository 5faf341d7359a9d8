"""The paper's Tables 2, 3 and 4 in Markdown. Brackets hold 95% confidence intervals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..evaluation.metrics import Figures
from ..labels import TYPES
from . import published
from .published import METRICS

_TITLES = dict(zip(METRICS, ("Accuracy", "Precision", "Recall", "F1", "Kappa"), strict=True))
_WEAKEST = f"At {published.WEAKEST_JNR_DB} dB"


def recognition(models: Mapping[str, Figures]) -> str:
    ours = models.values()
    rows = [
        *([name, *(_share(each["by_type"][name]) for each in ours)] for name in TYPES),
        *([_TITLES[name], *(_metric(each, name) for each in ours)] for name in METRICS),
        [_WEAKEST, *map(_weakest, ours)],
    ]
    theirs = [*published.TABLE_2.values(), published.WEAKEST_ACCURACY]
    rows = [[*row, f"{value:.2f}"] for row, value in zip(rows, theirs, strict=True)]
    return _table("Table 2: recognition (%)", ["", *models, "Published"], rows)


def cost(models: Mapping[str, Figures]) -> str:
    def row(name: str, figures: Figures, times: Mapping[str, float]) -> list[str]:
        millions, billions = figures["parameters"] / 1e6, figures["multiply_adds"] / 1e9
        where = "; ".join(f"{ms:.3g} on {device}" for device, ms in times.items())
        return [name, f"{millions:.2f}", f"{billions:.3g}", where]

    rows = [row(name, each, each["milliseconds"]) for name, each in models.items()]
    rows.append(row("Published", published.TABLE_3, {"V100": published.TABLE_3["v100_ms"]}))
    header = ["", "Parameters (M)", "Multiply-adds (G)", "Time for a single CPI (ms)"]
    return _table("Table 3: cost", header, rows)


def ablations(variants: Mapping[str, Figures]) -> str:
    rows = [
        [
            name,
            *(_metric(figures, metric) for metric in METRICS),
            _weakest(figures),
            f"{published.TABLE_4[name]['accuracy']:.2f}" if name in published.TABLE_4 else "",
        ]
        for name, figures in variants.items()
    ]
    header = ["", *_TITLES.values(), _WEAKEST, "Published accuracy"]
    return _table("Table 4: ablations (%)", header, rows)


def _percent(rate: float, interval: Sequence[float]) -> str:
    return f"{100 * rate:.2f} [{100 * interval[0]:.2f}, {100 * interval[1]:.2f}]"


def _share(share: Figures) -> str:
    return _percent(share["rate"], share["interval"])


def _metric(figures: Figures, name: str) -> str:
    return _percent(figures["metrics"][name], figures["details"]["metric_intervals"][name])


def _weakest(figures: Figures) -> str:
    return _share(figures["by_jnr_db"][str(published.WEAKEST_JNR_DB)])


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([cell.replace("|", "\\|") for cell in line] for line in lines)
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)
