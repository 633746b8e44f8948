"""Built-in games, variants.ini and `to_ini`, against Fairy-Stockfish."""

import json
import pickle
import random
import re

import pytest
from fairy_support import agree, pyffish
from pieceworks import Board, Direction, Hopper, Limited, PieceKind, Rules, RulesError, Strategy
from support import ROOT, python, shared

NEW = ["capablanca", "gothic", "grand", "makruk", "extinction", "xiangqi", "minixiangqi"]
OLD = ["crazyhouse", "atomic", "antichess", "horde", "kingofthehill", "threecheck", "racingkings"]
OLD += ["chess", "gardner", "losalamos", "shatranj"]
# Each question to pyffish takes milliseconds, so the quick run asks at a few plies of a game. A FEN
# that agrees there still shows that every move before it was legal.
DEPTHS = pytest.mark.parametrize(
    ("games", "every"), [(1, 70), pytest.param(5, 1, marks=pytest.mark.slow)]
)


def loadable(source, names):
    found = {}
    for name in names:
        try:
            found[name] = Rules.from_ini(source, name)
        except RulesError as error:
            assert re.search(r": (in )?\w*[a-z][A-Z]| needs \w+|chess960", str(error)), error
    return found


@pytest.fixture(scope="module")
def theirs():
    """The names of its own games. Another process has none that a test has added."""
    return json.loads(
        python("-c", "import pyffish, json; print(json.dumps(pyffish.variants()))").stdout
    )


@pytest.fixture(scope="module")
def sections():
    path = shared("variants/variants.ini")
    text = path.read_text()
    pyffish.load_variant_config(text)
    names = re.findall(r"^\[([^:\]]+)", text, re.MULTILINE)
    assert len(names) == 143
    return loadable(path, names)


def handed_over(rules, name):
    pyffish.load_variant_config(re.sub(r"^\[[^:\]]*", f"[{name}", rules.to_ini()))
    return name


@DEPTHS
@pytest.mark.parametrize("name", [*NEW, "shatranj"])
def test_built_in_games_agree(name, games, every):
    for seed in range(2 * games):
        agree(Rules.variant(name), name, seed, plies=220, every=min(every, 25))


@DEPTHS
def test_its_own_games_agree(theirs, games, every):
    for name, rules in loadable("", theirs).items():
        for seed in range(games):
            agree(rules, name, seed, every=every)


def test_the_manual_lists_the_games_that_can_be_expressed(theirs):
    page = (ROOT / "docs" / "laws.md").read_text()
    total, count, names = re.search(
        r"Of the (\d+) games.*?these (\d+).*?\n\n(.*?)\n\n", page, re.S
    ).groups()
    found = sorted(loadable("", theirs))
    assert (int(total), int(count), re.findall("`(.*?)`", names)) == (
        len(theirs),
        len(found),
        found,
    )


@DEPTHS
def test_its_file_of_variants_agrees(sections, games, every):
    assert len(sections) >= 69
    for name, rules in sections.items():
        for seed in range(games):
            agree(rules, name, seed, every=every)


def test_what_is_read_can_be_stored_and_written_again(sections, theirs):
    for name, rules in (sections | loadable("", theirs)).items():
        assert pickle.loads(pickle.dumps(rules)) == rules, name
        ini = rules.to_ini()
        again = Rules.from_ini(ini, re.match(r"\[([^:\]]*)", ini)[1])
        assert again.start == rules.start, name
        assert Board(rules=again).perft(3) == Board(rules=rules).perft(3), name


@pytest.mark.parametrize("name", NEW + OLD)
def test_a_built_in_game_is_written_as_it_is_played(name):
    rules = Rules.variant(name)
    agree(rules, handed_over(rules, f"written-{name}"), 0, every=40)


LAWS = [
    {"stalemate": "loss"},
    {"checkmate": "win"},
    {"must_capture": True},
    {"checks": False},
    {"facing_kings": False},
    {"goal": "c5-f5", "goal_pieces": "n"},
    {"goal": {"white": "*7", "black": "a1-d3"}, "goal_pieces": "*", "goal_count": 2},
    {"extinction": "nb"},
    {"extinction": "*", "extinction_count": 8, "extinction_result": "win"},
    {"promotion_zone": "last 2 ranks", "promotion_optional": True},
    {"promotion_limits": {"q": 1, "r": 2}},
    {"promotions": "xn/rb"},
    {"en_passant": None},
    {"double_step": False},
    {"castling_files": "bg"},
    {"drops": True, "drop_zone": "a1-h4"},
    {"repetitions": 2, "repetition": "loss"},
    {"move_rule": 6},
    {"checks_to_win": 2},
]
MOVES = ["mRcpR", "gQ", "nN", "NN", "fsW", "R2F", "pR3", "mQcN", "CZ", "fhNbW"]


@DEPTHS
def test_a_composed_game_is_written_as_it_is_played(games, every):
    start = "rxbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBXR w KQkq - 0 1"
    for seed in range(len(LAWS) * games):
        rng = random.Random(seed)
        moves = Strategy.from_betza(rng.choice(MOVES))
        moves = moves.confined_to("a1-h6") if seed % 3 == 0 else moves
        laws = LAWS[seed % len(LAWS)] | rng.choice(LAWS[:2] + LAWS[9:])
        rules = Rules(PieceKind("x", "x", moves), start=start, **laws)
        agree(rules, handed_over(rules, f"composed-{seed}"), seed, every=min(every, 30))


@pytest.mark.parametrize(
    ("name", "fen"),
    [
        ("makruk", "4k3/8/8/8/2m5/1m6/8/R2SK2R w - - 0 40"),
        ("makruk", "4k3/8/8/2n5/8/2P5/8/1N1MK3 w - - 0 40"),
        ("grand", "r3k4r/1P6P1/10/2P4P2/10/10/2p4p2/10/1p6p1/R3K1NNQR w - - 0 40"),
        ("capablanca", "r4k3r/1P6p1/10/4p5/3P6/10/1p6P1/R4K3R w KQkq - 0 9"),
        ("xiangqi", "2bak4/4a4/4c4/2r6/6n2/2N6/7R1/4C4/4A4/3K1AB2 w - - 0 40"),
    ],
)
def test_endings_agree(name, fen):
    for seed in range(3):
        agree(Rules.variant(name), name, seed, plies=200, every=40, fen=fen)


def test_a_limited_hopper_counts_from_the_piece():
    pyffish.load_variant_config("[hop:chess]\ncustomPiece1 = x:pR2\ncastling = false\n")
    fen = "7k/8/8/8/XP6/8/8/7K w - - 0 1"
    board = Board(fen, rules=Rules(PieceKind("x", "x", Strategy.from_betza("pR2"))))
    assert sorted(map(str, board.legal_moves)) == sorted(pyffish.legal_moves("hop", fen, []))
    assert Strategy.from_betza("pR2") == Hopper(Direction.ORTHOGONAL, span=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[a:chess]\nmustcapture = true", "'mustcapture' is not an option"),
        ("[a:chess]\nmustCapture = yes", "mustCapture must be true or false, not 'yes'"),
        ("[a:chess]\nmustCapture", "line 2, 'mustCapture', is not 'option = value'"),
        ("[a:chess]\nmaxFile = 13", "maxFile must be a line of a board"),
        ("[a:chess]\nflagRegion = z9", "in flagRegionWhite, 'z9' is not a square"),
        ("[a:chess]\npromotionPieceTypes = x", "names 'x', and no piece has that letter"),
        ("[a:chess]\ncustomPiece1 = n:DD", "customPiece1 is not supported"),
        ("[a:chess]\ncustomPiece1 = n:WiN", "its first move is no double step"),
        ("[a:chess]\nmobilityRegionWhiteKing = *1", "differs between the sides for 'k'"),
        ("[a:chess]\nstartFen = 8/8 w", "in startFen"),
        ("[a:shogi]", "shogi needs promotedPieceType"),
        ("[a:b]", "no section 'b' to inherit from"),
        ("[a:b]\n[b:a]", "inherits from itself"),
        ("[a:chess]\n[a:atomic]", "is there twice"),
        ("[A:chess]", "no section of that name, but there is 'A'"),
        ("[a:chess]\n" + "#" * (4 << 20), "limited to 4 MiB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_section_at_fault_is_refused_with_its_cause(text, cause):
    with pytest.raises(RulesError, match=re.escape(cause)):
        Rules.from_ini(text, "a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding):
    text = "# Zoë's\n[a:chess]\n  mustCapture=true  \n\n; the end\n"
    (tmp_path / "v.ini").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    for source in [tmp_path / "v.ini", str(tmp_path / "v.ini"), text]:
        assert Rules.from_ini(source, "a") == Rules(must_capture=True, name="a")


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (Limited([(4, 1)]), "longer than any atom"),
        (Strategy.from_betza("DD"), "no such rider"),
        (Strategy.from_betza("N") | Strategy.from_betza("R").starting_in("*1"), "in a region"),
    ],
)
def test_what_it_would_play_otherwise_is_not_written(moves, cause):
    with pytest.raises(RulesError, match=cause):
        Rules(PieceKind("odd", "n", moves)).to_ini()


@pytest.mark.parametrize("file", "ghl")
def test_castling_files_that_could_not_be_stored_are_refused(file):
    with pytest.raises(RulesError, match="castlingQueensideFile is not left of"):
        Rules.from_ini(f"[a:chess]\ncastlingQueensideFile = {file}\n", "a")
