"""The widgets in a real browser, driven by mouse, finger and keyboard."""

import pytest
from pieceworks import Board, Direction, PieceKind, Rules, Unlimited, view
from pieceworks.mahjong import Table, TableRules, greedy_action
from pieceworks.pgn import parse_games

MARKUP = "<img src=x onerror='document.title=1'><b>&amp;"


def played(bench):
    return " ".join(move.uci() for move in bench.widget.board.move_stack)


def squares(widget, role):
    return widget.locator(f".pw-{role}").evaluate_all("all => all.map(e => e.dataset.square)")


def button(bench, name):
    bench.page.get_by_role("button", name=name, exact=True).click()
    bench.settle()


def test_clicking_undo_and_flip(bench):
    widget = bench.show(view.BoardWidget())
    bench.click(widget, "g1")
    assert squares(widget, "target") == ["f3", "h3"]
    bench.click(widget, "f3")
    assert widget.get_by_role("status").inner_text() == "Black to move."
    button(bench, "Flip")
    bench.click(widget, "d7", "d5")
    assert played(bench) == "g1f3 d7d5"
    button(bench, "Undo")
    assert "d7" in squares(widget, "piece")


def test_a_drag_moves_the_piece_that_was_dragged(bench):
    widget, mouse = bench.show(view.BoardWidget()), bench.page.mouse
    bench.click(widget, "f2")
    bench.drag(widget, "g1", "f3")
    assert played(bench) == "g1f3"

    mouse.move(*bench.spot(widget, "e7"))
    mouse.down()
    mouse.move(*(held := bench.spot(widget, "c4")), steps=2)
    bench.settle()
    box = widget.locator(".pw-ghost").bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx(held, abs=1)
    assert squares(widget, "target") == ["e5", "e6"]
    mouse.move(800, 600)
    mouse.up()
    bench.settle()
    assert widget.locator(".pw-ghost, .pw-lifted, .pw-target").count() == 0

    bench.drag(widget, "e7", "e4")
    assert "does not move that way" in widget.get_by_role("status").inner_text()
    bench.click(widget, "e7")
    bench.drag(widget, "d4", "e5")  # from an empty square
    assert played(bench) == "g1f3"


def test_a_shaky_click_still_captures(bench):
    widget, mouse = bench.show(view.BoardWidget(Board().after("e4").after("d5"))), bench.page.mouse
    bench.click(widget, "e4")
    x, y = bench.spot(widget, "d5")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 9, y - 9)
    mouse.up()
    bench.settle()
    assert played(bench).endswith("e4d5")


def test_a_finger_drags_and_taps(bench, expect):
    widget = bench.show(view.BoardWidget())
    bench.page.evaluate("document.body.style.height = '3000px'")  # so that it could scroll
    screen = bench.page.context.new_cdp_session(bench.page)
    for kind, square in [("Start", "e2"), ("Move", "e3"), ("Move", "e4"), ("End", None)]:
        points = [dict(zip("xy", bench.spot(widget, square), strict=True))] if square else []
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        bench.settle()
    expect(widget.get_by_role("status")).to_have_text("Black to move.")
    bench.page.touchscreen.tap(*bench.spot(widget, "g8"))
    expect(widget.locator(".pw-target")).to_have_count(2)
    bench.page.touchscreen.tap(*bench.spot(widget, "f6"))
    expect(widget.get_by_role("status")).to_have_text("White to move.")
    assert (played(bench), bench.page.evaluate("scrollY")) == ("e2e4 g8f6", 0)


def test_the_keyboard_and_what_a_screen_reader_is_told(bench):
    widget = bench.show(view.BoardWidget(Board("4k3/P7/8/8/8/8/8/1N2K3 w - - 0 1")))

    def focus():
        return bench.page.locator(":focus").get_attribute("aria-label")

    bench.press("Tab", "ArrowLeft", "ArrowRight", "Enter")
    assert widget.get_by_role("gridcell", selected=True).get_attribute("aria-label") == focus()
    assert focus() == "b1, white knight"
    bench.press("ArrowUp", "ArrowUp", "ArrowLeft")
    assert focus() == "a3, empty, legal move"
    bench.press("Space")
    assert widget.locator("[aria-live]").text_content() == "White played Na3."
    bench.press(*"Ke7", "Enter", "Escape", *["ArrowUp"] * 4, "Enter", "ArrowUp", "Enter")
    assert focus() == "Promote to queen"
    bench.press("Tab", "Enter")
    assert (played(bench), focus()) == ("b1a3 e8e7 a7a8r", "a8, white rook")


def test_promotion(bench):
    widget = bench.show(view.BoardWidget(Board("7k/P7/8/8/8/8/8/K7 w - - 0 1"), size=300))
    bench.drag(widget, "a7", "a8")
    assert widget.locator(".pw-choices button").count() == 4
    bench.click(widget, "h1")  # beside the choices
    assert widget.locator(".pw-choices button").count() == 0
    bench.click(widget, "a7", "a8")
    button(bench, "Promote to rook")
    assert (played(bench), squares(widget, "check")) == ("a7a8r", ["h8"])


@pytest.mark.parametrize("flipped", [False, True])
def test_drops_on_a_small_board(bench, flipped):
    rules = Rules(base="crazyhouse", size=(6, 5), start="k5/6/6/6/5K[NPPr] w")
    widget = bench.show(view.BoardWidget(Board(rules=rules), flipped=flipped))
    bench.drag(widget, "P@", "c3")
    bench.click(widget, "r@", "e4")
    assert played(bench) == "P@c3 R@e4"
    assert widget.get_by_role("button", name="white pawn in the pocket: 1").is_visible()


def test_an_ending_and_an_exception_are_in_plain_sight(bench):
    widget = bench.show(view.BoardWidget(Board("4k3/8/8/8/8/8/3p4/4K3 w - - 0 1")))
    bench.widget.observe(lambda _: {}[MARKUP], "fen")
    assert widget.locator(".pw-ending").is_hidden() and widget.locator(".pw-fault").is_hidden()
    bench.drag(widget, "e1", "d2")
    assert widget.locator(".pw-ending").inner_text() == "1/2-1/2\nDraw: insufficient material."
    assert MARKUP in widget.get_by_role("alert").inner_text()
    assert widget.locator("img, b, .pw-movable").count() == 0


def test_names_stay_text(bench):
    rules = Rules(PieceKind(MARKUP, "a", Unlimited(Direction.KNIGHT)))
    widget = bench.show(view.BoardWidget(Board("7k/8/8/8/8/8/8/KA6 w - - 0 1", rules=rules)))
    bench.drag(widget, "b1", "b2")
    assert MARKUP in widget.get_by_role("status").inner_text()
    assert widget.locator("img, b").count() == 0
    (game,) = parse_games(f'[White "{MARKUP}"] [Event "{MARKUP}"] 1. e4 {{{MARKUP}}} *')
    assert bench.show(view.GameWidget(game)).inner_text().count(MARKUP) == 3
    assert widget.locator("img, b").count() == 0


def test_variations_open(bench):
    (game,) = parse_games("1. e4 {best} e5 (1... c5 2. Nf3 (2. c3) d6) (1... e6) 2. Nf3 Nc6 *")
    widget = bench.show(view.GameWidget(game))
    current = widget.locator(".pw-current")
    widget.locator(".pw-variation .pw-variation .pw-move").click()
    bench.settle()
    assert current.inner_text() == "2. c3" and "c3" in squares(widget, "piece")
    bench.press("Shift+ArrowUp", "ArrowRight")
    assert current.inner_text() == "2… d6"
    bench.press("Shift+ArrowLeft")
    button(bench, "Play 1… e6")
    assert current.inner_text() == "1… e6"
    bench.press("End", "ArrowLeft")
    assert (current.inner_text(), bench.widget.ply) == ("2. Nf3", 3)
    bench.press("Control+s", "Shift+Enter")
    assert [key for key in bench.page.evaluate("passedOn") if key not in ("Shift", "Control")] == [
        *("s", "Enter")
    ]


def test_analysing_with_the_mouse_and_the_keys(bench):
    (game,) = parse_games("1. e4 {[%clk 0:01:00]} e5 *")
    widget, mouse = bench.show(view.GameWidget(game, ply=1)), bench.page.mouse
    bench.click(widget, "d7", "d7")
    assert squares(widget, "target") == []
    bench.drag(widget, "c7", "c5")
    bench.press(*"Nf3", "Enter", "ArrowLeft", "ArrowLeft")
    for source, target in [("g1", "f3"), ("d4", "d4")]:
        mouse.move(*bench.spot(widget, source))
        mouse.down(button="right")
        mouse.move(*bench.spot(widget, target))
        mouse.up(button="right")
        bench.settle()
    widget.get_by_label("Move or draw").select_option("red")
    bench.drag(widget, "d1", "h5")
    widget.get_by_label("Comment on 1. e4").click()
    bench.press(*"ab", "ArrowLeft", "x")
    widget.get_by_text("1… c5").first.click()  # which saves the comment
    button(bench, "good move")
    widget.get_by_label("Judge the position").select_option("unclear position")
    button(bench, "Promote this variation")
    written = (
        "1. e4 { axb [%clk 0:01:00] [%csl Gd4] [%cal Gg1f3,Rd1h5] } 1... c5 $1 $13 "
        "( 1... e5 ) 2. Nf3 *"
    )
    assert " ".join(game.pgn().split()).endswith(written)
    bench.press("Delete")
    assert len(game.moves) == 2
    bench.press("Control+z")
    assert " ".join(game.pgn().split()).endswith(written)
    assert set(bench.page.evaluate("passedOn")) <= {"Control"}


def test_erasing_a_typed_move_deletes_none_of_the_game(bench):
    (game,) = parse_games("1. e4 e5 (1... c5) 2. Nf3 (2. f4 d5) Nc6 *")
    widget = bench.show(view.GameWidget(game, ply=2))
    widget.focus()
    bench.press(*"d4", "Enter", "ArrowLeft")
    whole = game.pgn()
    bench.press("N", "Home", "Delete", "Delete")
    bench.press(*"Nx", "Backspace", "Backspace", "Delete", "Control+z")
    assert game.pgn() == whole and "d4" in whole
    bench.press("Escape", "Delete")
    told = "Deleted 6 moves, from 1… e5 on. Undo restores them."
    assert widget.get_by_role("status").inner_text() == told
    bench.press("Control+z", *"a3", "Enter", "Control+z")
    assert game.pgn() == whole


def test_the_comment_that_opens_a_variation(bench):
    (game,) = parse_games("1. e4 e5 ({Better is} 1... c5 {sharp} 2. c3) *")
    widget = bench.show(view.GameWidget(game, ply=1))
    button(bench, "Play 1… c5")
    widget.get_by_label("Comment before 1… c5").click()
    bench.press("End", *" 1", "Enter")
    assert "( { Better is 1 } 1... c5 { sharp } 2. c3 )" in game.pgn()
    bench.press("Control+z")
    assert widget.get_by_label("Comment before 1… c5").input_value() == "Better is"
    bench.press("ArrowRight")
    assert widget.locator("textarea:visible").count() == 1


@pytest.mark.filterwarnings("ignore::pieceworks.PieceworksWarning")
def test_a_bad_game_is_refused_at_the_first_letter(bench):
    (bad,) = parse_games("1. e4 e5 2. Ke3 *")
    widget = bench.show(view.GameWidget(bad, ply=2))
    (box := widget.get_by_label("Comment on 1… e5")).click()
    bench.press("a")
    assert "game.error = None" in widget.get_by_role("status").inner_text()
    (verdict := widget.get_by_label("Judge the position")).select_option("unclear position")
    bench.settle()
    assert box.input_value() == verdict.input_value() == ""


@pytest.mark.parametrize("editable", [True, False])
def test_a_long_comment_is_shown_whole(bench, editable):
    (game,) = parse_games(f"1. e4 e5 {{{'many words ' * 200}}} 2. d4 *")
    widget = bench.show(view.GameWidget(game, editable=editable))
    button(bench, "Next move")
    button(bench, "Next move")
    note = widget.locator(".pw-note:visible")
    assert note.evaluate("e => (e.value ?? e.textContent).length") == len(game.comments[1])
    assert note.evaluate("e => e.clientHeight > 100 && e.scrollHeight <= e.clientHeight")


def test_the_graph_is_clicked_and_the_bar_follows(bench):
    (game,) = parse_games("1. f3 {[%eval 0]} e5 {[%eval 3]} 2. g4 {[%eval #-1]} Qh4# 0-1")
    widget = bench.show(view.GameWidget(game))
    graph, bar = widget.get_by_role("slider"), widget.get_by_role("meter")
    for share, ply, text, percent in [(0.52, 2, "+3.00", "75"), (0.7, 3, "#−1", "0")]:
        graph.click(position={"x": share * graph.bounding_box()["width"], "y": 9})
        bench.settle()
        assert (bench.widget.ply, widget.locator(".pw-eval").inner_text()) == (ply, text)
        assert bar.get_attribute("aria-valuenow") == percent


def test_playing_and_reviewing_a_deal(bench):
    widget = bench.show(view.TableWidget(table := Table(seed=1)))
    button(bench, "Void bamboo")
    button(bench, "Arabic numerals")
    assert widget.locator(".pw-numeral").count() == str(table.hand(0).tiles).count("m'")

    tile = table.legal_actions[0].tile
    box = widget.locator(f".pw-tile[data-tile='{tile}']").first.bounding_box()
    bench.page.mouse.dblclick(box["x"] + 5, box["y"] + 5, delay=150)
    bench.settle()
    assert [str(a) for seat, a in table.history if seat == 0] == ["void s", f"discard {tile}"]

    count, best = len(table.history), table.advise()[0].action
    button(bench, "Advise")
    box = widget.locator(".pw-advice").bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= bench.page.viewport_size["height"] + 1
    widget.locator(".pw-advice button").first.click()
    bench.settle()
    assert table.history[count] == (0, best)
    count = len(table.history)
    bench.press("Enter")  # the focus has gone back to the hand
    assert table.history[count][0] == 0

    while not table.is_over():
        table.step(greedy_action(table))
    button(bench, "Advise")  # any message finds that the table has moved on
    assert widget.locator(".pw-results li").count() == len(table.wins) + len(table.payments)
    button(bench, "Start")
    bench.press("ArrowRight", "ArrowRight")
    assert widget.get_by_role("status").inner_text().startswith("Step 2 of")
    widget.get_by_role("slider").fill("30")
    bench.settle()
    assert bench.widget.step == 30


def test_a_double_click_on_the_last_action_stays_at_the_end(bench):
    def about_to_end():
        for seed in range(100):
            table = Table(seed=seed)
            while not (later := table.after(action := greedy_action(table))).is_over():
                table = later
            if action.kind == "win":
                return table

    table = about_to_end()
    widget = bench.show(view.TableWidget(table, table.player))
    win = widget.get_by_role("button", name="Win", exact=True)
    win.scroll_into_view_if_needed()
    box = win.bounding_box()
    bench.page.mouse.move(box["x"] + 9, box["y"] + 9)
    for count in (1, 2):
        bench.page.mouse.down(click_count=count)
        bench.page.mouse.up(click_count=count)
        bench.settle()
    assert table.is_over() and bench.widget.step == len(table.history)


def test_picking_tiles_to_give(bench):
    table = Table(seed=3, rules=TableRules(pass_three=True))
    widget = bench.show(view.TableWidget(table, 1))
    for place in (3, 0, 3, 1, 2):
        widget.locator(".pw-place").nth(place).click()
        bench.settle()
    assert widget.locator(".pw-mark").count() == 3
    given = list(table.hand(1).tiles[:3])
    bench.press("Enter")  # the focus has gone to the button
    assert [action.tile for seat, action in table.history if seat == 1] == given


def test_enter_held_down_discards_one_tile(bench):
    widget = bench.show(view.TableWidget(table := Table(seed=1)))
    button(bench, "Void bamboo")
    widget.locator('.pw-place[tabindex="0"]').focus()
    for _ in range(3):
        bench.page.keyboard.down("Enter")
        bench.settle()
    bench.page.keyboard.up("Enter")
    assert [action.kind for seat, action in table.history if seat == 0] == ["void", "discard"]


def test_waiting_is_told_for_as_long_as_an_answer_is_owed(bench, expect):
    widget = bench.show(view.BoardWidget())
    bench.page.evaluate(
        """() => {
            const answer = kernel;
            window.held = [];
            kernel = (message) => new Promise((go) => held.push(() => go(answer(message))));
        }"""
    )

    def answer():
        bench.page.wait_for_function("held.length > 0")
        bench.page.evaluate("held.shift()()")

    for square in ("e2", "e4"):
        bench.page.mouse.click(*bench.spot(widget, square))
    answer()
    expect(widget.locator(".pw-target")).to_have_count(2)
    expect(widget.locator(".pw-waiting")).to_be_visible()
    answer()
    expect(widget.locator(".pw-waiting")).to_be_hidden()
    assert played(bench) == "e2e4"
