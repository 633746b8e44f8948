"""GameWidget as an analysis board: its edits, their undoing, and its engine."""

import functools
import random
from itertools import islice

import pytest
from engine_support import commands, eventually, have_ended, installed, process_ids, scripted
from pieceworks import Board, PieceworksError, view
from pieceworks.engine import Engine
from pieceworks.pgn import Game, parse_games, read_games
from support import shared

pytestmark = pytest.mark.usefixtures("send")

# A variation that repeats its move, one with an opening comment, and one written within another.
AWKWARD = "1. e4 (1. e4 c6) e5 {a} ({Or} 1... c5 $1 (1... e6 2. d4) 2. Nf3 (2. c3 d5)) 2. Nf3 1-0"


def game(text):
    (parsed,) = parse_games(text)
    return parsed


def movetext(tree):
    return " ".join(tree.pgn().rpartition("\n\n")[2].split())


def test_a_move_on_the_board_becomes_a_variation(send):
    widget = view.GameWidget(tree := game("1. e4 e5 2. Nf3 *"), ply=1)
    twin = view.GameWidget(tree)
    assert not send(widget, "drag", source="e7", target="e5")["undoable"]  # it was there already
    send(widget, "click", place="f2")
    send(widget, "click", place="f4")
    assert send(widget, "type", text="Ke6")["refused"]
    assert send(widget, "type", text="exf4")["status"] == "Variation: 2… exf4"
    assert movetext(tree) == "1. e4 e5 2. Nf3 ( 2. f4 exf4 ) *"
    assert twin._score == widget._score
    send(widget, "promote_line")
    assert (movetext(tree), widget.ply) == ("1. e4 e5 2. f4 ( 2. Nf3 ) 2... exf4 *", 4)
    send(widget, "back")
    send(widget, "delete")
    assert (movetext(tree), widget.node.san) == ("1. e4 e5 2. Nf3 *", "e5")


def test_analysis_past_the_end_leaves_a_finished_game_as_it_was_played(send):
    widget = view.GameWidget(tree := game("1. f3 e5 2. g4 1-0"), ply=3)
    send(widget, "type", text="Qh4")
    widget.ply = 3
    send(widget, "line", moves=["d7d5", "a2a3"], position=widget._view["position"])
    assert movetext(tree) == "1. f3 e5 2. g4 ( 2. g4 Qh4# ( 2... d5 3. a3 ) ) 1-0"
    assert game(tree.pgn()) == tree
    send(widget, "undo")
    send(widget, "undo")
    send(widget, "line", moves=["e1e8"], position=widget._view["position"], fails=True)
    assert (movetext(tree), widget.ply) == ("1. f3 e5 2. g4 1-0", 3)
    send(widget, "delete")  # to correct the record, which then takes moves as any game does
    for move in ("g3", "d5"):
        send(widget, "type", text=move)
    assert movetext(tree) == "1. f3 e5 2. g3 d5 1-0"


def test_promotions_drops_and_study_boards(send):
    start = Board("7k/P7/8/8/8/8/8/K7[r] w", rules="crazyhouse")
    widget = view.GameWidget(tree := Game(board=start))
    assert len(send(widget, "drag", source="a7", target="a8")["choices"]) == 4
    send(widget, "promote", letter="r")
    send(widget, "drag", source="r@", target="g8")
    assert movetext(tree) == "1. a8=R+ R@g8 *"
    widget = view.GameWidget(tree := Game(board=Board.from_pieces({"b8": "n"}, validate=False)))
    send(widget, "drag", source="b8", target="c6")
    send(widget, "type", text="Nd4")
    assert [move.uci() for move in tree.moves if move] == ["b8c6", "c6d4"]


def test_comments_marks_and_glyphs(send):
    widget = view.GameWidget(tree := game("1. e4 $2 $146 {old [%clk 0:01:00] words} e5 *"), ply=1)
    node, shown = widget.node, widget._view
    assert shown["comment"] == "old words"
    assert not send(widget, "comment", node=shown["node"], text="old words")["undoable"]
    for tail, head, color in [("g1", "f3", "green"), ("d4", "d4", "red"), ("g1", "f3", "blue")]:
        send(widget, "mark", source=tail, target=head, color=color)
    assert node.comment == "old [%clk 0:01:00] words [%csl Rd4] [%cal Bg1f3]"
    send(widget, "mark", text="D4", color="red")
    assert send(widget, "mark", text="d9", color="red")["refused"]
    for nag in (1, 14, 16, 14, 14):
        send(widget, "glyph", nag=nag)
    send(widget, "forward")
    send(widget, "comment", node=shown["node"], text=" a } b\n<c> ")
    assert (node.comment, node.nags) == ("a } b\n<c> [%clk 0:01:00] [%cal Bg1f3]", [1, 146])
    assert game(tree.pgn()) == tree


@pytest.mark.parametrize("text", ["was [%clk 0:00:01] here", "[%eval 9] [%csl Ra1]", "[%clk 0:01"])
def test_a_typed_command_stays_text(send, text):
    widget = view.GameWidget(tree := game("1. e4 {[%clk 0:03:00]} *"), ply=1)
    shown = send(widget, "comment", node=widget._view["node"], text=text)
    assert shown["comment"] == text.replace("[%", "[ %") and "as text" in shown["status"]
    saved = game(tree.pgn())
    assert (saved.clocks, saved.evals, saved) == ([180], [None], tree)


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_a_bad_game_takes_no_edit_until_it_is_accepted(send):
    bad = game(text := "1. e4 e5 (1... c5) 2. Ke3 Nf6 3. d4 1-0\n")
    widget = view.GameWidget(bad, ply=1)
    details = {"text": "d4", "source": "g1", "target": "f3", "color": "red", "nag": 1}
    for action in ("type", "drag", "mark", "glyph", "comment", "delete", "promote_line"):
        widget.ply = 1
        assert not send(widget, "type", text="c5")["refused"]  # which only goes there
        shown = send(widget, action, node=widget._view["node"], **details)
        assert shown["refused"] and "game.error = None" in shown["status"]
        assert bad.pgn() == text
    bad.error = None
    send(widget, "drag", **details)
    assert movetext(bad) == "1. e4 e5 ( 1... c5 2. Nf3 ) 1-0"
    assert send(widget, "delete")["status"] == "Deleted 1 move, 2. Nf3. Undo restores it."
    assert send(widget, "undo")["status"] == "Variation: 2. Nf3"


def edit_at_random(send, widget, rng):
    widget.node = node = rng.choice([widget.game.root, *widget.game.walk()])
    match rng.randrange(5):
        case 0 if moves := node.board().legal_moves:
            send(widget, "type", text=rng.choice(moves).uci())
        case 1:
            send(widget, "promote_line")
        case 2 if node.ply > 1:
            send(widget, "delete")
        case 3:
            send(widget, "comment", node=widget._view["node"], text=str(rng.random()))
        case _:
            send(widget, "glyph", nag=rng.randint(1, 6))


@pytest.mark.parametrize("seed", range(5))
def test_undo_and_redo_give_back_each_text_and_the_same_nodes(send, seed):
    tree = game(AWKWARD)
    if seed == 0:
        (tree,) = islice(read_games(shared("pgn/annotated_linares2002.pgn")), 1)
    widget, rng = view.GameWidget(tree), random.Random(seed)
    states = [(tree.pgn(), list(tree.walk()))]
    for _ in range(15):
        edit_at_random(send, widget, rng)
        if (state := (tree.pgn(), list(tree.walk()))) != states[-1]:
            states.append(state)
    assert len(states) > 4
    for action, expected in [("undo", states[-2::-1]), ("redo", states[1:])]:
        for state in expected:
            shown = send(widget, action)
            assert (tree.pgn(), list(tree.walk())) == state
        assert not shown[f"{action}able"]


def test_a_move_that_was_undone_is_not_taken_for_a_later_one(send):
    widget = view.GameWidget(Game())
    send(widget, "type", text="e4")
    undone = widget.node
    send(widget, "undo")
    assert not send(widget, "type", text="d4")["redoable"]
    with pytest.raises(PieceworksError, match="removed"):
        _ = undone.san


def test_undo_never_loses_what_code_has_written(send):
    widget = view.GameWidget(tree := Game())
    send(widget, "type", text="e4")
    tree.headers["White"] = "Ann"
    tree.root.add("e4")  # which changes nothing
    assert send(widget, "flip")["undoable"]
    tree.root.add("d4")
    assert not send(widget, "undo")["undoable"]
    assert movetext(tree) == "1. e4 ( 1. d4 ) *"


def test_a_widget_that_is_not_editable(send):
    widget = view.GameWidget(tree := game(AWKWARD), editable=False, ply=2)
    details = {"text": "d4", "source": "d2", "target": "d4", "color": "red", "nag": 1}
    for action in ("type", "drag", "mark", "glyph", "comment", "delete", "promote_line"):
        shown = send(widget, action, node=widget._view["node"], **details)
    assert tree == game(AWKWARD)
    assert not any(square["movable"] for row in shown["rows"] for square in row)
    widget.editable = True
    assert send(widget, "type", text="d4")["undoable"]


def test_hanging_pieces_and_pins(send):
    widget = view.GameWidget(Game(board=Board("4r2k/8/8/1b6/8/2N5/4B3/4K3 w - - 0 1")))
    assert send(widget, "threats", kind="pins")["threats"]["words"] == (
        "Pinned: the bishop on e2 to the king on e1."
    )
    shown = send(widget, "threats", kind="hanging")
    assert shown["threats"]["words"].startswith("Hanging: the bishop on b5.")
    assert 'class="pw-hanging" data-square="b5"' in shown["picture"]
    assert "pw-pin" not in send(widget, "threats", kind="pins")["picture"]


def analysed(widget):
    def is_done():
        return widget._analysis.get("done") and widget._analysis["position"] == position

    position = widget._view["position"]
    assert eventually(is_done)
    return widget._analysis


def test_an_engine_shows_its_lines_and_one_is_played(send, monkeypatch):
    monkeypatch.setattr("pieceworks.view._engines._DEPTH", 6)
    with Engine(installed("stockfish")) as engine:
        widget = view.GameWidget(tree := game("1. f3 e5 2. g4 *"), engine=engine, ply=3)
        found = analysed(widget)
        assert (found["reading"]["text"], len(found["lines"])) == ("#−1", 3)
        assert found["lines"][0]["moves"] == [{"text": "2… Qh4#", "uci": "d8h4"}]
        assert all('data-from="d8" data-to="h4"' in arrow for arrow in found["arrows"])
        assert tree == game("1. f3 e5 2. g4 *")
        for _ in range(2):  # the second click is on a line that is out of date
            send(widget, "line", moves=["d8h4"], position=found["position"])
        assert tree.board().is_checkmate()
        assert (analysed(widget)["reading"], widget._analysis["lines"]) == (
            {"text": "#", "share": 0},
            [],
        )


def test_the_widget_goes_on_while_the_engine_thinks(send, tmp_path, monkeypatch):
    monkeypatch.setattr("pieceworks.view._engines._SECONDS", None)
    log = tmp_path / "log"
    lines = [f"info depth 1 multipv {n} score cp 0 pv {f}2{f}4" for n, f in enumerate("edc", 1)]
    endless = scripted(log=log, go=lines, stop=["bestmove e2e4"])
    with Engine(endless, timeout=None) as engine:
        widget = view.GameWidget(game("1. Nf3 Nf6 *"), engine=engine)
        assert eventually(lambda: widget._analysis.get("depth") == 1)
        position = send(widget, "go", ply=2)["position"]
        assert eventually(lambda: widget._analysis["position"] == position)
        assert not send(widget, "engine")["engine"]["on"]
        assert eventually(lambda: commands(log).count("stop") == 2)


def test_an_engine_s_fault_is_shown_and_the_next_position_is_tried(send):
    with Engine(scripted({"go g1f3": ["!exit 3"]})) as engine:
        widget = view.GameWidget(game("1. Nf3 *"), engine=engine, ply=1)
        assert analysed(widget)["error"].startswith("EngineError: Scripted 1")
        send(widget, "back")
        assert analysed(widget)["reading"]["text"] == "+0.10"
    with pytest.raises(TypeError, match="engine must be an Engine"):
        widget.engine = "stockfish"


@pytest.mark.parametrize(
    "make",
    [
        lambda engine: view.BoardWidget(opponent=engine),
        lambda engine: view.BoardWidget(opponent=lambda board: engine.play(board, depth=1)),
        lambda engine: view.BoardWidget(opponent=functools.partial(engine.play, depth=1)),
        lambda engine: view.GameWidget(Game(), engine=engine),
    ],
)
def test_a_cell_that_is_run_again_leaves_one_process(tmp_path, make):
    logs = [tmp_path / name for name in "abc"]
    engines = [Engine(scripted(log=log)) for log in logs]
    widgets = []
    for engine in engines:
        widgets.append(widget := make(engine))
        if isinstance(widget, view.GameWidget):
            analysed(widget)
    assert have_ended(process_ids(logs[0]) | process_ids(logs[1]))
    assert {engine.play(Board(), depth=1).uci() for engine in engines} == {"e2e4"}
    assert [len(process_ids(log)) for log in logs] == [2, 2, 1]
    for widget in widgets:
        widget.close()
    assert have_ended(set.union(*map(process_ids, logs)))
