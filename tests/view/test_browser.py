"""The widgets and pictures in JupyterLab, driven with the mouse and the keyboard."""

import pytest

MARKUP = "<img src=x onerror='document.title=1'><b>&amp;"


@pytest.fixture(scope="module")
def expect(lab):
    from playwright.sync_api import expect

    lab.run(
        "from pieceworks import *\n"
        "from pieceworks.view import *\n"
        "from pieceworks.mahjong import Hand, Table\n"
        "from pieceworks.pgn import Game, parse_games"
    )
    return expect


def show(lab, widget):
    return lab.run(f"widget = {widget}\nwidget").locator(".pw-widget")


def piece(widget, square):
    return widget.locator(f".pw-piece[data-square={square}]")


def squares(widget, role):
    return widget.locator(f".pw-{role}").evaluate_all("all => all.map(e => e.dataset.square)")


def test_markers_move_undo_and_flip(lab, expect):
    widget = show(lab, "BoardWidget(Board())")
    lab.click(widget, "g1")
    expect(widget.locator(".pw-target")).to_have_count(2)
    assert squares(widget, "target") == ["f3", "h3"]
    lab.click(widget, "f3")
    expect(piece(widget, "f3")).to_have_attribute("data-piece", "N")
    expect(widget.locator(".pw-target")).to_have_count(0)
    expect(widget.get_by_role("status")).to_have_text("Black to move.")

    widget.get_by_role("button", name="Flip").click()
    expect(widget.locator(".pw-square[data-square=h8]")).to_have_attribute("x", "0")
    lab.click(widget, "d7", "d5")
    expect(piece(widget, "d5")).to_be_visible()
    assert lab.value("*[move.uci() for move in widget.board.move_stack]") == "g1f3 d7d5"

    widget.get_by_role("button", name="Undo").click()
    expect(piece(widget, "d7")).to_be_visible()
    assert lab.value("widget.board == Board().after('Nf3'), widget.flipped") == "True True"


def test_promotion(lab, expect):
    widget = show(lab, "BoardWidget(Board('7k/P7/8/8/8/8/8/K7 w - - 0 1'), size=300)")
    choices = widget.locator(".pw-choices button")
    lab.click(widget, "a7", "a8")
    expect(choices).to_have_count(4)
    lab.click(widget, "h1")  # beside the choices
    expect(choices).to_have_count(0)
    expect(piece(widget, "a7")).to_be_visible()
    lab.click(widget, "a7", "a8")
    widget.get_by_role("button", name="Promote to rook").click()
    expect(widget.get_by_role("status")).to_have_text("Black to move, in check.")
    assert squares(widget, "check") == ["h8"]
    assert lab.value("widget.board.fen()") == "R6k/8/8/8/8/8/8/K7 b - - 0 1"


def test_a_refusal_gives_its_reason(lab, expect):
    widget = show(lab, "BoardWidget(Board('3rk3/8/8/8/8/8/8/R3K3 w Q - 0 1'))")
    lab.click(widget, "e1", "c1")
    expect(widget.get_by_role("status")).to_contain_text("the king would cross d1")
    assert squares(widget, "blame") == ["d8"]
    assert lab.value("widget.board.move_stack") == "[]"


def test_a_move_made_in_a_cell_shows(lab, expect):
    widget = show(lab, "BoardWidget(board := Board())")
    lab.run("board.push('e4')")
    expect(piece(widget, "e4")).to_be_visible()


def test_names_stay_text(lab, expect):
    lab.run(
        f"kind = PieceKind({MARKUP!r}, 'a', Unlimited(Direction.KNIGHT))\n"
        "board = Board('7k/8/8/8/8/8/8/KA6 w - - 0 1', rules=Rules(kind))"
    )
    widget = show(lab, "BoardWidget(board)")
    lab.click(widget, "b1", "b2")
    expect(widget.get_by_role("status")).to_contain_text(MARKUP)
    expect(widget.locator("img, b")).to_have_count(0)


def test_stepping_through_a_game(lab, expect):
    text = f'[White "{MARKUP}"]\n\n1. e4 {{ {MARKUP} [%clk 0:03:00] }} e5 (1... c5) 2. Nf3! Nc6 *'
    lab.run(f"(game,) = parse_games({text!r})")
    widget = show(lab, "GameWidget(game)")
    current = widget.locator(".pw-current")
    expect(widget.locator(".pw-moves")).to_have_text(f"1. e4 {MARKUP} 1… e5 (1… c5) 2. Nf3! Nc6")
    expect(widget.locator(".pw-players")).to_contain_text(MARKUP)
    expect(widget.locator("img, b")).to_have_count(0)

    widget.get_by_role("button", name="Next move").click()
    expect(current).to_have_text("1. e4")
    expect(widget.get_by_role("status")).to_contain_text("0:03:00")
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"]:  # past the end, and without waiting
        lab.page.keyboard.press(key)
    assert lab.value("widget.ply, widget.board == game.board(3)") == "3 True"
    expect(current).to_have_text("2. Nf3!")

    widget.get_by_text("1… e5").click()
    expect(piece(widget, "g1")).to_be_visible()
    lab.page.keyboard.press("ArrowDown")
    expect(piece(widget, "c6")).to_be_visible()
    widget.get_by_role("button", name="Start").click()
    expect(current).to_have_count(0)
    lab.run("widget.ply = 2")
    expect(current).to_have_text("1… e5")


@pytest.mark.parametrize(
    "expression",
    [
        "Board()",
        "Board().svg(flipped=True)",
        "Piece('n')",
        "Board().explain('Ra3')",
        "Game.from_board(Board())",
        "heatmap(range(64))",
        "Tile(0)",
        "Hand('123456789m1122p')",
        "Table(seed=1)",
    ],
)
def test_things_show_themselves(lab, expect, expression):
    image = lab.run(expression).locator(".jp-RenderedSVG img")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") >= 40
