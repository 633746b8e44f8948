"""Whole games: annotations, writing and pickling."""

import copy
import io
import pickle
import random
import tempfile

import chess.pgn
import pytest
from pgn_support import one, read
from pieceworks import Board, Move, MoveError, PgnError, PieceworksError, PieceworksWarning, Rules
from pieceworks.pgn import Game, parse_games, read_games, write_games
from support import random_game, shared

ANNOTATED = (
    "{start} 1. e4!? $14 {one} {two} ({why not} 1. d4 d5 (1... f5 --) *) (1. c4) e5 ; late\n1-0"
)
FILES = [
    "annotated_linares2002",
    "annotated_informant_d00",
    "chesscom_daily",
    "tcec_s19_chess960",
    "chessbase_utf8_bom",
]


def test_annotations():
    game = one(ANNOTATED)
    assert (game.initial_comment, game.comments, game.nags) == (
        "start",
        ["one two", "late"],
        [[5, 14], []],
    )
    [first, second], [] = game.variations
    assert (first.initial_comment, second.moves) == ("why not", [Move("c2", "c4")])
    [inner] = first.variations[1]
    assert inner.moves == [Move("f7", "f5"), Move.null()]
    assert first.comments == ["", "*"]
    assert inner.board(0) == first.board(1)
    assert (game.result, game.headers, game.board(0), game.board().move_stack) == (
        "1-0",
        {},
        Board(),
        game.moves,
    )
    assert one(inner.pgn()).board() == inner.board()
    with pytest.raises(PieceworksError, match="from 0 to 2"):
        game.board(3)


def our_tree(line):
    notes = zip(line.moves, line.comments, line.nags, line.variations, strict=True)
    return [
        (str(move), text.split(), set(nags), [our_tree(v) for v in others])
        for move, text, nags, others in notes
    ]


def their_tree(node):
    line = []
    while node is not None:
        siblings = node.parent.variations
        others = [their_tree(other) for other in siblings[1:]] if siblings[0] is node else []
        line.append((node.uci(), " ".join(node.comments).split(), node.nags, others))
        node = node.next()
    return line


@pytest.mark.filterwarnings("ignore:1 minor fault")
@pytest.mark.parametrize("name", FILES)
def test_written_games_read_back_here_and_in_python_chess(name):
    for game in list(read_games(shared(f"pgn/{name}.pgn")))[:25]:
        text = game.pgn()
        assert one(text) == game == pickle.loads(pickle.dumps(game))
        assert one(text).pgn() == text
        theirs = chess.pgn.read_game(io.StringIO(text))
        assert (theirs.errors, theirs.end().board().fen()) == ([], game.board().fen())
        assert game.headers.items() <= dict(theirs.headers).items()
        clocks = [node.clock() and pytest.approx(node.clock()) for node in theirs.mainline()]
        # python-chess does not read TCEC's clocks.
        assert game.clocks == clocks or "tl=" in text


def test_trees_are_the_ones_python_chess_reads():
    path = shared("pgn/annotated_informant_d00.pgn")
    with path.open(encoding="latin-1") as file, pytest.warns(PieceworksWarning):
        for game in read_games(path):
            assert our_tree(game) == their_tree(chess.pgn.read_game(file).next())


def test_users_text_stays_text():
    rng = random.Random(0)
    bits = [
        '"',
        "\\",
        "]",
        "[",
        "{",
        "}",
        ";",
        "%",
        " ",
        "é",
        "1-0",
        "1. e4",
        '[Event "x"]',
        "(",
        "\x00",
    ]
    for _ in range(500):
        game = one("1. e4 e5 *")
        game.headers["Event"] = "".join(rng.choices(bits, k=5))
        texts = ["".join(rng.choices([*bits, "\n", "\n\n"], k=6)).strip() for _ in range(3)]
        for node, text in zip([game.root, *game.mainline()], texts, strict=True):
            node.comment = text
        assert list(parse_games(game.pgn() * 2, errors="raise")) == [game, game]
        assert len(list(chess.pgn.read_game(io.StringIO(game.pgn())).mainline())) == 2


def test_what_a_tag_cannot_hold():
    with pytest.warns(PieceworksWarning, match="line break"):
        assert (
            one(Game.from_board(Board(), {"White": 'a"]\n1. e4'}).pgn()).headers["White"]
            == 'a"] 1. e4'
        )
    with pytest.raises(PgnError, match="name of a tag"):
        Game.from_board(Board(), {'A "x"] [B': ""}).pgn()


@pytest.mark.parametrize(
    "start", [Board(), Board.from_chess960_pos(7), Board("4k3/8/8/8/8/8/4P3/4K3 b - - 3 9")]
)
def test_from_board(start):
    board = start.copy()
    list(random_game(board, random.Random(1), 80))
    game = Game.from_board(board, {"White": "A", "WhiteElo": 2000})
    again = one(game.pgn())
    assert again == game and again.headers["WhiteElo"] == "2000"
    assert (again.board(0), again.board(), again.moves) == (start, board, board.move_stack)


def test_from_board_knows_the_result_and_refuses_a_false_start():
    board = one("1. f3 e5 2. g4 Qh4#").board()
    assert Game.from_board(board).pgn().endswith("2. g4 Qh4# 0-1\n")
    with pytest.raises(PieceworksError, match="FEN tag"):
        Game.from_board(board, {"FEN": board.fen()})


def test_a_game_under_other_rules_is_never_read_back_as_chess():
    with pytest.raises(PgnError, match="unsupported variant"):
        one(Game.from_board(Board(rules=Rules(promotions="n"))).pgn())


def test_an_illegal_move_in_a_stored_game_is_not_written():
    game = pickle.loads(pickle.dumps(one("1. e4 e5 *")).replace(b"e7e5", b"e4e5"))
    with pytest.raises(MoveError):
        game.pgn()


@pytest.mark.parametrize(
    "text",
    ["Nf3 Nf6 Ng1 Ng8 " * 10_000, "1. e4 " + "(1. d4 " * 1000 + ")" * 1000],
    ids=["long", "deep"],
)
def test_long_and_deep_games_pickle_and_write(text):
    game = one(text)
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == one(game.pgn()) == game


def test_a_bad_game_pickles_with_its_error():
    with pytest.warns(PieceworksWarning):
        [game] = parse_games('[Variant "Atomic"]\n1. e4 *')
    twin = pickle.loads(pickle.dumps(game))
    assert twin.pgn() == game.text + "\n"
    with pytest.raises(PgnError, match="Atomic"):
        twin.board()


BAD = '[White "B"]\n[Result "1-0"]\n\n1. d4 d5 2. Ke3 Nf6 {precious} 3. c4 1-0'
GOOD = ['[Event "a"]\n\n1. e4 {a} *', "1. e4 *", "{a} 1. e4 *", "*", '[Black "b"]\n\n*']


@pytest.mark.parametrize(
    "text",
    [
        BAD,
        BAD.removesuffix(" 1-0"),
        BAD.replace("\n", "\r\n"),
        "1. e4 (1. Ke2) e5 {whole} 0-1",
        "1. e4 (1. d4 d5",
        "1. e4 e5 2. Ke3 ; to the end of the line",
        '[Variant "Crazyhouse"]\n\n{a} 1. e4 d5 2. exd5 Qxd5 3. @e4 1-0',
        '[FEN "8/8"]',
        "Some words between games",
    ],
)
def test_a_bad_game_is_written_as_its_source_had_it(text):
    [bad], _ = read(text)
    assert bad.pgn().startswith(text) and pickle.loads(pickle.dumps(bad)).pgn() == bad.pgn()
    for good in map(one, GOOD):
        [before, again, after], _ = read("\n".join(game.pgn() for game in [good, bad, good]))
        assert before == good == after
        assert (again.error.token, again.moves) == (bad.error.token, bad.moves)


@pytest.mark.parametrize(
    ("text", "edit", "reason"),
    [
        (BAD, lambda game: game.root.add("e4"), "moves or notes differ"),
        (BAD, lambda game: setattr(game, "initial_comment", "a"), "moves or notes differ"),
        (BAD, lambda game: game.headers.update(White="C"), "headers differ"),
        (BAD, lambda game: setattr(game, "text", None), "no source text"),
        ("1. e4 {never closed", str, "run into"),
        ('[White "B"]\n[Black "cut', str, "run into"),
        ("a) would close a variation that the game before left open", str, "run into"),
        (b"1. e4 {\xff} *", str, "read back as good"),
    ],
)
def test_a_bad_game_that_its_text_cannot_give_is_refused(text, edit, reason):
    [game], _ = read(text, encoding="utf-8")
    edit(game)
    for same in (game, copy.deepcopy(game)):
        with pytest.raises(PgnError, match=f"{reason}.*game.error = None"):
            same.pgn()
    assert str(game.error) in str(game) and read(str(game))[0][0].error is not None
    assert "with an error" in repr(game) and "<svg" in game._repr_svg_()
    game.error = None
    assert one(game.pgn()) == game


@pytest.mark.parametrize("control", ["\x1b", "\x07", "\x9b", "\x7f", "\u202e"])
def test_no_control_character_reaches_a_terminal(control):
    texts = [
        '[White "a@"] 1. e4 {b@} *',
        '[White "a@"] 1. e4 {b@} Ke3@ *',
        '[Variant "a@"] *',
        '[FEN "8/@ w"] *',
    ]
    for text in texts:
        [game], warnings = read(text.replace("@", control))
        shown = [repr(game), str(game), str(game.error), repr(game.headers), *game.notices]
        assert control not in "".join(shown + warnings)
    with pytest.warns(PieceworksWarning, match="written as A_B"):
        assert control not in str(Game({f"A{control}B": "a"}))
    for refused in (Game().root.add, Game().root.add_line, lambda text: Game({"FEN": text})):
        with pytest.raises(PieceworksError) as caught:
            refused(f"e{control}x")
        assert control not in str(caught.value)
    assert repr(Game({"White": "a\nb"})) == r"<Game a\nb – ?, *, 0 plies>"


@pytest.mark.parametrize("name", ["games.pgn", "games.pgn.gz", "games.pgn.bz2"])
def test_write_games_may_replace_its_own_source(tmp_path, name):
    games, path = [one(ANNOTATED), one('[White "Réti"] 1. Nf3'), one("e4")], tmp_path / name
    assert write_games(path, games) == 3
    write_games(path, read_games(path), overwrite=True)
    with pytest.raises(TypeError):
        write_games(path, [games[0], None], overwrite=True)
    assert (list(read_games(path)), list(tmp_path.iterdir())) == (games, [path])


@pytest.mark.parametrize("mode", ["w+", "wb+"])
def test_write_games_to_a_wrapped_file(mode):
    with tempfile.NamedTemporaryFile(mode) as file:
        assert write_games(file, game := Game()) == 1
        file.seek(0)
        assert list(read_games(file)) == [game]


def test_a_game_that_ends_in_mid_line_keeps_the_moves_after_a_comment_that_holds_a_game():
    text = '[Event "a"] 1. d4 {as in\n1. e4 {sic} d5 {even} 2. c4 *[Event "b"] 1. Nf3'
    with pytest.warns(match="may be missing"):
        game, _ = parse_games(text)
    assert [node.san for node in game.mainline()] == ["d4", "d5", "c4"]
    assert game.comments[1] == "even"
