"""GameWidget's Python side, given the messages that the browser sends."""

import io
from itertools import islice

import pytest
from pieceworks import Board, PgnError, PieceworksError, view
from pieceworks.pgn import Game, parse_games, read_games, scan_moves
from support import shared

pytestmark = pytest.mark.usefixtures("send")

TREE = "1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) d6) (1... e6) 2. Nf3 Nc6 *"


def game(text):
    (parsed,) = parse_games(text)
    return parsed


def listed(widget):
    ends = {"open": "(", "close": ")"}
    return [ends.get(entry["kind"]) or entry["text"] for entry in widget._score["entries"]]


def test_the_move_list():
    widget = view.GameWidget(
        game(
            '[FEN "4k3/8/8/8/8/8/4P3/4K3 b - - 0 40"]\n\n'
            "{Start} 40... Kd7 $6 {[%clk 1:01:05] slow [%timestamp 7] [%x]} 41. e4 $200 $146 "
            "({Or} 41. e3 $142 $11 {then} (41. Kd2 $14 $1) Kd6 $37) Ke6 1/2-1/2"
        )
    )
    assert " | ".join(listed(widget)) == (
        "Start | 40… Kd7?! | slow | 41. e4 $200 N | ( | Or | 41. ⌓ e3 = | then"
        " | ( | 41. Kd2! ⩲ | ) | 41… Kd6 ↑ | ) | 41… Ke6 | 1/2-1/2"
    )
    assert widget._score["entries"][-4]["meaning"] == "Black has the initiative"


def test_stepping_through_variations(send):
    widget = view.GameWidget(game(TREE), ply=1)
    assert [fork["text"] for fork in widget._view["forks"]] == ["1… e5", "1… c5", "1… e6"]
    heard = []
    widget.observe(lambda _: heard.append((widget.node.san, widget.ply)), "node")
    for action, by in [("forward", 0), ("switch", 1), ("forward", 0), ("switch", -1)]:
        send(widget, action, by=by)
    assert send(widget, "forward")["status"] == "Variation: 2… d5"
    assert widget.board == Board().after("e4").after("c5").after("c3").after("d5")
    for action in ("forward", "back", "leave", "back", "back"):
        send(widget, action)
    assert heard == [
        *[("e5", 2), ("c5", 1), ("Nf3", 1), ("c3", 1), ("d5", 1)],
        *[("c3", 1), ("e4", 1), (None, 0)],
    ]


def test_ply_and_node_follow_each_other():
    import ipywidgets
    import traitlets

    widget, slider = view.GameWidget(tree := game(TREE)), ipywidgets.IntSlider(max=4)
    traitlets.link((widget, "ply"), (slider, "value"))
    widget.node = tree.root.add_line("e4 c5 c3")
    assert (widget.ply, slider.value, widget.node.san) == (1, 1, "c3")
    widget.ply = 1
    assert widget.node.san == "e4"
    slider.value = 3
    assert widget.node is tree.root.add_line("e4 e5 Nf3")
    assert widget.board == tree.board(3)


def test_a_bad_ply_or_node_changes_nothing():
    widget = view.GameWidget(game("1. e4 e5 *"), ply=1)
    for ply, error in [(3, PieceworksError), (-1, PieceworksError), ("1", TypeError)]:
        with pytest.raises(error, match="ply"):
            widget.ply = ply
    for node, error in [(game("1. e4 *").root, PieceworksError), (1, TypeError)]:
        with pytest.raises(error, match=r"node|Node"):
            widget.node = node
    assert widget.board == Board().after("e4")


def test_edits_show(send):
    widget = view.GameWidget(tree := game(TREE), ply=4)
    widget.node = tree.root.add_line("e4 e5 Nf3 Nc6 Bb5")
    assert (widget.ply, listed(widget)[-1]) == (5, "3. Bb5")
    tree.root.add_line("e4 e6").promote()
    widget.refresh()
    assert (widget.ply, widget.node.san) == (1, "Bb5")
    tree.root.add_line("e4 e5 Nf3").remove()
    send(widget, "go", stop=3)  # a click on a list that is out of date
    assert widget.node is tree.root.add_line("e4 e5")
    tree.root.add("e4").remove()
    assert widget.board == Board() and listed(widget) == []


@pytest.mark.parametrize(
    "use", [lambda w: w._repr_mimebundle_(), lambda w: setattr(w, "flipped", True)]
)
def test_the_move_shown_may_be_removed_in_the_cell_that_uses_the_widget(use):
    widget = view.GameWidget(game("1. e4 e5 *"), ply=2)
    widget.node.remove()
    use(widget)
    assert (widget.ply, widget._view["status"]) == (1, "Ply 1 of 1: 1. e4")


def test_a_comment_s_marks_are_drawn_once_and_only_on_the_board():
    text = '[Variant "gardner"] 1. a3 {[%cal Ga1h8,Gb1b3,Gb1b3] [%csl Rf6]} *'
    (small,) = parse_games(text, rules="all")
    for picture in (small.svg(), view.GameWidget(small, ply=1)._view["picture"]):
        assert picture.count("pw-arrow") == picture.count('data-to="b3"') == 1


def test_an_observer_s_exception_is_shown(send):
    widget = view.GameWidget(game(TREE))
    widget.observe(lambda _: 1 / 0, "ply")
    assert send(widget, "forward", fails=True)["status"] == "Ply 1 of 4: 1. e4"
    assert widget._fault["summary"] == "ZeroDivisionError: division by zero"


def test_both_clocks(send):
    widget = view.GameWidget(
        game('[TimeControl "3780+2"]\n\n1. e4 {[%clk 1:02:59]} e5 {[%clk 0:00:09.3]} 2. d4 *')
    )
    clocks = [[player["clock"] for player in widget._view["players"]]]
    clocks += [[p["clock"] for p in send(widget, "forward")["players"]] for _ in range(2)]
    assert clocks == [["1:03:00", "1:03:00"], ["1:03:00", "1:02:59"], ["0:00:09.3", "1:02:59"]]
    assert [player["side"] for player in send(widget, "flip")["players"]] == ["White", "Black"]


@pytest.mark.parametrize(
    ("result", "tag", "words"),
    [
        ("0-1", "Time forfeit", " · White lost on time"),
        ("1-0", "time forfeit", " · Black lost on time"),
        ("1-0", "Ann won on time", " · Black lost on time"),
        ("1-0", "time_lord won by resignation", " · Black resigned"),
        ("1/2-1/2", "Game drawn by timeout vs insufficient material", " · Drawn when time ran out"),
        ("1/2-1/2", "Game drawn by agreement", " · Game drawn by agreement"),
        ("0-1", "Abandoned", " · Abandoned"),
        ("1-0", "Normal", ""),
    ],
)
def test_the_last_move_says_how_the_game_ended(send, result, tag, words):
    widget = view.GameWidget(game(f'[Termination "{tag}"]\n\n1. e4 e5 {result}'), ply=1)
    assert widget._view["status"] == "Ply 1 of 2: 1. e4"
    assert send(widget, "forward")["status"] == "Ply 2 of 2: 1… e5" + words
    assert listed(widget)[-1] == (words[3:] or result)


def test_evaluations(send):
    widget = view.GameWidget(
        game("1. f3 {[%eval -0.5]} e5 2. g4 $4 {[%eval #-1]} (2. e4 {[%eval 0]}) Qh4# 0-1")
    )
    assert [(point["ply"], point["text"]) for point in widget._score["graph"]] == [
        (1, "1. f3: −0.50"),
        (3, "2. g4??: #−1"),
        (4, "2… Qh4#: #"),
    ]
    assert [send(widget, "go", stop=n)["reading"] for n in (2, 3, 4, 5)] == [
        None,
        {"text": "#−1", "share": 0},
        {"text": "0.00", "share": 0.5},
        {"text": "#", "share": 0},
    ]
    plain = view.GameWidget(game("1. f3 e5 2. g4 Qh4# 0-1"), ply=4)
    assert plain._score["graph"] == [] and not plain._view["evaluated"]


def test_the_graph_is_the_tables_win_percent(needs):
    needs("pyarrow")
    real = next(read_games(shared("lichess/analysed.pgn")))
    rows = scan_moves(real.pgn().encode(), columns=["eval_cp", "win_percent"]).to_arrow()
    shares = {point["ply"]: point["share"] for point in view.GameWidget(real)._score["graph"]}
    pairs = [
        (100 * shares[ply], row["win_percent"])
        for ply, row in enumerate(rows.to_pylist(), 1)
        if row["eval_cp"] is not None and abs(row["eval_cp"]) <= 1000
    ]
    assert len(pairs) > 30 and all(abs(ours - theirs) < 0.01 for ours, theirs in pairs)


def test_a_faulty_game_shows_its_fault():
    with pytest.warns(UserWarning):
        faulty = game("1. e4 e5 2. Ke3 *")
    assert view.GameWidget(faulty)._score["entries"][-1]["text"] == str(faulty.error)
    assert "Ke3" in faulty.svg()


def test_a_game_with_no_board_raises_its_fault():
    with pytest.warns(UserWarning):
        atomic = game('[Variant "Atomic"]\n\n1. e4 *')
    with pytest.raises(PgnError, match="Atomic"):
        view.GameWidget(atomic)


@pytest.mark.parametrize(
    "name",
    [
        *("annotated_linares2002", "annotated_informant_d00", "chesscom_daily"),
        *("cutechess_chess960", "null_move_z0", "lichess_crazyhouse"),
    ],
)
def test_the_tree_is_python_chess_s(needs, name):
    needs("chess")
    import chess.pgn

    def lines(children, name, node, way=()):
        yield way
        for child in children(node):
            yield from lines(children, name, child, (*way, name(child)))

    for real in islice(read_games(shared(f"pgn/{name}.pgn"), rules="all"), 2):
        widget, peer = view.GameWidget(real), chess.pgn.read_game(io.StringIO(real.pgn()))
        stops = widget._sheet.stops
        ours = lines(lambda n, s=stops: s[n].children, lambda n, s=stops: s[n].node.move.uci(), 0)
        theirs = lines(lambda node: node.variations, lambda node: node.move.uci(), peer)
        assert sorted(ours) == sorted(theirs)
        assert not any(
            "$" in entry["text"] for entry in widget._score["entries"] if "stop" in entry
        )


def test_variations_may_nest_as_deep_as_a_game_allows(send):
    node = (deep := Game()).root
    for move in ["Nf3", "Nf6", "Ng1", "Ng8"] * 249:
        node.add("a3" if move[-1] in "31" else "a6")
        node = node.add(move)
    widget = view.GameWidget(deep)
    widget.node = node
    assert widget._view["status"].startswith("Variation: 498… Ng8")


def test_a_game_with_no_moves(send):
    widget = view.GameWidget(Game.from_board(Board()))
    for action in ("forward", "back", "switch", "leave"):
        assert send(widget, action, by=1)["status"] == "Ply 0 of 0"


def test_a_clock_that_has_run_out_keeps_its_sign():
    (late,) = parse_games("1. e4 {[%clk -0:01:05]} e5 {[%clk -0:00:00.5]} *")
    players = view.GameWidget(late, ply=2)._view["players"]
    assert [player["clock"] for player in players] == ["−0:00:00.5", "−0:01:05"]
