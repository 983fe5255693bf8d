"""The report's charts. Each is returned as the address of an embedded SVG."""

import base64
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from scipy.signal import savgol_filter
from scipy.stats import sem

from orebound.agents.evaluation.intervals import bootstrap
from orebound.utility.report.records import Curve

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "orebound",
    "text.parse_math": False,  # a dollar in a name is a dollar
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
WIDTH, PANELS_ACROSS = 10, 3  # inches; panels
MOST_POINTS, GRID_POINTS, DEGREE = 1000, 200, 4
_SHADES = "goldenrod", "orchid", "teal"
_COLOURS = matplotlib.colormaps["tab20"]([*range(0, 20, 2), *range(1, 20, 2)])


class Stretch(NamedTuple):
    name: str
    start: int
    stop: int


def smoothed(curve: Curve) -> Curve:
    """Savitzky-Golay of degree 4 over half the curve. A long one is first averaged in bins."""
    bins = min(len(curve.values), MOST_POINTS)
    samples, values = (
        np.array([part.mean() for part in np.array_split(each, bins)]) for each in curve
    )
    window = bins // 2 | 1
    if window > DEGREE:
        values = savgol_filter(values, window, DEGREE)
    samples, tie = np.unique(samples, return_inverse=True)  # a round's episodes share one count
    return Curve(samples, np.bincount(tie, values) / np.bincount(tie))


@matplotlib.rc_context(STYLE)
def curves(
    panels: Mapping[str, Mapping[str, Curve]],
    smooth: bool,
    unit: str,
    teacher_shares: Mapping[str, Curve] = {},
) -> str:
    """A panel for each name, with a line for each run, over the teacher's share of each policy."""
    across = min(len(panels), PANELS_ACROSS)
    down = math.ceil(len(panels) / across)
    figure = Figure((WIDTH, down * (2.8 if smooth else 2)))
    for number, (name, runs) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, number, title=name.replace("_", " "), xlabel=unit)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        for (policy, share), shade in zip(teacher_shares.items(), cycle(_SHADES)):
            label, height = f"teacher's share of {policy}", axes.get_xaxis_transform()
            axes.fill_between(*share, transform=height, label=label, color=shade, alpha=0.2, lw=0)
        if smooth:
            _raw_and_smoothed(axes, runs)
        else:
            for label, curve in runs.items():
                axes.plot(*curve, linewidth=0.8, label=label, marker="." * (len(curve.values) < 2))
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=6)
    return _embedded(figure)


@matplotlib.rc_context(STYLE)
def progress(runs: Mapping[str, Mapping[int, Sequence[float]]], stages: Mapping[str, int]) -> str:
    """Each run's returns at some counts of samples, and where its stages began."""
    figure = Figure((WIDTH, 3.2))
    axes = figure.add_subplot(xlabel="samples", ylabel="mean return")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    for label, returns in runs.items():
        means = [np.mean(each) for each in returns.values()]
        errors = [sem(each) if len(each) > 1 else 0 for each in returns.values()]
        axes.errorbar(list(returns), means, errors, marker="o", ms=4, capsize=2, label=label)
    _mark(axes, stages)
    figure.legend(loc="outside right upper")
    return _embedded(figure)


@matplotlib.rc_context(STYLE)
def timeline(rows: Mapping[str, Iterable[Stretch]], marks: Mapping[str, int]) -> str:
    """Coloured stretches of ticks in labelled rows, and named moments across them."""
    figure = Figure((WIDTH, 1.2 + 0.24 * len(rows) + bool(marks)))
    axes = figure.add_subplot(xlabel="tick")
    bars: dict[str, list[tuple[int, int, int]]] = {}
    for row, stretches in enumerate(rows.values()):
        for name, start, stop in stretches:
            bars.setdefault(name, []).append((row, stop - start, start))
    for number, (name, found) in enumerate(bars.items()):
        places, widths, starts = zip(*found)
        colour = _COLOURS[number % len(_COLOURS)]
        axes.barh(places, widths, 0.7, starts, color=colour, ec=colour, lw=0.5, label=name)
    axes.set_yticks(range(len(rows)), rows)
    axes.invert_yaxis()
    if bars.keys() - rows.keys():
        figure.legend(loc="outside lower center", ncols=6)
    _mark(axes, marks)
    return _embedded(figure)


def _raw_and_smoothed(axes: Axes, runs: Mapping[str, Curve]) -> None:
    lines = [smoothed(curve) for curve in runs.values()]
    for number, ((label, raw), line) in enumerate(zip(runs.items(), lines)):
        every, colour = math.ceil(len(raw.values) / MOST_POINTS), f"C{number}"
        axes.plot(raw.samples[::every], raw.values[::every], ".", color=colour, alpha=0.25, ms=3)
        axes.plot(*line, color=colour, label=label)
    if len(lines) > 1:
        _band(axes, lines)


def _band(axes: Axes, lines: Sequence[Curve]) -> None:
    """Over the samples that all the runs cover."""
    start, stop = max(each.samples[0] for each in lines), min(each.samples[-1] for each in lines)
    if start < stop:
        grid = np.linspace(start, stop, GRID_POINTS)
        mean, low, high = bootstrap([np.interp(grid, *line) for line in lines])
        axes.plot(grid, mean, "k", linewidth=2, label="mean, 95% interval")
        axes.fill_between(grid, low, high, color="k", alpha=0.15, linewidth=0)


def _mark(axes: Axes, marks: Mapping[str, int]) -> None:
    """Labels are nudged right, so that those of close moments can be read."""
    gap, place = axes.get_xlim()[1] / 70, -math.inf
    for name, tick in marks.items():
        place = max(tick, place + gap)
        axes.axvline(tick, color="0.6", linewidth=0.5)
        above = axes.get_xaxis_transform()
        pointer = {"arrowstyle": "-", "color": "0.6", "linewidth": 0.5, "relpos": (0.5, 0)}
        axes.annotate(
            name, (tick, 1), (place, 1.06), above, above, pointer, rotation=90, ha="center"
        )


def _embedded(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
