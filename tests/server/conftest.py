import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import purport

TOKEN = "open-sesame"
PROJECT = """
language: en
slots:
  artist: {values: [Norah Vale, Mossy Gate, Copper Finch, Ida Quill, "<img src=x onerror=alert(1)> Trio"]}
  room: {values: [Pantry, Study, Cellar, "{{ 7 * 7 }} Lounge"], closed: true}
  length: {type: duration}
  when: {type: datetime}
intents:
  play_music:
    domain: music
    templates:
      - (play|put on) [something by] {artist} [in the {room}]
  lights_off:
    domain: home
    templates:
      - (turn|switch) off the lights in the {room} [and the {room}]
  set_timer:
    required: [length]
    templates:
      - (set|start) a timer for {length}
  wake_up:
    templates:
      - wake me [up] {when}
"""


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "purport.yml").write_text(PROJECT)
    purport.train(folder / "purport.yml").save(folder / "model")
    return folder


@contextmanager
def serving(model, *options, token=TOKEN):
    """Run the real command on free ports, until the block ends."""
    log = model.with_name(f"server-{time.monotonic_ns()}.log")
    command = [sys.executable, "-m", "purport", "serve", model, "--port=0", "--wyoming-port=0", *options]
    with log.open("w") as output:
        process = subprocess.Popen(command + [f"--token={token}"] * bool(token), stdout=output, stderr=output)
    try:
        while not (
            found := re.search(r"Wyoming is at (\S+)\nServing at (http://\S+?)/\S*\n", log.read_text())
        ):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        with (
            httpx.Client(base_url=found[2], timeout=120, trust_env=False) as guest,
            httpx.Client(base_url=found[2], timeout=120, trust_env=False) as owner,
        ):
            owner.headers["Authorization"] = f"Bearer {token}"
            guest.get("/health")
            yield SimpleNamespace(
                process=process,
                guest=guest,
                owner=owner,
                url=found[2],
                wyoming=found[1],
                log=log,
                token=token,
            )
    finally:
        process.terminate()
        process.wait()
    assert "Traceback" not in log.read_text()


@pytest.fixture(scope="session")
def server(trained):
    """A server that tests share, and leave as they found it."""
    with serving(shutil.copytree(trained / "model", trained / "shared")) as running:
        yield running


@pytest.fixture
def model(trained, tmp_path):
    return shutil.copytree(trained / "model", tmp_path / "model")


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=30_000)
    microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=microphone)


@pytest.fixture
def open_page(browser):
    """Open phone-sized pages that may raise no error, load nothing from elsewhere, and run no markup."""
    pages, faults = [], []

    def open_page(url, token="", wait=True):
        pages.append(page := browser.new_page(viewport={"width": 360, "height": 740}))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: url in request.url or faults.append(request.url))
        page.goto(f"{url}/#token={token}" if token else url)
        if wait:
            expect(page.locator("#known")).to_contain_text("play_music")
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("img").count() == 1
        page.close()
    assert not faults


@pytest.fixture
def page(open_page, server):
    return open_page(server.url)


@pytest.fixture(scope="module")
def workshop(trained, tmp_path_factory):
    """A server with a review queue, which a module's tests may change."""
    folder = shutil.copytree(trained / "model", tmp_path_factory.mktemp("workshop") / "model")
    with serving(folder, "--review") as running:
        running.folder = folder
        yield running
