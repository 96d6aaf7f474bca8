"""What the figures show. Each reading is bounded, so time and memory do not grow with the run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .run import Integers, Run

Reals = NDArray[np.float64]

PIECE = 1 << 22
MOST_SCANNED = 1 << 27  # heaps, in one search
MOST_MARKS = 50_000
COLUMNS = 320
COLUMN_SAMPLE = 1 << 20
SPECTRUM_HEAPS = 1 << 20
SPECTRUM_VALUES = 16


@dataclass(frozen=True)
class Marks:
    heaps: Integers
    values: Integers

    def within(self, heaps: range) -> "Marks":
        inside = (self.heaps >= heaps.start) & (self.heaps < heaps.stop)
        return Marks(self.heaps[inside], self.values[inside])


def counts(run: Run, heaps: range) -> Integers | None:
    """By value, and then by the parity of the heap. None for a part of the run that is long, or not stored."""
    if len(heaps) == run.size:
        return run.counts
    if len(heaps) > MOST_SCANNED or run.stored_within(heaps.start, heaps.stop) != [heaps]:
        return None
    cells = np.zeros(run.counts.size, np.int64)
    for first in heaps[::PIECE]:
        end = min(first + PIECE, heaps.stop)
        cells += np.bincount(2 * run.read(first, end) + (np.arange(first, end) & 1), minlength=len(cells))
    return cells.reshape(-1, 2)


def records(run: Run) -> Marks:
    first = np.where(run.first < 0, run.size, run.first).min(axis=1)
    later = np.append(np.minimum.accumulate(first[::-1])[::-1][1:], run.size)
    values = np.flatnonzero(first < later)
    return Marks(first[values], values)


def rare_heaps(run: Run, within: range | None = None) -> Marks:
    """Those that a bounded search of the stored values finds, and the first and last of each rare value."""
    rare = run.rare_cells() & (run.counts > 0)
    cell_values = np.nonzero(rare)[0]
    heaps, values = [run.first[rare], run.last[rare]], [cell_values, cell_values]
    within = within or range(run.size)
    end = min(int(run.last[rare].max(initial=-1)) + 1, within.stop)
    rare_bins = np.unique(cell_values >> run.value_shift)
    budget, found = MOST_SCANNED, 0
    for row in np.flatnonzero(run.ranges[:, rare_bins].any(axis=1)).tolist():
        start = max(row << run.heap_shift, within.start)
        for stored in run.stored_within(start, min((row + 1) << run.heap_shift, end)):
            for first in stored[::PIECE]:
                if budget <= 0 or found >= MOST_MARKS:
                    break
                piece = run.read(first, min(first + PIECE, stored.stop))
                places = np.flatnonzero(rare[piece, np.arange(first, first + len(piece)) & 1])[:MOST_MARKS - found]
                heaps.append(places + first)
                values.append(piece[places])
                budget -= len(piece)
                found += len(places)
    distinct, places = np.unique(np.concatenate(heaps), return_index=True)
    return Marks(distinct, np.concatenate(values)[places]).within(within)


def density(run: Run, heaps: range, linear: bool = False) -> tuple[Integers, Reals]:
    """Heaps spaced geometrically or evenly, and between each two the share of each bin of values.

    A column narrower than a range of the run's histograms is counted from stored values, where there are any.
    """
    spaced = (np.linspace(heaps.start, heaps.stop, COLUMNS + 1) if linear else
              np.geomspace(max(heaps.start, 1), heaps.stop, COLUMNS + 1))
    edges = np.unique(spaced.round().astype(np.int64))
    edges[-1] = heaps.stop
    shares = np.zeros((len(edges) - 1, run.ranges.shape[1]))
    row_firsts = np.arange(len(run.ranges)) << run.heap_shift
    row_ends = np.minimum(row_firsts + (1 << run.heap_shift), run.size)
    for column, (first, end) in enumerate(zip(edges[:-1].tolist(), edges[1:].tolist())):
        stored = run.stored_within(first, end) if end - first < 1 << run.heap_shift else []
        if stored:
            sample = run.read(stored[0].start, min(stored[0].stop, stored[0].start + COLUMN_SAMPLE))
            shares[column] = np.bincount(sample >> run.value_shift, minlength=shares.shape[1])
        else:
            overlaps = (np.minimum(row_ends, end) - np.maximum(row_firsts, first)).clip(min=0)
            shares[column] = (overlaps / (row_ends - row_firsts)) @ run.ranges
    return edges, shares / shares.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Spectrum:
    heaps: range
    value_count: int
    power: Reals  # from 0 to 1/2 cycles a heap, relative to the mean
    lines: list[int]  # the indices of the strongest, strongest first

    def frequency(self, index: int) -> float:
        return index / (2 * (len(self.power) - 1))

    def label(self, index: int) -> str:
        """With no more digits than so many heaps can tell."""
        return f"{self.frequency(index):.{min(5, len(str(len(self.heaps))))}f}"


def spectrum(run: Run, within: range, most_lines: int = 6) -> Spectrum | None:
    """Of the last stored values of a range. None if they are few, all equal, or hardly recur.

    It sums the periodograms of where each frequent value occurs. The values' sizes would hide lines: in Grundy's Game,
    the strongest.
    """
    if not (stored := run.stored_within(within.start, within.stop)):
        return None
    heaps = stored[-1][-SPECTRUM_HEAPS:]
    values = run.read(heaps.start, heaps.stop)
    occurrences = np.bincount(values)
    if len(values) < 64 or not 8 <= occurrences.max() < len(values):
        return None
    frequent = np.argsort(-occurrences, kind="stable")[:min(SPECTRUM_VALUES, np.count_nonzero(occurrences))]
    length = min(SPECTRUM_HEAPS, 16 << len(values).bit_length())  # padded, to place the lines of a short run
    window = np.hanning(len(values))
    power = np.zeros(length // 2 + 1)
    for value in frequent:
        power += np.square(np.abs(np.fft.rfft(((values == value) - occurrences[value] / len(values)) * window, length)))
    power /= power.mean()

    # A line stands far above the noise, and above its own skirts. The slowest cycles are only the values' growth.
    reach = max(4 * length // len(values), length >> 14)
    rest = power.copy()
    rest[:reach] = 0
    lines: list[int] = []
    least = max(10 * float(np.median(power)), 1e-5 * float(power.max()))
    while len(lines) < most_lines and rest.max() > least:
        index = int(rest.argmax())
        near = slice(max(0, index - reach), index + reach + 1)
        if power[index] >= power[near].max():
            lines.append(index)
        rest[near] = 0
    return Spectrum(heaps, len(frequent), power, lines)


def exceptions(run: Run, period: int, preperiod: int) -> Marks | None:
    """The heaps that differ from the period carried backwards. None if the values are not stored, or are too many."""
    if run.stored[0].start > 0 or preperiod + period > min(run.stored[0].stop, 4 * PIECE):
        return None
    values = run.read(0, preperiod + period)
    carried = np.resize(np.roll(values[preperiod:], preperiod % period), preperiod)
    heaps = np.flatnonzero(values[:preperiod] != carried)
    return Marks(heaps, values[heaps])
