"""scripts/reproduce, on a short run, and the tables that it made."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/reproduce"
RESULTS = SCRIPT.parents[1] / "results"
sys.path.insert(0, str(SCRIPT.parent))

from grundy_results import four_digits, frontier, one_game, page, proofs, three_digits  # noqa: E402
from grundy_results.command_line import argument_parser  # noqa: E402
from grundy_results.job import Job, read_table  # noqa: E402
from grundy_results.published import Computation  # noqa: E402


def places(folder):
    return ["--grundy", os.environ["GRUNDY"], "--work", str(folder / "work"), "--results", str(folder / "results")]


def options(folder, *arguments):
    return argument_parser().parse_args([*arguments, "--launcher", "", *places(folder)])


def reproduce(folder, *arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments, *places(folder)], capture_output=True, text=True)


def test_writes_tables_and_their_commands(tmp_path):
    assert reproduce(tmp_path, "grundy", "--to", "5e4").returncode == 0
    counts = [int(row["count"]) for row in read_table(tmp_path / "results/grundy/histogram.csv")]
    assert (counts[0], sum(counts)) == (42, 50_001)
    [summary] = read_table(tmp_path / "results/grundy/summary.csv")
    assert (summary["last_heap"], int(summary["max_value"])) == ("50000", len(counts) - 1)
    assert int(summary["rare_count"]) == len(read_table(tmp_path / "results/grundy/rare.csv"))
    commands = (tmp_path / "results/grundy/commands.txt").read_text()
    assert "$ grundy run grundy --to 5e4" in commands
    assert summary["signature"] in commands and "--full --from 0 --to 50000" in commands


@pytest.mark.parametrize("time, seconds", [("0.5s", 0.5), ("13m 04s", 784), ("1h 24m", 5040), ("2d 03h", 183_600)])
def test_reads_a_runs_time(time, seconds):
    assert one_game.seconds_computed(f"keep        all\ncomputed    in {time}, last by grundy") == seconds


def test_a_failed_run_writes_no_table(tmp_path):
    done = reproduce(tmp_path, "grundy", "--to", "-1")
    assert done.returncode == 1
    assert "negative" in done.stderr
    assert not list((tmp_path / "results").rglob("*.csv"))


def test_a_later_proof_reaches_every_code_of_its_game(tmp_path):
    job = Job(options(tmp_path, "three-digits"), "")
    rows = job.survey("0.45", "0.177", "0.1771", "0.6", "--to", "100", out="short")
    job.compute("run", "0.177", "--to", "1e6", "--out", "long")
    solved, unsolved = proofs.split_by_proof(rows, proofs.checked_proofs(job, {"0.177": "long"}, 10**6))
    assert [(row["game"], row["period"], row["preperiod"], row["verified"]) for row in solved] == [
        ("0.177", "20", "497", "full"), ("0.1771", "20", "497", "full"), ("0.45", "20", "498", "full")]
    for row in solved:
        assert int(row["last_heap"]) > int(row["preperiod"]) + int(row["period"])
        plain = json.loads(job.ask("run", row["game"], "--to", row["last_heap"], "--no-period", "--json"))
        assert (row["signature"], row["max_value"]) == (plain["signature"], str(plain["max_value"]))
    assert [row["game"] for row in unsolved] == ["0.6"]
    assert (tmp_path / "results/certificates.jsonl").read_text().count("\n") == 1


def test_only_games_with_few_rare_heaps_go_further(tmp_path):
    job = Job(options(tmp_path, "four-digits"), "")
    rows = four_digits.take_cheap_games_further(job, job.survey("0.16", "0.6", "--to", "2^15", out="four-digits"))
    assert [(row["game"], row["period"]) for row in rows] == [("0.16", "149459"), ("0.6", "")]
    assert rows[1]["last_heap"] == "32768"


def test_the_frontier_has_each_open_game_once_and_takes_a_longer_run(tmp_path, monkeypatch):
    monkeypatch.setattr(three_digits, "FIRST_LOOK", "0.05s")
    (tmp_path / "results/0.6").mkdir(parents=True)
    (tmp_path / "results/0.6/summary.csv").write_text("game,last_heap,last_rare,seconds\n0.6,1400000000,20627,72\n")
    three_digits.three_digits(options(tmp_path, "three-digits", "--time", "0.2s"), "0.6?")
    officers, other = read_table(tmp_path / "results/frontier.csv")
    assert [officers[name] for name in ("game", "cousins", "last_heap", "published_by", "core_hours")] == [
        "0.6", "0.61 0.62 0.63", "1400000000", "Grossman", "2000"]
    assert (other["game"], other["cousins"], other["published_heap"]) == ("0.64", "0.65 0.66 0.67", "")
    assert float(other["seconds"]) >= 0.2

    (tmp_path / "results/0.6/summary.csv").write_text("game,last_heap,last_rare,seconds\n0.6,2800000000,20627,72\n")
    frontier.update_frontier(tmp_path / "results")
    assert read_table(tmp_path / "results/frontier.csv") == [
        {**officers, "last_heap": "2800000000", "core_hours": "1000"}, other]


@pytest.mark.parametrize("last_rare", ["", "200000"])
def test_no_time_is_estimated_while_a_game_may_slow_down(last_rare):
    row = frontier.frontier_row({"game": "0.004", "last_heap": "240387", "last_rare": last_rare}, {})
    assert row["published_heap"] == str(2**27) and not row["core_hours"]


def test_a_four_digit_code_of_an_old_game_is_not_new(tmp_path):
    four_digits.four_digits(options(tmp_path, "four-digits", "--time", "0.1s"), "0.177?")
    rows = {row["game"]: row for name in ("periods.csv", "open.csv")
            for row in read_table(tmp_path / "results/four-digits" / name)}
    assert [rows["0.1771"][name] for name in ("new", "same_as", "run", "period")] == ["no", "0.177", "0.177", "20"]
    assert rows["0.1774"]["new"] == "yes" and len(rows) == 8


def test_our_figures_are_cut_to_the_published_range():
    [ours] = read_table(RESULTS / "0.161/summary.csv")
    work = Computation("0.161", 20, "", "", (0, 0), (0, 0))
    assert [figures[2] for figures in page.figures_within(work, ours, RESULTS)] == ["4 at 13", "9, the last at 20"]


def test_the_page_is_that_of_the_tables():
    assert (RESULTS / "README.md").read_text(encoding="utf-8") == page.page_text(RESULTS)
    assert "**" not in page.open_games(RESULTS)["comparisons"]
    assert sum(path.stat().st_size for path in RESULTS.rglob("*")) < 5e6


def test_every_three_digit_code_is_solved_or_on_the_frontier():
    open_games = read_table(RESULTS / "frontier.csv")
    codes = [code for row in open_games for code in (row["game"], *row["cousins"].split())]
    codes += [row["game"] for row in read_table(RESULTS / "periods.csv")]
    assert len(codes) == len(set(codes)) == 1024
    assert len(open_games) == 73  # Flammenkamp's count
    for row in open_games:
        assert frontier.summaries(RESULTS).get(row["game"], {}).items() <= row.items()


@pytest.mark.parametrize("table", ["periods.csv", "four-digits/periods.csv", "four-digits/long-periods.csv"])
def test_each_published_row_covers_its_evidence(table):
    certificates = {}
    for folder in (RESULTS, (RESULTS / table).parent):
        with open(folder / "certificates.jsonl") as lines:
            certificates |= {proof["game"]: proof for proof in map(json.loads, lines)}
    logged = re.findall(r"game +(\S+)\nheaps +0 to (\S+)\nsignature +(\S+)\n(?:.*\n)+?stopped +(\w+)",
                        (RESULTS / "three-digits.txt").read_text())
    long_runs = {game: (last.replace(",", ""), signature) for game, last, signature, end in logged if end == "proved"}
    assert set(long_runs) == {"0.106", "0.7707"}
    rows = read_table(RESULTS / table)
    assert len(rows) > 300
    for row in rows:
        proof, shift = certificates[row["run"]], int(row["shift"])
        assert (int(row["period"]), row["theorem"]) == (proof["period"], proof["theorem"]), row
        assert int(row["preperiod"]) == proof["preperiod"] + shift or proof["preperiod"] == 0, row
        assert int(row["last_heap"]) - shift >= proof["ranges"][1]["last"], row
        if row["game"] in long_runs:
            assert (row["last_heap"], row["signature"]) == long_runs[row["game"]]
