"""scripts/reproduce, on a short run."""

import argparse
import csv
import os
import runpy
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/reproduce"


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
    assert [row["game"] for row in unsolved] == ["0.6"]
    assert (tmp_path / "results/certificates.jsonl").read_text().count("\n") == 1


def test_only_games_with_few_rare_heaps_go_further(tmp_path):
    script, job = survey_job(tmp_path)
    rows = script["take_cheap_games_further"](job, job.survey("0.16", "0.6", "--to", "2^15", out="four-digits"))
    assert [(row["game"], row["period"]) for row in rows] == [("0.16", "149459"), ("0.6", "")]
    assert rows[1]["last_heap"] == "32768"
