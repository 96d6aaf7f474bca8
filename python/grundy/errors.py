"""The package's errors. Each message names the cause in one line."""

import builtins
import re


class Error(Exception):
    """The base of the others. Raised itself for a run that is damaged, in use or cannot be written."""


class InputError(Error, ValueError):
    """A game, number, rule or file that is malformed, or past a stated limit."""


class MemoryError(Error, builtins.MemoryError):
    """The values do not fit. A run has been saved. `needed_bytes` is 0 if the need is not known."""

    def __init__(self, message: str, needed_bytes: int = 0) -> None:
        super().__init__(message)
        self.needed_bytes = needed_bytes


def with_keywords(message: bytes) -> str:
    """The library's advice names the program's flags, which are keywords here."""
    text = re.sub(r"(?<!\S)--keep (all|waypoints)\b", r'keep="\1"', message.decode(errors="replace"))
    return re.sub(r"(?<!\S)--(all|misere|threads|to)\b", r"\1", re.sub(r"(?<!\S)--from\b", "start", text))
