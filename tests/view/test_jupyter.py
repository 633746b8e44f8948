"""One sitting in JupyterLab and one in Notebook 7, each in a window of 900 by 700."""

import json
from base64 import b64decode

import pytest
from pieceworks import Board
from support import python

SETUP = """
from pieceworks import *
from pieceworks.view import *
from pieceworks.mahjong import Hand, Table
from pieceworks.pgn import Game
game = Game()
node = game.root
for ply in range(120):
    node = node.add(min(node.board().legal_moves, key=str))
    node.comment, node.clock = f"a remark [%eval {ply % 7}]", 600 - ply
"""
PLAYED = Board().after("Nf3").after("a5")


@pytest.fixture(scope="module")
def widgets(jupyter, expect):
    """The three widgets, each used a little."""
    jupyter.run(SETUP)
    board = jupyter.run("widget = BoardWidget(opponent=lambda _: 'a5')\nwidget").locator(
        ".pw-widget"
    )
    jupyter.click(board, "f2")
    jupyter.drag(board, "g1", "f3")
    expect(board.locator(".pw-piece[data-square=f3]")).to_have_attribute("data-piece", "N")
    board.get_by_role("button", name="Undo").press("Enter")
    expect(board.locator(".pw-piece[data-square=g1]")).to_be_visible()
    jupyter.press(*"Nf3", "Enter")  # to Jupyter, 3 would turn the cell into a heading
    expect(board.locator(".pw-piece[data-square=a5]")).to_be_visible()
    table = jupyter.run("TableWidget(Table(seed=1))").locator(".pw-widget")
    table.get_by_role("button", name="Void dots").press("Enter")
    expect(table.get_by_role("status")).to_contain_text("You are to play.")
    return board, table, jupyter.run("GameWidget(game, ply=80)").locator(".pw-widget")


def stills(page):
    """The still pictures that are in sight, as SVG."""
    sources = page.locator(".pw-still img:visible").evaluate_all("all => all.map(e => e.src)")
    return [b64decode(source.partition(",")[2]).decode() for source in sources]


def check_stills(pictures):
    board, table, game = pictures
    assert board == PLAYED.svg()
    assert "void in dots" in table
    assert "Ply 81 of 120" in game


def test_a_sitting(jupyter, widgets, expect):
    page, (board, _, game) = jupyter.page, widgets
    game.evaluate("widget => widget.scrollIntoView({block: 'center'})")
    for part in (".pw-picture", ".pw-current", ".pw-graph", ".pw-below"):
        expect(game.locator(part)).to_be_in_viewport(ratio=0.99)
    assert stills(page) == []

    # The widgets outlive a reload, and their pictures go on following them.
    jupyter.notebook("await panel.context.save()")
    jupyter.load()
    expect(page.locator(".pw-widget")).to_have_count(3)

    # Arrows are the widget's, and other keys are Jupyter's.
    game.locator(".pw-stage").click()
    jupyter.press("ArrowRight")
    expect(game.get_by_role("status")).to_contain_text("Ply 81 of 120")
    page.wait_for_function(
        "JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON()).includes('Ply 81 of')"
    )
    # JupyterLab saves its workspace with a PUT too, whenever it likes.
    with page.expect_response(lambda to: to.request.method == "PUT" and "/contents/" in to.url):
        jupyter.press("Control+s")
    saved = json.loads(jupyter.path.read_text(encoding="utf-8"))
    outputs = [output["data"] for cell in saved["cells"] for output in cell["outputs"]]
    check_stills(["".join(data["image/svg+xml"]) for data in outputs if "image/svg+xml" in data])

    jupyter.notebook("await panel.sessionContext.session.kernel.restart()")
    for widget in widgets:
        expect(widget.locator(".pw-status")).to_contain_text("A still picture")
        assert widget.locator("button:visible, .pw-place:visible").count() == 0
    assert board.locator(".pw-piece[data-square=f3]").count() == 1

    jupyter.load()
    expect(page.locator(".pw-still img:visible")).to_have_count(3)
    expect(page.get_by_text("model not found")).to_have_count(3)
    assert page.get_by_text("model not found").locator("visible=true").count() == 0
    check_stills(stills(page))


def test_widgets_wherever_they_are_put(jupyter, expect):
    page = jupyter.page
    jupyter.notebook("panel.model.sharedModel.deleteCellRange(0, panel.model.cells.length)")
    jupyter.run(SETUP + "import ipywidgets\ngame = Game()")
    nested = jupyter.run("_ = ipywidgets.interact(lambda size=200: BoardWidget(size=size))")
    expect(nested.locator(".pw-widget")).to_be_visible()
    expect(nested.locator(".widget-slider")).to_be_visible()
    jupyter.run("closed = BoardWidget()\nclosed")
    board = jupyter.run("BoardWidget()").locator(".pw-widget")
    viewer = jupyter.run("GameWidget(game)").locator(".pw-widget")
    table = jupyter.run("TableWidget(Table(seed=1))").locator(".pw-widget")
    expect(table).to_be_visible()
    assert stills(page) == []
    jupyter.notebook("await panel.context.save()")

    # To Jupyter, a inserts a cell, x cuts one, and an arrow goes to the next.
    cells = "return panel.model.sharedModel.cells.map((cell) => cell.cell_type + cell.source)"
    before = jupyter.notebook(cells)
    for widget in (board, viewer):
        jupyter.click(widget, "d4")
        jupyter.press("ArrowUp", *"a3", "Enter")
        expect(widget.locator(".pw-piece[data-square=a3]")).to_be_attached()
        widget.get_by_role("button", name="Flip").click()
        jupyter.press("ArrowDown", *"a6", "Enter")
        expect(widget.locator(".pw-piece[data-square=a6]")).to_be_attached()
    table.get_by_role("button", name="Arabic numerals").click()
    jupyter.press("ArrowUp", *"axdd")
    assert table.evaluate("widget => widget.matches(':focus-within')")
    assert jupyter.notebook(cells) == before

    # A reload brings back the outputs that were saved before the play.
    jupyter.load()
    stored = "JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON())"
    page.wait_for_function(f"{stored}.split('black pawn on a6').length == 3")
    count = f"{stored}.split('widget-view+json').length"
    views = page.evaluate(count)
    jupyter.run("closed.close()")
    page.wait_for_function(f"{count} == {views - 1}")


@pytest.mark.parametrize("jupyter", ["lab/tree"], ids=["lab"], indirect=True)
def test_cells_and_widgets_together(jupyter, expect):
    jupyter.run(SETUP)
    output = jupyter.run("display(one := BoardWidget(), BoardWidget(one.board, size=99))")
    one, other = output.locator(".pw-widget").first, output.locator(".pw-widget").last
    jupyter.run("one.board.push('e4')")
    expect(one.locator(".pw-piece[data-square=e4]")).to_be_attached()
    jupyter.click(one, "d7")
    jupyter.press("ArrowDown", "ArrowDown", "Enter")
    expect(other.locator(".pw-piece[data-square=d5]")).to_be_attached()
    jupyter.run("one.close()")
    expect(output.locator(".pw-widget")).to_have_count(1)
    expect(output.locator(".pw-still:visible")).to_have_count(0)

    things = (
        "Board(), Board().svg(flipped=True), Piece('n'), Board().explain('Ra3'), game,"
        "heatmap(range(64)), Tile(0), Hand('123456789m1122p'), Table(seed=1)"
    )
    images = jupyter.run(f"display({things})").locator(".jp-RenderedSVG img")
    expect(images).to_have_count(9)
    widths = "all => Promise.all(all.map(i => i.decode().then(() => i.naturalWidth >= 40)))"
    assert images.evaluate_all(widths) == [True] * 9

    game = jupyter.run("runs = globals().get('runs', 0) + 1\nGameWidget(game, ply=runs)")
    game.locator(".pw-stage").click()
    jupyter.press("Shift+Enter")
    expect(game.get_by_role("status")).to_contain_text("Ply 2 of")
    jupyter.notebook("await panel.sessionContext.shutdown()")
    expect(game.get_by_role("status")).to_contain_text("A still picture")


def test_a_page_from_nbconvert(needs, browser, jupyter_home):
    """`--execute` stores the widgets too, but a page with no network cannot load their scripts."""
    needs("anywidget", "nbconvert")
    import nbformat

    sources = [
        SETUP,
        "widget = BoardWidget()\nwidget",
        "TableWidget(Table(seed=1).after('void p'))",
        "viewer = GameWidget(game)\nviewer",
        "widget.board.push('Nf3'), widget.board.push('a5')\nviewer.ply = 81",
    ]
    path = jupyter_home / "page.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)]), path)
    run = python("-m", "nbconvert", "--to=html", "--execute", path)
    assert run.returncode == 0, run.stderr
    page = browser.new_page(offline=True)
    page.goto(path.with_suffix(".html").as_uri())
    check_stills(stills(page))
    assert page.locator("button:visible").count() == 0
    page.close()
