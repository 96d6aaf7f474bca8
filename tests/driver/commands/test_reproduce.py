"""scripts/reproduce, on a short run, and the tables that it made."""

import argparse
import csv
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/reproduce"
RESULTS = SCRIPT.parents[1] / "results"


def reproduce(folder, *arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments, "--grundy", os.environ["GRUNDY"], "--work",
                           folder / "work", "--results", folder / "results"], capture_output=True, text=True)


def test_writes_tables_and_their_commands(tmp_path):
    assert reproduce(tmp_path, "grundy", "--to", "5e4").returncode == 0
    with open(tmp_path / "results/grundy/histogram.csv") as file:
        counts = [int(row["count"]) for row in csv.DictReader(file)]
    assert (counts[0], sum(counts)) == (42, 50_001)
    commands = (tmp_path / "results/grundy/commands.txt").read_text()
    assert "$ grundy run grundy --to 5e4" in commands
    assert "signature" in commands


def test_a_failed_run_writes_no_table(tmp_path):
    done = reproduce(tmp_path, "grundy", "--to", "-1")
    assert done.returncode == 1
    assert "negative" in done.stderr
    assert not list((tmp_path / "results").rglob("*.csv"))


def survey_job(folder):
    script = runpy.run_path(str(SCRIPT))
    options = argparse.Namespace(grundy=os.environ["GRUNDY"], work=folder / "work", results=folder / "results",
                                 launcher="", time=None, minutes=60)
    return script, script["Job"](options, "")


def test_a_later_proof_reaches_every_game_of_its_standard_form(tmp_path):
    script, job = survey_job(tmp_path)
    rows = job.survey("0.45", "0.177", "0.6", "--to", "100", out="short")
    job.compute("run", "0.177", "--to", "1e6", "--out", "long")
    solved, unsolved = script["split_by_proof"](rows, script["checked_proofs"](job, {"0.177": "long"}))
    assert [(row["game"], row["period"], row["preperiod"], row["verified"]) for row in solved] == [
        ("0.177", "20", "497", "full"), ("0.45", "20", "498", "full")]
    for row in solved:
        assert int(row["last_heap"]) > int(row["preperiod"]) + int(row["period"])
        plain = json.loads(job.ask("run", row["game"], "--to", row["last_heap"], "--no-period", "--json"))
        assert (row["signature"], row["max_value"]) == (plain["signature"], str(plain["max_value"]))
    assert [row["game"] for row in unsolved] == ["0.6"]
    assert (tmp_path / "results/certificates.jsonl").read_text().count("\n") == 1


def test_only_games_with_few_rare_heaps_go_further(tmp_path):
    script, job = survey_job(tmp_path)
    rows = script["take_cheap_games_further"](job, job.survey("0.16", "0.6", "--to", "2^15", out="four-digits"))
    assert [(row["game"], row["period"]) for row in rows] == [("0.16", "149459"), ("0.6", "")]
    assert rows[1]["last_heap"] == "32768"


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
    with open(RESULTS / table) as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 300
    for row in rows:
        proof, shift = certificates[row["standard_form"]], int(row["shift"])
        assert (int(row["period"]), row["theorem"]) == (proof["period"], proof["theorem"]), row
        assert int(row["preperiod"]) == proof["preperiod"] + shift or proof["preperiod"] == 0, row
        assert int(row["last_heap"]) - shift >= proof["ranges"][1]["last"], row
        if row["game"] in long_runs:
            assert (row["last_heap"], row["signature"]) == long_runs[row["game"]]
