"""A real browser and a real JupyterLab, neither of which reaches past 127.0.0.1."""

import importlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from support import unavailable

PATIENCE = 90  # seconds; a loaded machine starts JupyterLab slowly


def needed(*modules):
    for module in modules:
        try:
            importlib.import_module(module)
        except ModuleNotFoundError:
            unavailable(f"{module} is not installed")


@pytest.fixture(scope="session")
def needs():
    return needed


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        unavailable("there is no chromium on PATH (on Debian: apt-get install chromium)")
    needed("playwright")
    from playwright.sync_api import sync_playwright

    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=offline)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def jupyter_home(tmp_path_factory):
    """A directory that stands in for the user's own Jupyter and IPython settings."""
    home = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            (home / name).mkdir()
            patch.setenv(name, str(home / name))
        # Kernels start in another directory.
        paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        patch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, paths)))
        yield home


@pytest.fixture(scope="module")
def server(browser, jupyter_home):
    """The address, token and directory of a running JupyterLab."""
    needed("anywidget", "jupyterlab")
    settings = jupyter_home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab"
    for plugin, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }.items():
        path = settings / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    notebooks = jupyter_home / "notebooks"
    notebooks.mkdir()
    config = jupyter_home / "config.json"
    config.write_text(
        json.dumps(
            {
                "ServerApp": {
                    "ip": "127.0.0.1",
                    "port": 0,
                    "root_dir": str(notebooks),
                    "allow_root": True,
                    "terminals_enabled": False,
                    "jpserver_extensions": {"jupyter_lsp": False},
                    # With the culling below, this ends a server whose test run was killed.
                    "shutdown_no_activity_timeout": 2 * PATIENCE,
                },
                "MappingKernelManager": {"cull_idle_timeout": PATIENCE, "cull_interval": 30},
                "IdentityProvider": {"token": secrets.token_hex()},
                "LabApp": {
                    "open_browser": False,
                    "news_url": None,
                    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                    "extension_manager": "readonly",
                    "expose_app_in_browser": True,
                },
            }
        )
    )
    log = jupyter_home / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", f"--config={config}"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        (record,) = (jupyter_home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
        info = json.loads(record.read_text())
        yield f"http://127.0.0.1:{info['port']}/", info["token"], notebooks
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


class Lab:
    """A notebook that is open in the browser."""

    def __init__(self, page):
        self.page = page

    def run(self, code):
        """Run `code` in a new cell, and return the cell's output area."""
        index = self.page.evaluate(
            """async (source) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.model.sharedModel.addCell({cell_type: "code", source});
                const index = (notebook.activeCellIndex = notebook.widgets.length - 1);
                await jupyterapp.commands.execute("notebook:run-cell");
                return index;
            }""",
            code,
        )
        output = self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")
        faults = output.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert faults.all_inner_texts() == []
        return output

    def value(self, expression):
        """What the kernel prints for `expression`."""
        return self.run(f"print({expression})").locator("pre").inner_text().strip()

    def click(self, widget, *squares):
        """Click with the mouse on the place where each square is drawn."""
        widget.scroll_into_view_if_needed()
        for square in squares:
            x, y = widget.evaluate(
                """(widget, square) => {
                    const drawn = widget.querySelector(`.pw-square[data-square=${square}]`);
                    const box = drawn.getBoundingClientRect();
                    return [box.x + box.width * 0.1, box.y + box.height * 0.9];
                }""",
                square,
            )
            self.page.mouse.click(x, y)


@pytest.fixture(scope="module")
def lab(browser, server):
    from playwright.sync_api import expect

    address, token, notebooks = server
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = {"nbformat": 4, "nbformat_minor": 5, "cells": [], "metadata": {"kernelspec": kernel}}
    (notebooks / "test.ipynb").write_text(json.dumps(empty))
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.set_default_timeout(PATIENCE * 1000)
    expect.set_options(timeout=30_000)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{address}lab/tree/test.ipynb?token={token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    yield Lab(page)
    page.close()
    assert [url for url in requests if not url.startswith((address, "blob:", "data:"))] == []
