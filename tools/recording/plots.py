"""Draws a plot marker's picture from a program's output."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from . import RecordError
from .tables import Row, number, read_figure, read_table

# Series differ in shape as well as in colour, and no two colours differ as red does from green.
SERIES = [("#0072b2", "o"), ("#e69f00", "s"), ("#000000", "^"), ("#56b4e9", "D"), ("#aa4499", "v")]
GUIDE = "#555555"

# Text stays text and ids stay the same, which keeps the files and their diffs small. The opaque
# white ground reads as well on a dark page as on a light one.
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "workbook",
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "savefig.facecolor": "white",
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.15,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
}


@dataclass
class Plot:
    """The settings of a plot marker, which docs/recording.md describes."""

    x: str = ""
    y: list[str] = field(default_factory=list)
    kind: str = "line"
    table: str = "1"
    series: str = ""
    label: str = ""
    log: str = ""
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    vline: list[str] = field(default_factory=list)
    hline: list[str] = field(default_factory=list)
    bandwidth: str = ""
    peak: list[str] = field(default_factory=list)


def parse_plot(settings: dict[str, list[str]]) -> Plot:
    plot = Plot()
    for key, values in settings.items():
        if key not in vars(plot):
            raise RecordError(f"a plot has no setting '{key}'; it has {', '.join(vars(plot))}")
        setattr(plot, key, values if isinstance(getattr(plot, key), list) else values[-1])
    if plot.kind not in KINDS:
        raise RecordError(f"kind must be one of {', '.join(KINDS)}")
    if not plot.x or not plot.y:
        raise RecordError("a plot needs x=COLUMN and y=COLUMN")
    if plot.log not in ("", "x", "y", "xy"):
        raise RecordError("log must be x, y or xy")
    if plot.kind == "bar" and len(plot.y) > 1:
        raise RecordError("a bar chart takes one y")
    if plot.kind == "roofline" and not (plot.bandwidth and plot.peak):
        raise RecordError("a roofline needs bandwidth=FIGURE and peak=FIGURE")
    return plot


def draw(plot: Plot, output: str, card: str, file: Path) -> None:
    columns = [name for name in (plot.x, *plot.y, plot.series, plot.label) if name]
    rows = read_table(output, columns, int(number(plot.table)))
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(7.2, 4.2), layout="constrained")
        axes = figure.add_subplot()
        KINDS[plot.kind](axes, plot, rows, output)
        figure.suptitle(plot.title, fontweight="bold")
        axes.set_title(card, loc="right", fontsize=8, color=GUIDE)
        figure.savefig(file, metadata={"Date": None} if file.suffix == ".svg" else None)


def _draw_lines(axes: Axes, plot: Plot, rows: list[Row], output: str) -> None:
    _draw_series(axes, plot, rows, line_style="-")
    for name in plot.vline:
        x = read_figure(output, name)
        axes.axvline(x, color=GUIDE, linestyle="--", linewidth=1)
        _label(axes, name, (x, 0), xycoords=("data", "axes fraction"))
    for name in plot.hline:
        y = read_figure(output, name)
        axes.axhline(y, color=GUIDE, linestyle="--", linewidth=1)
        _label(axes, name, (0, y), xycoords=("axes fraction", "data"))
    if "x" in plot.log:
        axes.set_xscale("log")
        _plain_ticks(axes.xaxis, LogLocator(base=2, numticks=12))
    if "y" in plot.log:
        axes.set_yscale("log")
        _plain_ticks(axes.yaxis, LogLocator(subs=(1, 3)))
    else:
        axes.set_ylim(0, axes.get_ylim()[1] * 1.05)


def _draw_roofline(axes: Axes, plot: Plot, rows: list[Row], output: str) -> None:
    _draw_series(axes, plot, rows, line_style="")
    gb_per_s = read_figure(output, plot.bandwidth)
    slope = gb_per_s / 1000  # In TFLOP/s for each FLOP a byte.
    peaks = {name: read_figure(output, name) for name in plot.peak}
    top = max(peaks.values())
    xs = [number(row[plot.x]) for row in rows] + [peak / slope for peak in peaks.values()]
    left, right = min(xs) / 2, max(xs) * 4

    axes.plot([left, top / slope], [left * slope, top], color=GUIDE)
    below_ridge = top / slope / 2  # Lower down, the text would run into the y axis.
    text = f"{plot.bandwidth}: {gb_per_s:,.0f} GB/s"
    _label(axes, text, (below_ridge, top / 2), offset=(-6, 6), align="right")
    for name, peak in peaks.items():
        axes.plot([peak / slope, right], [peak, peak], color=GUIDE)
        _label(axes, f"{name}: {peak:g} TFLOP/s", (right, peak), offset=(0, 6), align="right")
    axes.set(xscale="log", yscale="log", xlim=(left, right))
    axes.set_ylim(top=top * 2)
    _plain_ticks(axes.xaxis, LogLocator())
    _plain_ticks(axes.yaxis, LogLocator())


def _draw_bars(axes: Axes, plot: Plot, rows: list[Row], _output: str) -> None:
    """The bars lie on their sides, in the table's order, so that long names fit."""
    cells = [row[plot.y[0]] for row in rows]
    bars = axes.barh(range(len(rows)), [number(cell) for cell in cells], color=SERIES[0][0])
    if plot.label:
        cells = [f"{cell}  ({row[plot.label]})" for cell, row in zip(cells, rows, strict=True)]
    axes.bar_label(bars, cells, padding=4, fontsize=9)
    axes.set_yticks(range(len(rows)), [row[plot.x] for row in rows])
    axes.invert_yaxis()
    axes.set_xlabel(plot.ylabel or plot.y[0])
    if plot.log:
        axes.set_xscale("log")
        _plain_ticks(axes.xaxis, LogLocator())
    axes.margins(x=0.25 if plot.label else 0.12)
    axes.grid(axis="x")


def _draw_series(axes: Axes, plot: Plot, rows: list[Row], line_style: str) -> None:
    series: dict[str, list[tuple[float, float]]] = {}
    for column, row in itertools.product(plot.y, rows):
        point = (number(row[plot.x]), number(row[column]))
        series.setdefault(row[plot.series] if plot.series else column, []).append(point)
        if plot.label:
            _label(axes, row[plot.label], point, offset=(5, -12))
    for (name, points), (colour, shape) in zip(series.items(), itertools.cycle(SERIES)):
        xs, ys = zip(*points, strict=True)
        axes.plot(xs, ys, linestyle=line_style, color=colour, marker=shape, ms=5, label=name)
    if len(series) > 1:
        axes.legend(title=plot.series or None)
    axes.set(xlabel=plot.xlabel or plot.x, ylabel=plot.ylabel or plot.y[0])
    axes.grid()


def _label(
    axes: Axes,
    text: str,
    point: tuple[float, float],
    xycoords: tuple[str, str] = ("data", "data"),
    offset: tuple[int, int] = (5, 5),
    align: str = "left",
) -> None:
    axes.annotate(text, point, offset, xycoords, "offset points", ha=align, size=9, color=GUIDE)


def _plain_ticks(axis: Axis, locator: LogLocator) -> None:
    """Writes 1,024 on a logarithmic axis, where matplotlib would write a power."""
    axis.set_major_locator(locator)
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_locator(NullLocator())


KINDS = {"line": _draw_lines, "roofline": _draw_roofline, "bar": _draw_bars}
