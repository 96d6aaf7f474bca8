"""docs/run-format.md: what other programs may rely on, and what every later version must open."""
import json
import random
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import h5py
import numpy
import pytest

from forgery import seal
from surveys import read_table

ROOT = Path(__file__).resolve().parents[3]
MANUAL = (ROOT / "docs/run-format.md").read_text()
FORMAT_1 = ROOT / "tests/workflow/store/format-1"
NOT_STORED = 0xFFFFFFFF


def computed(grundy, game, to):
    return numpy.frombuffer(grundy("values", game, "--to", to, "--format", "u32", text=False).stdout, "<u4")


def test_the_example_runs(grundy, tmp_path):
    for to in (1000, 2000):
        summary = json.loads(grundy("run", "grundy", "--to", to, "--json").stdout)
    example = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL).group(1)
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert printed == f"grundy 2000\n{computed(grundy, 'grundy', 20).tolist()} {summary['histogram'][0]}\n"


def test_a_reader_can_be_written_from_the_manual(grundy, tmp_path):
    for to in (1000, 70_000, 140_000):
        grundy("run", "0.161", "--to", to, "--out", "run")
    values = numpy.full(140_001, NOT_STORED, "<u4")
    with h5py.File(tmp_path / "run/sequence.h5", "r") as index:
        assert [name for name in index.attrs if f"`{name}`" not in MANUAL] == []
        assert [name for name in index if f"`/{name}`" not in MANUAL] == []
        for number, size, checksum, _ in index["segments"]:
            content = (tmp_path / f"run/values-{number:06}.h5").read_bytes()
            assert (len(content), zlib.crc32(content)) == (size, checksum)
        for first, end, number, bits, offset in index["pieces"]:
            with h5py.File(tmp_path / f"run/values-{number:06}.h5", "r") as segment:
                values[first:end] = segment[f"{index.attrs['run_id']}-{number}-uint{bits}"][offset:offset + end - first]
        assert index["range_histograms"][1].tolist() == numpy.bincount(
            values[2**16:2**17], minlength=values.max() + 1).tolist()
        even, odd = (numpy.flatnonzero(values[parity::2] == 2) * 2 + parity for parity in (0, 1))
        assert index["occurrences"][2].tolist() == [len(even), len(odd), even[0], odd[0], even[-1], odd[-1]]
    assert (values == computed(grundy, "0.161", 140_000)).all()


@pytest.mark.parametrize("game, keep, largest", [("0.106", "all", 16), ("0.6", "waypoints", 256)])
def test_h5py_reads_chunks_that_were_coded_the_fast_way(grundy, tmp_path, game, keep, largest):
    summary = json.loads(grundy("run", game, "--to", 2**16, "--keep", keep, "--out", "run", "--json").stdout)
    with h5py.File(tmp_path / "run/sequence.h5", "r") as index:
        values = index["values"][:]
    assert values.max() >= largest and f"{zlib.crc32(values):08x}" == summary["signature"]


def test_h5py_reads_no_value_from_a_segment_of_another_run(grundy, tmp_path):
    for game in ("0.6", "grundy"):
        grundy("run", game, "--to", 100)
    shutil.copy(tmp_path / "runs/0.6/values-000001.h5", tmp_path / "runs/grundy")
    with h5py.File(tmp_path / "runs/grundy/sequence.h5", "r") as index:
        assert (index["values"][:] == NOT_STORED).all()


@pytest.mark.parametrize("name, game, last_heap", [("all", "grundy", 3000), ("waypoints", "0.106", 2**20)])
def test_format_1_is_opened_and_extended(grundy, tmp_path, name, game, last_heap):
    shutil.copytree(FORMAT_1 / name, tmp_path / "run")
    values = computed(grundy, game, last_heap + 50_000)
    old = json.loads(grundy("info", "run", "--json").stdout)
    assert (old["last_heap"], old["signature"]) == (last_heap, f"{zlib.crc32(values[:last_heap + 1]):08x}")
    done = grundy("run", game, "--to", len(values) - 1, "--out", "run", "--json")
    assert done.stderr == ""
    assert json.loads(done.stdout)["signature"] == f"{zlib.crc32(values):08x}"
    assert json.loads(done.stdout)["histogram"] == numpy.bincount(values).tolist()
    assert grundy("export", "run", "values", "--format", "u32", text=False).stdout == values.tobytes()


def test_format_1_keeps_its_period(grundy, tmp_path):
    shutil.copytree(FORMAT_1 / "period", tmp_path / "run")
    summary = json.loads(grundy("run", "kayles", "--to", 2000, "--no-period", "--out", "run", "--json").stdout)
    assert (summary["period"], summary["preperiod"]) == (12, 71)
    assert summary["signature"] == f"{zlib.crc32(computed(grundy, 'kayles', 2000)):08x}"


def test_format_1_keeps_its_saltus_and_its_ledger(grundy, tmp_path):
    shutil.copytree(FORMAT_1 / "saltus", tmp_path / "run")
    assert "| 7 | 4 | 9 | claimed |" in grundy("table", "run").stdout
    assert "claims that 101 of heaps 0..100" in grundy("verify", "run", "--full").stderr
    summary = json.loads(grundy("run", "0.B8", "--to", 300, "--no-period", "--out", "run", "--json").stdout)
    assert summary["signature"] == f"{zlib.crc32(computed(grundy, '0.B8', 300)):08x}"


@pytest.mark.parametrize("name, heaps", [("data-set", 201), ("survey-data-set", 393)])
def test_format_1_data_sets_are_checked(grundy, tmp_path, name, heaps):
    shutil.copytree(FORMAT_1 / name, tmp_path / "data")
    verdict = json.loads(grundy("verify", "data", "--full", "--json").stdout)
    assert (verdict["heaps_checked"], verdict["not_checked"]) == (heaps, [])


def test_format_1_surveys_keep_their_rows(grundy, tmp_path):
    published = shutil.ignore_patterns("SHA*", "data*")
    survey = shutil.copytree(FORMAT_1 / "survey-data-set", tmp_path / "s", ignore=published)
    old = (survey / "survey.csv").read_text().splitlines()
    grundy("survey", "0.77", "--to", 200, "--out", "s")
    lines = (survey / "survey.csv").read_text().splitlines()
    assert [line.rsplit(",", 4)[0] for line in lines[:-1]] == old and lines[-1].startswith("0.77,200,12,71,")
    assert read_table(survey)["0.6"]["recent_values"] == "10"
    grundy("verify", "s")

    (survey / "survey.csv").write_text("\n".join(old))
    grundy("survey", "--to", 300, "--out", "s")
    assert {game: row["last_heap"] for game, row in read_table(survey).items()} == {"0.4": "200", "0.6": "300"}


def test_a_newer_format_is_refused_and_left_alone(grundy, tmp_path):
    shutil.copytree(FORMAT_1 / "all", tmp_path / "run")
    index = tmp_path / "run/sequence.h5"
    seal(index, version=2)
    newer = index.read_bytes()
    for command in (("info", "run"), ("run", "grundy", "--to", 4000, "--out", "run")):
        assert "format version 2" in grundy(*command, code=1).stderr
    assert index.read_bytes() == newer


def test_an_index_with_wrong_numbers_and_a_right_checksum_gives_the_right_value_or_an_error(binary, grundy, tmp_path):
    right = f"{computed(grundy, '0.106', 500_000)[-1]}\n"
    choices = random.Random(1)
    folder = tmp_path / "run"
    refused = 0
    for _ in range(24):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(FORMAT_1 / "waypoints", folder)
        with h5py.File(folder / "sequence.h5", "r+") as index:
            numbers = [name for name, value in index.attrs.items() if not isinstance(value, str)]
            tables = [name for name in index if name != "values" and index[name].size]
            name = choices.choice(numbers + tables)
            wrong = choices.choice([-2**63, -1, 0, 1, 1000, 2**31, 2**62])
            if name in numbers:
                index.attrs.modify(name, wrong)
            else:
                index[name][tuple(choices.randrange(size) for size in index[name].shape)] = wrong
        seal(folder / "sequence.h5")
        for command in (["export", folder, "values", "--from", "5e5", "--to", "5e5"],
                        ["run", "0.106", "--to", "2^20+1000", "--out", folder]):
            done = subprocess.run([binary, *command], capture_output=True, text=True)
            assert done.returncode in (0, 1), (name, wrong, done.stderr)
            assert all(line.startswith("grundy: ") for line in done.stderr.splitlines()), (name, wrong, done.stderr)
            assert command[0] == "run" or done.stdout == ("" if done.returncode else right), (name, wrong)
            refused += done.returncode
    assert refused >= 12
