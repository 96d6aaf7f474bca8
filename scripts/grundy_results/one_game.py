"""A long run of one game: its tables, its checks and its summary."""

import argparse
import re
from typing import NamedTuple

from .frontier import SUMMARY_COLUMNS, update_frontier
from .job import Job


class Plan(NamedTuple):
    to: str
    keep: str = "waypoints"


PLANS = {"grundy": Plan("2^35-1", "all"), "0.161": Plan("2^32", "all"), "0.167": Plan("2^32", "all"),
         "0.143": Plan("2^30"), "0.146": Plan("2^31"), "0.206": Plan("2^31"), "0.007": Plan("2^28"),
         "0.244": Plan("2^26"), "0.004": Plan("2^25")}

LAST_HEAPS_CHECKED = 10**6
LONGEST_LIST = 25_000  # of heaps; the results stay small enough for a repository
UNIT_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def seconds_computed(info: str) -> float:
    [time] = re.findall(r"^computed +in (.*?),", info, re.M)
    return sum(float(part[:-1]) * UNIT_SECONDS[part[-1]] for part in time.split())


def one_game(options: argparse.Namespace) -> None:
    game: str = options.name
    plan = PLANS[game]
    job = Job(options, game)
    job.compute("run", game, "--to", options.to or plan.to, "--keep", options.keep or plan.keep, *job.threads,
                "--out", game)
    summary = job.summary(game)
    last = int(summary["last_heap"])
    job.show("verify", game, *(["--sample", str(options.sample)] if options.sample else []), *job.threads)
    job.check_every_heap(game, last + 1 - LAST_HEAPS_CHECKED, last)

    lists = {"zeros": summary["lost_count"], "rare": summary["rare_count"]}
    short = [name for name, length in lists.items() if length and int(length) <= LONGEST_LIST]
    for table in ("histogram", "records", *short):
        (job.folder / f"{table}.csv").write_text(job.compute("export", game, table, "--format", "csv"))
    summary["seconds"] = f"{seconds_computed(job.show('info', game)):.0f}"
    job.table("summary.csv", SUMMARY_COLUMNS, [summary])
    job.finish("commands.txt")
    update_frontier(options.results)
