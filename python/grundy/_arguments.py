"""What the compiled part takes: arrays to fill, and numbers. Only what the user wrote as text is parsed."""

import operator
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError

Count = SupportsIndex | float | str
Duration = float | timedelta | str
Progress = Callable[[int], object] | None
Values = NDArray[np.uint32]
Heaps = NDArray[np.int64]

FIRST_ROUNDED_FLOAT = 2**53
LARGEST_COUNT = 2**62
LONGEST_TIME = timedelta(days=36525)


def new_array(count: int) -> Values:
    _core.require_room(count)
    return np.empty(count, np.uint32)


def game_text(game: object) -> str:
    if not isinstance(game, str):
        raise TypeError(f'a game is text, such as "0.77", and not {game!r}')
    return game


def index_of(count: Count, what: str) -> int:
    """An integer of any size and sign, a whole float, or text."""
    if isinstance(count, SupportsIndex):
        return operator.index(count)
    if isinstance(count, str):
        return _core.parse_count(count, what)
    if not isinstance(count, SupportsFloat):
        raise TypeError(f'a {what} is an integer, text such as "2^20", or a whole float, and not {count!r}')
    number = float(count)
    if abs(number) >= FIRST_ROUNDED_FLOAT:
        raise InputError(f"{what} {count!r}: so large a float may have been rounded; write an int, such as 10**18")
    if not number.is_integer():
        raise InputError(f"{what} {count!r}: it is not a whole number")
    return int(number)


def heap_of(count: Count, what: str, least: int = 0) -> int:
    number = index_of(count, what)
    if not least <= number <= LARGEST_COUNT:
        raise InputError(f"{what} {number}: it must lie between {least} and the limit of 2^62")
    return number


def position_words(position: Any) -> list[str]:
    """A position is words, since those of some games are not numbers."""
    several = isinstance(position, Iterable) and not isinstance(position, (str, bytes))
    parts = position if several else [position]
    return [part if isinstance(part, str) else str(heap_of(part, "heap")) for part in parts]


def bounds_of(start: Count, to: Count) -> tuple[int, int]:
    first, last = heap_of(start, "start"), heap_of(to, "to")
    if first > last:
        raise InputError(f"start {first:,} is past to {last:,}")
    return first, last


def threads_of(threads: SupportsIndex | None) -> int | None:
    return None if threads is None else heap_of(threads, "threads", 1)


def seconds_of(time: Duration, what: str) -> float:
    if isinstance(time, str):
        return _core.parse_duration(time, what)
    seconds = time.total_seconds() if isinstance(time, timedelta) else float(time)
    if not 0 <= seconds <= LONGEST_TIME.total_seconds():
        raise InputError(f"{what} {time!r}: it must lie between 0 and the limit of 100 years")
    return seconds


def bytes_of(size: Count, what: str) -> int:
    return _core.parse_size(size, what) if isinstance(size, str) else heap_of(size, what, 1)
