"""Editing a game through its nodes and its lists, which always agree."""

import copy
import gc
import io
import json
import pickle
import random
import weakref

import chess.pgn
import pytest
from limits_support import is_linear
from pgn_support import one, read, ucis
from pieceworks import Board, LimitError, Move, MoveError, PgnError, PieceworksError
from pieceworks.pgn import Eval, Game, Node, scan_games
from support import shared

FEN = "4k3/8/8/8/8/8/4P3/4K3 b - - 3 9"
LISTS = ("moves", "comments", "nags", "variations", "clocks", "evals")


def movetext(game):
    return " ".join(game.pgn().rpartition("\n\n")[2].split())


def sans(nodes):
    return " ".join(node.san for node in nodes)


def test_building_a_game():
    game = Game({"White": "Ann"})
    e4 = game.root.add("e4")
    last = e4.add_line("1... e5 2. Nf3! {develops} (2. f4)")
    sicilian = game.root.add_line([Move("e2", "e4"), "c5"])
    last.clock, last.eval, game.root.comment = 59.5, Eval(-17, None), "start"
    assert movetext(game) == (
        "{ start } 1. e4 e5 ( 1... c5 ) 2. Nf3 $1 { develops [%clk 0:00:59.5] [%eval -0.17] } "
        "( 2. f4 ) *"
    )
    assert (game.headers["White"], game.headers["Date"], game.id, game.text) == (
        "Ann",
        "????.??.??",
        None,
        None,
    )
    assert (sans(game.mainline()), sans(game.walk())) == ("e4 e5 Nf3", "e4 e5 c5 Nf3 f4")
    assert sicilian.parent is e4 is game.root.add("e2e4") and e4.parent is game.root
    assert (sicilian.ply, sicilian.move, sicilian.board().move_stack[0]) == (
        2,
        Move("c7", "c5"),
        e4.move,
    )
    root = game.root
    assert (root.move, root.san, root.ply, root.parent, root.nags, root.clock) == (
        None,
        None,
        0,
        None,
        [],
        None,
    )
    assert repr(last) == "<Node Nf3, ply 3>"


def test_a_refusal_changes_nothing():
    game = one("1. e4 {a} e5 *")
    [e4, _], before = game.mainline(), game.pgn()
    for error, edit in [
        (MoveError, lambda: e4.add("e4")),
        (MoveError, lambda: e4.add_line(["c5", "Nf3", "Nf3"])),
        (MoveError, lambda: e4.add_line("c5 {new} 2. Nf3 Nf3")),
        (PgnError, lambda: e4.add_line("c5 (1... Ke7)")),
        (PgnError, lambda: e4.add_line("c5 1-0 1. d4")),
        (TypeError, lambda: e4.add(3)),
        (TypeError, lambda: setattr(e4, "comment", 3)),
        (TypeError, lambda: setattr(e4, "nags", "!")),
        (TypeError, lambda: setattr(e4, "eval", 0.3)),
        (TypeError, lambda: game.comments.__setitem__(slice(None), ["b", 3])),
        (TypeError, lambda: game.variations[0].append("d4")),
        (TypeError, Node),
        (PieceworksError, lambda: setattr(e4, "clock", float("nan"))),
        (PieceworksError, lambda: setattr(e4, "eval", Eval(1, 1))),
        (PieceworksError, lambda: game.root.nags.append(1)),
        (PieceworksError, lambda: setattr(game.root, "clock", 1)),
        (PieceworksError, game.root.remove),
        (PieceworksError, lambda: game.comments.append("b")),
        (PieceworksError, lambda: game.comments.insert(0, "b")),
        (PieceworksError, lambda: game.comments.pop(0)),
        (PieceworksError, lambda: game.merge(Game(board=Board(FEN)))),
        (PieceworksError, lambda: game.variations[0].append(Game(board=Board(FEN)))),
    ]:
        with pytest.raises(error):
            edit()
        assert (game.pgn(), game.comments, game.variations) == (before, ["a", ""], [[], []])


def test_a_note_never_passes_to_another_move():
    game = one("1. e4 e5 2. Nf3! {wins a pawn} (2. f4) *")
    comments = game.comments
    del game.moves[-1]
    game.moves.append(Move("d2", "d4"))
    assert (movetext(game), comments, game.nags) == ("1. e4 e5 2. d4 *", [""] * 3, [[]] * 3)
    game = one("1. e4 {a} (1. c4) e5 {b} *")
    game.moves[0] = "d4"
    assert movetext(game) == "1. d4 ( 1. c4 ) 1... e5 { b } *"
    game.moves = game.moves[:1]
    assert (game.comments, game.clocks) == ([""], [None])


def test_clocks_and_evals_are_the_comments():
    game = one("1. e4 {[%eval 0.3,20] good [%clk 0:03:00]} e5 *")
    clocks, evals = game.clocks, game.evals
    clocks[0], evals[1] = 59.0, Eval(None, -3)
    assert game.comments == ["[%eval 0.3,20] good [%clk 0:00:59]", "[%eval #-3]"]
    evals[0], game.comments[1] = None, "[%clk 1:00:00]"
    assert (game.comments[0], clocks, evals) == ("good [%clk 0:00:59]", [59, 3600], [None, None])
    assert one(game.pgn()) == game


def test_programs_that_keep_the_lists_in_step_themselves():
    game = one("1. e4 {a} e5 {b} *")
    for move, comment in [("g1f3", "c"), ("b8c6", "d")]:
        game.moves.append(Move.from_uci(move))
        game.comments.append(comment), game.nags.append([1]), game.variations.append([])
    assert (game.comments, game.nags) == (["a", "b", "c", "d"], [[], [], [1], [1]])
    game.moves.pop(), game.comments.pop(), game.nags.pop()
    assert (game.comments, game.nags) == (["a", "b", "c"], [[], [], [1]])
    game.comments, game.moves = game.comments[:2], game.moves[:2]
    assert movetext(game) == "1. e4 { a } 1... e5 { b } *"


def test_the_lists_are_lists():
    game = one("1. e4! {a} e5 {b} *")
    assert all(isinstance(getattr(game, name), list) for name in LISTS)
    assert json.dumps([game.comments, game.nags]) == '[["a", "b"], [[1], []]]'
    for twin in (
        copy.copy(game.nags),
        copy.deepcopy(game.nags),
        pickle.loads(pickle.dumps(game.nags)),
    ):
        twin.pop(0)
    game.nags[0], game.nags[1] = game.nags[1], game.nags[0]
    game.nags[1] += [3]
    game.nags[1].sort(reverse=True)
    game.comments.reverse()
    assert movetext(game) == "1. e4 { b } 1... e5 $3 $1 { a } *"
    reference = weakref.ref(game)
    gc.disable()
    del game
    gc.enable()
    assert reference() is None


def test_variations_move_in_and_out_as_games():
    game = one("1. e4 e5 (1... c5 (1... c6)) 2. Nf3 *")
    french = Game.from_board(Board().after("e4").after("e6"))
    own = Game(board=game.board(1))
    game.variations[1] += [french, own]
    own.root.add("d5").comment = "still live"
    sicilian = game.variations[1].pop(0)
    sicilian.moves.append("Nf3")
    assert movetext(game) == "1. e4 e5 ( 1... e6 ) ( 1... d5 { still live } ) 2. Nf3 *"
    assert (ucis(french), movetext(sicilian)) == ("e2e4 e7e6", "1... c5 ( 1... c6 ) 2. Nf3 *")
    game.variations[1].reverse()
    assert game.variations[1][0] is own and sans(own.root.children) == "d5"
    game.variations[0].append(game)
    assert one(game.pgn()) == game and len(game.variations[0][0].variations[1]) == 2


def test_promoting_and_removing():
    game = one("1. e4 {main} ({why not} 1. d4 d5 (1... f5)) (1. c4 (1. g3)) e5 *")
    e4, d4, c4, g3 = game.root.children
    e5, moves = e4.children[0], game.moves
    d4.promote()
    assert (
        movetext(game)
        == "1. d4 { why not } ( 1. e4 { main } 1... e5 ) ( 1. c4 ) ( 1. g3 ) 1... d5 ( 1... f5 ) *"
    )
    d4.remove(), c4.remove()
    assert (game.root.children, moves) == ([e4, g3], [e4.move, e5.move])
    del moves[0:]
    for node in (d4, e5, g3):
        for use in (
            lambda n: n.move,
            lambda n: n.children,
            Node.board,
            Node.promote,
            lambda n: n.add("a3"),
        ):
            with pytest.raises(PieceworksError, match="removed"):
                use(node)
        assert "removed" in repr(node)


def test_merging():
    game, other = one("1. e4 {a} e5 *"), one("{b} 1. e4! {c} ({d} 1. d4) c5 (1... e5 2. Nf3) *")
    for _ in range(2):
        game.merge(other), game.merge(game)
        assert (
            movetext(game) == "{ b } 1. e4 $1 { a c } ( { d } 1. d4 ) 1... e5 ( 1... c5 ) 2. Nf3 *"
        )


def test_a_game_without_moves_starts_where_its_tags_say():
    game = Game()
    root, game.headers["FEN"] = game.root, FEN
    root.add("Kd7")
    for same in (game, Game({"FEN": FEN}), Game(board=Board(FEN))):
        assert one(same.pgn()).board(0) == Board(FEN)
    assert Game(board=Board().after("e4")).moves == []
    with pytest.raises(PieceworksError, match="8/8"):
        Game({"FEN": "8/8"})


def test_id_and_text():
    path = shared("pgn/chesscom_daily.pgn")
    games, _ = read([path, path])
    assert [game.id for game in games] == scan_games([path, path]).to_arrow()["game"].to_pylist()
    text = path.read_bytes().decode()
    assert "".join("".join(game.text for game in games).split()) == "".join(text.split()) * 2
    games[1].comments[0] = "edited"
    assert games[1].text in text and copy.copy(games[1]).text == games[1].text


def test_a_node_pickles_with_its_game():
    game = one("1. e4 (1. d4 d5 (1... f5 {Dutch})) *")
    twin, node = pickle.loads(pickle.dumps((game, list(game.walk())[-1])))
    assert (twin, node.comment) == (game, "Dutch") and node is list(twin.walk())[-1]


def as_tree(node, notes):
    children = node.children if isinstance(node, Node) else node.variations
    return [(str(child.move), *notes(child), as_tree(child, notes)) for child in children]


def ours(node):
    return node.comment.split(), set(node.nags), node.clock


def theirs(node):
    return " ".join(node.comments).split(), node.nags, node.clock()


def random_edit(rng, game, twin):
    node, other = game.root, twin
    while node.children and rng.random() < 0.8:
        index = rng.randrange(len(node.children))
        node, other = node.children[index], other.variations[index]
    main, word = list(twin.mainline()), f"w{rng.randrange(100)}"
    move = rng.choice(sorted(map(str, other.board().legal_moves))[:4] or [None])
    ply = rng.randrange(len(main)) if main else None
    match rng.randrange(14):
        case 0 if other.parent:
            node.promote(), other.parent.promote_to_main(other)
        case 1 if other.parent and rng.random() < 0.5:
            node.remove(), other.parent.remove_variation(other)
        case 2 if other.parent:
            node.comment, other.comments = word, [word]
        case 3 if other.parent:
            node.nags.append(ply or 1), other.nags.add(ply or 1)
        case 4 if main:
            game.comments[ply], main[ply].comments = word, [word]
        case 5 if main:
            game.nags[ply], main[ply].nags = [3], {3}
        case 6 if main and not main[ply].comments:
            game.clocks[ply] = 61.5
            main[ply].set_clock(61.5)
        case 7 if main and rng.random() < 0.3:
            game.moves.pop(), main[-1].parent.variations.clear()
        case 8 if moves := sorted(map(str, twin.end().board().legal_moves)):
            game.moves.append(Move.from_uci(moves[0]))
            twin.end().add_variation(chess.Move.from_uci(moves[0]))
        case 9 if main and game.variations[ply]:
            del game.variations[ply][-1], main[ply].parent.variations[-1]
        case _ if move:
            node.add(move)
            if not other.has_variation(chess.Move.from_uci(move)):
                other.add_variation(chess.Move.from_uci(move))


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_agree_with_python_chess(seed):
    rng, game, twin = random.Random(seed), Game(), chess.pgn.Game()
    held = {name: getattr(game, name) for name in LISTS[: seed % 7]}
    for step in range(150):
        random_edit(rng, game, twin)
        expected = as_tree(twin, theirs)
        assert as_tree(game.root, ours) == expected
        again = one(game.pgn())
        assert again == game
        assert held == {name: getattr(again, name) for name in held}
        if step % 10 == 0:
            assert as_tree(chess.pgn.read_game(io.StringIO(game.pgn())), theirs) == expected


def one_long_line(game, size):
    node = game.root
    for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * (size // 4):
        node = node.add(move)


def bushy(game, size):
    nodes = [game.root]
    for node in nodes:
        nodes += map(node.add, node.board().legal_moves[:3] if len(nodes) < size else ())


@pytest.mark.parametrize("build", [one_long_line, bushy])
def test_a_repertoire_takes_linear_time(build):
    def work(size):
        game = Game()
        assert game.moves == game.comments == game.variations == []
        build(game, size)
        assert sum(node.board().turn for node in game.walk()) > size / 5
        assert all(game.board(ply) for ply in range(len(game.moves)))
        assert pickle.loads(pickle.dumps(game)) == game == one(game.pgn())

    assert is_linear(work, 3000)


def test_the_deepest_tree():
    node = (game := Game()).root.add("e4")
    for turn in range(1001):
        last, (main, side) = (
            node,
            [("a6", "Nf6"), ("a3", "Nf3"), ("a6", "Ng8"), ("a3", "Ng1")][turn % 4],
        )
        last.add(main)
        if turn < 1000:
            node = last.add(side)
    with pytest.raises(LimitError, match="1000"):
        last.add(side)
    assert node.ply == 1001 and pickle.loads(pickle.dumps(game)) == game == one(game.pgn())
