"""Run folders, as `grundy run` makes them."""

import json
import threading
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import (Count, Duration, Heaps, Progress, Values, bounds_of, bytes_of, game_text, heap_of, index_of,
                         new_array, seconds_of, threads_of)
from .errors import InputError
from .report.layout import Layout, parse_size
from .report.markup import facts

if TYPE_CHECKING:
    from matplotlib.figure import Figure  # type: ignore

PIECE = 1 << 20  # heaps
LARGEST_UINT32 = 2**32 - 1
ROW = np.dtype([("heap", np.int64), ("value", np.uint32)])

Several = list[Any] | range | NDArray[Any]


class Run:
    """A run's latest checkpoint at the time of opening. `grundy.open` and `grundy.run` give one.

    `run[n]` is the value of heap n, and `run[a:b]` an array of uint32: stored, recomputed, or by the period. `len(run)`
    counts the heaps that were computed, and negative and omitted ends refer to those. A heap that is not proved raises
    IndexError, even in a slice. As everywhere, a heap may also be text such as "2^20", or a whole float.
    `run[[3, 5, 8]]` takes a list or an array of heaps, in any order.

    The methods with `start` and `to` include both. `to` defaults to the last heap that was computed, and with a proved
    period may be any heap.
    """

    def __init__(self, folder: str | PathLike[str], *, threads: SupportsIndex | None = None) -> None:
        self._reader = _core.Reader(folder, threads_of(threads))
        self._folder = Path(folder).absolute()
        self._size = int(self.summary["last_heap"]) + 1
        self._lock = threading.Lock()

    @property
    def summary(self) -> dict[str, Any]:
        """The dict that `grundy info --json` prints."""
        fields: dict[str, Any] = json.loads(self._reader.summary())
        return fields

    def records(self, start: Count = 0, to: Count | None = None) -> NDArray[np.void]:
        """The heaps whose value exceeds all from heap 0 on, as an array with the fields `heap` and `value`."""
        with self._lock:
            return np.frombuffer(self._reader.rows("records", *self._bounds(start, to)), ROW)

    def rare(self, start: Count = 0, to: Count | None = None) -> NDArray[np.void]:
        """The rare heaps under the run's mask, with the fields `heap` and `value`. InputError if it has no mask."""
        with self._lock:
            return np.frombuffer(self._reader.rows("rare", *self._bounds(start, to)), ROW)

    def zeros(self, start: Count = 0, to: Count | None = None) -> Heaps:
        """The heaps of value 0, which the player to move loses."""
        return self.positions(0, start, to)

    def positions(self, value: Count, start: Count = 0, to: Count | None = None) -> Heaps:
        """The heaps that have this value."""
        wanted = min(heap_of(value, "value"), LARGEST_UINT32)  # no heap has that one, or any larger
        with self._lock:
            return np.frombuffer(self._reader.positions(wanted, *self._bounds(start, to)), np.int64)

    def histogram(self, start: Count = 0, to: Count | None = None) -> NDArray[np.int64]:
        """How many heaps have each value, as `numpy.bincount` would give it."""
        with self._lock:
            return np.frombuffer(self._reader.counts(*self._bounds(start, to)), np.int64)

    def chunks(self, start: Count = 0, to: Count | None = None) -> Iterator[Values]:
        """The values in order, as arrays of 2^20 and a shorter last one. Each is new, and may be kept."""
        first, last = self._bounds(start, to)
        return (self[heap:min(heap + PIECE, last + 1)] for heap in range(first, last + 1, PIECE))

    def plot(self, figure: Literal["values", "period", "histogram", "maximum", "spectrum"] = "values", *,
             start: Count = 0, to: Count | None = None, size: str | None = None, linear: bool = False,
             title: bool = True) -> "Figure":
        """One of the figures of `grundy-report`, for heaps `start` to `to`. `size` is such as "12x8cm".

        It needs matplotlib. A notebook shows the result, and its `savefig` writes a file.
        """
        from .report.run import RunData
        from .report.run_page import run_figure

        first, last = self._bounds(start, to)
        layout = Layout(None if size is None else parse_size(size, "size"), linear, title)
        with self._lock:
            data = self._reader.figures(first, last, linear)
        return run_figure(RunData(data), layout, figure)

    @overload
    def __getitem__(self, key: slice | Several) -> Values: ...  # type: ignore[misc]

    @overload
    def __getitem__(self, key: Count) -> int: ...

    def __getitem__(self, key: Count | slice | Several) -> int | Values:
        if isinstance(key, slice):
            return self._read(self._heaps_of(key))
        if isinstance(key, (list, range)) or (isinstance(key, np.ndarray) and key.ndim > 0):
            return self._read_listed(key)
        heap = self._heap_at(index_of(key, "heap"))
        return int(self._read(range(heap, heap + 1))[0])

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        for values in self.chunks():
            yield from values.data

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return self[:] if dtype is None else self[:].astype(dtype, copy=False)

    def __fspath__(self) -> str:
        return str(self._folder)

    def __reduce__(self) -> tuple[type["Run"], tuple[Path]]:
        return Run, (self._folder,)

    def __repr__(self) -> str:
        said = dict(self._reader.facts())
        return f"<grundy.Run: {'; '.join(f'{name} {said[name]}' for name in ('game', 'heaps', 'period'))}>"

    def _repr_html_(self) -> str:
        return str(facts([*self._reader.facts(), ("folder", str(self._folder))]))

    def _bounds(self, start: Count, to: Count | None) -> tuple[int, int]:
        first, last = bounds_of(start, len(self) - 1 if to is None else to)
        self._reader.require(last)
        return first, last

    def _heap_at(self, index: int) -> int:
        if index < -len(self):
            raise IndexError(f"index {index:,} is before heap 0: the run has {len(self):,} heaps")
        if index > (known := self._reader.last_known()):
            raise IndexError(f"heap {index:,} is past what is proved, which ends at heap {known:,}")
        return index + len(self) if index < 0 else index

    def _heaps_of(self, key: slice) -> range:
        """As Python slices a list, but that no end is cut back to the length."""
        parts = ((key.start, "heap"), (key.stop, "heap"), (key.step, "step"))
        key = slice(*(None if part is None else index_of(part, what) for part, what in parts))
        start, stop, step = key.indices(len(self))
        if key.start is not None and key.start >= 0:
            start = key.start
        if key.stop is not None and key.stop >= 0:
            stop = key.stop
        elif step > 0 and start > len(self):
            raise IndexError(f"the slice starts at heap {start:,}, and the run ends at heap {len(self) - 1:,}")
        return range(start, stop, step)

    def _read(self, heaps: range) -> Values:
        if heaps:
            self._heap_at(max(heaps[0], heaps[-1]))
        array = new_array(len(heaps))
        if heaps.step == 1 or len(heaps) < 2:
            with self._lock:
                self._reader.read(heaps.start if heaps else 0, array)
            return array
        order = 1 if heaps.step > 0 else -1
        for place in range(0, len(heaps), PIECE):
            piece = heaps[::order][place:place + PIECE]
            ascending = piece.start + piece.step * np.arange(len(piece), dtype=np.int64)
            array[::order][place:place + PIECE] = self._read_ascending(ascending)
        return array

    def _read_listed(self, key: Several) -> Values:
        indices = np.asarray(key)
        if indices.dtype == bool:
            raise TypeError("a run takes heaps, and not a mask; numpy.flatnonzero gives a mask's heaps")
        if indices.dtype.kind not in "iu":
            # They are taken from the key again, since numpy rounds the integers of a list that also has a float.
            indices = np.vectorize(lambda part: index_of(part, "heap"), [object])(np.asarray(key, object))
        for index in (indices.min(), indices.max()) if indices.size else ():
            self._heap_at(int(index))
        heaps = indices.astype(np.int64).ravel()
        heaps[heaps < 0] += len(self)
        order = heaps.argsort()
        array = new_array(len(heaps))
        array[order] = self._read_ascending(heaps[order])
        return array.reshape(indices.shape)

    def _read_ascending(self, heaps: Heaps) -> Values:
        """A step back might have to recompute from a waypoint."""
        array = new_array(len(heaps))
        with self._lock:
            self._reader.read_at(heaps, array)
        return array


def open(folder: str | PathLike[str], *, threads: SupportsIndex | None = None) -> Run:
    """Opens a run, also one that is going. The threads recompute the values that it does not store."""
    return Run(folder, threads=threads)


def run(game: str, to: Count, out: str | PathLike[str] | None = None, *, threads: SupportsIndex | None = None,
        keep: Literal["all", "waypoints"] | None = None, checkpoint_every: Duration | None = None,
        max_time: Duration | None = None, memory: Count | None = None, no_period: bool = False,
        verify: bool | None = None, simd: str | None = None, progress: Progress = None) -> Run:
    """Starts, resumes or extends the run in `out`, up to heap `to` or a proved period, and opens it.

    The keywords are the flags of `grundy run`, with their defaults. A time is text such as "12h", seconds or a
    timedelta; `memory` is text such as "4G", or bytes. After `max_time`, `summary["stopped"]` is "time".
    `verify=False` is `--no-verify`.

    `progress` gets the number of heaps proved since its last call, as tqdm's `update` wants it; on resuming, the first
    call counts those of the checkpoint. On Ctrl-C, or if `progress` raises, the run saves and the exception goes on.
    """
    request = _core.RunRequest()
    request.to, request.find_period = heap_of(to, "to"), not no_period
    request.verify = None if verify is None else bool(verify)
    if keep is not None:
        request.keep = _core.parse_keep(keep, "keep")
    if checkpoint_every is not None:
        request.checkpoint_seconds = seconds_of(checkpoint_every, "checkpoint_every")
    if max_time is not None:
        request.max_seconds = seconds_of(max_time, "max_time")
    folder = _core.extend(game_text(game), out, request, threads_of(threads),
                          None if memory is None else bytes_of(memory, "memory"), simd, progress)
    return Run(folder, threads=threads)


def verify(folder: str | PathLike[str], *, full: bool = False, again: bool = False, sample: Count | None = None,
           start: Count = 0, to: Count | None = None, threads: SupportsIndex | None = None) -> dict[str, Any]:
    """Checks a run, a survey or a data set, and gives the dict that `grundy verify --json` prints.

    The keywords are that command's flags, with `start` for `--from`. What is wrong raises nothing: `ok` is then False,
    and `failure` says why. On Ctrl-C a full check saves its progress, and the same call resumes it.
    """
    request = _core.VerifyRequest()
    request.folder, request.full, request.again = folder, full, again
    request.start, request.to = heap_of(start, "start"), None if to is None else heap_of(to, "to")
    request.samples = 0 if sample is None else heap_of(sample, "sample", 1)
    if again and not full:
        raise InputError("again needs full=True")
    if request.samples > _core.max_samples:
        raise InputError(f"sample takes 1 to {_core.max_samples:,} heaps; full checks every heap")
    verdict: dict[str, Any] = json.loads(_core.verify(request, threads_of(threads)))
    return verdict
