"""The figures of a run. Each stands on its own, with a title and labelled axes."""

import io
from dataclasses import dataclass

import matplotlib  # type: ignore
import numpy as np
from matplotlib.axes import Axes  # type: ignore
from matplotlib.colors import LinearSegmentedColormap, LogNorm  # type: ignore
from matplotlib.figure import Figure  # type: ignore
from matplotlib.ticker import MaxNLocator, StrMethodFormatter  # type: ignore

from . import analysis
from .analysis import Marks, Spectrum
from .run import Run

BLUE = "#1f5fa8"
ORANGE = "#d9530b"
GREY = "#5a6473"
SHADES = LinearSegmentedColormap.from_list("shades", ["#e9f0f9", "#a9c6e6", BLUE, "#081f42"])

MOST_DOTS = 20_000  # a longer run is drawn as a density
MOST_BARS = 2048

matplotlib.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False,
                            "svg.hashsalt": "grundy"})


@dataclass(frozen=True)
class Picture:
    name: str
    figure: Figure

    def render(self, image_format: str) -> bytes:
        out = io.BytesIO()
        metadata = {"Date": None} if image_format == "svg" else {"Software": None}
        self.figure.savefig(out, format=image_format, dpi=150, metadata=metadata)
        return out.getvalue()


def start(name: str, run: Run, subject: str, across: str, up: str, height: float = 3.4) -> tuple[Picture, Axes]:
    figure = Figure(figsize=(9.6, height), constrained_layout=True)
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    title = run.title if len(run.title) <= 40 else run.title[:39] + "…"
    axes.set_title(f"{title}: {subject}".replace("$", r"\$"), loc="left")
    return Picture(name, figure), axes


def count_values_upwards(axes: Axes, run: Run) -> None:
    margin = 0.5 + 0.02 * run.max_value
    axes.set_ylim(-margin, max(run.max_value, 1) + margin)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def count_heaps_across(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def dots(axes: Axes, marks: Marks, colour: str, label: str, area: float) -> None:
    axes.scatter(marks.heaps, marks.values, s=area, color=colour, linewidths=0, label=label,
                 rasterized=len(marks.heaps) > 5000)


def legend_above(axes: Axes) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncol=2, borderaxespad=0, handletextpad=0.3, markerscale=1.6)


def drawn_as_dots(run: Run) -> bool:
    return run.size <= MOST_DOTS and run.stored[0] == range(run.size)


def values_figure(run: Run, rare: Marks) -> Picture:
    picture, axes = start("values", run, f"heaps 0 to {run.size - 1:,}", "heap", "value", height=4.6)
    area = 14 if run.size <= 1000 else 4
    if drawn_as_dots(run):
        dots(axes, Marks(np.arange(run.size), run.read(0, run.size)), BLUE, "common heap", area)
        count_heaps_across(axes)
    else:
        edges, shares = analysis.density(run)
        bins = (np.arange(shares.shape[1] + 1) << run.value_shift) - 0.5
        mesh = axes.pcolormesh(edges, bins, np.where(shares > 0, shares, np.nan).T, cmap=SHADES, norm=LogNorm(1e-6, 1),
                               rasterized=True)
        picture.figure.colorbar(mesh, label="share of the heaps of that size", pad=0.01, aspect=30, extend="min")
        axes.set(xscale="log", xlim=(1, run.size))
    if len(rare.heaps):
        dots(axes, rare, ORANGE, "rare heap", max(area, 6 if len(rare.heaps) > 200 else 18))
        legend_above(axes)
    count_values_upwards(axes, run)
    return picture


def histogram_figure(run: Run) -> Picture:
    starts = np.arange(0, len(run.counts), -(-len(run.counts) // MOST_BARS))
    width = int(starts[1]) if len(starts) > 1 else 1
    picture, axes = start("histogram", run, "how often each value occurs", "value",
                          "heaps" if width == 1 else f"heaps, for each {width:,} values")
    edges = np.append(starts, len(run.counts)) - 0.5
    axes.stairs(np.add.reduceat(run.counts.sum(axis=1), starts), edges, fill=True, color=BLUE, label="common")
    rare = np.add.reduceat((run.counts * run.rare_cells()).sum(axis=1), starts)
    if rare.any():
        axes.stairs(rare, edges, fill=True, color=ORANGE, label="rare")
        legend_above(axes)
    axes.set(yscale="log", ylim=(0.5, None), xlim=(edges[0], edges[-1]))
    count_heaps_across(axes)
    return picture


def maximum_figure(run: Run, records: Marks) -> Picture:
    picture, axes = start("maximum", run, "the largest value so far", "heap", "value")
    axes.step(np.append(records.heaps, run.size - 1), np.append(records.values, run.max_value), where="post",
              color=BLUE)
    if len(records.heaps) <= 500:
        dots(axes, records, BLUE, "record", 14)
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xlim(0, max(run.size, 2))
    count_values_upwards(axes, run)
    return picture


def spectrum_figure(run: Run, spectrum: Spectrum) -> Picture:
    subject = f"spectrum of heaps {spectrum.heaps[0]:,} to {spectrum.heaps[-1]:,}"
    picture, axes = start("spectrum", run, subject, "cycles a heap", "power, relative to the mean", height=4)

    # The largest of each group, so that no line is thinned away.
    starts = np.arange(0, len(spectrum.power), max(1, len(spectrum.power) // 4096))
    peaks = np.maximum.reduceat(spectrum.power, starts)
    floor = max(float(np.quantile(peaks, 0.02)) / 2, float(peaks.max()) * 1e-8)
    axes.plot(starts * spectrum.frequency(1), peaks.clip(min=floor), color=BLUE, linewidth=0.6)
    axes.set(yscale="log", xlim=(-0.005, 0.505), ylim=(floor, peaks.max() * (peaks.max() / floor) ** 0.25))

    # Lines may be too close for their labels, which are pushed apart along the top.
    places = np.array([spectrum.frequency(index) for index in sorted(spectrum.lines)])
    spread = np.arange(len(places)) * 0.04
    rightwards = np.maximum.accumulate(places - spread) + spread
    leftwards = np.minimum.accumulate((places - spread)[::-1])[::-1] + spread
    centred = (rightwards + leftwards) / 2
    centred = (centred - spread).clip(0.02, 0.49 - spread.max(initial=0)) + spread
    for index, place in zip(sorted(spectrum.lines), centred):
        axes.annotate(spectrum.label(index), (spectrum.frequency(index), spectrum.power[index]),
                      xytext=(place, 0.95), textcoords=("data", "axes fraction"), ha="center", fontsize=9,
                      arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "linestyle": ":"})
    return picture


def period_figure(run: Run, period: int, preperiod: int, exceptions: Marks) -> Picture:
    picture, axes = start("period", run, f"period {period:,} from heap {preperiod:,}", "heap", "value")
    end = preperiod + 2 * period
    area = 14 if end <= 1000 else 4
    if end <= min(MOST_DOTS, run.stored[0].stop):
        dots(axes, Marks(np.arange(end), run.read(0, end)), BLUE, "follows the period", area)
    axes.axvspan(preperiod - 0.5, preperiod + period - 0.5, color=BLUE, alpha=0.12, linewidth=0)
    axes.axvline(preperiod - 0.5, color=GREY, linewidth=0.8)
    if len(exceptions.heaps):
        step = -(-len(exceptions.heaps) // (10 * MOST_DOTS))
        dots(axes, Marks(exceptions.heaps[::step], exceptions.values[::step]), ORANGE, "exception", area)
        legend_above(axes)
    count_heaps_across(axes)
    count_values_upwards(axes, run)
    return picture
