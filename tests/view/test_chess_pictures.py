import math
import pickle
import re
from collections import Counter, namedtuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pieceworks import (
    Board,
    Color,
    Direction,
    Limited,
    Move,
    MoveError,
    Piece,
    PieceKind,
    PieceworksError,
    Rules,
    Square,
)
from pieceworks.pgn import parse_games
from pieceworks.view import heatmap

import chess

Arrow = namedtuple("Arrow", "head tail")  # read by name, as python-chess's is

AWKWARD = "<script>&amp;\"']]>\0\x1b\ufffe 萬"
AWKWARD_SHOWN = "<script>&amp;\"']]>␀␛\ufffd 萬"


def drawn(picture, role):
    return ElementTree.fromstring(picture).findall(f".//*[@class='pw-{role}']")


def squares(picture, role):
    return [element.get("data-square") for element in drawn(picture, role)]


def arrows(picture):
    return [arrow.get("data-from") + arrow.get("data-to") for arrow in drawn(picture, "arrow")]


def texts(picture):
    return [text.text for text in ElementTree.fromstring(picture).iterfind(".//{*}text")]


def translation(element):
    return tuple(
        map(float, re.match(r"translate\((\S+) (\S+)\)", element.get("transform")).groups())
    )


@pytest.mark.parametrize(
    ("options", "black_below"),
    [
        ({}, False),
        ({"flipped": True}, True),
        ({"orientation": "black"}, True),
        ({"orientation": chess.BLACK}, True),
        ({"orientation": Color.BLACK, "flipped": True}, False),
    ],
)
def test_pieces_and_coordinates_stand_where_python_chess_prints_them(options, black_below):
    fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
    picture = Board(fen).svg(**options)
    cells = ["."] * 64
    for piece in drawn(picture, "piece"):
        x, y = translation(piece)
        cells[int(y + 800) // 100 * 8 + int(x) // 100] = piece.get("data-piece")
    step = -1 if black_below else 1
    assert cells == str(chess.Board(fen)).split()[::step]
    labels = ElementTree.fromstring(picture).findall("{*}text")
    labels.sort(key=lambda label: (float(label.get("x")), float(label.get("y"))))
    assert "".join(label.text for label in labels) == "87654321"[::step] + "abcdefgh"[::step]


def test_dark_and_light_squares():
    fills = {
        square.get("data-square"): square.get("fill") for square in drawn(Board().svg(), "square")
    }
    dark = {name for name, fill in fills.items() if fill == min(fills.values())}
    assert dark == set(map(chess.square_name, chess.SquareSet(chess.BB_DARK_SQUARES)))


def test_last_move_and_check():
    board = Board().after("e4").after("f5").after("Qh5+")
    assert squares(board.svg(), "lastmove") == ["d1", "h5"]
    assert squares(board.svg(), "check") == ["e8"]
    plain = board.svg(lastmove=None, check=False, coordinates=False)
    assert squares(plain, "lastmove") == squares(plain, "check") == texts(plain) == []
    chosen = board.svg(lastmove="a1a2", check=Square("a1"))
    assert (squares(chosen, "lastmove"), squares(chosen, "check")) == (["a1", "a2"], ["a1"])
    assert squares(Board().svg(), "lastmove") == squares(Board().svg(), "check") == []


def test_marks():
    picture = Board().svg(
        arrows=["e2e5", "Nf3", Move("a2", "a3"), ("b1", 18, "red"), Arrow(63, 0)],
        squares=Board().attacks("b1"),
        fill={"d4": "#CC000033", chess.E4: "LightGrey"},
        size=123,
    )
    assert arrows(picture) == ["e2e5", "g1f3", "a2a3", "b1c3", "a1h8"]
    assert squares(picture, "mark") == ["d2", "a3", "c3"]
    fills = [(fill.get("fill"), fill.get("fill-opacity")) for fill in drawn(picture, "fill")]
    assert fills == [("#cc0000", "0.2"), ("lightgrey", "0.6")]
    assert ElementTree.fromstring(picture).get("width") == "123"


@pytest.mark.parametrize("flipped", [False, True])
def test_an_arrow_points_at_its_head(flipped):
    picture = Board().svg(arrows="b1c3", squares=["b1", "c3"], flipped=flipped)
    tail, head = ((float(m.get("cx")), float(m.get("cy"))) for m in drawn(picture, "mark"))
    (arrow,) = drawn(picture, "arrow")
    angle = math.radians(float(re.search(r"rotate\((.*)\)", arrow.get("transform"))[1]))
    length = float(re.search(r"L(\S+) 0", arrow.get("d"))[1])
    assert translation(arrow) == tail
    tip = (tail[0] + length * math.cos(angle), tail[1] + length * math.sin(angle))
    assert math.dist(tip, head) < 11


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"size": 0}, PieceworksError, "size"),
        ({"size": math.nan}, PieceworksError, "size"),
        ({"size": "400"}, TypeError, "size"),
        ({"flipped": "no"}, TypeError, "flipped"),
        ({"orientation": "north"}, PieceworksError, "north"),
        ({"orientation": None}, TypeError, "orientation"),
        ({"squares": ["e9"]}, PieceworksError, "e9"),
        ({"squares": 255}, TypeError, "squares"),
        ({"arrows": [("e2",)]}, PieceworksError, "arrow"),
        ({"arrows": [5]}, TypeError, "arrow"),
        ({"arrows": [Move.null()]}, PieceworksError, "null"),
        ({"arrows": ["Nf5"]}, MoveError, "f5"),
        ({"fill": ["e4"]}, TypeError, "fill"),
        ({"fill": {"e4": "gren"}}, PieceworksError, "gren"),
        ({"fill": {"e4": "url(#x)"}}, PieceworksError, "colour"),
        ({"fill": {"e4": 'red" onload="'}}, PieceworksError, "colour"),
        ({"lastmove": 3}, TypeError, "lastmove"),
        ({"caption": 3}, TypeError, "caption"),
        ({"arrow": []}, TypeError, "arrow"),
    ],
)
def test_bad_options(options, error, cause):
    with pytest.raises(error, match=cause):
        Board().svg(**options)


def test_pictures_hold_nothing_that_could_clash_on_a_page():
    board = Board("4k3/8/8/8/8/8/8/r3K3 w - - 0 1")
    for picture in (board.svg(arrows="a1a2"), board.explain("Kd1").svg(), heatmap(range(64))):
        for element in ElementTree.fromstring(picture).iter():
            assert element.tag.partition("}")[2] in {
                "svg",
                "g",
                "title",
                "text",
                "rect",
                "circle",
                "path",
            }
            assert not {"id", "style", "href"} & set(element.attrib)
        assert picture._repr_svg_() == picture
        assert b"pieceworks" not in pickle.dumps(picture)


def test_each_piece_has_its_own_drawing():
    bodies = {Piece(symbol).svg().partition("</title>")[2] for symbol in "pnbrqkPNBRQK"}
    assert len(bodies) == 12


@pytest.mark.parametrize("letter", "an")
def test_a_custom_piece_is_a_lettered_token_even_in_place_of_a_standard_one(letter):
    kind = PieceKind("<b>&", letter, Limited([Direction(1, 3)]))
    assert texts(Piece(kind, "black").svg()) == [letter.upper()]
    board = Board(f"k7/8/8/8/8/8/8/K6{letter} w - - 0 1", rules=Rules(kind))
    assert texts(board.svg(coordinates=False)) == [letter.upper()]
    assert "black <b>& on h1" in ElementTree.fromstring(board.svg()).itertext()


def test_a_caption_stays_text():
    assert texts(Board().svg(caption=AWKWARD + "\ud800"))[-1] == AWKWARD_SHOWN + "\ufffd"
    assert texts(heatmap(range(64), caption=AWKWARD))[-1] == AWKWARD_SHOWN


def test_a_long_caption_is_wrapped_and_then_cut():
    words = "The quick brown fox jumps over the lazy dog. " * 3
    lines = texts(Board().svg(caption=words, coordinates=False))
    assert len(lines) > 1
    assert " ".join(lines) == words.strip()
    lines = texts(Board().svg(caption="x" * 100_000, coordinates=False))
    assert len(lines) == 6
    assert lines[-1].endswith("…")


@pytest.mark.parametrize(
    ("fen", "move", "blamed", "arrow"),
    [
        ("3rk3/8/8/8/8/8/8/R3K3 w Q - 0 1", "O-O-O", ["d8"], ["e1c1"]),
        ("4k3/4r3/8/8/8/8/4N3/4K3 w - - 0 1", "e2c3", ["e7"], ["e2c3"]),
        ("4k3/8/8/8/8/8/P7/R3K3 w - - 0 1", "a1a5", ["a2"], ["a1a5"]),
        ("4k3/8/8/8/8/8/P7/R3K3 w - - 0 1", "a4", [], ["a2a4"]),
        ("4k3/8/8/8/8/8/P7/R3K3 w - - 0 1", "<b>\0", [], []),
    ],
)
def test_a_verdict_points_at_the_piece_to_blame(fen, move, blamed, arrow):
    board = Board(fen)
    verdict = board.explain(move)
    board.push(board.legal_moves[0])
    picture = verdict.svg(coordinates=False)
    assert (squares(picture, "blame"), arrows(picture)) == (blamed, arrow)
    assert " ".join(texts(picture)) == str(verdict).replace("\0", "␀")
    assert squares(picture, "piece") == squares(Board(fen).svg(), "piece")


def test_a_verdict_with_no_board_is_its_sentence():
    with pytest.raises(MoveError) as caught:
        Move.from_uci("nonsense")
    assert " ".join(texts(caught.value.verdict._repr_svg_())) == str(caught.value.verdict)


def tips(picture):
    return dict(square[0].text.split(": ") for square in drawn(picture, "square"))


def brightness(element):
    return np.dot(list(bytes.fromhex(element.get("fill")[1:])), [0.3, 0.59, 0.11])


@pytest.mark.parametrize(
    "values",
    [
        range(64),
        iter(range(64)),
        np.arange(64, dtype=np.uint8),
        np.arange(64.0).reshape(8, 8),
        np.arange(64).reshape(8, 8).tolist(),
        pd.DataFrame(np.arange(64).reshape(8, 8)),
        {chess.square_name(n): n for n in range(64)},
        pd.Series({chess.square_name(n): n for n in reversed(range(64))}),
        Counter({n: n for n in range(1, 64)}),
    ],
    ids=lambda values: type(values).__name__,
)
def test_heatmap_values(values):
    assert tips(heatmap(values)) == {chess.square_name(n): str(n) for n in range(64)}


def test_heatmap_colours_follow_the_legend():
    picture = heatmap([n * 10 + 100 for n in range(64)])
    shades = list(map(brightness, drawn(picture, "square")))
    assert shades == sorted(set(shades), reverse=True)
    ((strips, _, *ticks),) = drawn(picture, "legend")
    assert [tick.text for tick in ticks] == ["100", "415", "730"]
    assert [brightness(strips[0]), brightness(strips[-1])] == [shades[0], shades[-1]]


@pytest.mark.parametrize(
    ("values", "options", "ticks"),
    [
        ([-1, 3], {}, ["-3", "0", "3"]),
        ([-1e308, 1e308], {}, ["-1e+308", "0", "1e+308"]),
        ([1, 2, math.inf, -math.inf], {}, ["1", "1.5", "2"]),
        ([1.00001, 1.00003], {}, ["1.00001", "1.00002", "1.00003"]),
        ([5, 5], {}, ["5", "5", "5"]),
        ([], {}, ["0", "0", "0"]),
        ([-1, 300], {"vmin": 0, "vmax": 1}, ["0", "0.5", "1"]),
    ],
)
def test_heatmap_scale(values, options, ticks):
    picture = heatmap(values + [math.nan, None] * (32 - len(values) // 2), **options)
    assert texts(picture)[-3:] == ticks
    assert tips(picture)["h8"] == "no value"


def test_heatmap_keeps_a_mask_and_takes_a_board():
    picture = heatmap(np.ma.masked_less(np.arange(64), 1), board=Board(), coordinates=False)
    assert tips(picture)["a1"] == "no value"
    assert len(drawn(picture, "piece")) == 32
    assert texts(picture) == ["1", "32", "63"]


@pytest.mark.parametrize(
    ("values", "options", "error", "cause"),
    [
        (range(63), {}, PieceworksError, "63"),
        (np.zeros((4, 16)), {}, PieceworksError, "16"),
        (["1"] * 64, {}, TypeError, "a1"),
        ([1j] * 64, {}, TypeError, "a1"),
        ("x" * 64, {}, TypeError, "values"),
        (set(range(64)), {}, TypeError, "values"),
        (5, {}, TypeError, "values"),
        ({"a1": 1, 0: 2}, {}, PieceworksError, "two values"),
        ({"z9": 1}, {}, PieceworksError, "z9"),
        (range(64), {"vmin": 1, "vmax": 1}, PieceworksError, "vmin"),
        (range(64), {"board": "8/8"}, TypeError, "board"),
    ],
)
def test_bad_heatmaps(values, options, error, cause):
    with pytest.raises(error, match=cause):
        heatmap(values, **options)


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 12345], ["0", "12345"]),
        ([-0.0001, 2.718], ["0.00", "2.72"]),
        ([0.5, 123.4], ["0", "123"]),
        ([1e-9, 2.5e-7], ["1e-09", "2.5e-07"]),
    ],
)
def test_heatmap_labels(values, labels):
    assert texts(heatmap(dict(enumerate(values)), coordinates=False))[:-3] == labels


def test_a_game():
    (game,) = parse_games(
        '[White "<b>&\x01"]\n[Black "?"]\n[Event "Club"]\n[Date "1999.??.??"]\n\n'
        "1. e4 { [%cal Gg1f3,Rd2d4] } e5 2. Qh5 1-0"
    )
    assert texts(game.svg(coordinates=False)) == ["<b>&␁ – Black", "1-0 · Club · 1999"]
    assert squares(game._repr_svg_(), "lastmove") == ["d1", "h5"]
    assert arrows(game.svg(ply=1)) == ["g1f3", "d2d4"]
    assert game.svg(ply=0, caption=None).partition("</title>")[2] in Board().svg()
    with pytest.raises(PieceworksError, match="ply"):
        game.svg(ply=4)
