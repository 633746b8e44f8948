"""A real browser and a real JupyterLab, neither of which reaches past 127.0.0.1."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import needed, unavailable

PATIENCE = 90  # seconds; a loaded machine starts JupyterLab slowly


def all_needed(*modules):
    for module in modules:
        needed(module)


@pytest.fixture(scope="session")
def needs():
    return all_needed


@pytest.fixture
def send():
    """Gives a widget a message from the browser, and returns what it then shows."""
    needed("anywidget")

    def send(widget, action, *, fails=False, **details):
        widget._receive(widget, {"action": action, **details}, [])
        json.dumps(widget.get_state(), ensure_ascii=False).encode()  # it must survive the wire
        assert bool(widget._fault) == fails, widget._fault
        return widget._view

    return send


@pytest.fixture(scope="module")
def browser():
    # The shell is the same engine with no windows or toolbars, and so is quicker.
    names = ["chromium-headless-shell", "chromium", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        unavailable(
            "there is no chromium on PATH (on Debian: apt-get install chromium-headless-shell)"
        )
    needed("playwright")
    from playwright.sync_api import sync_playwright

    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", *offline]
        )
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


def server_record(jupyter_home):
    """What the server has written of itself, once it listens. Its log says so too early."""
    for path in (jupyter_home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"):
        with contextlib.suppress(json.JSONDecodeError, ConnectionRefusedError):
            record = json.loads(path.read_text())
            socket.create_connection(("127.0.0.1", record["port"])).close()
            return record


@pytest.fixture(scope="module")
def server(browser, jupyter_home):
    """The address, token and directory of a server with JupyterLab and Notebook 7."""
    all_needed("anywidget", "jupyterlab", "notebook")
    settings = jupyter_home / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab"
    for plugin, values in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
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
                    # Or each load of a page would start Node.js, to see if Lab needs rebuilding.
                    "tornado_settings": {"page_config_data": {"buildCheck": False}},
                    "jpserver_extensions": {"jupyter_lsp": False},
                    # With the culling below, this ends a server whose test run was killed.
                    "shutdown_no_activity_timeout": 2 * PATIENCE,
                },
                "MappingKernelManager": {"cull_idle_timeout": PATIENCE, "cull_interval": 30},
                "IdentityProvider": {"token": secrets.token_hex()},
                "JupyterNotebookApp": {"expose_app_in_browser": True},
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
        while not (info := server_record(jupyter_home)):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{info['port']}/", info["token"], notebooks
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()


class Screen:
    """A page with widgets on it, and a hand on the mouse."""

    def __init__(self, page):
        self.page = page
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(error))

    def spot(self, widget, place):
        """Where a square or a piece in a pocket is drawn: off centre, to catch a shifted grid."""
        drawn = f".pw-square[data-square={place}]"
        if place.endswith("@"):
            drawn = f".pw-pocket[data-piece={place[0]}]"
        box = widget.locator(drawn).bounding_box()
        return box["x"] + box["width"] * 0.15, box["y"] + box["height"] * 0.85

    def click(self, widget, *places):
        widget.scroll_into_view_if_needed()
        for place in places:
            self.page.mouse.click(*self.spot(widget, place))
            self.settle()

    def drag(self, widget, source, target):
        widget.scroll_into_view_if_needed()
        start, end = self.spot(widget, source), self.spot(widget, target)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def settle(self):
        pass


class Bench(Screen):
    """A bare page, which is much quicker than Jupyter. The widget lives in this process."""

    def __init__(self, page):
        super().__init__(page)
        self.outbox = []
        page.expose_function("kernel", self._answer)
        page.goto(Path(__file__).with_name("page.html").as_uri())

    def _answer(self, message):
        self.widget._receive(self.widget, message, [])
        messages, self.outbox = self.outbox, []
        return json.loads(json.dumps(messages))

    def show(self, widget):
        self.widget, self.outbox = widget, []
        widget.comm.send = lambda data, buffers: self.outbox.append(data)
        self.page.evaluate("state => mount(state)", json.loads(json.dumps(widget.get_state())))
        return self.page.locator(".pw-widget")

    def settle(self):
        self.page.evaluate("answered")


@pytest.fixture(scope="module")
def touch_screen(browser):
    context = browser.new_context(viewport={"width": 900, "height": 700}, has_touch=True)
    context.set_default_timeout(PATIENCE * 1000)
    yield context
    context.close()


@pytest.fixture
def bench(touch_screen):
    needed("anywidget")
    bench = Bench(touch_screen.new_page())
    yield bench
    bench.page.close()
    assert bench.faults == []


@pytest.fixture(scope="module")
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


class Jupyter(Screen):
    """A notebook that is open in JupyterLab or in Notebook 7."""

    def __init__(self, page, url, path):
        super().__init__(page)
        self.url, self.path = url, path

    def load(self):
        self.page.goto(self.url)
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )

    def notebook(self, script):
        """Run `script`, in which `panel` is the notebook."""
        return self.page.evaluate(
            f"async () => {{ const panel = jupyterapp.shell.currentWidget; {script} }}"
        )

    def run(self, code):
        """Run `code` in a new cell, and return the cell's output area."""
        index = self.notebook(
            f"""panel.model.sharedModel.addCell({{cell_type: "code", source: {json.dumps(code)}}});
            const index = (panel.content.activeCellIndex = panel.content.widgets.length - 1);
            await jupyterapp.commands.execute("notebook:run-cell");
            return index;"""
        )
        output = self.output(index)
        faults = output.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert faults.all_inner_texts() == []
        return output

    def output(self, index):
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}'] .jp-OutputArea")


@pytest.fixture(scope="module", params=["lab/tree", "notebooks"], ids=["lab", "notebook7"])
def jupyter(request, browser, server):
    address, token, notebooks = server
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = {"nbformat": 4, "nbformat_minor": 5, "cells": [], "metadata": {"kernelspec": kernel}}
    path = notebooks / f"{request.param[:3]}.ipynb"
    path.write_text(json.dumps(empty))
    page = browser.new_page(viewport={"width": 900, "height": 700})
    page.set_default_timeout(PATIENCE * 1000)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())
    jupyter = Jupyter(page, f"{address}{request.param}/{path.name}?token={token}", path)
    jupyter.load()
    yield jupyter
    page.close()
    assert [url for url in requests if not url.startswith((address, "blob:", "data:"))] == []
