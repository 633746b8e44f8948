import runpy

from support import ROOT


def test_the_pictures_in_the_manual_are_current():
    images = ROOT / "docs" / "images"
    drawn = runpy.run_path(str(images / "make.py"))["pictures"]()
    stored = {path.name: path.read_text(encoding="utf-8").strip() for path in images.glob("*.svg")}
    stale = [name for name in drawn | stored if drawn.get(name) != stored.get(name)]
    assert not stale, "run: python docs/images/make.py"
