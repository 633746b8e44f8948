"""Pictures as files, Pillow images, plots and animations."""

import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from pieceworks import Board, LimitError, Piece, PieceworksError, PieceworksWarning
from pieceworks._svg import raster
from pieceworks.mahjong import Hand, Table, Tile
from pieceworks.pgn import Game, parse_games
from pieceworks.view import heatmap
from PIL import Image

LIGHT, DARK = (0xEF, 0xE0, 0xC3), (0xB4, 0x8A, 0x64)
(GAME,) = parse_games('[White "Ann"] 1. f3 {[%cal Rd8h4]} e5 2. g4 Qh4# 0-1')


@pytest.mark.filterwarnings("ignore:no font")
def test_every_picture_can_be_saved(tmp_path):
    things = [Board(), Piece("n"), Board().explain("Ra3"), Board().explain("?"), GAME, Tile(0)]
    pictures = [thing.svg(size=150) for thing in [*things, Hand("11m"), Table(seed=1)]]
    for picture in [*pictures, heatmap(range(64), size=150, caption="<萬>")]:
        picture.save(tmp_path / "a.svg")
        picture.save(str(tmp_path / "a.PNG"))
        assert (tmp_path / "a.svg").read_text(encoding="utf-8") == picture
        with Image.open(tmp_path / "a.PNG") as saved:
            assert (saved.format, saved.width) == ("PNG", 150)
            assert saved.tobytes() == picture.to_image().tobytes()
            assert len(saved.getcolors(1 << 20)) > 20


def test_a_picture_is_shown_as_a_plain_string():
    """marimo shows any subclass of str as {}."""
    things = [Board(), Piece("n"), Board().explain("Ra3"), GAME, Tile(0), Hand("11m"), Table()]
    assert {type(thing._repr_svg_()) for thing in [*things, Board().svg()]} == {str}


def test_the_pixels_are_the_board_s():
    board = Board("8/8/8/8/8/8/1R4r1/8 w", validate=False)
    image = board.svg(size=160, coordinates=False).to_image().convert("RGB")
    middles = [[image.getpixel((20 * f + 10, 151 - 20 * r)) for f in range(8)] for r in range(2)]
    assert middles[0] == [DARK, LIGHT] * 4
    assert min(middles[1][1]) > 240 and max(middles[1][6]) < 60


def test_labels_need_no_font_of_the_system_s(monkeypatch):
    import resvg_py

    draw = resvg_py.svg_to_bytes
    alone = {"skip_system_fonts": True}
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda **options: draw(**options | alone))
    pixels = np.asarray(Board().svg(size=440, caption="Ян " * 40).to_image().convert("L"))
    assert pixels[30:400, 4:17].min() < 120  # the ranks
    assert pixels[445:, 20:420].min() < 120 < pixels[445:-9, :9].min()  # the caption, within bounds


def test_characters_that_no_font_has_are_named_once(tmp_path, monkeypatch, recwarn):
    import resvg_py

    draw = resvg_py.svg_to_bytes
    alone = {"skip_system_fonts": True}
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda **options: draw(**options | alone))
    Board(rules="xiangqi").svg(size=50, caption="Ян ★□ ش é\u200d\u3000<&>").to_image()
    assert not recwarn
    (game,) = parse_games('[White "許銀川"] [Black "Ян 許"] 1. e4 e5 *')
    picture = game.svg(size=50)
    for use in (
        lambda: picture.save(tmp_path / "a.png"),
        lambda: picture.plot(Figure(figsize=(1, 1)).subplots()),
        lambda: game.gif(tmp_path / "a.gif", size=50),
    ):
        with pytest.warns(PieceworksWarning, match="has '許銀川',") as caught:
            use()
        assert [warning.filename for warning in caught] == [__file__]
    many = "".join(map(chr, range(0x4E00, 0x4E46)))
    with pytest.warns(PieceworksWarning, match=many):
        Board().svg(size=50, caption=many).to_image()


def test_an_unknown_option_is_refused_in_the_method_s_name(tmp_path):
    things = [Board(), Piece("n"), Board().explain("Ra3"), Board().explain("?"), GAME, Tile(0)]
    for thing in [*things, Hand("11m"), Table(seed=1)]:
        with pytest.raises(TypeError, match=rf"^{type(thing).__name__}\.svg\(\) .*'board'"):
            thing.svg(board=1)
    with pytest.raises(TypeError, match=r"^Game\.gif\(\) has no option 'ply', only .*start, end"):
        GAME.gif(tmp_path / "a.gif", ply=2)


def test_a_grid_of_plots():
    axes = Figure(figsize=(4, 2)).subplots(1, 2)
    for ply, ax in enumerate(axes):
        assert GAME.svg(ply=ply).plot(ax) is ax and not ax.axison
    first, second = (ax.images[0].get_array() for ax in axes)
    assert first.shape == second.shape and (first != second).any()
    assert 400 < first.shape[1] < 500  # 300 to the inch
    with pytest.raises(TypeError, match="one Matplotlib Axes, not"):
        Board().svg().plot(axes)


def test_an_animation_has_the_pictures_of_its_plies(tmp_path):
    GAME.gif(path := tmp_path / "a.gif", size=120, seconds=0.25, start=1, flipped=True, caption="")
    with Image.open(path) as animation:
        assert (animation.n_frames, animation.info["loop"]) == (4, 0)
        stills = [GAME.svg(ply=ply, size=120, flipped=True, caption="") for ply in range(5)]
        stills = [np.asarray(still.to_image().convert("RGB"), int)[4:-4] for still in stills]
        for frame, duration in enumerate([250, 250, 250, 750]):
            animation.seek(frame)
            pixels = np.asarray(animation.convert("RGB"), int)[4:-4]
            errors = [abs(pixels - still).mean() for still in stills]
            assert (np.argmin(errors), animation.info["duration"]) == (frame + 1, duration)
            assert min(errors) < 2
    Game().gif(path, size=50)
    with Image.open(path) as animation:
        assert animation.n_frames == 1


@pytest.mark.parametrize(
    ("save", "name", "error", "words"),
    [
        (Board().svg().save, "a.jpg", PieceworksError, "must end in .svg or .png"),
        (Board().svg().save, "a.svg.gz", PieceworksError, "must end in"),
        (Board().svg(size=1e9).save, "a.png", LimitError, "8192"),
        (Board().svg(size=0.1).save, "a.png", LimitError, "size="),
        (GAME.gif, "a.png", PieceworksError, "must end in .gif"),
        (lambda path: GAME.gif(path, seconds=0), "a.gif", PieceworksError, "seconds"),
        (lambda path: GAME.gif(path, start=3, end=2), "a.gif", PieceworksError, "start"),
        (lambda path: GAME.gif(path, arrows=["Nc3"]), "a.gif", PieceworksError, "Nc3"),
        (lambda path: GAME.gif(path, colour=1), "a.gif", TypeError, "colour"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(tmp_path, save, name, error, words):
    (path := tmp_path / name).write_text("before")
    with pytest.raises(error, match=words):
        save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["before"]


def test_too_many_frames(tmp_path):
    (long,) = parse_games("Nf3 Nf6 Ng1 Ng8 " * 1000 + "*")
    with pytest.raises(LimitError, match="not 4001"):
        long.gif(tmp_path / "a.gif")


def test_without_the_extra_only_svg_is_saved(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    picture = Board().svg()
    picture.save(tmp_path / "a.svg")
    for use in (picture.to_image, picture.plot, lambda: GAME.gif(tmp_path / "a.gif")):
        with pytest.raises(ModuleNotFoundError, match=r"pieceworks\[images\]"):
            use()


def test_a_character_is_looked_for_in_the_system_s_fonts_once(monkeypatch):
    tried = []

    def lacking(characters, *, with_system):
        tried.append(characters)
        return characters.replace("丙", "")

    monkeypatch.setattr(raster, "_lacking", lacking)
    monkeypatch.setattr(raster, "_IN_SYSTEM_FONTS", set())
    assert [raster._missing("丙丁") for _ in range(2)] == ["丁", "丁"]
    assert tried == ["丙丁", "丁"]
