"""What the tests of surveys share."""
import csv
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import h5py


def read_table(folder: Path, name: str = "survey.csv") -> dict[str, dict[str, str]]:
    with open(folder / name, newline="") as file:
        return {row["game"]: row for row in csv.DictReader(file)}


def without_timings(folder: Path) -> list[dict[str, str]]:
    return [{**row, "seconds": ""} for row in read_table(folder).values()]


def stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    """Changes when anything in a run is written again."""
    files = (file for file in folder.rglob("*") if file.is_file() and file.parent != folder and file.name != "lock")
    return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


def last_threads(folder: Path, game: str) -> int:
    with h5py.File(folder / read_table(folder)[game]["run"] / "sequence.h5") as index:
        return int(index.attrs["threads"])


def wait_until(condition: Callable[[], bool], process: subprocess.Popen) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)
