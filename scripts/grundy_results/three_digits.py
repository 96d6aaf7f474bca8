"""The periods of the three-digit games, and how far the open ones have come."""

import argparse

from .frontier import row_of_codes, summaries, write_frontier
from .job import Job, Row, by_run
from .proofs import PERIOD_COLUMNS, checked_proofs, solved_runs, split_by_proof
from .published import PERIODS

SURVEY = "three-digits"
FIRST_LOOK = "1s"  # for each game
FULL_CHECK_HEAPS = 2**24
ONSET_HEAPS = 10**6  # on each side of an extended game's preperiod, these get the full check all the same


def check_disagreement(job: Job, code: Row, run: str, preperiod: int, period: int) -> None:
    """Shows the last exception, and checks by the definition the heap that the published figure makes one."""
    published = PERIODS[code["game"]][1] - int(code["shift"])
    if published == preperiod:
        return
    job.commands.append(f"# The published preperiod of {code['game']} would be heap {published:,} of {run}")
    for heap in (preperiod - 1, preperiod - 1 + period, published - 1, published - 1 + period):
        job.show("export", run, "values", "--from", str(heap), "--to", str(heap), "--format", "bfile")
    job.show("verify", run, "--sample", "1", "--from", str(published - 1), "--to", str(published - 1), *job.threads)


def run_until_solved(job: Job, code: Row) -> str:
    run = code["run"]
    job.compute("run", run, "--to", "2e12", "--keep", "waypoints", *job.threads, "--out", run)
    summary = job.summary(run)
    onset = int(summary["preperiod"] or 0)
    job.check_every_heap(run, onset - ONSET_HEAPS, min(onset + ONSET_HEAPS, int(summary["last_heap"])))
    if code["game"] in PERIODS and summary["period"]:
        check_disagreement(job, code, run, onset, int(summary["period"]))
    job.show("info", run)
    return run


def three_digits(options: argparse.Namespace, pattern: str = "?.???") -> None:
    job = Job(options, "")
    rows = job.survey(pattern, "--to", "1e9", "--max-time-per-game", FIRST_LOOK, out=SURVEY)
    folders = solved_runs(SURVEY, rows)
    for code in rows:
        if code["game"] in options.extend and code["run"] not in folders:
            folders[code["run"]] = run_until_solved(job, code)

    long_runs = summaries(options.results)
    done = folders.keys() | {row["run"] for row in rows if row["game"] in long_runs}
    latest = {row["game"]: row for row in rows}
    if unfinished := [row for row in rows if row["run"] not in done]:
        further = job.survey_further(unfinished, "open, and with no longer run", options.time or "1m", SURVEY)
        folders |= solved_runs(SURVEY, further)
        latest |= {row["game"]: row for row in further}
    job.describe_survey(SURVEY, list(latest.values()))

    solved, unsolved = split_by_proof(rows, checked_proofs(job, folders, FULL_CHECK_HEAPS))
    job.table("periods.csv", PERIOD_COLUMNS, solved)
    write_frontier(options.results, map(row_of_codes, by_run(latest[row["game"]] for row in unsolved).values()))
    job.finish("three-digits.txt")
