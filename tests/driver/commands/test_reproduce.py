"""scripts/reproduce, on a short run, and the tables that it made."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/reproduce"
RESULTS = SCRIPT.parents[1] / "results"
sys.path.insert(0, str(SCRIPT.parent))

from grundy_results import four_digits, frontier, one_game, page, proofs, survey, three_digits  # noqa: E402
from grundy_results.command_line import argument_parser  # noqa: E402
from grundy_results.job import Job, is_checked, read_table  # noqa: E402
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
    assert summary["signature"] in commands and "each of heaps 0..50,000 follows" in commands
    assert summary["verified_to"] == "50000" and float(summary["seconds"]) > 0


def test_a_signature_that_differs_from_the_tables_stops_it(tmp_path):
    table = tmp_path / "results/grundy/summary.csv"
    table.parent.mkdir(parents=True)
    table.write_text("game,last_heap,signature\ngrundy,900,0123abcd\n")
    done = reproduce(tmp_path, "grundy", "--to", "900")
    assert done.returncode == 1 and "has 0123abcd" in done.stderr
    assert list(table.parent.iterdir()) == [table] and "0123abcd" in table.read_text()


def test_a_failed_run_writes_no_table(tmp_path):
    done = reproduce(tmp_path, "grundy", "--to", "-1")
    assert done.returncode == 1
    assert "negative" in done.stderr
    assert not list((tmp_path / "results").rglob("*.csv"))


def test_a_later_proof_reaches_every_code_of_its_game(tmp_path, monkeypatch):
    monkeypatch.setitem(one_game.PERIODS, "0.45", (20, 505))
    job = Job(options(tmp_path, "three-digits"), "")
    rows = survey.survey(job, "0.45", "0.177", "0.1771", "0.6", "--to", "100")
    own_run = options(tmp_path, "three-digits", "--to", "1e6")
    own_run.name = "0.177"
    one_game.one_game(own_run)
    assert "of 0.45 would be heap 504 of 0.177" in (tmp_path / "results/0.177/commands.txt").read_text()
    solved, unsolved = proofs.split_by_proof(rows, proofs.all_proofs(job, rows))
    assert [(row["game"], row["period"], row["preperiod"], row["verified"]) for row in solved] == [
        ("0.177", "20", "497", "full"), ("0.1771", "20", "497", "full"), ("0.45", "20", "498", "full")]
    for row in solved:
        assert int(row["last_heap"]) > int(row["preperiod"]) + int(row["period"])
        plain = json.loads(job.ask("run", row["game"], "--to", row["last_heap"], "--no-period", "--json"))
        assert (row["signature"], row["max_value"]) == (plain["signature"], str(plain["max_value"]))
    assert [row["game"] for row in unsolved] == ["0.6"]

    job.table("periods.csv", proofs.PERIOD_COLUMNS, solved)
    checked = read_table(job.folder / "periods.csv")
    job.table("periods.csv", proofs.PERIOD_COLUMNS, ({**row, "verified": "certificate"} for row in solved))
    proofs.update_periods(job.folder)
    assert read_table(job.folder / "periods.csv") == checked


def test_the_promising_games_have_the_fewest_rare_heaps_and_keep_their_places(monkeypatch):
    monkeypatch.setattr(four_digits, "PROMISING", 2)
    rows = [dict(zip(("run", "rare_count", "period", "seconds"), row)) for row in (
        ("heavy", "900", "", "10"), ("wide", "", "", "10"), ("solved at once", "5", "4", "0.1"),
        ("solved later", "60", "7", "55"), ("light", "100", "", "10"), ("light", "100", "", "10"))]
    assert [row["run"] for row in four_digits.most_promising(rows, 10)] == ["solved later", "light", "light"]


def test_the_frontier_has_each_open_game_once_and_takes_a_longer_run(tmp_path):
    columns = "game,last_heap,verified_to,last_rare,seconds,period\n"
    (tmp_path / "results/0.6").mkdir(parents=True)
    (tmp_path / "results/0.6/summary.csv").write_text(columns + "0.6,1400000000,,20627,72,\n")
    three_digits.three_digits(options(tmp_path, "three-digits", "--to", "1000", "--seconds", "0.2"), "0.6?")
    officers, other = read_table(tmp_path / "results/frontier.csv")
    assert [officers[name] for name in ("game", "cousins", "last_heap", "published_by", "core_hours")] == [
        "0.6", "0.61 0.62 0.63", "1400000000", "Grossman", "2000"]
    assert (other["game"], other["cousins"], other["published_heap"]) == ("0.64", "0.65 0.66 0.67", "")
    assert float(other["seconds"]) >= 0.2 and is_checked(other) and not officers["verified_to"]

    (tmp_path / "results/0.6/summary.csv").write_text(columns + "0.6,2800000000,2800000000,20627,72,\n")
    frontier.update_frontier(tmp_path / "results")
    assert read_table(tmp_path / "results/frontier.csv") == [
        {**officers, "last_heap": "2800000000", "verified_to": "2800000000", "core_hours": "1000"}, other]


@pytest.mark.parametrize("last_rare", ["", "200000"])
def test_no_time_is_estimated_while_a_game_may_slow_down(last_rare):
    row = frontier.frontier_row({"game": "0.004", "last_heap": "240387", "last_rare": last_rare}, {})
    assert row["published_heap"] == str(2**27) and not row["core_hours"]


def test_a_four_digit_code_of_an_old_game_is_not_new(tmp_path):
    four_digits.four_digits(
        options(tmp_path, "four-digits", "--to", "5000", "--seconds", "0.1", "--minutes", "0.1"), "0.177?")
    rows = {row["game"]: row for name in ("periods.csv", "open.csv")
            for row in read_table(tmp_path / "results/four-digits" / name)}
    assert [rows["0.1771"][name] for name in ("new", "same_as", "run", "period")] == ["no", "0.177", "0.177", "20"]
    assert rows["0.1774"]["new"] == "yes" and len(rows) == 8
    assert all(row["verified"] == "full" if "period" in row else is_checked(row) for row in rows.values())


def test_a_period_in_the_table_is_not_lost_for_want_of_time(tmp_path):
    table = tmp_path / "results/four-digits/periods.csv"
    table.parent.mkdir(parents=True)
    table.write_text("game,run\n0.16,0.16\n")
    four_digits.four_digits(options(tmp_path, "four-digits", "--to", "100", "--seconds", "0.001"), "0.16")
    assert [(row["period"], row["verified"]) for row in read_table(table)] == [("149459", "full")]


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
        longer = frontier.summaries(RESULTS).get(row["game"])
        assert is_checked(row) if longer is None else longer.items() <= (row | {"period": "", "preperiod": ""}).items()


@pytest.mark.parametrize("table", ["periods.csv", "four-digits/periods.csv", "four-digits/long-periods.csv"])
def test_each_published_row_covers_its_evidence(table):
    certificates = {}
    long_runs = proofs.long_proofs(RESULTS)
    assert set(long_runs) == {"0.106", "0.7707"}
    for folder in (*(RESULTS / game for game in long_runs), (RESULTS / table).parent):
        with open(folder / "certificates.jsonl") as lines:
            certificates |= {proof["game"]: proof for proof in map(json.loads, lines)}
    rows = read_table(RESULTS / table)
    assert len(rows) > 300
    for row in rows:
        proof, shift = certificates[row["run"]], int(row["shift"])
        assert (int(row["period"]), row["theorem"]) == (proof["period"], proof["theorem"]), row
        assert int(row["preperiod"]) == proof["preperiod"] + shift or proof["preperiod"] == 0, row
        assert int(row["last_heap"]) - shift >= proof["ranges"][1]["last"], row
        if own := long_runs.get(row["game"]):
            assert all(row[name] == own[name] for name in ("last_heap", "signature", "verified"))
        assert row["verified"] == "full" or row["run"] in long_runs
