"""Carries the proof of a run to all the codes of its game, and writes the tables of periods."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

from .frontier import summaries
from .job import Job, Row, is_checked, read_table, write_table
from .survey import FOLDER

PERIOD_COLUMNS = "game period preperiod max_value standard_form shift theorem verified last_heap signature same_as run"
PERIOD_TABLES = ("periods.csv", "four-digits/periods.csv", "four-digits/long-periods.csv")
CRC_POLYNOMIAL = 0xEDB88320


def write_certificates(job: Job, runs: Iterable[str]) -> list[Row]:
    """One on each line."""
    certificates = [json.loads((job.work / run / "certificate.json").read_text()) for run in runs]
    (job.folder / "certificates.jsonl").write_text(
        "".join(json.dumps(certificate, separators=(",", ":")) + "\n" for certificate in certificates))
    return certificates


def as_proof(summary: Row, certificate: Row) -> Row:
    return {**summary, "run": summary["game"], "shift": "0", "theorem": certificate["theorem"],
            "verified": "full" if is_checked(summary) else "certificate"}


def long_proofs(results: Path) -> dict[str, Row]:
    """Of the solved games that have a folder of their own."""
    return {game: as_proof(row, json.loads((results / game / "certificates.jsonl").read_text()))
            for game, row in summaries(results).items() if row["period"]}


def all_proofs(job: Job, rows: list[Row]) -> dict[str, Row]:
    """By run. Those of the survey go into the job's file of certificates."""
    runs = sorted({row["run"] for row in rows if row["period"]})
    folders = [f"{FOLDER}/{run}" for run in runs]
    proofs = map(as_proof, map(job.summary, folders), write_certificates(job, folders))
    return long_proofs(job.options.results) | dict(zip(runs, proofs))


def shifted_signature(signature: int, length: int, shift: int, new_shift: int) -> int:
    """From the signature of `shift` zeros and then `length` values, that of `new_shift` zeros and the same values."""
    def product(a: int, b: int) -> int:  # modulo the polynomial of CRC-32; the top bit is the constant term
        result = 0
        for bit in range(31, -1, -1):
            result ^= b if a >> bit & 1 else 0
            b = b >> 1 ^ (CRC_POLYNOMIAL if b & 1 else 0)
        return result

    change = zlib.crc32(bytes(4 * shift)) ^ zlib.crc32(bytes(4 * new_shift))
    power = CRC_POLYNOMIAL  # x^32, which moves a signature past one value
    for bit in range(length.bit_length()):
        change = product(change, power) if length >> bit & 1 else change
        power = product(power, power)
    return signature ^ change


def with_proof(row: Row, proof: Row) -> Row:
    """A row describes one range: its own if that holds the proof, and otherwise the proof's."""
    row = {**row, "verified": proof["verified"], "run": proof["run"]}
    shift, proofs_shift = int(row["shift"]), int(proof["shift"])
    length = int(proof["last_heap"]) + 1 - proofs_shift
    if row["period"] and int(row["last_heap"]) + 1 - shift >= length:
        return row
    # A game that the survey left open has a last exception, which each shift moves on by one heap.
    preperiod = row["preperiod"] or str(int(proof["preperiod"]) - proofs_shift + shift)
    signature = shifted_signature(int(proof["signature"], 16), length, proofs_shift, shift)
    return {**row, **{name: proof[name] for name in ("period", "max_value", "theorem")}, "preperiod": preperiod,
            "last_heap": str(shift + length - 1), "signature": f"{signature:08x}"}


def split_by_proof(rows: list[Row], proofs: dict[str, Row]) -> tuple[list[Row], list[Row]]:
    """The solved codes, and the open ones."""
    return ([with_proof(row, proofs[row["run"]]) for row in rows if row["run"] in proofs],
            [row for row in rows if row["run"] not in proofs])


def update_periods(results: Path) -> None:
    """After a solved game's own run."""
    proofs = long_proofs(results)
    for path in (results / table for table in PERIOD_TABLES):
        if rows := read_table(path) if path.exists() else []:
            write_table(path, " ".join(rows[0]), (
                with_proof({**row, "period": "", "preperiod": ""}, proofs[row["run"]]) if row["run"] in proofs else row
                for row in rows))
