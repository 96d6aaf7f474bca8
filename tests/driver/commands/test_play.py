import json

import pytest


@pytest.fixture
def play(grundy):
    return lambda *arguments: json.loads(grundy("play", *arguments, "--json").stdout)


@pytest.mark.parametrize("position, value", [("10", 0), ("16 17 18", 5), ("2 4 4", 0), ("1 2 7", 0), ("3 6", 0),
                                             ("3 5", 3)])
def test_positions_of_grundys_game(play, position, value):
    result = play("grundy", *position.split())
    assert (result["value"], result["winner"]) == (value, "first" if value else "second")
    assert bool(result["winning_moves"]) == bool(value)


def test_a_move_names_its_heap_and_what_it_leaves(play):
    assert {"heap": 14, "leaves": [1, 13]} in play("grundy", 13, 14)["winning_moves"]
    assert play("nim", 5)["winning_moves"] == [{"heap": 5, "leaves": []}]
    assert play("wythoff", 4, 7, "--all")["winning_moves"] == []
    assert play("Mock-Turtles", "h", "t", "h")["winning_moves"] == [{"to": ["TTT"]}]
    assert play("moore:2", 1, 1, 3)["winning_moves"] == [{"to": [1, 1, 1]}]


def test_twenty_moves_or_all(play):
    first, every = play("kayles", 3000), play("kayles", 3000, "--all")
    assert len(every["winning_moves"]) > 20
    assert first["winning_moves"] == every["winning_moves"][:20]
    assert (first["complete"], every["complete"]) == (False, True)


def test_a_run_gives_the_same_answers(grundy, play):
    grundy("run", "grundy", "--to", 9000, "--threads", 1)
    assert play("runs/grundy", 9000, 77, "--all") == play("grundy", 9000, 77, "--all")
    assert "9,000" in grundy("play", "runs/grundy", 9001, code=2).stderr

    grundy("run", "kayles", "--to", "1e6", "--out", "solved", "--threads", 1)
    assert play("solved", "1e15") == play("kayles", "1e15")
    assert play("solved", "1e15")["value"] == 1


def test_a_folder_does_not_take_a_games_name(grundy, play):
    grundy("run", "kayles", "--to", 50, "--out", "nim")
    assert (play("nim", 9)["value"], play("./nim", 9)["value"]) == (9, 4)
    grundy("run", "kayles", "--to", 50, "--out", "push")
    assert (play("push", 9)["value"], play("push", ".L")["value"]) == (4, "2")


def test_misere_play(grundy, play):
    assert [play("nim", *heaps, "--misere")["winner"] for heaps in ([0], [1], [1, 1], [2, 2])] == [
        "first", "second", "first", "second"]
    assert play("nim", 1, 1, 5, "--misere")["winning_moves"] == [{"heap": 5, "leaves": [1]}]
    assert "by having no move" in grundy("play", "grundy", 2, "--misere").stdout


def test_an_explanation_has_its_limit(grundy):
    text = grundy("play", "nim", 0, 201, "2^30", "--explain").stdout
    assert "mex{} = 0" in text and text.count("Options are listed") == 2 and f"{2**30 + 201:b}" in text


@pytest.mark.parametrize("arguments, cause", [
    ("grundy", "position is missing"), ("grundy -3", "negative"), ("grundy 1.5", "whole"), ("0.7x 3", "'x'"),
    ("chess 3", "wythoff"), ("no/run 3", "no/run"), ("0.[*] 1e15", "no theorem"),
    ("grundy 999 --misere", "positions"), ("nim 9999 --misere", "moves"), ("nim 3 --misere --explain", "normal"),
    ("wythoff 500 500 --misere", "heap games"), ("push . --explain", "heap games"),
    ("nim 3 --explain --json", "--json"), ("hackenbush", "missing"),
    ("hackenbush BX", "'X'"), ("hackenbush B(R", "not closed"),
    ("hackenbush B(R,)", "branch"), ("hackenbush B(R,G)B", "'B'"), ("hackenbush " + "B" * 101, "100"),
    ("cutcake 3", "2x6"), ("cutcake 0x3", "2x6"), ("cutcake 300x300", "40,000"), ("maundy-cake 1x99999999999", "1,000"),
    ("push LB", ".LLR"), ("shove " + "L" * 21, "20"), ("shove" + " L" * 101, "100"),
    ("kayles 1e15 --all", "1,000,000"),
    ("sticks", "position is missing"), ("sticks R2", "one letter"), ("sticks " + "RB" * 251, "500"),
    ("turtles HXT", "heads"), ("mock-turtles " + "H" * 257, "256"), ("wythoff 1", "two heaps"),
    ("wythoff 1 501", "500"), ("welter 3 3", "share"), ("welter 100 200 300 400", "too large"),
    ("moore 1 2", "moore:K"), ("moore:0 1", "moore:K"), ("moore:3 99 99 99", "too large")], ids=lambda text: text[:24])
def test_bad_input_gets_one_line(grundy, arguments, cause):
    done = grundy("play", *arguments.split(), code=2)
    assert cause in done.stderr and done.stderr.count("\n") == 1 and done.stdout == ""


def test_a_sum_that_looks_like_a_move_gets_a_note(grundy):
    done = grundy("play", "grundy", "1+13")
    assert done.stdout == grundy("play", "grundy", 14).stdout and "one heap of 14" in done.stderr
    assert grundy("play", "grundy", "2^4+1").stderr == ""
