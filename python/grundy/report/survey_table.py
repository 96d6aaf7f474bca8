"""A survey's table, as cells of text."""

import csv
import io
import json
import re
from pathlib import Path

from ..errors import InputError
from .markup import counted

WHOLE_TABLE = "survey.csv"
PARTIAL_TABLE = "survey.partial.csv"

GAME_COLUMNS = ("game", "standard_form", "same_as", "agrees_with")
INTEGER_COLUMNS = ("last_heap period preperiod max_value max_heap rare_count last_rare mask phase shift saltus "
                   "arithmetic_period arithmetic_preperiod apparent_period apparent_saltus apparent_from "
                   "outcome_period near_period recent_values").split()

# Within Int64; or with thousands, or as a float that is too short to have been rounded.
INTEGER = r"[0-8]?[0-9]{1,18}|[1-9][0-9]{0,2}([, \xa0\u202f][0-9]{3}){1,5}|[0-9]{1,15}\.0"

# Only the program can parse a code that starts with a symbol, so that needs no more than its point.
GAME = r"(?ai)grundy|couples|(sub|allbut):[\w,]+|\w?[!?=]?\.[\w&;{}\[\],+*!?=]+|[&{*<].*\.\w.*"
EXPONENT = r"(?i).*\de[-+]\d+"

# What a short code becomes as a float: 15 digits or more, with a run of zeros or nines.
FLOAT_NOISE = r"(0?\.0*(?=[1-9]\d{13,}[1-9])|4\.(?=\d{13,}[1-9]))\d*(00000|99999)\d*"


def find_table(folder: Path) -> Path | None:
    return next((folder / name for name in (WHOLE_TABLE, PARTIAL_TABLE) if (folder / name).is_file()), None)


def game_in(text: str, may_be_long: bool) -> str:
    """A spreadsheet saves 4.0 as 4, and may write 0,77. A ' keeps a code as text."""
    code = re.sub(r"^([04]),", r"\1.", text + ".0" if text in ("0", "4") else text.removeprefix("'"))
    noisy = re.fullmatch(FLOAT_NOISE, code) and not may_be_long and not text.startswith("'")
    if noisy or re.fullmatch(EXPONENT, code):
        raise ValueError("is no code, or is a spreadsheet's rounding of one; format the column as text")
    if not re.fullmatch(GAME, code):
        raise ValueError("is not a game as a survey writes it")
    return code


def plain_cell(column: str, row: dict[str, str], folder: Path) -> str:
    """The cell as a survey would write it. Raises ValueError with the words that follow the cell in a message."""
    text = row[column]
    if all(re.search(part, text) for part in (r"[\r\n]", r"[,;\t]", r"\d")):
        raise ValueError("goes on over lines that could be rows; a quote may be stray")
    if column == "game" or (text and column in GAME_COLUMNS):
        run = row.get("run", "")
        has_own_row = column == "agrees_with"  # where a rounded code is refused
        return game_in(text, has_own_row or (15 <= len(run) <= 100 and (folder / run).is_dir()))
    spelling = INTEGER if column in INTEGER_COLUMNS else r"(?i)[0-9a-f]{1,8}" if column == "signature" else r"(?s).*"
    if text and not re.fullmatch(spelling, text):
        raise ValueError("is not a number as a survey writes it; a spreadsheet may have changed it")
    return re.sub(r"\.0$|\D", "", text) if column in INTEGER_COLUMNS else text


def read_table(path: Path) -> tuple[list[str], list[list[str]]]:
    """The file may have been saved again by a spreadsheet. Every row that is not blank must be a game's."""
    content = path.read_bytes()
    text = content.decode(json.detect_encoding(content), errors="replace")
    delimiter = max(",;\t", key=text.lstrip("\r\n").partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, [text if "\n" in text else text.strip() for text in row])
                 for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
    header = [name.lower().replace(" ", "_") for name in lines[0][1]] if lines else []
    if "game" not in header:
        raise InputError(f"{path} is not a survey's table: its first line has no column named game")
    for name in header:
        if name and header.count(name) > 1:
            raise InputError(f"{path} has two columns named {name}")
    for line, cells in lines[1:]:
        if len(cells) != len(header):
            raise InputError(f"{path}, line {line}: {counted(len(cells), 'cell')}, but the header has {len(header)}")
        row = dict(zip(header, cells))
        for place, name in enumerate(header):
            try:
                cells[place] = plain_cell(name, row, path.parent) if name else cells[place]
            except ValueError as error:
                raise InputError(f"{path}, line {line}: the {name} {row[name][:80]!r} {error}") from error
    return header, [cells for _, cells in lines[1:]]
