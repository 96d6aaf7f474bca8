"""One run compared with another."""
import json

from forgery import forge


def test_a_shift_between_two_runs(grundy):
    for game in ("0.07", "0.137"):
        grundy("run", game, "--to", 1000, "--out", game)
        grundy("run", game, "--to", 50, "--out", f"short{game}")
    assert "--shift 1" in grundy("compare", "0.07", "0.137", code=1).stderr
    assert "--shift -1" in grundy("compare", "0.137", "0.07", code=1).stderr
    assert f"heaps 1..{2**62}." in grundy("compare", "0.07", "0.137", "--shift", 1, "--to", "2^62").stdout
    assert "heaps 1..50.\nNot checked: 1 more" in grundy("compare", "short0.07", "short0.137", "--shift", 1).stdout
    assert "heaps 0..49.\nNot checked: 1 in" in grundy("compare", "short0.137", "short0.07", "--shift", -1).stdout
    assert "heap 2:" in grundy("compare", "0.07", "0.137", "--shift", 2, code=1).stdout
    assert "past --to" in grundy("compare", "0.07", "0.137", "--shift", 9, "--to", 5, code=2).stderr


def test_two_runs(grundy):
    grundy("run", "grundy", "--to", 5000, "--out", "long")
    for game, last in (("0.161", 600), ("0.36", 700), ("grundy", 100)):
        grundy("run", game, "--to", last, "--out", game)
    assert "heap 519:" in grundy("compare", "0.161", "0.36", code=1).stdout
    assert json.loads(grundy("compare", "0.161", "0.36", "--to", 518, "--json").stdout)["equal"]
    assert "heaps 0..100.\nNot checked: 4900" in grundy("compare", "grundy", "long").stdout
    assert "100" in grundy("compare", "long", "grundy", "--to", 101, code=2).stderr
    assert "No such file" in grundy("compare", "long", "missing", code=2).stderr


def test_two_solved_runs_are_compared_to_any_heap_by_their_periods(grundy):
    for game in ("0.3", "sub:1", "sub:1,3", "sub:1,1000"):
        grundy("run", game, "--to", "1e5", "--out", game)
    for other in ("sub:1", "sub:1,3"):
        done = grundy("compare", "0.3", other, "--to", "2^62", "--json", timeout=120)
        assert json.loads(done.stdout)["shared"] == 2**62 + 1
    assert "heap 1000:" in grundy("compare", "0.3", "sub:1,1000", "--to", "2^62", code=1).stdout
    # The same holds from a heap where the two agree for hundreds more.
    first = 2002 * 10**15
    by_period = [grundy("values", game, "--from", first, "--to", first + 3000).stdout.split(",")
                 for game in ("0.3", "sub:1,1000")]
    differ = first + [int(a) == int(b) for a, b in zip(*by_period)].index(False)
    assert f"heap {differ}:" in grundy("compare", "0.3", "sub:1,1000", "--from", first, "--to", "2^62", code=1).stdout


def test_a_period_does_not_vouch_for_stored_values(grundy, tmp_path):
    for name in ("sound", "forged"):
        grundy("run", "0.77", "--to", 1000, "--out", name)
        grundy("run", "0.77", "--to", 5000, "--out", name, "--no-period")
    forge(tmp_path / "forged", 5000, 5001, lambda values: values ^ 1)
    assert "heap 5000:" in grundy("compare", "sound", "forged", "--to", "2^62", code=1).stdout
