"""The table of the open three-digit games, which a survey fills and each longer run improves."""

from collections.abc import Iterable
from pathlib import Path

from .job import Row, read_table, shortest_code, write_table
from .published import FURTHEST

SUMMARY_COLUMNS = "game last_heap verified_to max_value max_heap rare_count last_rare mask phase signature seconds"
SETTLED_RATIO = 16  # of a run's length to its last rare heap


def summaries(results: Path) -> dict[str, Row]:
    """Of the games that have a folder of their own."""
    return {row["game"]: row for path in results.glob("*/summary.csv") for row in read_table(path)}


def has_settled(row: Row) -> bool:
    """Until the rare heaps have died out, a game slows down as it grows."""
    return bool(row["last_rare"]) and int(row["last_rare"]) * SETTLED_RATIO <= int(row["last_heap"])


def row_of_codes(codes: list[Row]) -> Row:
    """A game goes by the code under which it was published, or else by its shortest."""
    row = shortest_code([code for code in codes if code["game"] in FURTHEST] or codes)
    return {**row, "cousins": " ".join(code["game"] for code in codes if code["game"] != row["game"])}


def frontier_row(row: Row, long_runs: dict[str, Row]) -> Row:
    furthest = max(long_runs.get(row["game"], row), row, key=lambda run: int(run["last_heap"]))
    row = {**row, **furthest, "core_hours": ""}
    if published := FURTHEST.get(row["game"]):
        row |= {"published_heap": str(published.last_heap), "published_by": published.by}
        times_as_far = published.last_heap / int(row["last_heap"])
        if times_as_far > 1 and has_settled(row):
            two_digits = f"{times_as_far * float(row['seconds']) / 3600:.2g}"
            row["core_hours"] = f"{float(two_digits):g}"
    return row


def write_frontier(results: Path, rows: Iterable[Row]) -> None:
    long_runs = summaries(results)
    write_table(results / "frontier.csv", SUMMARY_COLUMNS + " published_heap published_by core_hours cousins",
                sorted((frontier_row(row, long_runs) for row in rows), key=lambda row: row["game"]))


def update_frontier(results: Path) -> None:
    if (results / "frontier.csv").exists():
        write_frontier(results, read_table(results / "frontier.csv"))
