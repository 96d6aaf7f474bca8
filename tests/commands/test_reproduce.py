"""scripts/reproduce, on a short run."""

import csv
import os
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
