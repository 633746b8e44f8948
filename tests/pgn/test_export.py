"""What is written meets the export format, and other programs read it."""

import datetime
import io
import os
import random
import shutil
import subprocess

import chess.pgn
import pytest
from pgn_support import one, read, warned_by
from pieceworks import Board, PieceworksError, Rules
from pieceworks.pgn import Game, write_games
from support import shared, unavailable

FEN = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 9"
BITS = ["{", "}", ";", "%", " ", "  ", "\n", "\n\n", "é", "1-0", "1. e4", '[Event "x"]', '[A "']
BITS += ['"]', "[%chr 125]", "[%clk 0:01:00]", "(", "\x00", "\x1a", "a long word or two", "Nf3 "]


def odd_games(count):
    rng = random.Random(2)
    for _ in range(count):
        game = one('[Event "a"]\n1. e4 (1. d4) e5 *')
        texts = ["".join(rng.choices(BITS, k=rng.choice([3, 8, 40]))).strip() for _ in range(4)]
        nodes = [game.root, game.variations[0][0].root, *game.mainline()]
        for node, text in zip(nodes, texts, strict=True):
            node.comment = text
        yield game


def test_any_comment_reads_back_with_no_fault():
    for game in odd_games(2000):
        assert read(game.pgn() * 2) == ([game, game], [])
        theirs = chess.pgn.read_game(io.StringIO(game.pgn()))
        assert (theirs.errors, len(list(theirs.mainline()))) == ([], 2)


def test_pgn_extract_loads_what_is_written(tmp_path):
    program = shutil.which("pgn-extract", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if program is None:
        unavailable("there is no pgn-extract on PATH (on Debian: apt-get install pgn-extract)")
    games = [*odd_games(300), Game(board=Board(FEN)), Game({"Time Control": 5, "Réf": "x"})]
    games += read(shared("pgn/annotated_linares2002.pgn"))[0][:20]
    warned_by(lambda: write_games(tmp_path / "a.pgn", games))
    done = subprocess.run(
        [program, "-s", "-C", tmp_path / "a.pgn"], capture_output=True, check=True
    )
    assert done.stderr == b""
    assert [game.moves for game in read(done.stdout)[0]] == [game.moves for game in games]


def test_long_comments_are_wrapped_and_read_back_the_same():
    game = one("1. e4 e5 *")
    e4 = game.root.children[0]
    e4.comment = "word " * 100 + "[%clk 0:03:00] " * 9 + "two  spaces\nand a second line"
    text = game.pgn()
    assert max(map(len, text.splitlines())) < 80 and one(text) == game
    theirs = chess.pgn.read_game(io.StringIO(text)).next()
    assert (" ".join(theirs.comments), theirs.clock()) == (game.comments[0], 180)


def test_values_of_tags():
    moment = datetime.datetime(2024, 5, 1, 18, 30)
    game = Game({"Date": moment.date(), "UTCTime": moment, "Result": None, "Round": None})
    game.headers["EventDate"] = moment
    found = one(game.pgn()).headers
    names = ["Date", "EventDate", "UTCTime", "Result", "Round"]
    assert [found[name] for name in names] == ["2024.05.01", "2024.05.01", "18:30:00", "*", "?"]


@pytest.mark.parametrize(
    ("tag", "ending", "written", "warns"),
    [("?", "", "*", 0), ("½-½", "", "1/2-1/2", 0), ("*", "1-0", "1-0", 0), ("0-0", "0-0", "*", 1)],
)
def test_the_result_tag_agrees_with_the_movetext(tag, ending, written, warns):
    [game], _ = read(f'[Result "{tag}"] 1. e4 {ending}')
    text, warned = warned_by(game.pgn)
    assert (text, len(warned)) == (f'[Result "{written}"]\n\n1. e4 {written}\n', warns)


def test_setup_stands_beside_fen():
    assert one(f'[FEN "{FEN}"] *').pgn() == f'[SetUp "1"]\n[FEN "{FEN}"]\n\n*\n'
    game = one(f'[Variant "From Position"] [FEN "{FEN}"] 9... Kd7 *')
    del game.headers["FEN"]
    assert one(game.pgn()).board() == game.board()


def test_names_and_nags_that_others_cannot_read():
    [game], _ = read('[Time Control "300"]\n[Time_Control "1"]\n[Réf "x"]\n\n1. e4 $1 $256 *')
    text, warned = warned_by(game.pgn)
    assert len(warned) == 3 and one(text).nags == [[1]]
    theirs = chess.pgn.read_game(io.StringIO(text)).headers
    assert [theirs[name] for name in ("Time_Control_", "Time_Control", "Ru00E9f")] == [
        "300",
        "1",
        "x",
    ]
    with pytest.raises(PieceworksError, match="NAG"):
        game.root.children[0].nags.append(-1)


@pytest.mark.parametrize(
    ("board", "tags"),
    [
        (Board(rules=Rules(promotions="n")), {"Variant": "Standard"}),
        (Board.from_chess960_pos(518), {"variant": "Standard", "Variant": "Standard"}),
        (Board(), {"Variant": "Chess960"}),
        (Board(), {"FEN": FEN}),
        (Board(FEN), {"FEN": "8/8"}),
    ],
)
def test_tags_that_would_make_it_another_game_are_refused(board, tags):
    board = board.after(board.legal_moves[0])
    with pytest.raises(PieceworksError, match="read back as another"):
        Game.from_board(board, tags)
    (game := Game.from_board(board)).headers.update(tags)
    with pytest.raises(PieceworksError, match="read back as another"):
        game.pgn()
