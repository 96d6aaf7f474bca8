"""Fills results/README.md from the tables, so that no figure of ours is typed in."""

import argparse
import statistics
import string
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from . import four_digits, survey
from .frontier import SETTLED_RATIO, summaries
from .job import Row, by_run, is_checked, read_table, shortest_code
from .one_game import LAST_HEAPS, LONGEST_LIST
from .published import COMPUTATIONS, FURTHEST, PERIODS, Computation

LONGEST_SHOWN = 8
Figures = dict[str, object]


def number(cell: str | int) -> str:
    return f"{int(cell):,}"


def heap_text(cell: str | int) -> str:
    heap = int(cell)
    for nearby, rest in ((heap, ""), (heap + 1, " − 1")):
        if nearby.bit_count() == 1:
            return f"2^{nearby.bit_length() - 1}{rest}"
    return number(heap)


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n".join(lines)


def link(game: str) -> str:
    return f"[{game}]({game})"


def maximum_text(value: str | int, heap: str | int) -> str:
    return f"{number(value)} at {number(heap)}"


def rare_text(count: str | int, last: str | int) -> str:
    return f"{number(count)}, the last at {number(last)}"


def checked_text(row: Row) -> str:
    return "every heap" if is_checked(row) else "samples"


def longer_runs(results: Path) -> Figures:
    runs = sorted(summaries(results).items())
    beyond = [(row, FURTHEST[game]) for game, row in runs
              if game in FURTHEST and int(row["last_heap"]) > FURTHEST[game].last_heap]
    return {"beyond": markdown(
                ("game", "to heap", "largest value", "rare heaps", "checked", "the earlier range"),
                ((link(row["game"]), heap_text(row["last_heap"]), maximum_text(row["max_value"], row["max_heap"]),
                  rare_text(row["rare_count"], row["last_rare"]), checked_text(row),
                  f"{heap_text(work.last_heap)} by {work.by}, {work.source}") for row, work in beyond)),
            "long_runs": markdown(
                ("game", "to heap", "signature", "checked"),
                ((link(game), heap_text(row["last_heap"]), row["signature"], checked_text(row)) for game, row in runs))}


def figures_within(work: Computation, ours: Row, results: Path) -> Iterator[tuple[str, str, str]]:
    """Each published figure that our run reaches, and ours for the heaps that both cover."""
    last = min(work.last_heap, int(ours["last_heap"]))

    def up_to_last(table: str) -> list[Row]:
        return [row for row in read_table(results / work.game / f"{table}.csv") if int(row["heap"]) <= last]

    if work.maximum and work.maximum[1] <= last:
        value, heap = ours["max_value"], ours["max_heap"]
        if int(heap) > last:
            record = up_to_last("records")[-1]
            value, heap = record["value"], record["heap"]
        yield "largest value", maximum_text(*work.maximum), maximum_text(value, heap)
    if work.rare and work.rare[1] <= last:
        count, heap = ours["rare_count"], ours["last_rare"]
        if int(heap) > last:
            rare = up_to_last("rare")
            count, heap = str(len(rare)), rare[-1]["heap"]
        yield "rare heaps", rare_text(*work.rare), rare_text(count, heap)


def open_games(results: Path) -> Figures:
    frontier = {row["game"]: row for row in read_table(results / "frontier.csv")}
    long_runs = sorted(summaries(results).keys() & frontier.keys())
    comparisons = [(work.game, figure, theirs, f"{work.by}, to {heap_text(work.last_heap)}",
                    "the same" if ours == theirs else f"**{ours}**", heap_text(frontier[work.game]["last_heap"]))
                   for work in COMPUTATIONS if work.game in frontier
                   for figure, theirs, ours in figures_within(work, frontier[work.game], results)]
    return {"comparisons": markdown(("game", "figure", "published", "by", "ours", "our run to"), comparisons),
            "three_open": len(frontier), "own_folders": ", ".join(map(link, long_runs)),
            "three_open_codes": sum(1 + len(row["cousins"].split()) for row in frontier.values()),
            "survey_seconds": round(statistics.median(float(row["seconds"]) for game, row in frontier.items()
                                                      if game not in long_runs))}


def solved_games(results: Path) -> Figures:
    solved = {row["game"]: row for row in read_table(results / "periods.csv")}
    pairs = [(solved[game], *figures) for game, figures in PERIODS.items() if game in solved]
    longest = max(map(shortest_code, by_run(solved.values()).values()), key=four_digits.proof_length)
    return {"three_solved_codes": len(solved), "published_periods": len(PERIODS),
            "three_full_codes": sum(row["verified"] == "full" for row in solved.values()),
            "equal_periods": sum(int(row["period"]) == period for row, period, _ in pairs),
            "equal_preperiods": sum(int(row["preperiod"]) == preperiod for row, _, preperiod in pairs),
            "longest_game": longest["game"], "longest_period": number(longest["period"]),
            "longest_preperiod": number(longest["preperiod"]),
            "disagreements": "\n".join(
                f"**{row['game']}** has the period {number(row['period'])} from heap **{number(row['preperiod'])}**. "
                f"The published figures are {number(period)} and {number(preperiod)}."
                for row, period, preperiod in pairs
                if (int(row["period"]), int(row["preperiod"])) != (period, preperiod))}


def four_digit_games(results: Path) -> Figures:
    solved, unsolved = (read_table(results / four_digits.NAME / name) for name in ("periods.csv", "open.csv"))
    new_solved, new_open = (by_run(row for row in rows if row["new"] == "yes") for rows in (solved, unsolved))
    longest = sorted(map(shortest_code, new_solved.values()), key=four_digits.proof_length, reverse=True)
    reached = [int(codes[0]["last_heap"]) for codes in new_open.values()]
    return {"four_codes": len(solved + unsolved), "four_games": len(by_run(solved + unsolved)),
            "four_new": len(new_solved) + len(new_open), "four_new_solved": len(new_solved),
            "four_new_open": len(new_open), "four_solved_codes": len(solved),
            "four_median": statistics.median_low(reached), "four_furthest": max(reached),
            "four_checked": sum(int(codes[0]["verified_to"]) + 1 for codes in by_run(unsolved).values()) // 10**9,
            "four_full_codes": sum(row["verified"] == "full" for row in solved),
            "longest": markdown(("game", "period", "preperiod", "verified"),
                                ((row["game"], number(row["period"]), number(row["preperiod"]), row["verified"])
                                 for row in longest[:LONGEST_SHOWN]))}


def grundys_game(folder: Path) -> Figures:
    histogram, records = read_table(folder / "histogram.csv"), read_table(folder / "records.csv")
    return {"grundy_last": heap_text(sum(int(row["count"]) for row in histogram) - 1),
            "grundy_counts": len(histogram), "grundy_zeros": int(histogram[0]["count"]),
            "grundy_records": len(records), "grundy_maximum": int(records[-1]["value"]),
            "grundy_max_heap": int(records[-1]["heap"]), "grundy_rare": len(read_table(folder / "rare.csv"))}


def page_text(results: Path) -> str:
    figures = {**longer_runs(results), **open_games(results), **solved_games(results), **four_digit_games(results),
               **grundys_game(results / "grundy"), "three_codes": 2 * 8**3, "longest_list": LONGEST_LIST,
               "game_names": ", ".join(f"`{game}`" for game in LAST_HEAPS if (results / game).exists()),
               "settled_ratio": SETTLED_RATIO, "first_look": survey.FIRST_LOOK, "four_seconds": four_digits.SECONDS,
               "promising": four_digits.PROMISING, "minutes": four_digits.MINUTES,
               "long_heaps": four_digits.LONG_HEAPS}
    template = string.Template(Path(__file__).with_suffix(".md").read_text(encoding="utf-8"))
    return template.substitute({name: number(figure) if isinstance(figure, int) else figure
                                for name, figure in figures.items()})


def write_page(options: argparse.Namespace) -> None:
    (options.results / "README.md").write_text(page_text(options.results), encoding="utf-8")
