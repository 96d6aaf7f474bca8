"""A run folder, as docs/run-format.md specifies it."""

import io
import json
import zlib
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import h5py  # type: ignore
import numpy as np
from numpy.typing import NDArray

from ..errors import Error, InputError
from .markup import brief_name

Integers = NDArray[np.int64]

INDEX_FILE = "sequence.h5"
FORMAT_VERSION = 1
HEADER_BYTES = 512


@dataclass(frozen=True)
class Rare:
    bits: int
    phase: int  # -1 for none
    count: int
    last: int


@dataclass(frozen=True)
class Period:
    length: int
    preperiod: int
    theorem: str
    exceptions: int | None


@dataclass(frozen=True)
class Saltus:
    period: int
    saltus: int
    first: int
    proved: bool


@dataclass(frozen=True)
class Piece:
    heaps: range
    path: Path
    dataset: str
    offset: int


class Run:
    def __init__(self, folder: Path, index: h5py.File) -> None:
        about = index.attrs
        self.game = str(about["game"])
        self.size = int(about["last_heap"]) + 1
        self.signature = str(about["signature"])
        self.stopped = str(about["stopped"])
        self.provenance = [("Computed by", f"grundy {about['version']}"), ("Processor", str(about["processor"])),
                           ("SIMD target", str(about["simd_target"])), ("Threads", str(about["threads"])),
                           ("Time, over all resumes", duration(int(about["milliseconds"]) / 1000))]

        # By value, and then by the parity of the heap.
        occurrences: Integers = index["occurrences"][()]
        self.counts, self.first, self.last = occurrences[:, 0:2], occurrences[:, 2:4], occurrences[:, 4:6]
        self.max_value = len(occurrences) - 1

        self.ranges: Integers = index["range_histograms"][()]
        self.heap_shift = int(about["heap_shift"])
        self.value_shift = int(about["value_shift"])
        self.rare = Rare(*index["rare"][()].tolist()) if len(index["rare"]) else None

        self.period: Period | None = None
        if about["certificate"]:
            proof = json.loads(about["certificate"])
            self.period = Period(proof["period"], proof["preperiod"], proof["theorem"], proof["exceptions"])

        self.saltus: Saltus | None = None
        if about.get("arithmetic"):
            proof = json.loads(about["arithmetic"])
            self.saltus = Saltus(proof["period"], proof["saltus"], proof["preperiod"], True)
        elif len(index["apparent_period"]) and index["apparent_period"][1] > 0:
            period, saltus, first = index["apparent_period"][()].tolist()
            self.saltus = Saltus(period, saltus, first, False)

        self.pieces = [Piece(range(first, end), folder / f"values-{segment:06}.h5",
                             f"{about['run_id']}-{segment}-uint{bits}", offset)
                       for first, end, segment, bits, offset in index["pieces"][()].tolist()]
        self.stored: list[range] = []  # ascending, and no two touch
        for piece in self.pieces:
            touches = self.stored and self.stored[-1].stop == piece.heaps.start
            self.stored.append(range(self.stored.pop().start, piece.heaps.stop) if touches else piece.heaps)

    @property
    def title(self) -> str:
        return "Grundy's Game" if self.game == "grundy" else f"Game {brief_name(self.game)}"

    def rare_cells(self) -> NDArray[np.bool_]:
        """Whether a heap is rare, by its value and then its parity."""
        if self.rare is None:
            return np.zeros(self.counts.shape, np.bool_)
        bits = np.arange(len(self.counts)) & self.rare.bits
        for shift in (16, 8, 4, 2, 1):
            bits ^= bits >> shift
        swaps = [self.rare.phase >= 0 and parity != self.rare.phase for parity in (0, 1)]
        return np.stack([(bits & 1) == swap for swap in swaps], axis=1)

    def rare_heaps_recur(self) -> bool:
        """Whether a proved period holds one. An odd period brings each value back at the other parity."""
        if self.period is None:
            return False
        rare = self.rare_cells()
        if self.period.length % 2:
            rare = rare | rare[:, ::-1]
        return bool(rare[self.last >= self.period.preperiod].any())

    def stored_within(self, first: int, end: int) -> list[range]:
        overlaps = (range(max(first, heaps.start), min(end, heaps.stop)) for heaps in self.stored)
        return [heaps for heaps in overlaps if heaps]

    def read(self, first: int, end: int) -> Integers:
        """Stored values, from the segments themselves: the index's virtual dataset would hide a missing one."""
        parts = []
        for piece in self.pieces:
            start, stop = max(first, piece.heaps.start), min(end, piece.heaps.stop)
            if start >= stop:
                continue
            shift = piece.offset - piece.heaps.start
            try:
                with piece.path.open("rb") as file, h5py.File(file) as segment:
                    parts.append(segment[piece.dataset][start + shift:stop + shift])
            except (OSError, KeyError, RuntimeError, ValueError) as error:
                raise Error(f"{piece.path} is missing, damaged or from another run") from error
        values: Integers = np.concatenate(parts).astype(np.int64)
        if len(values) != end - first or values.max() > self.max_value:
            raise Error(f"the stored values of heaps {first:,} to {end - 1:,} do not match the run's index")
        return values


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds < 60 else str(timedelta(seconds=round(seconds)))


def read_run(folder: Path) -> Run:
    path = folder / INDEX_FILE
    if not path.is_file():
        raise InputError(f"{folder} is not the folder of a run or a survey: it has no {INDEX_FILE} and no survey.csv")
    content = path.read_bytes()
    header = content[:HEADER_BYTES].decode("latin-1").split("\n")
    if len(header) < 4 or header[0] != "grundy run index":
        raise Error(f"{path} is damaged: it does not start as a run's index does")
    if header[1] != f"format {FORMAT_VERSION}":
        raise Error(f"{path} has {header[1]!r}, and this program reads format {FORMAT_VERSION}; use a newer one")
    if header[2] != f"crc32 {zlib.crc32(memoryview(content)[HEADER_BYTES:]):08x}":
        raise Error(f"{path} is cut or damaged: it fails its checksum")
    try:
        with h5py.File(io.BytesIO(content)) as index:
            return Run(folder, index)
    except (OSError, KeyError, TypeError, ValueError, IndexError) as error:
        raise Error(f"{path} is damaged: {error}") from error
