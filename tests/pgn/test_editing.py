"""Editing a game through its nodes, and reading it through its lists."""

import copy
import gc
import io
import json
import operator
import pickle
import random
import weakref

import chess.pgn
import pytest
from pgn_support import one, read, ucis
from pieceworks import Board, Color, Move, MoveError, PgnError, PieceworksError
from pieceworks.pgn import Eval, Game, Node, scan_games
from support import GOLDEN, python, shared, unpickle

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
        (TypeError, lambda: e4.nags.append("!")),
        (MoveError, lambda: e4.add_line(e4)),
        (MoveError, lambda: e4.add_line(one("d4 d5 e4").root.children[0].children[0])),
        (TypeError, Node),
        (PieceworksError, lambda: setattr(e4, "clock", float("nan"))),
        (PieceworksError, lambda: setattr(e4, "eval", Eval(1, 1))),
        (PieceworksError, lambda: game.root.nags.append(1)),
        (PieceworksError, lambda: setattr(game.root, "clock", 1)),
        (PieceworksError, game.root.remove),
        (PieceworksError, lambda: game.merge(Game(board=Board(FEN)))),
        (PieceworksError, lambda: e4.add_line(game.root)),
    ]:
        with pytest.raises(error):
            edit()
        assert (game.pgn(), game.comments, game.variations) == (before, ["a", ""], [[], []])


EDITS = [
    lambda items: operator.setitem(items, 0, items[0]),
    lambda items: operator.setitem(items, slice(None), []),
    lambda items: operator.delitem(items, 0),
    lambda items: operator.iadd(items, items[:1]),
    lambda items: operator.imul(items, 2),
    lambda items: items.append(items[0]),
    lambda items: items.extend(items[:1]),
    lambda items: items.insert(0, items[0]),
    lambda items: items.remove(items[0]),
    lambda items: items.sort(key=str),
    lambda items: items.pop(),
    lambda items: items.clear(),
    lambda items: items.reverse(),
]


@pytest.mark.parametrize(
    ("name", "call"),
    list(zip(LISTS, ["add", "comment", "nags", "add_line", "clock", "eval"], strict=True)),
)
def test_an_edit_of_a_list_names_the_node_call(name, call):
    text = "1. e4! {[%clk 0:01:00] [%eval 0.1]} (1. d4) e5 *"
    game = one(text)
    items = getattr(game, name)
    for edit in EDITS:
        for target in [items, items[0]] if isinstance(items[0], list) else [items]:
            with pytest.raises(PieceworksError, match=rf"game\.{name} .* node\.{call}\b"):
                edit(target)
    with pytest.raises(TypeError, match=rf"node\.{call}\b"):
        setattr(game, name, items)
    assert game == one(text) and items == getattr(one(text), name)


@pytest.mark.parametrize("edit", EDITS)
def test_the_nags_of_a_node_are_edited_as_a_list(edit):
    game, expected = one("1. e4 $3 *"), [3, 1]
    held = game.root.children[0].nags
    game.root.children[0].nags.append(1)
    assert edit(held) == edit(expected)
    assert [held] == game.nags == [expected]


def test_clocks_and_evals_are_the_comments():
    game = one("1. e4 {[%eval 0.3,20] good [%clk 0:03:00]} e5 *")
    e4, e5 = game.mainline()
    e4.clock, e5.eval = 59.0, Eval(None, -3)
    assert game.comments == ["[%eval 0.3,20] good [%clk 0:00:59]", "[%eval #-3]"]
    e4.eval, e5.comment = None, "[%clk 1:00:00]"
    assert (e4.comment, game.clocks, game.evals) == ("good [%clk 0:00:59]", [59, 3600], [None] * 2)
    assert one(game.pgn()) == game


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("1. f3 e5 2. g4 Qh4#", Color.BLACK),
        ("1. e4 f6 2. d4 g5 3. Qh5#", Color.WHITE),
        ('[Variant "Antichess"] [FEN "8/8/8/8/8/8/1p6/K7 w - - 0 1"] 1. Kxb2', Color.BLACK),
    ],
)
def test_a_mate_in_0_says_who_won(text, winner):
    game = one(f"{text} {{[%eval #0]}} *", rules="all")
    *_, last = game.mainline()
    assert (last.eval, last.eval.winner, game.evals[-1].winner) == (Eval(None, 0), winner, winner)


def test_the_lists_are_lists():
    game = one("1. e4! {a} e5 {b} *")
    assert all(isinstance(getattr(game, name), list) for name in LISTS)
    assert json.dumps([game.comments, game.nags]) == '[["a", "b"], [[1], []]]'
    for twin in (
        game.nags[:],
        game.nags.copy(),
        copy.copy(game.nags),
        copy.deepcopy(game.nags),
        pickle.loads(pickle.dumps(game.nags)),
    ):
        assert twin.pop(0) == [1]
    reference = weakref.ref(game)
    gc.disable()
    del game
    gc.enable()
    assert reference() is None


def test_a_move_is_replaced_and_the_rest_keeps_its_notes():
    game = one("1. e4 {a} (1. c4) e5! {b} (1... d5) 2. Nf3 {c} (2. g3) *")
    old = game.root.children[0]
    new = game.root.add("d4")
    for child in old.children:
        new.add_line(child)
    new.promote()
    old.remove()
    assert movetext(game) == "1. d4 ( 1. c4 ) 1... e5 $1 { b } ( 1... d5 ) 2. Nf3 { c } ( 2. g3 ) *"


def test_a_game_is_added_as_a_variation():
    game = one("1. e4 e5 2. Nf3 *")
    e4 = game.root.children[0]
    own = Game(board=e4.board())
    own.root.add_line("d5 {Scandinavian} (1... c6)")
    french = one("1. e4 e6 2. d4 *")
    assert e4.add_line(own.root).san == "d5"
    assert e4.add_line(french.root.add_line("e4 e6")).san == "d4"
    assert movetext(game) == (
        "1. e4 e5 ( 1... d5 { Scandinavian } ) ( 1... c6 ) ( 1... e6 2. d4 ) 2. Nf3 *"
    )


def test_a_variation_is_edited_through_its_own_nodes():
    game = one("1. e4 e5 (1... c5 (1... c6)) 2. Nf3 *")
    [sicilian] = game.variations[1]
    c5, c6 = sicilian.root.children
    assert (c5.ply, c6.parent, ucis(sicilian)) == (1, sicilian.root, "c7c5")
    c6.add("d4")
    c6.promote()
    sicilian.initial_comment = "or"
    assert movetext(game) == "1. e4 e5 ( { or } 1... c6 ( 1... c5 ) 2. d4 ) 2. Nf3 *"
    assert game.variations[1][0] is sicilian and ucis(sicilian) == "c7c6 d2d4"
    assert sicilian.board().move_stack == sicilian.moves
    game.root.children[0].remove()
    with pytest.raises(PieceworksError, match="removed"):
        sicilian.pgn()
    assert "removed" in repr(sicilian)


def test_promoting_and_removing():
    game = one("1. e4 {main} ({why not} 1. d4 d5 (1... f5)) (1. c4 (1. g3)) e5 *")
    e4, d4, c4, g3 = game.root.children
    [e5] = e4.children
    d4.promote()
    assert (
        movetext(game)
        == "1. d4 { why not } ( 1. e4 { main } 1... e5 ) ( 1. c4 ) ( 1. g3 ) 1... d5 ( 1... f5 ) *"
    )
    d4.remove(), c4.remove()
    assert (game.root.children, game.moves) == ([e4, g3], [e4.move, e5.move])
    g3.remove(), e4.remove()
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


@pytest.mark.parametrize(
    ("comments", "merged"),
    [
        (["not recommended", "recommended"], "not recommended recommended"),
        (["good", "good for Black", "good", "good  for\nBlack"], "good good for Black"),
        (
            ["[%clk 0:10:00]", "[%eval 0.1] [%clk 0:02:00]", "[%eval #3]"],
            "[%clk 0:10:00] [%eval 0.1]",
        ),
        (["a [%emt 0:00:01]", "[%emt 0:00:02] a", "b [%emt 0:00:03] c"], "a [%emt 0:00:01] b c"),
        (["a [%csl Ge4]", "a [%csl Rd4]", "[%csl Ge4]"], "a [%csl Ge4] [%csl Rd4]"),
        (["see [1].", "see [2], [%x", "see [1]."], "see [1]. see [2], [%x"),
    ],
)
def test_a_merge_keeps_each_remark_and_one_clock(comments, merged):
    whole = Game()
    for comment in comments * 2:
        whole.merge(one(f"1. e4 {{{comment}}} *"))
    assert whole.comments == [merged]
    whole.root.children[0].comment = "new"
    whole.merge(one(f"1. e4 {{{comments[0]}}} *"))
    assert whole.comments == [f"new {comments[0]}"]


def test_a_merge_names_other_rules():
    with pytest.raises(PieceworksError, match=r"other rules.*atomic"):
        Game().merge(one('[Variant "Atomic"] 1. e4 *', rules="all"))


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
    games[1].root.children[0].comment = "edited"
    assert games[1].text in text and copy.copy(games[1]).text == games[1].text


def test_a_node_pickles_with_its_game():
    game = one("1. e4 (1. d4 d5 (1... f5 {Dutch})) *")
    twin, node = pickle.loads(pickle.dumps((game, list(game.walk())[-1])))
    assert (twin, node.comment) == (game, "Dutch") and node is list(twin.walk())[-1]


def test_a_stored_node_of_the_second_format():
    game, node = unpickle((GOLDEN / "node_v2.txt").read_text())
    assert (node.san, node.comment, node.parent.parent) == ("f5", "Dutch", game.root)


@pytest.mark.parametrize("first", ["pgn._game", "pgn._eval", "engine", "polyglot"])
def test_pickles_have_public_names_whatever_is_imported_first(first):
    script = f"""
import pickle, pieceworks.{first}
from pieceworks.pgn._game import Game
node = Game().root.add_line("e4! {{[%eval #0]}}")
print(pickle.dumps([node, node.eval, node.nags, node._game.evals], 0))
"""
    stored = python("-c", script).stdout
    assert "pieceworks.pgn" in stored and "pgn._" not in stored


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
    word = f"w{rng.randrange(100)}"
    move = rng.choice(sorted(map(str, other.board().legal_moves))[:4] or [None])
    nag = rng.randrange(1, 20)
    match rng.randrange(10):
        case 0 if other.parent:
            node.promote(), other.parent.promote_to_main(other)
        case 1 if other.parent and rng.random() < 0.5:
            node.remove(), other.parent.remove_variation(other)
        case 2 if other.parent:
            node.comment, other.comments = word, [word]
        case 3 if other.parent:
            node.nags.append(nag), other.nags.add(nag)
        case 4 if other.parent and not other.comments:
            node.clock = 61.5
            other.set_clock(61.5)
        case _ if move:
            node.add(move)
            if not other.has_variation(chess.Move.from_uci(move)):
                other.add_variation(chess.Move.from_uci(move))


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_agree_with_python_chess(seed):
    rng, game, twin = random.Random(seed), Game(), chess.pgn.Game()
    for step in range(150):
        random_edit(rng, game, twin)
        expected = as_tree(twin, theirs)
        assert as_tree(game.root, ours) == expected
        again = one(game.pgn())
        assert again == game
        assert all(getattr(game, name) == getattr(again, name) for name in LISTS[: seed % 7])
        assert game.board().fen() == twin.end().board().fen()
        if step % 10 == 0:
            assert as_tree(chess.pgn.read_game(io.StringIO(game.pgn())), theirs) == expected


@pytest.mark.parametrize("command", ["clk", "eval"])
@pytest.mark.parametrize("rest", [" 1 is lost [%emt 0:00:03]", ""])
def test_a_command_that_is_never_closed_is_left_alone(command, rest):
    node = Game().root.add("e4")
    node.comment = f"[%{command}{rest}"
    node.clock, node.eval = 61, Eval(25, None)
    assert (node.clock, node.eval) == (61, Eval(25, None))
    assert node.comment.count(f"[%{command}") == 2 and rest in node.comment


def test_taking_a_command_away_uncovers_no_engines_remark():
    node = Game().root.add("e4")
    node.comment = "[%eval 0.5] +0.31/18 2.1s"
    node.eval = None
    assert (node.eval, node.comment) == (None, "2.1s")
