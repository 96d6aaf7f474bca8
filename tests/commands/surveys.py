"""What the tests of surveys share."""
import csv
import time

import h5py


def read_table(folder, name="survey.csv"):
    with open(folder / name, newline="") as file:
        return {row["game"]: row for row in csv.DictReader(file)}


def without_timings(folder):
    return [{**row, "seconds": None} for row in read_table(folder).values()]


def stamps(folder):
    """Changes when anything in a run is written again."""
    files = (file for file in folder.rglob("*") if file.is_file() and file.parent != folder and file.name != "lock")
    return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in files}


def last_threads(folder, game):
    with h5py.File(folder / read_table(folder)[game]["run"] / "sequence.h5") as index:
        return index.attrs["threads"]


def wait_until(condition, process):
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)
