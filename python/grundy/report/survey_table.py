"""A survey's table, as cells of text."""

import csv
import io
from pathlib import Path

from ..errors import InputError
from .markup import counted

WHOLE_TABLE = "survey.csv"
PARTIAL_TABLE = "survey.partial.csv"


def find_table(folder: Path) -> Path | None:
    return next((folder / name for name in (WHOLE_TABLE, PARTIAL_TABLE) if (folder / name).is_file()), None)


def read_table(path: Path) -> tuple[list[str], list[list[str]]]:
    """The file may have been saved again by a spreadsheet."""
    content = path.read_bytes()
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    delimiter = max(",;\t", key=text.lstrip("\r\n").partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [(reader.line_num, [text.strip() for text in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
    header = [name.lower().replace(" ", "_") for name in lines[0][1]] if lines else []
    if "game" not in header:
        raise InputError(f"{path} is not a survey's table: its first line has no column named game")
    for line, row in lines:
        if len(row) != len(header):
            raise InputError(f"{path}, line {line}: {counted(len(row), 'cell')}, but the header has {len(header)}")
    return header, [row for _, row in lines[1:]]
