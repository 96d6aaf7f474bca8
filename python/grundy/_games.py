"""What is computed in memory, and stored nowhere."""

import json
import operator
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np

from . import _core
from ._arguments import Count, Progress, Values, bounds_of, game_text, heap_of, new_array, position_words, threads_of
from .errors import InputError

Option = Iterable[SupportsIndex] | SupportsIndex


def values(game: str, to: Count, start: Count = 0, *, misere: bool = False, threads: SupportsIndex | None = None,
           progress: Progress = None) -> Values:
    """The values of heaps `start` to `to`, both included, as an array of uint32.

    `game` is a code or a name, such as "0.77" or "grundy". Once a period is proved, any heap up to 2^62 comes at once.
    `threads` defaults to as many CPUs as the game can use. `progress` gets the number of heaps proved since its last
    call, `to + 1` in all, as tqdm's `update` wants it. With `misere`, they are misère nim-values.
    "treblecross" gives the heaps of 0.007: a board of n cells is heap n + 2.
    """
    first, last = bounds_of(start, to)
    array = new_array(last + 1 - first)
    _core.compute(game_text(game), first, array, misere, threads_of(threads), progress)
    return array


def play(game: str | PathLike[str], position: Count | Iterable[Count], *, all: bool = False, misere: bool = False,
         threads: SupportsIndex | None = None, progress: Progress = None) -> dict[str, Any]:
    """Who wins a position, and by which moves: the dict that `grundy play --json` prints.

    `game` is a heap game, a puzzle, a partizan game, a Run or a run's folder. `position` is one heap or word, or a list
    of them. With `all`, every winning move is listed, and otherwise the first 20. With `misere`, who cannot move wins.
    "treblecross" takes boards, each a number of cells or the cells themselves, such as "..X.....".
    """
    name = str(Path(game).absolute()) if isinstance(game, PathLike) else game_text(game)
    words = position_words(position)
    solution: dict[str, Any] = json.loads(_core.play(name, words, all, misere, threads_of(threads), progress))
    return solution


def from_rule(rule: Callable[[int], Iterable[Option]], to: Count, *, progress: Progress = None) -> Values:
    """The values of heaps 0 to `to` of the game in which `rule(n)` gives the options of a heap of n.

    Each option lists the heaps that a move leaves, all smaller than n; a number stands for a list of one. The rule is
    called once for each heap, from 0 upwards. Who cannot move loses. An array of integers, with a row for each option,
    is by far the quickest to read.

    >>> from_rule(lambda n: range((n + 1) // 2, n), 8).tolist()  # take at most half
    [0, 0, 1, 0, 2, 1, 3, 0, 4]
    """
    array = new_array(heap_of(to, "to") + 1)
    # Once glibc has freed so large a block, it keeps smaller ones for reuse. Otherwise it would take fresh pages from
    # the system for each of the rule's growing arrays, which can cost more than filling them.
    np.empty(2**24, np.uint8)
    known: list[int] = []
    for heap in range(len(array)):
        options = rule(heap)
        value = value_of_array(options, array[:heap])
        known.append(value_of_list(options, known) if value is None else value)
        array[heap] = known[heap]
        if progress is not None:
            progress(1)
    return array


def value_of_array(options: object, known: Values) -> int | None:
    """None for anything but a plain array of earlier heaps. `value_of_list` then reads it, or names its fault."""
    if type(options) is not np.ndarray or options.dtype.kind not in "iu" or options.ndim not in (1, 2):
        return None
    table = options if options.ndim == 2 else options[:, np.newaxis]
    return _core.value_of_table(table.astype(np.int64, copy=False), known)


def value_of_list(options: object, known: list[int]) -> int:
    if not isinstance(options, Iterable):
        raise InputError(f"the rule gives {options!r} for heap {len(known)}, and not a list of options")
    reached = {nim_sum(option, known) for option in options}
    return next(value for value in range(len(reached) + 1) if value not in reached)


def nim_sum(option: Any, known: list[int]) -> int:
    """Of an option of the first heap that is not known."""
    heap, total = len(known), 0
    for part in option if hasattr(option, "__iter__") else [option]:
        try:
            left = operator.index(part)
        except TypeError:
            raise InputError(f"an option of heap {heap} leaves {part!r}, which is not an integer") from None
        if not 0 <= left < heap:
            fault = "negative" if left < 0 else "not smaller"
            raise InputError(f"an option of heap {heap} leaves a heap of {left}, which is {fault}")
        total ^= known[left]
    return total
