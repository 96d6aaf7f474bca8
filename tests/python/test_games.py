import ast
import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import grundy
from grundy import _core

ROOT = Path(__file__).parents[2]


def unequal_splits(n):
    return [(a, n - a) for a in range(1, (n + 1) // 2)]


@pytest.mark.parametrize("game, rule", [
    ("grundy", unequal_splits),
    ("0.77", lambda n: ([a, n - taken - a] for taken in (1, 2) for a in range(n - taken + 1))),
    ("sub:1,3,4", lambda n: n - np.array([taken for taken in (1, 3, 4) if taken <= n], int)),
    ("grundy", lambda n: np.array(unequal_splits(n), np.uint16)),
    ("grundy", lambda n: np.array([a := np.arange(1, (n + 1) // 2), n - a]).T[::-1]),
    ("lasker", lambda n: np.array([(a, n - a, 0) for a in range(1, n)] + [(0, 0, a) for a in range(n)], ">i8")),
    ("sub:3", lambda n: np.empty((0, 2), int) if n < 3 else np.ma.array([n - 3])),
    ("nim", np.arange), ("nim", range)])
def test_a_rule_gives_the_values_of_its_code(game, rule):
    by_code, by_rule = grundy.values(game, 300), grundy.from_rule(rule, 300)
    assert by_code.dtype == by_rule.dtype == np.uint32 and by_code.tolist() == by_rule.tolist()


@pytest.mark.parametrize("rule, cause", [
    (lambda n: [(n,)], "heap 0 leaves a heap of 0, which is not smaller"),
    (lambda n: [(1, n + 1)] if n == 5 else [], "heap 5 leaves a heap of 6, which is not smaller"),
    (lambda n: [n - 1], "-1, which is negative"), (lambda n: [[n / 2]], "0.0, which is not an integer"),
    (lambda n: np.array([[0, n]] * (n > 4), int), "heap 5 leaves a heap of 5, which is not smaller"),
    (lambda n: np.arange(-1, n), "-1, which is negative"), (lambda n: np.ones(n), "1.0, which is not an integer"),
    (lambda n: np.full(n, 2**64 - 1, np.uint64), "18446744073709551615, which is not smaller"),
    (lambda n: ["1"], "not an integer"), (lambda n: None, "None for heap 0")])
def test_a_bad_rule_is_named(rule, cause):
    with pytest.raises(grundy.InputError, match=cause):
        grundy.from_rule(rule, 9)


@pytest.mark.parametrize("game, start, to", [("0.167", 65_535, 400_000), ("0.16", 400_000, 1_000_000),
                                             ("0.77", 10**18, 10**18 + 70_000), ("0.6", 0, 0)])
def test_values_are_those_of_a_run(game, start, to):
    counted = []
    values = grundy.values(game, to, start, threads=2, progress=counted.append)
    assert np.array_equal(values, grundy.run(game, to, "run")[start:to + 1])
    assert sum(counted) == to + 1 and min(counted) > 0


@pytest.mark.parametrize("to", [1000, 1e3, "1e3", "2^10-24", np.int16(1000), np.float32(1000)])
def test_a_heap_has_many_spellings(to):
    assert len(grundy.values("kayles", to)) == 1001
    assert grundy.play("kayles", to) == grundy.play("kayles", [to]) == grundy.play("kayles", 1000)
    run = grundy.run("grundy", 2000)
    assert run[to] == run[1000] == grundy.values("grundy", to, to)[0]
    for key in (slice(to), slice(to, None), slice(to, 3, -1), slice(None, None, to)):
        plain = slice(*(1000 if part is to else part for part in (key.start, key.stop, key.step)))
        assert run[key].tolist() == run[plain].tolist()


def test_an_index_is_read_as_a_heap():
    run = grundy.run("kayles", 1000)
    assert run["2^62"] == run[2**62] and run[-1.0] == run[-1] and run[-3.0:].tolist() == run[-3:].tolist()
    for key, error, cause in [(1.5, ValueError, "whole"), ("many", ValueError, "many"), ("-1", ValueError, "negative"),
                              (1e18, ValueError, "rounded"), (float("nan"), ValueError, "nan"),
                              (None, TypeError, "heap"), (b"1", TypeError, "heap"), (slice("x"), ValueError, "x")]:
        with pytest.raises(error, match=cause):
            run[key]
    with pytest.raises(IndexError, match="1,048,576"):
        grundy.run("grundy", 9)["2^20"]


def test_boards_and_misere_subtraction_are_the_programs(program):
    assert grundy.play("treblecross", 6)["winner"] == grundy.play("treblecross", "X......X....")["winner"] == "second"
    assert grundy.play("treblecross", [18, "..x.."]) == program("play", "treblecross", 18, "..X..")
    assert grundy.play("nim", [1e9, 7], misere=True) == program("play", "nim", "1e9", 7, "--misere")
    assert grundy.values("sub:1,3,4", 7 * 10**17 + 6, 7 * 10**17, misere=True).tolist() == [1, 0, 1, 0, 2, 3, 2]


@pytest.mark.parametrize("arguments, error, cause", [
    (("0.x", 9), grundy.InputError, "0.x"), ((0.77, 9), TypeError, "is text"), (("0.77", -1), ValueError, "-1"),
    (("0.77", 1.5), ValueError, "1.5"), (("0.77", 1e18 + 1), ValueError, "rounded"),
    (("0.77", 2**70), ValueError, "limit"), (("0.77", 3, 4), ValueError, "past"),
    (("0.77", 2**62), MemoryError, "too large"), (("\n\0é", 9), grundy.Error, "game")])
def test_bad_arguments_are_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        grundy.values(*arguments)


@pytest.mark.parametrize("game, position", [("grundy", [13, 14]), ("kayles", [10**3]), ("wythoff", [12, 19]),
                                            ("sticks", ["RBBRBRB"]), ("hackenbush", ["BR", "GB"])])
def test_play_is_the_programs(program, game, position):
    assert grundy.play(game, position) == program("play", game, *position)
    assert grundy.play(game, position[0] if len(position) == 1 else np.array(position), all=True) == program(
        "play", game, *position, "--all")


def test_misere_play_sets_and_saltus_are_the_programs(program):
    assert grundy.play("kayles", [5, 7], misere=True) == program("play", "kayles", 5, 7, "--misere")
    assert grundy.values("kayles", 7, 4, misere=True).tolist() == [0, 1, 3, 2]
    Path("set.txt").write_text("2 3 6 7 9 10")
    assert grundy.run("sub:@set.txt", 999, "set").summary["outcome_period"] == 29
    assert grundy.values("sub:@set.txt", 4).tolist() == [0, 0, 1, 1, 2]
    run = grundy.run("0.B8", 200, "saltus")
    assert run[10**9] == grundy.values("0.B8", 10**9, 10**9)[0] == 571428570 and "saltus 4" in repr(run)
    with pytest.raises(IndexError):
        run[2**40]


def test_play_reads_a_run():
    run = grundy.run("grundy", 2000, "run")
    grundy.run("0.6", 9, "nim")
    assert grundy.play(Path("nim"), 3)["game"] == "0.6"
    with pytest.raises(TypeError, match="not b'13'"):  # bytes are no list of the heaps 49 and 51
        grundy.play("grundy", b"13")
    assert grundy.play(run, [1999, 5]) == grundy.play("run", [1999, 5]) == grundy.play("grundy", [1999, 5])
    with pytest.raises(grundy.InputError, match="past the run"):
        grundy.play(run, 2001)
    with pytest.warns(RuntimeWarning, match="one heap of 14"):
        grundy.play("grundy", "1+13")


def test_a_survey_keeps_its_text_and_its_large_numbers(program):
    program("survey", "0.77", "0.07", "0.4", "--to", "2^62-1", "--out", "survey", flags=())
    table = grundy.read_survey("survey").set_index("game")
    assert table.index.tolist() == ["0.07", "0.4", "0.77"] and table.period.tolist() == [34, 34, 12]
    assert table.last_heap.tolist() == [2**62 - 1] * 3 and table.standard_form["0.4"] == "0.137"
    assert table.error.isna().all() and table.seconds.dtype == float
    program("survey", "0.161", "0.36", "--to", 500, "--out", "open", flags=())
    table, summary = grundy.read_survey("open"), program("info", "open/0.161")
    assert table.agrees_with.tolist() == ["0.36", "0.161"]
    assert all(table[name][0] == summary[name] for name in ("near_period", "agreement", "recent_values"))

    Path("saved.csv").write_text("Game;Signature;Period\r\n0.10;00123e45;\r\n4.0;12345678;4611686018427387903\r\n",
                                 encoding="utf-16")
    saved = grundy.read_survey("saved.csv")
    assert saved.game.tolist() == ["0.10", "4.0"] and saved.signature.tolist() == ["00123e45", "12345678"]
    assert saved.period.isna()[0] and saved.period[1] == 2**62 - 1
    Path("saved.csv").write_text('game,period\n0.77,12.0\n0.16,"149,459"\n')
    assert grundy.read_survey("saved.csv").period.tolist() == [12, 149_459]


@pytest.mark.parametrize("text, cause", [("game,period\n0.77,1.2E+01", "period '1.2E"), ("a,b", "no column"),
                                         ("game,period\n0.77,9999999999999999999", "period"),
                                         ("game,mask,mask", "two columns"), (None, "no survey.csv")])
def test_a_bad_survey_is_named(text, cause):
    if text:
        Path("survey.csv").write_text(text)
    with pytest.raises(grundy.InputError, match=cause):
        grundy.read_survey(".")


def test_the_examples_of_the_manual(program):
    program("survey", "0.?7", "--to", "1e4", "--out", "octal", flags=())
    page = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    runner = doctest.DocTestRunner()
    for text in (page, grundy.from_rule.__doc__):
        runner.run(doctest.DocTestParser().get_doctest(text, {"from_rule": grundy.from_rule}, "manual", None, 0))
    assert runner.failures == 0 and runner.tries > 15


def test_the_stubs_match_the_module():
    stubs = ast.parse((ROOT / "python/grundy/_core.pyi").read_text())
    classes = [node for node in stubs.body if isinstance(node, ast.ClassDef)]
    assert {node.name for node in classes} == {name for name, member in vars(_core).items() if isinstance(member, type)}
    bodies = {getattr(_core, node.name): node.body for node in classes if node.name not in ("Keep", "PackedArray")}
    for owner, body in {_core: stubs.body, **bodies}.items():
        members = {name: getattr(owner, name) for name in vars(owner) if name == "__init__" or not name.startswith("_")}
        stated = {node.name: len(node.args.posonlyargs + node.args.args)
                  for node in body if isinstance(node, ast.FunctionDef)}
        assert stated == {name: len(re.findall(r"\b(?:arg\d+|self):", member.__doc__))
                          for name, member in members.items() if inspect.isroutine(member) and "->" in member.__doc__}
        fields = {node.target.id for node in body if isinstance(node, ast.AnnAssign)}
        assert fields == {name for name, member in members.items() if isinstance(member, (property, str, int))}
