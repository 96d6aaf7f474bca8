import pickle
import random
import shutil
from datetime import timedelta
from pathlib import Path

import matplotlib
import numpy as np
import pytest

import grundy

FORMAT_1 = Path(__file__).parents[1] / "workflow/store/format-1"


def test_the_program_and_the_package_resume_each_other(program):
    assert len(grundy.run("0.6", 1000)) == 1001
    program("run", "0.6", "--to", 2000)
    counted = []
    run = grundy.run("officers", 30_000, progress=counted.append)
    assert run.summary == program("info", "runs/0.6") and Path(run) == Path("runs/0.6").absolute()
    assert counted[0] == 2001 and sum(counted) == 30_001
    assert list(run) == np.asarray(run).tolist() == grundy.values("0.6", 30_000).tolist()


def test_the_flags_are_keywords():
    run = grundy.run("kayles", 5000, Path("a"), threads=2, keep="waypoints", checkpoint_every=timedelta(minutes=1),
                     max_time="1h", memory=2**30, no_period=True, simd="scalar")
    assert [run.summary[name] for name in ("last_heap", "period", "keep")] == [5000, None, "waypoints"]
    assert b"scalar" in Path("a/sequence.h5").read_bytes()
    assert grundy.run("0.06", 2**40, "b", max_time=0.05, keep="waypoints").summary["stopped"] == "time"


@pytest.mark.parametrize("keywords", [{"keep": "some"}, {"threads": 0}, {"max_time": "12"}, {"memory": "lots"},
                                      {"checkpoint_every": -1}, {"simd": "abacus"}])
def test_a_bad_keyword_is_named(keywords):
    with pytest.raises(grundy.InputError, match=f"(?i)^{next(iter(keywords))} "):
        grundy.run("kayles", 9, "run", **keywords)
    assert not Path("run").exists()


def test_slices_are_those_of_a_list():
    run, values = grundy.run("grundy", 40, "run"), grundy.values("grundy", 40).tolist()
    ends, draw = [None, *range(-45, 41)], random.Random(1)
    for _ in range(2000):
        key = slice(draw.choice(ends), draw.choice([*ends, 41]), draw.choice([None, 1, 2, 7, -1, -3, 10**30]))
        assert run[key].tolist() == values[key], key
    assert [run[heap] for heap in range(-41, 41)] == values * 2 and len(run[41:]) == 0
    for key in (41, -42, 2**70, slice(42), slice(50, 60), slice(42, None), slice(41, None, -1), slice(0, 2**70)):
        with pytest.raises(IndexError):
            run[key]


def test_values_that_are_not_stored_are_recomputed():
    run = grundy.open(shutil.copytree(FORMAT_1 / "waypoints", "run"))
    values = grundy.values(run.summary["game"], len(run) - 1)
    for key in (slice(None), slice(None, None, -1000), slice(5, None, 70_001), [-70_000, 5, -200_000]):
        assert np.array_equal(run[key], values[key])


def test_a_period_reaches_every_heap():
    run = grundy.run("kayles", 10**6, "run")
    cycle = run[72:84].tolist()
    assert len(run) < 10**6 and len(list(run)) == len(run) and run[2**62] == cycle[2**62 % 12]
    assert run[12:12 * 10**17:12 * 10**16].tolist()[1:] == [cycle[0]] * 9
    with pytest.raises(IndexError):
        run[2**62 + 1]
    with pytest.raises(grundy.MemoryError):
        run[:2**62]


@pytest.mark.parametrize("game, last, furthest", [("grundy", 3000, 3000), ("0.45", 2000, 9000), ("0.B8", 300, 2000)])
def test_the_arrays_are_those_that_numpy_finds(program, game, last, furthest):
    run, values = grundy.run(game, last, "run"), grundy.values(game, furthest)
    heaps, draw = np.arange(furthest + 1), random.Random(2)
    is_record = values > np.maximum.accumulate([-1, *values[:-1]])
    for start, to in [(0, None), (furthest, furthest), *(sorted(draw.sample(range(furthest), 2)) for _ in range(9))]:
        within = (start <= heaps) & (heaps <= (len(run) - 1 if to is None else to))
        assert run.records(start, to).tolist() == list(zip(heaps[within & is_record], values[within & is_record]))
        assert run.zeros(start=start, to=to).tolist() == heaps[within & (values == 0)].tolist()
        for value in (1, int(values[-1]), 2**32, 2**62):
            assert run.positions(value, start, to).tolist() == heaps[within & (values == value)].tolist()
        assert run.histogram(start, to).tolist() == np.bincount(values[within]).tolist()
        assert np.array_equal(np.concatenate(list(run.chunks(start, to))), values[within])
    assert run.records().dtype.names == ("heap", "value") and run.zeros().dtype == run.histogram().dtype == np.int64


def test_rare_heaps_are_those_of_export(program):
    rare = grundy.run("0.16", 10**6, "run").rare(10, "2^62")
    exported = program("export", "run", "rare", "--from", 10, "--format", "json", flags=("--to", "2^62"))["rare"]
    assert [{"heap": heap, "value": value} for heap, value in rare.tolist()] == exported and len(rare) > 40


def test_a_range_that_a_run_cannot_give_is_refused_at_once():
    run = grundy.run("0.06", 100, "open")
    for method in (run.records, run.zeros, run.histogram, run.chunks):
        with pytest.raises(grundy.InputError, match="past the run"):
            method(to=101)
    with pytest.raises(grundy.InputError, match="no rare heaps"):
        grundy.run("nim", 100).rare()
    with pytest.raises(grundy.InputError, match="value -1"):
        run.positions(-1)
    solved = grundy.run("0.15", 1000)
    for method in (solved.zeros, solved.rare):
        with pytest.raises(grundy.MemoryError, match="in parts"):
            method(to=2**62)
    assert solved.histogram(1, 10**18).sum() == 10**18
    assert [len(values) for values in solved.chunks(5, 2**20 + 6)] == [2**20, 2]


def test_a_list_or_an_array_gives_the_values_of_its_heaps():
    run, values = grundy.run("0.167", 70_000, "run"), grundy.values("0.167", 70_000)
    draw = np.random.default_rng(1)
    for key in ([3, 5, 8], [], range(9, 0, -2), np.arange(70_001), draw.integers(-70_001, 70_001, (20, 30)),
                np.array([255, 0, 255], np.uint8), np.array([-128], np.int8)):
        assert run[key].dtype == np.uint32 and np.array_equal(run[key], values[key])
    for key, error in (([1, 70_001], IndexError), ([-70_002], IndexError), ([2**70], IndexError), ([True], TypeError),
                       (np.array([2**64 - 1], np.uint64), IndexError), ([1.5], ValueError), ([None], TypeError)):
        with pytest.raises(error):
            run[key]
    solved, mixed = grundy.run("kayles", 1000), [2**62 - 1, 5.0, 10**18 + 1]
    for key in (mixed, [*mixed, "2^20"]):
        assert solved[key].tolist() == [solved[heap] for heap in key]


def test_verify_gives_the_programs_verdict(program):
    run = grundy.run("0.6", 3000, "run")
    assert grundy.verify("run") == program("verify", "run")
    assert grundy.verify(run, sample=5, start=7, to="1e3", threads=2)["ok"]
    verdict = grundy.verify(run, full=True, threads=2)
    assert verdict == program("verify", "run", "--full", "--again") and verdict["heaps_checked"] == 3001
    assert [grundy.verify(run, full=True, again=again)["heaps_checked"] for again in (False, True)] == [0, 3001]
    assert grundy.verify(shutil.copytree(FORMAT_1 / "survey-data-set", "data"), full=True)["heaps_checked"] == 393
    for keywords, cause in (({"again": True}, "needs full"), ({"sample": 10**8}, "1 to"),
                            ({"sample": 1, "start": 9, "to": 8}, "^start is larger than to")):
        with pytest.raises(grundy.InputError, match=cause):
            grundy.verify(run, **keywords)
    Path("run/values-000001.h5").write_bytes(b"")
    verdict = grundy.verify("run")
    assert not verdict["ok"] and "values-000001.h5" in verdict["failure"]


def test_errors_have_types_and_the_librarys_words():
    with pytest.raises(grundy.MemoryError, match="saved to heap") as caught:
        grundy.run("0.6", 2**24, "run", memory="64K")
    assert pickle.loads(pickle.dumps(caught.value)).needed_bytes > 2**16 and len(grundy.open("run")) > 1
    with pytest.raises(grundy.InputError, match="0.6"):
        grundy.run("kayles", 9, "run")
    with pytest.raises(grundy.InputError, match="nowhere"):
        grundy.open("nowhere")
    with open("run/sequence.h5", "ab") as index:
        index.write(b"x")
    with pytest.raises(grundy.Error, match="checksum"):
        grundy.open("run")


def test_a_run_outlives_the_working_directory_and_travels(monkeypatch):
    run = grundy.run("grundy", 2000, "run")
    monkeypatch.chdir("run")
    assert run[1220] == pickle.loads(pickle.dumps(run))[1220] == 17


def test_a_run_shows_itself():
    run = grundy.run("0.15", 1000, "<b>")
    assert "period 10 from heap 1, proved" in repr(run)
    assert "infinitely many" in run._repr_html_() and "&lt;b&gt;" in run._repr_html_()


def test_a_long_set_is_shortened_as_the_program_shortens_it(program):
    run = grundy.run("sub:" + ",".join(map(str, range(1, 3000, 2))), 10, "run")
    brief = "sub:1,3,5,7,9,11,13,15,17,19,21,23,25,27,...,2999 (1,500 numbers)"
    assert brief in repr(run)
    assert brief in program("info", "run", flags=())


def test_a_plot_is_the_reports_and_leaves_the_settings_alone():
    run, before = grundy.run("grundy", 3000, "run"), dict.copy(matplotlib.rcParams)
    figure = run.plot(start=1000, to="2e3", size="4x3", title=False)
    heaps = figure.axes[0].collections[0].get_offsets()
    assert heaps.tolist() == [[heap, run[heap]] for heap in range(1000, 2001)]
    assert figure._repr_png_().startswith(b"\x89PNG") and figure.get_size_inches().tolist() == [4, 3]
    assert dict.copy(matplotlib.rcParams) == before
    for name, cause in (("period", "No period is proved"), ("pie", "choose among")):
        with pytest.raises(grundy.InputError, match=cause):
            run.plot(name)


def test_advice_names_keywords_and_not_flags():
    with pytest.raises(grundy.Error, match='keep="waypoints"') as caught:
        grundy.run("grundy", 2**60, "run")
    assert "--" not in str(caught.value)


def test_a_run_can_be_checked_as_it_goes(tmp_path):
    assert grundy.run("0.161", 5000, tmp_path / "run", verify=True).summary["verified_to"] == 5000
    assert grundy.run("0.161", 6000, tmp_path / "run").summary["verified_to"] == 6000
    assert grundy.run("0.161", 7000, tmp_path / "run", verify=False).summary["verified_to"] == 6000
