"""Sprague-Grundy sequences of Grundy's Game, octal games, and games that a rule defines.

    grundy.values("0.77", 100)              the values of heaps 0 to 100, as a numpy array
    grundy.run("grundy", 2**26, out="g")    starts or resumes a run
    grundy.open("g")[1000:2000]             reads one
    grundy.verify("g", full=True)           checks it by a second method
    grundy.from_rule(rule, 500)             the values of a game that no code writes
    grundy.play("grundy", [13, 14])         who wins, and how
    grundy.read_survey("octal")             a survey's table, for pandas
"""

from importlib.util import find_spec

from .errors import Error, InputError, MemoryError as MemoryError  # noqa: F401

# `from grundy import *` leaves Python's own open and MemoryError alone.
__all__ = ["Error", "InputError", "Run", "from_rule", "play", "read_survey", "run", "values", "verify"]

# grundy-report needs no compiled part.
if find_spec("._core", __name__):
    from ._core import version
    from ._games import from_rule, play, values
    from ._runs import Run, open as open, run, verify  # noqa: F401
    from ._surveys import read_survey

    __version__ = version
    del version
