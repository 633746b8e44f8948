"""The pytest plugin, which explains a failed `==`."""

import os
import tomllib

import pytest
from _pieceworks_pytest import pytest_assertrepr_compare as compare
from pieceworks import Board, Rules
from pieceworks._differences import explain
from pieceworks.mahjong import Hand
from pieceworks.pgn import parse_games
from support import ROOT, python


def explained(left, right):
    return "\n".join(explain(left, right)[1:])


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
        ("crazyhouse", KINGS.replace("R", "R~"), KINGS, "a1: R~ (promoted) != R"),
        ("threecheck", f"{KINGS} w - - 2+3 0 1", KINGS, "white's remaining checks: 2 != 3"),
    ],
)
def test_what_a_diagram_does_not_show(rules, left, right, line):
    assert explained(Board(left, rules=rules), Board(right, rules=rules)).startswith(line)


@pytest.mark.parametrize(
    ("left", "right", "lines"),
    [
        (
            Board("4k3/8/8/8/8/8/8/Q~3K3[]", rules="crazyhouse"),
            Board("4k3/8/8/8/8/8/8/Q3K3[p]", rules="crazyhouse"),
            ["a1: Q~ (promoted) != Q", "black's pocket: {} != {'p': 1}", "1 Q~. . . K . . .  != "],
        ),
        (
            Board("4k3/8/8/8/8/8/8/R2K4 b - 32 6 9", rules="makruk"),
            Board("4k3/8/8/8/8/8/8/R2K4 b - - 7 9", rules="makruk"),
            ["plies that the count allows: 32 != None", "halfmove clock: 6 != 7"],
        ),
        (
            Board(rules="threecheck").after("e4"),
            Board(rules=Rules(base="threecheck", checks_to_win=5)),
            ["e2: empty != P", "checks_to_win=5", "black's remaining checks: 3 != 5"],
        ),
    ],
)
def test_no_difference_hides_another(left, right, lines):
    assert [line for line in lines if line not in explained(left, right)] == []


@pytest.mark.parametrize("rules", Rules._built_in(), ids=lambda rules: rules.name)
def test_the_diagrams_in_any_rules(rules):
    left = Board(rules=rules)
    move = left.legal_moves[0]
    right = left.after(move)
    *lines, diagrams = explain(left, right)
    assert f"{move.from_square}: {left.piece_at(move.from_square).symbol()} != empty" in lines[1]
    rows = zip(diagrams.splitlines(), str(left).splitlines(), str(right).splitlines(), strict=False)
    for line, ours, theirs in list(rows)[: rules.size[1]]:
        assert ours in line and line.endswith(theirs) and ("!=" in line) == (ours != theirs)


def test_boards_of_other_rules_and_sizes():
    text = explained(Board(rules="gardner"), Board())
    assert "rules: Rules.variant('gardner') != Rules()" in text and "h8: empty != r" in text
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


def run_pytest(folder, test, *options):
    """In a new interpreter that lacks Hypothesis, with the plugin that the wheel names."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [plugin] = project["entry-points"]["pytest11"].values()
    (folder / "test_it.py").write_text(test)
    script = "import sys, pytest; sys.modules['hypothesis'] = None; "
    script += f"sys.exit(pytest.main(['-q', '-W', 'error', '-p', {plugin!r}, *{options}]))"
    # In CI, pytest cuts nothing short.
    env = {name: value for name, value in os.environ.items() if name not in ("CI", "BUILD_NUMBER")}
    return python("-c", script, cwd=folder, env=env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})


FAILURES = """from pieceworks import Board
def fail(left, right):
    try:
        assert left == right
    except AssertionError as error:
        return error
def test_plain():
    assert Board().after("e4") == Board().after("d4")
def test_group():
    errors = [fail(Board().after(move), Board()) for move in ("a4", "b4")]
    raise ExceptionGroup("as Hypothesis reports several failures", errors)
def test_chain():
    raise ValueError from fail(Board().after("c4"), Board())
"""


@pytest.mark.parametrize("options", [(), ("--tb=native", "-vv")])
def test_a_run_shows_both_diagrams_whole_and_once(tmp_path, options):
    done = run_pytest(tmp_path, FAILURES, "-rN", *options)
    assert "3 failed" in done.stdout and "truncated" not in done.stdout
    shown = "\n".join(line.lstrip("E| ") for line in done.stdout.splitlines())
    pairs = [(Board().after(move), Board()) for move in ("a4", "b4", "c4")]
    for pair in [(Board().after("e4"), Board().after("d4")), *pairs]:
        assert shown.count("\n".join(map(str.strip, explained(*pair).splitlines()))) == 1


def test_a_run_shows_differences_that_pytest_cuts(tmp_path):
    test = """from pieceworks import Board
def test():
    assert Board(rules="xiangqi") == Board(rules="grand")
"""
    shown = run_pytest(tmp_path, test).stdout
    for line in explained(Board(rules="xiangqi"), Board(rules="grand")).splitlines():
        assert line in shown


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
