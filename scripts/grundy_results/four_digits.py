"""All four-digit games for some seconds, and the most promising open ones for longer."""

import argparse
from collections.abc import Iterable

from .job import Job, Row, by_run, read_table
from .proofs import PERIOD_COLUMNS, all_proofs, long_proofs, split_by_proof
from .survey import FIRST_LOOK, checked_rows, go_further, survey

NAME = "four-digits"
SECONDS = 10
PROMISING = 40  # games
MINUTES = 60  # that those share
KNOWN_SECONDS = 3600  # for a game that the table has as solved
LONG_HEAPS = 10_000  # of preperiod and period together
OPEN_COLUMNS = ("game standard_form last_heap verified_to signature max_value max_heap mask phase rare_count last_rare "
                "seconds new same_as run")


def proof_length(row: Row) -> int:
    return int(row["period"]) + int(row["preperiod"])


def most_promising(rows: Iterable[Row], seconds: float) -> list[Row]:
    """Of the games that were open after so many seconds, those with the fewest rare heaps: they go furthest. One that
    was solved later keeps its place, so that a resumed job takes the same games."""
    games = [codes for codes in by_run(rows).values()
             if codes[0]["rare_count"] and (not codes[0]["period"] or float(codes[0]["seconds"]) > seconds)]
    games.sort(key=lambda codes: int(codes[0]["rare_count"]))
    return [row for codes in games[:PROMISING] for row in codes]


def known_solved(job: Job, rows: Iterable[Row]) -> list[Row]:
    """Those that are still open though the table has their period. A slower machine must not lose it."""
    path = job.folder / "periods.csv"
    known = {row["run"] for row in (read_table(path) if path.exists() else [])} - set(long_proofs(job.options.results))
    return [row for row in rows if not row["period"] and row["run"] in known]


def four_digits(options: argparse.Namespace, pattern: str = "?.????") -> None:
    job = Job(options, NAME)
    seconds = options.seconds or SECONDS
    rows = survey(job, pattern, "--to", options.to or FIRST_LOOK)
    old = {row["run"] for row in rows if len(row["game"]) <= len("0.777")}
    further = go_further(job, (row for row in rows if not row["period"]), "all that are open", seconds)
    latest = {row["game"]: row for row in rows + further}
    further = go_further(job, most_promising((row for row in latest.values() if row["run"] not in old), seconds),
                         "the new open ones with the fewest rare heaps", seconds + 60 * options.minutes / PROMISING)
    latest |= {row["game"]: row for row in further}
    go_further(job, known_solved(job, latest.values()), "open, but solved in the earlier table", KNOWN_SECONDS)
    rows = [{**row, "new": "no" if row["run"] in old else "yes"} for row in checked_rows(job, rows)]

    solved, unsolved = split_by_proof(rows, all_proofs(job, rows))
    columns = PERIOD_COLUMNS.replace("same_as", "new same_as")
    job.table("periods.csv", columns, solved)
    long = [row for row in solved if proof_length(row) >= LONG_HEAPS]
    job.table("long-periods.csv", columns, sorted(long, key=proof_length, reverse=True))
    job.table("open.csv", OPEN_COLUMNS, unsolved)
    job.finish("commands.txt")
