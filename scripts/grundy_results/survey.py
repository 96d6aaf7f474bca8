"""The one survey in which every code is run. Its games are checked as they go."""

import json
import shlex
from collections.abc import Iterable

from .job import Job, Row, as_row, by_run, read_table

FOLDER = "octal"
FIRST_LOOK = "2^18"
NO_END = "1e13"


def survey(job: Job, *arguments: str) -> list[Row]:
    """Gives every game one core, so that their times can be compared. Returns the rows of the games named."""
    printed = job.compute("survey", *arguments, "--verify", "--threads", "1", "--out", FOLDER, "--json",
                          launcher=shlex.split(job.options.launcher))
    return [as_row(fields) for fields in json.loads(printed)["games"]]


def go_further(job: Job, rows: Iterable[Row], which: str, seconds: float) -> list[Row]:
    """Until each of these codes is solved, or its game has had so many seconds in all."""
    games = by_run(rows)
    if not games:
        return []
    (job.work / "codes.txt").write_text("".join(row["game"] + "\n" for codes in games.values() for row in codes))
    job.commands.append(f"# codes.txt lists these games, {len(games)} in all: {which}")
    return survey(job, "--list", "codes.txt", "--to", NO_END, "--max-time-per-game", f"{seconds:g}s")


def checked_rows(job: Job, codes: Iterable[Row]) -> list[Row]:
    """These codes' latest rows, once every heap, certificate and row of the survey has passed."""
    job.show("verify", FOLDER, "--full", *job.threads)
    checks = {row["game"]: as_row(row) for row in json.loads(job.ask("table", FOLDER, "--format", "json"))}
    wanted = {row["game"] for row in codes}
    rows = [{**row, "verified_to": checks[row["game"]]["verified_to"]}
            for row in read_table(job.work / FOLDER / "survey.csv") if row["game"] in wanted]
    seconds = {row["run"]: float(row["seconds"]) for row in rows}
    job.commands.append(f"# {len(seconds):,} runs took {sum(seconds.values()):,.0f} s in all. The longest:")
    job.show("info", f"{FOLDER}/{max(seconds, key=seconds.__getitem__)}")
    return rows
