"""A survey's table for pandas, which by itself would read the code 0.77 and some signatures as floats."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import InputError
from .report.survey_table import WHOLE_TABLE, find_table, read_table

if TYPE_CHECKING:
    from pandas import DataFrame  # type: ignore

INTEGER_COLUMNS = ("last_heap period preperiod max_value max_heap rare_count last_rare mask phase shift saltus "
                   "arithmetic_period arithmetic_preperiod apparent_period apparent_saltus apparent_from "
                   "outcome_period").split()

# Within Int64; or with thousands, or as a float that is too short to have been rounded.
INTEGER = r"[0-8]?[0-9]{1,18}|[1-9][0-9]{0,2}(,[0-9]{3}){1,5}|[0-9]{1,15}\.0"


def reading_of(column: str) -> tuple[str, Callable[[str], object], str]:
    """How its cells are spelled, what reads one, and its type in pandas."""
    if column in INTEGER_COLUMNS:
        return INTEGER, lambda text: int(text.removesuffix(".0").replace(",", "")), "Int64"
    return (r"[0-9]+\.?[0-9]*", float, "float") if column == "seconds" else (r"(?s).*", str, "string")


def read_survey(survey: str | PathLike[str]) -> "DataFrame":
    """The table of a survey's folder, or that file itself, with a row for each game. It needs pandas.

    Counts and heaps are exact, as Int64, and `seconds` is a float. All else is text. An empty cell is missing.
    """
    import pandas

    path = Path(survey) if Path(survey).is_file() else find_table(Path(survey))
    if path is None:
        raise InputError(f"{survey} is not the folder of a survey: it has no {WHOLE_TABLE}")
    header, rows = read_table(path)
    columns: dict[str, pandas.Series] = {}
    for place, name in enumerate(header):
        if name and name in columns:
            raise InputError(f"{path} has two columns named {name}")
        spelling, read, dtype = reading_of(name)
        for row in rows:
            if row[place] and not re.fullmatch(spelling, row[place]):
                raise InputError(f"{path}, game {row[header.index('game')]}: the {name} {row[place]!r} is not a "
                                 "number as a survey writes it; a spreadsheet may have changed it")
        columns[name] = pandas.Series([read(row[place]) if row[place] else None for row in rows], dtype=dtype)
    return pandas.DataFrame(columns)
