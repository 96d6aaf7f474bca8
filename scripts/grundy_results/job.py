"""Runs grundy in the work folder, and writes tables with the commands that made them."""

import argparse
import csv
import json
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = dict[str, str]


def as_row(fields: dict[str, object]) -> Row:
    return {name: "" if value is None else str(value) for name, value in fields.items()}


def read_table(path: Path) -> list[Row]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def write_table(path: Path, columns: str, rows: Iterable[Row]) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, columns.split(), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


class Job:
    """Fills one folder of the results."""

    def __init__(self, options: argparse.Namespace, name: str) -> None:
        self.options = options
        self.work: Path = options.work
        self.folder: Path = options.results / name
        self.commands: list[str] = []
        self.threads: list[str] = ["--threads", options.threads] if options.threads else []
        self.work.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(parents=True, exist_ok=True)

    def ask(self, *arguments: str, launcher: Sequence[str] = ()) -> str:
        command = [*launcher, str(self.options.grundy), *arguments]
        return subprocess.run(command, cwd=self.work, check=True, stdout=subprocess.PIPE, text=True).stdout

    def compute(self, *arguments: str, launcher: Sequence[str] = ()) -> str:
        self.commands.append(shlex.join([*launcher, "grundy", *arguments]))
        return self.ask(*arguments, launcher=launcher)

    def show(self, *arguments: str) -> str:
        """Keeps the output, too, among the commands."""
        output = self.compute(*arguments)
        self.commands[-1] += "\n" + output
        return output

    def summary(self, run: str) -> Row:
        return as_row(json.loads(self.ask("info", run, "--json")))

    def table(self, name: str, columns: str, rows: Iterable[Row]) -> None:
        write_table(self.folder / name, columns, rows)

    def finish(self, name: str) -> None:
        text = "\n".join(f"$ {command}" for command in self.commands)
        (self.folder / name).write_text(text.rstrip() + "\n")


def by_run(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The codes of each distinct game."""
    games: dict[str, list[Row]] = {}
    for row in rows:
        games.setdefault(row["run"], []).append(row)
    return games


def shortest_code(codes: Iterable[Row]) -> Row:
    return min(codes, key=lambda row: (len(row["game"]), row["game"]))


def is_checked(row: Row) -> bool:
    return row["verified_to"] == row["last_heap"]
