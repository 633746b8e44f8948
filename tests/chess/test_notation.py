"""FEN, SAN and UCI as people write them."""

import pytest
from pieceworks import STARTING_FEN, Board, FenError, Move, MoveError
from support import cases

import chess

PIECES = STARTING_FEN.split()[0]
CASTLES = "r3k2r/1P6/8/3pP3/8/2p5/1P1B4/R3K2R w KQkq d6 0 2"


@pytest.mark.parametrize("case", cases("fen"))
def test_fen_cases(case):
    if "error" in case["expected"]:
        with pytest.raises(FenError, match=case["expected"]["error"]):
            Board(case["input"])
    else:
        assert Board(case["input"], chess960=case.get("chess960")).fen() == case["expected"]["fen"]


@pytest.mark.parametrize("case", cases("san"))
def test_san_cases(case):
    board = Board(case["fen"])
    if "error" in case["expected"]:
        with pytest.raises(MoveError):
            board.parse_san(case["input"])
        return
    move = board.parse_san(case["input"])
    assert move.uci() == case["expected"]["uci"]
    if board.san(move) != case["input"]:
        with pytest.raises(MoveError, match="strict"):
            board.parse_san(case["input"], strict=True)


@pytest.mark.parametrize("case", cases("rule"))
def test_rule_cases(case):
    board = Board(case["fen"], chess960=case.get("chess960"))
    for uci in case["input"].split():
        board.push_uci(uci)
    found = {
        "legal_moves": sorted(map(str, board.legal_moves)),
        "threefold": board.is_repetition(),
        "insufficient_material": board.is_insufficient_material(),
    }
    assert {name: found[name] for name in case["expected"]} == case["expected"]


@pytest.mark.parametrize(
    ("text", "tail"),
    [
        (f"  {PIECES}\tW  qkQK  -  0  1\r\n", "w KQkq - 0 1"),
        (f"\ufeff{PIECES}\u00a0b\u00a0Kq\u00a0–", "b Kq - 0 1"),
        (f"{PIECES}_w_KQkq_-_3_7", "w KQkq - 3 7"),
        (PIECES, "w - - 0 1"),
        (f"{PIECES} w KQkq - 5", "w KQkq - 5 1"),
        (f"{PIECES} w KQkq - 0 1 ;D1 20 ;D2 400", "w KQkq - 0 1"),
        (f'{PIECES} w KQkq - hmvc 4; c0 "a; fmvn 2;"; fmvn 9;', "w KQkq - 4 9"),
        (f"{PIECES} w - - 4294967295 4294967295", "w - - 4294967295 4294967295"),
    ],
)
def test_loose_fens(text, tail):
    assert Board(text).fen() == f"{PIECES} {tail}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("8/8/8 w - - 0 1", "3 ranks"),
        (f"{PIECES}/ w - - 0 1", "9 ranks"),
        ("4k3/9/8/8/8/8/8/4K3 w", "rank 7 .* 9 squares"),
        ("4k3/7/8/8/8/8/8/4K4 w", "rank 7 .* 7 squares"),
        ("4k3/8/8/8/8/8/8/4K3R w", "rank 1 .* 9 squares"),
        ("4k3/44/8/8/8/8/8/4K3 w", "two numbers"),
        ("4k3/8/8/8/8/8/8/X3K3 w", "rank 1 .* 'X'"),
        ("4k3/8/8/8/8/8/8/♖3K3 w", "'♖'"),
        (f"{PIECES}[] w KQkq - 0 1", r"'\['"),
        (f"{PIECES} x KQkq - 0 1", "side to move.* 'x'"),
        (f"{PIECES} w KQxq - 0 1", "castling field .* 'KQxq'"),
        (f"{PIECES} w KK - 0 1", "two kingside"),
        (f"{PIECES} w KQkq e9 0 1", "en passant field .* 'e9'"),
        (f"{PIECES} w KQkq e6 0 1", "en passant square is e6"),
        (f"{PIECES} w KQkq - x 1", "halfmove clock .* 'x'"),
        (f"{PIECES} w KQkq - -1 1", "halfmove clock .* '-1'"),
        (f"{PIECES} w KQkq - 0 99999999999", "fullmove number"),
        (f"{PIECES} w KQkq - 0 1 moves e2e4", "unexpected 'moves e2e4'"),
        (f"{PIECES} w KQkq - 0 1 +0+0", "unexpected"),
        (f"{PIECES} w \ud800", "castling field"),
    ],
)
def test_fen_errors_name_the_field(text, cause):
    with pytest.raises(FenError, match=cause):
        Board(text)


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("8/8/8/8/8/8/8/8 w - - 0 1", "White has no king"),
        ("8/8/8/8/8/8/8/4K3 w - - 0 1", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "2 kings"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn on a8"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - - 0 1", "9 pawns"),
        ("4k3/8/8/8/8/8/8/r3K2r w - - 0 1", "2 checks"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "in check"),
        ("k7/8/8/8/8/8/3p2n1/4K3 w - - 0 1", "2 checks"),
        ("k3r3/8/8/b7/7b/8/8/4K3 w - - 0 1", "3 checks"),
        ("k7/8/1K5r/3pP3/8/8/8/8 w - d6 0 1", "double step cannot have given the check"),
    ],
)
def test_validation_can_be_turned_off(fen, cause):
    with pytest.raises(FenError, match=cause):
        Board(fen)
    board = Board(fen, validate=False)
    assert board.fen() == fen
    assert board.perft(2) == sum(len(board.after(move).legal_moves) for move in board.legal_moves)


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("4k3/8/8/8/4N3/8/8/K3R3 w - - 0 1", "Nf6"),
        ("5r2/R3P2k/8/8/8/8/8/K7 w - - 0 1", "exf8=N"),
        ("8/R2Pk3/8/8/8/8/8/K7 w - - 0 1", "d8=Q"),
        ("8/4k3/8/3pP3/8/8/8/K3R3 w - d6 0 1", "exd6"),
        ("8/8/4k3/3pP3/8/1B6/8/K3R3 w - d6 0 1", "exd6"),
        ("8/8/8/8/8/8/R3P2k/K7 w - - 0 1", "e4"),
        ("8/8/8/3k4/8/8/4P3/K7 w - - 0 1", "e4"),
    ],
)
def test_rare_checks_that_a_move_gives_are_read(fen, move):
    theirs = chess.Board(fen)
    theirs.push_san(move)
    board = Board(theirs.fen(en_passant="fen"))
    assert board.is_check() and len(board.checkers()) == len(theirs.checkers())


def test_chess960_is_detected_only_when_every_right_fits():
    assert Board("1r3kr1/8/8/8/8/8/8/1R3KR1 w KQkq - 0 1").chess960
    assert not Board("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1").chess960
    stale = Board("r4rk1/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    assert (stale.chess960, stale.fen().split()[2]) == (False, "KQ")
    with pytest.raises(FenError, match="chess960=True"):
        Board("1r3kr1/8/8/8/8/8/8/1R3KR1 w GBgb - 0 1", chess960=False)


@pytest.mark.parametrize(
    ("uci", "spellings"),
    [
        ("e1g1", "O-O 0-0 o-o OO O–O O-O+ 0-0! e1h1 E1G1 e1-g1"),
        ("e1c1", "O-O-O 0-0-0 ooo e1a1"),
        ("b7a8n", "bxa8=N bxa8N ba8n bxa8(N) bxa8/N b7xa8=♘ b7a8N b:a8N+!?"),
        ("e5d6", "exd6 ed6 exd6e.p. exd6ep exd6+e.p. e5xd6 xd6 Pxd6 ♙exd6"),
        ("b2c3", "bxc3 bc3 b×c3"),
        ("d2c3", "Bxc3 Bc3 ♗xc3 ♝c3 B:c3 Bd2-c3 Bdxc3 B2c3"),
        ("d2g5", "bg5 Bg5++ Bg5??"),
        ("b2b4", "b4 B4 b2-b4"),
        ("a1a8", "rxa8 Rxa8† Ra1a8"),
        ("0000", "-- Z0 0000"),
    ],
)
def test_spellings(uci, spellings):
    board = Board(CASTLES)
    assert {text: board.parse_san(text).uci() for text in spellings.split()} == dict.fromkeys(
        spellings.split(), uci
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "Sf3",
        "sf3",
        "Cf3",
        "Dd4",
        "dd4",
        "Кf3",
        "?f3",
        "f3x",
        "e4e",
        "e4 e5",
        "1.e4",
        "e9",
        "Bg1f3",
        "00",
        "\ud800",
        "e4" * 999,
    ],
)
def test_text_is_never_trimmed_into_another_move(text):
    board = Board()
    with pytest.raises(MoveError):
        board.push(text)
    assert not board.is_legal(text)
    assert board == Board()


def test_uci_is_only_uci():
    assert Board().parse_uci(" E2E4\n") == Move("e2", "e4")
    for text in ["e4", "Nf3", "e2e4qq", "e2e5"]:
        with pytest.raises(MoveError, match=r"e[245]|Nf3"):
            Board().push_uci(text)
