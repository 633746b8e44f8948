"""The limits of EPD, Betza, variants.ini and the notations of variants, and endless iterators."""

import pytest
from instructions_support import superlinear
from limits_support import capped, linux_only
from pieceworks import Board, LimitError, PgnError, RulesError, Strategy, pgn

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
SHUFFLE = ["Nf3", "Nf6", "Ng1", "Ng8"]


@linux_only
@pytest.mark.parametrize(
    ("call", "printed"),
    [
        (f"Board.from_epd('{START} a' + ' 1' * 10**7)", "LimitError"),
        ("Board().epd(a=itertools.count())", "LimitError"),
        (f"Board().epd(pv=itertools.cycle({SHUFFLE}))", "LimitError"),
        (f"Board().variation_san(itertools.cycle({SHUFFLE}))", "LimitError"),
        ("Strategy.from_betza('fN' * 10**7)", "RulesError"),
        ("Board('k7/8/8/8/8/8/8/K7[' + 'P' * 10**7 + ']', rules='crazyhouse')", "FenError"),
        ("Board(rules='crazyhouse').push('N@' * 10**7)", "MoveError"),
        ("Board('12/' * 10**7, rules='grand')", "FenError"),
        ("Board(rules='grand').push('Ra' + '1' * 10**7)", "MoveError"),
        ("Board(rules='xiangqi').push('前' * 10**7)", "MoveError"),
        ("Rules.from_ini('[a:chess]\\n' + '# x\\n' * 10**7, 'a')", "RulesError"),
        ("Rules(goal=itertools.repeat('e4'))", "RulesError"),
        (f"Board().themes(itertools.cycle({SHUFFLE}))", "LimitError"),
    ],
)
def test_huge_input(call, printed):
    assert capped(call, "import itertools") == printed


@linux_only
def test_ctrl_c_ends_endless_directions():
    # The loop holds the GIL, so the signal comes from a timer of the system's.
    setup = """
import itertools, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
def interrupted():
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        Unlimited(itertools.repeat((1, 2)))
    except KeyboardInterrupt:
        return True
"""
    assert capped("interrupted()", setup) == "True"


def test_the_longest_epd_reads_back_and_a_longer_one_is_not_written():
    text = "x" * (2**20 - len(f'{START} c0 "";'))
    assert Board.from_epd(Board().epd(c0=text))[1] == {"c0": text}
    with pytest.raises(LimitError, match="1 MiB"):
        Board().epd(c0=text + "x")


@pytest.mark.parametrize("name", ["a%2", "a%+1b", "a%ff"])
def test_a_damaged_escape_in_the_name_of_a_piece(name):
    tags = f'[RulesVersion "1"] [RulesBase "chess"] [RulesPieceX "N 3 {name}"] *'
    with pytest.raises(PgnError, match="damaged escape"):
        list(pgn.parse_games(tags, rules="all", errors="raise"))


def test_the_longest_betza():
    assert Strategy.from_betza("fN" * 2**15) == Strategy.from_betza("fN")
    with pytest.raises(RulesError, match="65536 bytes"):
        Strategy.from_betza("fN" * 2**15 + "W")


GROWING = f"""
import warnings
from pieceworks import Board, Rules, Strategy, pgn
warnings.simplefilter("ignore")
START, SHUFFLE = {START!r}, {SHUFFLE!r}
def work_operations(size): Board.from_epd(START + "".join(f" a{{n}} 1;" for n in range(size)))
def work_read_line(size): Board.from_epd(START + " pv" + " Nf3 Nf6 Ng1 Ng8" * size)
def work_escapes(size): Board.from_epd(START + ' c0 "' + r"\\n;" * 10 * size + '";')
def work_written_line(size): Board().epd(pv=SHUFFLE * size)
def work_variation(size): Board().variation_san(SHUFFLE * size)
def work_terms(size): Strategy.from_betza("fNmR2" * size)
def work_modifiers(size): Strategy.from_betza("ffmc" * size + "N")
def work_sections(size): Rules.from_ini("".join(f"[a{{n}}:chess]\\n" for n in range(size)), "a0")
def xiangqi(text): return list(pgn.parse_games(text, rules="xiangqi"))
def work_chinese(size): xiangqi("傌二進三 馬８進７ 傌三退二 馬７退８ " * (size // 10))
def work_games_without_results(size): xiangqi("1. zz yy\\n" * (size // 10))
"""


def test_work_is_linear():
    assert superlinear(GROWING, 1000) == {}
