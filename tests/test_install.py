"""Installing as users do: into a new environment outside the checkout, with no extras."""

import glob
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, unavailable

pytestmark = pytest.mark.slow


def run(*command, **options):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # The compiled dependencies are reused. The crate itself is built from what pip unpacks.
    clean.setdefault("CARGO_TARGET_DIR", str(ROOT / "target"))
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, env=clean, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def interpreter(version):
    found = [
        shutil.which(f"python{version}"),
        *glob.glob(str(Path.home() / f".pyenv/versions/{version}*/bin/python")),
    ]
    for python in filter(None, found):
        if subprocess.run([python, "-c", ""], capture_output=True).returncode == 0:
            return python
    unavailable(f"there is no Python {version}")


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def package(request, tmp_path_factory):
    if request.param == "git":
        return f"git+{ROOT.as_uri()}"
    out = tmp_path_factory.mktemp("dist")
    build = ["build", "--release"] if request.param == "wheel" else ["sdist"]
    run(Path(sys.executable).parent / "maturin", *build, "--out", out, cwd=ROOT)
    [file] = out.iterdir()
    return file


@pytest.mark.parametrize("version", ["3.11", "3.13"])
def test_the_first_example_and_replay_work(package, version, tmp_path):
    run(interpreter(version), "-m", "venv", tmp_path / "venv")
    tools = tmp_path / "venv" / "bin"
    run(tools / "pip", "install", package, cwd=tmp_path)
    installed = set(re.findall(r"^[\w-]+", run(tools / "pip", "freeze"), re.M))
    assert installed == {"numpy", "pieceworks"}
    example = re.search(r"```pycon\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "example.txt").write_text(example)
    assert "Test passed" in run(
        tools / "python", "-m", "doctest", "-v", "example.txt", cwd=tmp_path
    )
    assert "bad games: 0" in run(tools / "pieceworks", "replay", "--sample", cwd=tmp_path)
