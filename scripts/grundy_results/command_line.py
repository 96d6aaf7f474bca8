"""Makes one part of results/ again. The runs are kept under --work, so the same command resumes."""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .four_digits import MINUTES, four_digits
from .one_game import LAST_HEAPS, one_game
from .page import write_page
from .three_digits import three_digits

ROOT = Path(__file__).resolve().parents[2]

JOBS: dict[str, Callable[[argparse.Namespace], None]] = {
    **dict.fromkeys(LAST_HEAPS, one_game), "three-digits": three_digits, "four-digits": four_digits,
    "readme": write_page}


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=JOBS)
    parser.add_argument("--grundy", type=lambda path: Path(path).resolve(), default=ROOT / "build/grundy")
    parser.add_argument("--work", type=Path, default=ROOT / "runs/results", help="where the runs are kept")
    parser.add_argument("--results", type=Path, default=ROOT / "results", help="where the tables are written")
    parser.add_argument("--threads", help="for long runs and checks; a survey gives each game one")
    parser.add_argument("--to", help="the last heap of one game, or the least of each game of a survey")
    many = parser.add_argument_group("surveys")
    many.add_argument("--seconds", type=float, help="for each open game")
    many.add_argument("--minutes", type=float, default=MINUTES, help="for the promising four-digit games together")
    many.add_argument("--launcher", default="mpirun", help="starts one rank for each core; empty for one process")
    return parser


def main() -> int:
    parser = argument_parser()
    options = parser.parse_args()
    if options.name != "readme" and not options.grundy.is_file():
        parser.error(f"{options.grundy} does not exist; build it with: scripts/run --version")
    try:
        JOBS[options.name](options)
    except (subprocess.CalledProcessError, OSError, ValueError) as error:
        print(f"reproduce: {error}", file=sys.stderr)
        return 1
    return 0
