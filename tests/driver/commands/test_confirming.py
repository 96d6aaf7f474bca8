"""How a second person confirms a long run: by signatures, by a summary, or by an array."""
import json
import shutil
import subprocess

import h5py
import numpy
import pytest

from forgery import seal

THIN = ("--keep", "waypoints", "--memory", "1M")
LAST = 2**23 + 2**20


@pytest.fixture(scope="module")
def thin(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("thin") / "run"
    subprocess.run([binary, "run", "0.167", "--to", str(LAST), "--out", folder, *THIN], check=True, capture_output=True)
    return folder


def compare(grundy, *arguments, code=0):
    return json.loads(grundy("compare", *arguments, "--json", code=code).stdout)


def test_waypoint_runs_are_compared_by_what_both_store_and_by_signatures(grundy, run, thin):
    run("0.167", "--to", 3_000_123, *THIN)
    result = compare(grundy, thin, "run")
    assert result["equal"] and result["shared"] == 3_000_124 and 2_000_000 < result["by_signature"] < 3_000_000
    assert f"and {result['by_signature']} by their signatures" in grundy("compare", "run", thin).stdout
    assert compare(grundy, thin, thin, "--from", 1_000_001, "--to", 1_000_002)["by_signature"] == 0


def test_a_run_that_went_wrong_is_narrowed_to_a_stretch_and_named(grundy, thin, tmp_path):
    index = shutil.copytree(thin, tmp_path / "run") / "sequence.h5"
    with h5py.File(index, "r+") as file:
        rows = file["row_signatures"][:]
        rows[rows[:, 0] > 5_000_000, 1] ^= 1
        file["row_signatures"][:] = rows
    seal(index)
    result = compare(grundy, thin, "run", code=1)
    assert not result["equal"] and result["first_difference"] is None
    assert result["differing_from"] < 5_000_000 < result["differing_to"] == result["differing_from"] + 65_535
    assert "contradicts the signature of run." in grundy("compare", thin, "run", code=1).stdout


def test_a_summary_is_compared_by_its_signatures(grundy, run, thin, tmp_path):
    theirs = run("0.167", "--to", 3_000_123, *THIN)
    (tmp_path / "theirs.json").write_text(json.dumps(theirs, indent=2, sort_keys=True), encoding="utf-16")
    assert compare(grundy, thin, "theirs.json")["by_signature"] == 3_000_124
    longer = grundy("info", thin, "--json").stdout
    result = json.loads(grundy("compare", "run", "-", "--json", input=longer).stdout)
    assert (result["equal"], result["last_heap"], result["unchecked"]) == (True, 2**21, LAST - 2**21)

    (tmp_path / "other.json").write_text(json.dumps({**theirs, "signature": "00000000"}))
    result = compare(grundy, thin, "other.json", code=1)
    assert (result["differing_from"], result["differing_to"]) == (2**21 + 1, 3_000_123)
    (tmp_path / "cut.json").write_text(json.dumps({**theirs, "signature": 7}))
    assert "is not a summary" in grundy("compare", thin, "cut.json", code=2).stderr


@pytest.mark.parametrize("name", ["values.npy", "values.u32", "values.h5"])
def test_every_array_that_export_writes(grundy, run, tmp_path, name):
    run("0.161", "--to", 70_000)
    run("0.36", "--to", 1000, out="other")
    grundy("export", "run", "values", "-o", name)
    assert compare(grundy, "run", name)["shared"] == 70_001
    assert compare(grundy, "other", name, code=1)["first_difference"] == 519
    grundy("export", "run", "values", "--from", 500, "-o", "later-" + name)
    start = [] if name.endswith("h5") else ["--from", 500]
    assert compare(grundy, "run", "later-" + name, *start)["first_heap"] == 500
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:1001])
    assert name in grundy("compare", "run", name, code=2).stderr


def test_arrays_as_numpy_saves_them(grundy, run, tmp_path):
    run("0.161", "--to", 3000)
    grundy("export", "run", "values", "-o", "values.npy")
    values = numpy.load(tmp_path / "values.npy")
    for kind, code in (("int64", 0), ("uint8", 0), ("float64", 2), (">u4", 2)):
        numpy.save(tmp_path / "saved.npy", values.astype(kind))
        grundy("compare", "run", "saved.npy", code=code)
    numpy.save(tmp_path / "saved.npy", values.astype("int16") - 1)
    assert "negative" in grundy("compare", "run", "saved.npy", code=2).stderr


def test_run_takes_a_folder_and_says_what_it_did_not_do(grundy, run, info):
    run("0.161", "--to", 1000)
    grundy("run", "run", "--to", 2000)
    assert (info()["game"], info()["last_heap"]) == ("0.161", 2000)
    said = grundy("run", "run", "--to", 2000, "--keep", "waypoints").stderr
    assert "stays at --keep all" in said and "grundy publish" in said
    assert "leave out --out" in grundy("run", "run", "--to", 3000, "--out", "other", code=2).stderr
    assert "is not a run" in grundy("run", "runs/none", "--to", 3000, code=2).stderr
