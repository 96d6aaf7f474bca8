from collections.abc import Callable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_Progress = Callable[[int], object] | None
_Text = str | None

version: str


def parse_count(text: str, what: str, /) -> int: ...


def require_room(count: int, /) -> None: ...


def compute(game: str, first: int, array: NDArray[np.uint32], misere: bool, threads: _Text, progress: _Progress,
            /) -> None: ...


def extend(game: str, to: int, out: str | PathLike[str] | None, threads: _Text, keep: _Text, checkpoint_every: _Text,
           max_time: _Text, memory: _Text, no_period: bool, simd: _Text, progress: _Progress, /) -> Path: ...


def play(name: str | PathLike[str], position: list[str], all: bool, misere: bool, threads: _Text, progress: _Progress,
         /) -> str: ...


class Reader:
    def __init__(self, folder: str | PathLike[str], threads: _Text, /) -> None: ...
    def summary(self) -> str: ...
    def rare_heaps_recur(self) -> bool: ...
    def last_known(self) -> int: ...
    def read(self, first: int, array: NDArray[np.uint32], /) -> None: ...
