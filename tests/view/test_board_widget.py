"""BoardWidget's Python side, given the messages that the browser sends."""

import random

import pytest
from engine_support import PATIENCE, installed
from pieceworks import Board, Direction, Limited, Move, PieceKind, Rules, view
from pieceworks.engine import Engine
from support import python


@pytest.fixture
def click(send):
    def click(widget, *places, **more):
        return [send(widget, "click", place=place, **more) for place in places][-1]

    return click


def played(widget):
    return " ".join(move.uci() for move in widget.board.move_stack)


def first(board):
    return min(board.legal_moves, key=str)


def answer_as(widget, color):
    def reply(_change):
        if widget.board.turn == color and widget.board.legal_moves:
            widget.board.push(random.choice(widget.board.legal_moves))

    widget.observe(reply, "fen")


def test_without_anywidget_only_making_a_widget_fails():
    run = python(
        "-c",
        "import sys; sys.modules['anywidget'] = None\n"
        "from pieceworks import Board\n"
        "from pieceworks.view import *\n"
        "print(Geometry().square_at(0, 0).name, Board().svg()[:4])\n"
        "BoardWidget(Board())",
    )
    assert run.stdout == "a1 <svg\n"
    assert "pip install 'pieceworks[notebook]'" in run.stderr.splitlines()[-1]


def test_clicks_play_on_the_board_that_was_given(click):
    board = Board()
    widget = view.BoardWidget(board)
    shown = click(widget, "f2", "f3", "e7", "e5", "g2", "g4", "d8", "h4")
    assert widget.board is board
    assert shown["ending"] == ["0-1", "Black wins: checkmate."]
    assert shown["announcement"] == "Black played Qh4#."
    assert widget.fen == board.fen()


@pytest.mark.parametrize(
    "rules",
    [
        *("chess", "crazyhouse", "atomic", "antichess", "horde", "racingkings", "threecheck"),
        *("gardner", "losalamos", "shatranj", 960),
    ],
)
def test_any_legal_move_can_be_clicked_dragged_or_typed(send, click, rules):
    rng = random.Random(str(rules))
    twin = Board.from_chess960_pos(300) if rules == 960 else Board(rules=rules)
    widget = view.BoardWidget(twin.copy())
    while len(twin.move_stack) < 24 and not twin.is_game_over():
        moves = twin.legal_moves
        rare = [m for m in moves if m.drop or twin.is_capture(m) or twin.is_castling(m)]
        move = rng.choice(rare or moves)
        source, target = move.from_square.name, move.to_square.name
        if move.drop:
            source = (move.drop.upper() if twin.turn else move.drop) + "@"
        match rng.randrange(3):
            case 0:
                click(widget, source, target)
            case 1:
                send(widget, "drag", source=source, target=target)
            case 2:
                send(widget, "type", text=twin.san(move))
        if move.promotion:
            send(widget, "promote", letter=move.promotion)
        twin.push(move)
        assert widget.fen == twin.fen()


CASTLES = "1k6/8/8/8/8/8/8/RK5R w HA - 0 1"
CROSSING = "1k2r3/8/8/8/8/8/8/RK5R w HA - 0 1"
POCKETS = "4k3/8/8/8/8/8/8/4K3[NPq] w"


@pytest.mark.parametrize(
    ("board", "places", "words"),
    [
        (Board(), "e7", "It is White's turn, and the pawn on e7 is Black's."),
        (Board(), "a1", "The rook on a1 has nowhere to go."),
        (Board(), "e2 e5", "does not move that way"),
        (Board("4r2k/8/8/8/8/8/4N3/4K3 w - - 0 1"), "e2", "pinned"),
        (Board("7k/K1P4r/8/8/8/8/8/8 w - - 0 1"), "c7 c8", "pinned"),
        (Board("4r2k/8/8/8/8/8/P7/4K3 w - - 0 1"), "a2", "check"),
        (Board(CASTLES, chess960=True), "b1 g1", "move the king onto its rook on h1"),
        (Board(CROSSING, chess960=True), "b1 g1", "cannot castle kingside"),
        (Board(CROSSING, chess960=True), "b1 h1", "cannot castle kingside"),
        (Board(rules="antichess").after("e4").after("d5"), "a2", "capture"),
        (Board(POCKETS, rules="crazyhouse"), "q@", "that pocket is Black's"),
        (Board(POCKETS, rules="crazyhouse"), "P@ a8", "a pawn cannot be dropped"),
    ],
)
def test_a_refusal_says_why(click, board, places, words):
    widget = view.BoardWidget(board.copy())
    shown = click(widget, *places.split())
    assert shown["refused"] and words in shown["status"]
    assert widget.board == board


@pytest.mark.parametrize(("text", "words"), [("--", "cannot pass"), ("<é\ud800", ""), ("e5", "e5")])
def test_typed_text_that_is_no_move_is_refused(send, text, words):
    widget = view.BoardWidget()
    shown = send(widget, "type", text=text)
    assert shown["refused"] and words in shown["status"] and played(widget) == ""


def test_a_move_from_code_ends_a_refusal_and_a_selection(click):
    widget = view.BoardWidget(Board(POCKETS, rules="crazyhouse"))
    for place, move in [("q@", "Kd1"), ("q@", "Kd8")]:
        click(widget, place)
        widget.board.push(move)
        widget.refresh()
        assert not widget._view["refused"] and "pw-target" not in widget._view["picture"]


def test_a_king_dragged_onto_its_rook_castles(send, click):
    widget = view.BoardWidget(Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1"))
    assert not click(widget, "e1", "h1")["refused"]  # that selects the rook
    send(widget, "drag", source="e1", target="h1")
    assert played(widget) == "e1g1"


def test_a_drawn_game_takes_no_more_moves(send, click):
    widget = view.BoardWidget(Board("4k3/8/8/8/8/8/3p4/4K3 w - - 0 1"))
    assert click(widget, "e1", "d2")["ending"] == ["1/2-1/2", "Draw: insufficient material."]
    assert click(widget, "e8", "e7")["status"].startswith("The game is over.")
    send(widget, "drag", source="e8", target="e7")
    send(widget, "type", text="Ke7")
    assert played(widget) == "e1d2"
    assert send(widget, "undo")["ending"] is None


def test_a_draw_is_claimed_and_the_claim_undone(send):
    widget = view.BoardWidget()
    twin = view.BoardWidget(widget.board)
    assert send(widget, "claim")["ending"] is None
    offers = [send(widget, "type", text=m)["claimable"] for m in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2]
    assert offers[-1] and not any(offers[:6])
    assert send(widget, "claim")["ending"] == ["1/2-1/2", "Draw: threefold repetition."]
    assert twin.outcome == widget.outcome == widget.board.outcome(claim_draw=True)
    assert send(twin, "type", text="e4")["status"].startswith("The game is over. Draw")
    assert send(widget, "undo")["claimable"] and twin.outcome is None
    assert len(widget.board.move_stack) == 8


@pytest.mark.parametrize("place", ["e1", "N@"])
def test_a_second_click_lets_go(click, place):
    widget = view.BoardWidget(Board(POCKETS, rules="crazyhouse"))
    assert "pw-target" in click(widget, place)["picture"]
    shown = click(widget, place)
    assert "pw-target" not in shown["picture"] and not shown["refused"]


def test_a_piece_that_cannot_move_is_not_blamed_for_a_move(click):
    shown = click(view.BoardWidget(Board("4r2k/8/8/8/8/8/4N3/4K3 w - - 0 1")), "e2")
    assert shown["status"] == "The knight on e2 cannot move: it is pinned by the rook on e8."
    assert "pw-arrow" not in shown["picture"] and shown["picture"].count("pw-blame") == 1


@pytest.mark.parametrize(
    ("pieces", "typed", "moves", "status"),
    [
        ("e8k g8n", "Nf6 Kd7", "0000 g8f6 0000 e8d7 0000", "Black to move."),
        ("a4P a5p h1n", "Ng3 Ne4", "0000 h1g3 0000 g3e4 0000", "Black to move."),
        ("a3P a5p h1n", "a4 Ng3 Ne4", "a3a4 h1g3 0000 g3e4 0000", "Black to move."),
        ("a3P a5p", "a4", "a3a4", "No piece can move."),
        ("e1K g1N", "Nf3 Ke2", "g1f3 0000 e1e2 0000", "White to move."),
        ("e1K g1N e8k", "Nf3 Ke7", "g1f3 e8e7", "White to move."),
        ("a7R b1R e8k", "Rb8", "b1b8", "White wins: checkmate."),
    ],
)
def test_study_boards(send, pieces, typed, moves, status):
    placed = {piece[:2]: piece[2] for piece in pieces.split()}
    widget = view.BoardWidget(Board.from_pieces(placed, validate=False))
    assert widget._view["ending"] is None
    shown = [send(widget, "type", text=text) for text in typed.split()][-1]
    assert (played(widget), shown["status"]) == (moves, status)


def test_the_choices_follow_the_rules(send, click):
    rules = Rules(PieceKind("camel", "c", Limited([Direction(1, 3)])), promotions="cq")
    widget = view.BoardWidget(Board("7k/8/8/8/8/8/p7/7K b - - 0 1", rules=rules))
    assert {choice["name"] for choice in click(widget, "a2", "a1")["choices"]} == {"camel", "queen"}
    send(widget, "promote", letter="c")
    assert send(widget, "promote", letter="q")["choices"] == []
    assert played(widget) == "a2a1c"


@pytest.mark.parametrize("turn", "wb")
def test_undo_on_a_study_board_takes_back_the_pass_too(send, click, turn):
    widget = view.BoardWidget(Board(f"8/8/8/8/8/3K4/1B6/8 {turn} - - 0 1", validate=False))
    assert click(widget, "b2", "h8", "d3", "d4")["status"] == "White to move."
    send(widget, "undo")
    assert played(widget).endswith("b2h8 0000")
    assert not send(widget, "undo")["undoable"]
    assert widget.board.piece_at("b2") is not None


def test_an_opponent_replies_and_undo_takes_back_both(send, click):
    def meddler(board):
        board.push(move := first(board))  # on a copy
        return move

    widget, heard = view.BoardWidget(opponent=meddler), []
    widget.observe(lambda change: heard.append(change.new), "fen")
    assert click(widget, "e2", "e4")["announcement"] == "White played e4. Black played a5."
    assert heard == [Board().after("e4").fen(), Board().after("e4").after("a5").fen()]
    send(widget, "type", text="d4")
    send(widget, "undo")
    assert played(widget) == "e2e4 a7a5"
    assert not send(widget, "undo")["undoable"]
    assert played(widget) == ""


def test_the_opponent_has_the_side_at_the_top(send):
    widget = view.BoardWidget(opponent=lambda board: "e4", orientation="black")
    assert played(widget) == "e2e4"
    assert not send(widget, "undo")["undoable"]
    send(widget, "flip")
    assert played(widget) == "e2e4"


def test_undo_after_a_mate_takes_back_only_the_mate(send):
    widget = view.BoardWidget(Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), opponent=first)
    send(widget, "type", text="Ra2")
    widget.board = Board("6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1").after("Kh8")
    assert send(widget, "type", text="Ra8")["ending"][0] == "1-0"
    send(widget, "undo")
    assert played(widget) == "g8h8"


@pytest.mark.parametrize(
    ("opponent", "words"),
    [
        (lambda _: 1 / 0, "ZeroDivisionError"),
        (lambda _: "e4", "MoveError"),
        (lambda _: Move.null(), "MoveError: the opponent cannot pass"),
        (lambda _: None, "Type"),
    ],
)
def test_an_opponent_that_fails_is_shown_and_can_be_asked_again(send, click, opponent, words):
    replies = iter([opponent, first])
    widget = view.BoardWidget(opponent=lambda board: next(replies)(board))
    assert send(widget, "type", text="e4", fails=True)["resumable"]
    assert widget._fault["summary"].startswith(words)
    assert widget._fault["summary"].endswith("(from the opponent, <lambda>)")
    assert "your opponent" in click(widget, "e7", "e5")["status"]
    assert not send(widget, "resume")["resumable"]
    assert played(widget) == "e2e4 a7a5"


def test_an_engine_is_an_opponent(send, monkeypatch):
    # With a mate in one it has gone as deep as it can long before its time is up.
    monkeypatch.setattr("pieceworks.view._board_widget._ENGINE_SECONDS", PATIENCE)
    with Engine(installed("stockfish")) as engine:
        widget = view.BoardWidget(Board().after("f3").after("e5"), opponent=engine)
        assert send(widget, "type", text="g4")["status"] == "Black wins: checkmate."


def test_bad_arguments(send):
    with pytest.raises(TypeError, match="opponent must be an Engine"):
        view.BoardWidget(opponent="stockfish")
    widget = view.BoardWidget()
    widget.board = Board.from_chess960_pos(0)
    with pytest.raises(TypeError, match="board"):
        widget.board = "e4"
    assert widget.fen == widget.board.fen() == Board.from_chess960_pos(0).fen()


def test_undo_gets_past_an_observer_whoever_made_the_moves(send, click):
    widget = view.BoardWidget(Board().after("e4").after("e5"))
    answer_as(widget, False)
    widget.board.push("a3")
    widget.refresh()
    click(widget, "h2", "h3")
    assert [len(widget.board.move_stack)] + [
        send(widget, "undo") and len(widget.board.move_stack) for _ in range(4)
    ] == [6, 4, 2, 0, 0]


def test_undo_stops_at_an_observer_s_first_move(send):
    widget = view.BoardWidget(Board().after("e4"))
    answer_as(widget, True)
    assert not send(widget, "undo")["undoable"]
    before = played(widget)
    send(widget, "undo")
    assert played(widget) == before != ""


def test_an_observer_s_exception_is_shown_and_the_move_stands(send, click):
    widget = view.BoardWidget()
    twin = view.BoardWidget(widget.board)
    widget.observe(lambda _: {}["missing"], "fen")
    shown = send(widget, "drag", source="e2", target="e4", fails=True)
    assert widget._fault["summary"] == "KeyError: 'missing'"
    assert '{}["missing"]' in widget._fault["trace"].splitlines()[2]
    assert shown["status"] == twin._view["status"] == "Black to move."


def test_an_observer_s_exception_does_not_stop_the_opponent(send):
    widget = view.BoardWidget(opponent=first)
    widget.observe(lambda _: 1 / 0, "fen")
    send(widget, "type", text="e4", fails=True)
    assert played(widget) == "e2e4 a7a5"
    assert widget.fen == widget.board.fen()


def test_two_widgets_on_one_board_agree(send, click):
    board = Board()
    white, black = view.BoardWidget(board), view.BoardWidget(board, flipped=True)
    click(white, "e2", "e4")
    click(white, "e7")
    click(black, "c7", "c5")
    assert "pw-target" not in white._view["picture"]
    send(white, "undo")
    for widget in (white, black):
        assert widget.fen == Board().after("e4").fen()
        assert widget.fen in widget._view["picture"]
    assert board.move_stack == [Move("e2", "e4")]


CELLS = '''
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
def run(code):
    shell.run_cell(code, store_history=True).raise_error()
    print(len(shell.user_ns["board"].move_stack), end=" ")
OBSERVED = """
widget = BoardWidget(board)
widget.observe(lambda _: board.turn or board.push(board.legal_moves[0]), "fen")
"""
PUSH = "_ = board.push(board.legal_moves[0])"
run("from pieceworks import Board; from pieceworks.view import BoardWidget; board = Board()")
run(OBSERVED)
run(PUSH)  # the observer answers
run("mirror = BoardWidget(board)")
run(PUSH)  # and still does, since a variable holds its widget
run("widget = BoardWidget(board)")
run(PUSH)  # but not once it is replaced
run(PUSH + "; widget = BoardWidget(board, opponent=lambda board: board.legal_moves[0])")
run(PUSH)  # an opponent does not move at the end of a cell
run("assert mirror.fen == widget.fen == board.fen(); widget.refresh()")
run(OBSERVED)
run("widget = BoardWidget(Board())")
run(PUSH)  # a widget on another board replaces it too
'''


def test_who_plays_at_the_end_of_a_cell(send, jupyter_home):
    run = python("-c", CELLS)
    assert (run.stdout, run.stderr) == ("0 0 2 2 4 4 5 6 7 8 8 8 9 ", "")


def test_one_output_holds_the_picture_too(send):
    data, _ = view.BoardWidget()._repr_mimebundle_()
    assert data["image/svg+xml"] == Board().svg()
