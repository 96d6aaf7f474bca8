from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_Progress = Callable[[int], object] | None
_Threads = int | None

version: str
max_samples: int


class Keep:
    """What a run stores, from `parse_keep`."""


class RunRequest:
    to: int
    keep: Keep | None
    find_period: bool
    verify: bool | None
    checkpoint_seconds: float
    max_seconds: float | None

    def __init__(self) -> None: ...


class VerifyRequest:
    folder: str | PathLike[str]
    samples: int
    full: bool
    again: bool
    start: int
    to: int | None

    def __init__(self) -> None: ...


class PackedArray(bytes):
    """Lends its memory to numpy. It is no `bytes`, but Python 3.10 has no type for a buffer."""


def parse_count(text: str, what: str, /) -> int: ...


def parse_duration(text: str, what: str, /) -> float: ...


def parse_size(text: str, what: str, /) -> int: ...


def parse_keep(text: str, what: str, /) -> Keep: ...


def require_room(count: int, /) -> None: ...


def compute(game: str, first: int, array: NDArray[np.uint32], misere: bool, threads: _Threads, progress: _Progress,
            /) -> None: ...


def value_of_table(table: NDArray[np.int64], earlier: NDArray[np.uint32], /) -> int | None: ...


def extend(game: str, out: str | PathLike[str] | None, request: RunRequest, threads: _Threads, memory: int | None,
           simd: str | None, progress: _Progress, /) -> Path: ...


def verify(request: VerifyRequest, threads: _Threads, /) -> str: ...


def play(name: str | PathLike[str], position: list[str], all: bool, misere: bool, threads: _Threads,
         progress: _Progress, /) -> str: ...


class Reader:
    def __init__(self, folder: str | PathLike[str], threads: _Threads, /) -> None: ...
    def summary(self) -> str: ...
    def facts(self) -> list[tuple[str, str]]: ...
    def figures(self, first: int, last: int, linear: bool, /) -> str: ...
    def last_known(self) -> int: ...
    def require(self, heap: int, /) -> None: ...
    def rows(self, table: str, first: int, last: int, /) -> PackedArray: ...
    def positions(self, value: int, first: int, last: int, /) -> PackedArray: ...
    def counts(self, first: int, last: int, /) -> PackedArray: ...
    def read_at(self, heaps: NDArray[np.int64], array: NDArray[np.uint32], /) -> None: ...
    def read(self, first: int, array: NDArray[np.uint32], /) -> None: ...
