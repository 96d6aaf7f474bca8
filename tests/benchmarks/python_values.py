"""The times of the package's `values` and `run`, as multiples of the program's `run`. Run it with nothing else going.

It takes the installed package, and the program on PATH.
"""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable

import grundy

GAME, TO, ROUNDS = "0.167", 2**28, 5


def seconds(work: Callable[[str], object]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        work(folder)
        return time.perf_counter() - started


def compare(threads: int) -> None:
    def program(folder: str, *flags: str) -> None:
        subprocess.run(["grundy", "run", GAME, "--to", str(TO), "--threads", str(threads), "--out", folder, *flags],
                       check=True, capture_output=True)

    ways: dict[str, Callable[[str], object]] = {
        "the program": program,
        "under waypoints": lambda folder: program(folder, "--keep", "waypoints"),
        "values": lambda _: grundy.values(GAME, TO, threads=threads),
        "run": lambda folder: grundy.run(GAME, TO, folder, threads=threads)}
    rounds = [{name: seconds(work) for name, work in ways.items()} for _ in range(ROUNDS)]
    for name in ways:
        ratios = [times[name] / times["the program"] for times in rounds]
        print(f"{threads} threads, {name}: {statistics.median(times[name] for times in rounds):.2f} s; "
              f"ratio {statistics.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}", flush=True)


if __name__ == "__main__":
    compare(1)
    compare(2)
