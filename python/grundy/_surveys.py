"""A survey's table for pandas, which by itself would read the code 0.77 and some signatures as floats."""

import re
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import InputError
from .report.survey_table import INTEGER_COLUMNS, WHOLE_TABLE, find_table, read_table

if TYPE_CHECKING:
    from pandas import DataFrame  # type: ignore


def read_survey(survey: str | PathLike[str]) -> "DataFrame":
    """The table of a survey's folder, or that file itself, with a row for each game. It needs pandas.

    Counts and heaps are exact, as Int64, and `seconds` and `agreement` are floats. All else is text. An empty cell
    is missing.
    """
    import pandas

    path = Path(survey) if Path(survey).is_file() else find_table(Path(survey))
    if path is None:
        raise InputError(f"{survey} is not the folder of a survey: it has no {WHOLE_TABLE}")
    header, rows = read_table(path)
    columns: dict[str, pandas.Series] = {}
    for place, name in enumerate(header):
        read: type
        read, dtype = (int, "Int64") if name in INTEGER_COLUMNS else (str, "string")
        if name in ("seconds", "agreement"):
            read, dtype = float, "float"
            for row in rows:
                if not re.fullmatch(r"([0-9]+\.?[0-9]*)?", row[place]):
                    raise InputError(f"{path}, game {row[header.index('game')]}: {row[place]!r} under {name} is "
                                     "not a number as a survey writes it; a spreadsheet may have changed it")
        columns[name] = pandas.Series([read(row[place]) if row[place] else None for row in rows], dtype=dtype)
    return pandas.DataFrame(columns)
