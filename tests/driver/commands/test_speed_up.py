import os
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[3] / "scripts/speed-up"


def test_it_has_a_row_for_each_number_of_threads():
    most = min(len(os.sched_getaffinity(0)), 3)
    out = subprocess.check_output([SCRIPT, "0.06", "--from", "1000", "--to", "2^11", "--most", str(most)], text=True)
    header, *rows = (line.split() for line in out.splitlines())
    assert header == ["threads", "seconds", "speed-up"]
    assert [int(row[0]) for row in rows] == list(range(1, most + 1)) and rows[0][2] == "1.00"


def test_it_passes_on_the_error_of_a_bad_game():
    done = subprocess.run([SCRIPT, "0.7x", "--to", "10"], capture_output=True, text=True)
    assert done.returncode == 2 and "0.7x" in done.stderr and "Traceback" not in done.stderr
