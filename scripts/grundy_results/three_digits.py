"""The periods of the three-digit games, and how far the open ones have come."""

import argparse

from .frontier import row_of_codes, summaries, write_frontier
from .job import Job, by_run
from .proofs import PERIOD_COLUMNS, all_proofs, split_by_proof
from .survey import FIRST_LOOK, checked_rows, go_further, survey

SECONDS = 60


def three_digits(options: argparse.Namespace, pattern: str = "?.???") -> None:
    job = Job(options, "")
    rows = survey(job, pattern, "--to", options.to or FIRST_LOOK)
    long_runs = summaries(options.results)
    done = {row["run"] for row in rows if row["game"] in long_runs or row["run"] in long_runs}
    go_further(job, (row for row in rows if not row["period"] and row["run"] not in done),
               "open, and with no longer run", options.seconds or SECONDS)
    rows = checked_rows(job, rows)

    solved, unsolved = split_by_proof(rows, all_proofs(job, rows))
    job.table("periods.csv", PERIOD_COLUMNS, solved)
    write_frontier(options.results, map(row_of_codes, by_run(unsolved).values()))
    job.finish("three-digits.txt")
