"""The pytest plugin, which explains a failed `==`."""

import os
import tomllib

import pytest
from _pieceworks_pytest import pytest_assertrepr_compare as compare
from pieceworks import Board
from pieceworks.mahjong import Hand
from pieceworks.pgn import parse_games
from support import ROOT, python


def explained(left, right):
    return "\n".join(compare("==", left, right)[1:])


def game(text):
    return next(parse_games(text))


def test_boards():
    left = Board("k3r/5/5/P4/K4 w", rules="gardner")
    assert explained(left, left.after("a3")).splitlines() == [
        "a2: P != empty, a3: empty != P",
        "turn: 'white' != 'black'",
        "5 k . . . r      5 k . . . r",
        "4 . . . . .      4 . . . . .",
        "3 . . . . .  !=  3 P . . . .",
        "2 P . . . .  !=  2 . . . . .",
        "1 K . . . .      1 K . . . .",
        "  a b c d e        a b c d e",
    ]


KINGS = "4k3/8/8/3pP3/8/8/8/R3K3"


@pytest.mark.parametrize(
    ("rules", "left", "right", "line"),
    [
        ("chess", f"{KINGS} w Q", KINGS, "castling rights: 'Q' != '-'"),
        ("chess", f"{KINGS} w - d6", KINGS, "en passant square: 'd6' != None"),
        ("chess", f"{KINGS} w - - 3 1", KINGS, "halfmove clock: 3 != 0"),
        ("chess", f"{KINGS} w - - 0 7", KINGS, "fullmove number: 7 != 1"),
        ("crazyhouse", f"{KINGS}[n]", KINGS, "black's pocket: {'n': 1} != {}"),
        ("crazyhouse", KINGS.replace("R", "R~"), KINGS, "FEN: '4k3/8/8/3pP3/8/8/8/R~3K3"),
        ("threecheck", f"{KINGS} w - - 2+3 0 1", KINGS, "checks given by white: 1 != 0"),
    ],
)
def test_what_a_diagram_does_not_show(rules, left, right, line):
    assert explained(Board(left, rules=rules), Board(right, rules=rules)).startswith(line)


def test_boards_of_other_rules_and_sizes():
    text = explained(Board(rules="gardner"), Board())
    assert "rules: Rules.variant('gardner') != Rules()" in text and " more\n" in text
    assert all(
        row in text for board in (Board(rules="gardner"), Board()) for row in str(board).split("\n")
    )


@pytest.mark.parametrize(
    ("left", "right", "line"),
    [
        ("1. e4 e5 *", "1. e4 c5 *", "1... e5 != 1... c5"),
        ("1. e4 e5 *", "1. e4 *", "after 1. e4, the moves: ['e5'] != []"),
        ("1. e4 (1. d4 d5) *", "1. e4 (1. d4 f5) *", "1... d5 != 1... f5"),
        ("1. e4 (1. d4) e5 *", "1. e4 c5 *", "after the start, the moves: ['e4', 'd4'] != ['e4']"),
        ("1. e4 {a\x1b} *", "1. e4 {b} *", "1. e4, comment: 'a\\x1b' != 'b'"),
        ("1. e4! *", "1. e4? *", "1. e4, NAGs: [1] != [2]"),
        ("1. e4 ({a} 1. d4) *", "1. e4 ({b} 1. d4) *", "PGN: "),
        ('[White "A"] 1. e4 *', "1. e4 *", "tag 'White': 'A' != None"),
        ("1. e4 1-0", "1. e4 0-1", "result: '1-0' != '0-1'"),
        (f'[FEN "{KINGS}"] *', "1. e4 *", "at the start, b1: empty != N"),
        ("1. e4 e4 *", "1. e4 *", "error: "),
    ],
)
@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_games(left, right, line):
    text = explained(game(left), game(right))
    assert line in text and text.endswith("a b c d e f g h")


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_a_game_with_no_board():
    assert "error: " in explained(game('[FEN "8"] 1. e4 *'), game("1. e4 *"))


def test_hands():
    left = Hand("1123s", melds=["444p", "555p", "666p"], void="m")
    assert explained(left, Hand("1234s")).splitlines() == [
        "only on the left: 1s",
        "only on the right: 4s",
        "melds: [Meld('444p'), Meld('555p'), Meld('666p')] != []",
        "void: Suit.CHARACTERS != None",
        "left  1s 1s 2s 3s .. [444p] [555p] [666p]",
        "right 1s .. 2s 3s 4s",
    ]


def test_other_comparisons_are_left_to_pytest():
    assert compare("==", Board(), 1) is compare("==", [1], [2]) is None
    assert compare("==", Board(), Board()) is compare("<", Board(), Board().after("e4")) is None


def run_pytest(folder, test):
    """In a new interpreter that lacks Hypothesis, with the plugin that the wheel names."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [plugin] = project["entry-points"]["pytest11"].values()
    (folder / "test_it.py").write_text(test)
    script = "import sys, pytest; sys.modules['hypothesis'] = None; "
    script += f"sys.exit(pytest.main(['-q', '-W', 'error', '-p', {plugin!r}]))"
    # In CI, pytest cuts nothing short.
    env = {name: value for name, value in os.environ.items() if name not in ("CI", "BUILD_NUMBER")}
    return python("-c", script, cwd=folder, env=env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})


def test_a_plain_run_shows_both_diagrams_whole(tmp_path):
    test = """from pieceworks import Board
def test():
    assert Board().after("e4") == Board().after("d4")
"""
    done = run_pytest(tmp_path, test)
    assert done.returncode == 1
    for line in compare("==", Board().after("e4"), Board().after("d4")):
        assert line in done.stdout


def test_a_suite_that_does_not_use_pieceworks_does_not_load_it(tmp_path):
    test = """import sys, pytest
def test():
    with pytest.raises(AssertionError):
        assert [1] == [2]
    assert "_pieceworks_pytest" in sys.modules and not {"pieceworks", "numpy"} & set(sys.modules)
"""
    done = run_pytest(tmp_path, test)
    assert done.returncode == 0, done.stdout + done.stderr


def test_pieceworks_may_be_imported_before_pytest_starts(tmp_path):
    # This is what pytest does to each package of a wheel that has a plugin.
    test = """import pieceworks, pytest
pytest.register_assert_rewrite("pieceworks")
def test():
    pass
"""
    done = run_pytest(tmp_path, test)
    assert done.returncode == 0, done.stdout + done.stderr
