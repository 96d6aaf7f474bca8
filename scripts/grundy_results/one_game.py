"""A long run of one game, checked as it goes: its tables and its summary."""

import argparse
import json

from .frontier import SUMMARY_COLUMNS, update_frontier
from .job import Job, Row, read_table
from .proofs import update_periods, write_certificates
from .published import PERIODS

LAST_HEAPS = {"grundy": "2^35-1", "0.161": "2^32", "0.167": "2^32", "0.143": "2^30", "0.146": "2^31", "0.206": "2^31",
              "0.007": "2^28", "0.244": "2^26", "0.004": "2^25", "0.06": "2^23", "0.114": "2^23", "0.006": "2^21",
              "0.7707": "2e12", "0.106": "2e12"}

LONGEST_LIST = 25_000  # of heaps; the results stay small enough for a repository


def require_the_earlier_signature(job: Job, summary: Row) -> None:
    path = job.folder / "summary.csv"
    for earlier in read_table(path) if path.exists() else []:
        if earlier["last_heap"] == summary["last_heap"] and earlier["signature"] != summary["signature"]:
            raise ValueError(f"the signature is {summary['signature']}, but {path} has {earlier['signature']}")


def show_disagreement(job: Job, game: str, preperiod: int, period: int) -> None:
    """Shows the last exception, and the heap that a published figure would make one."""
    for code in json.loads(job.ask("survey", *PERIODS, "--to", "0", "--out", "forms", "--json"))["games"]:
        published = PERIODS[code["game"]][1] - code["shift"]
        if code["run"] != game or published == preperiod:
            continue
        job.commands.append(f"# The published preperiod of {code['game']} would be heap {published:,} of {game}")
        for heap in (preperiod - 1, preperiod - 1 + period, published - 1, published - 1 + period):
            job.show("export", game, "values", "--from", str(heap), "--to", str(heap), "--format", "bfile")


def one_game(options: argparse.Namespace) -> None:
    game: str = options.name
    job = Job(options, game)
    job.compute("run", game, "--to", options.to or LAST_HEAPS[game], "--keep", "waypoints", "--verify", *job.threads,
                "--out", game)
    job.show("verify", game, "--full", *job.threads)
    summary = job.summary(game)
    require_the_earlier_signature(job, summary)

    lists = {"zeros": summary["lost_count"], "rare": summary["rare_count"]}
    short = [name for name, length in lists.items() if length and int(length) <= LONGEST_LIST]
    for table in ("histogram", "records", *short):
        (job.folder / f"{table}.csv").write_text(job.compute("export", game, table, "--format", "csv"))
    if summary["period"]:
        write_certificates(job, [game])
        show_disagreement(job, game, int(summary["preperiod"]), int(summary["period"]))
    job.show("info", game)
    job.table("summary.csv", SUMMARY_COLUMNS + " period preperiod", [summary])
    job.finish("commands.txt")
    update_frontier(options.results)
    update_periods(options.results)
