import shutil
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient
from lxml import html
from playwright.sync_api import expect, sync_playwright

from dubito.checker import Checker
from dubito.records import Entry
from dubito.web.app import create_app

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120
LIBRARY_CHECK = Entry(
    id="library",
    claim="The city of Marlow Bay closed 12 public libraries in 2021.",
    rating="False",
    label="false",
    publisher="Harbour Facts",
    url="https://facts.example.org/libraries",
)


class Desk:
    """The API as a script uses it."""

    def __init__(self, client):
        self.client = client

    def until(self, found):
        for _ in range(PATIENCE * 20):
            if result := found():
                return result
            time.sleep(0.05)
        raise AssertionError("The worker never got there.")

    def settled(self, number, also=lambda _: True):
        def ready():
            case = self.client.get(f"/api/cases/{number}").json()
            return not case["working"] and also(case) and case

        return self.until(ready)

    def open(self, claim, **fields):
        reply = self.client.post("/api/cases", json={"claim": claim, **fields})
        assert reply.status_code == 201, reply.text
        return self.settled(reply.json()["id"])

    def send(self, case, action, **fields):
        edit = {"version": case["version"], "action": action, **fields}
        return self.client.post(f"/api/cases/{case['id']}/edits", json=edit)

    def edit(self, case, action, **fields):
        reply = self.send(case, action, **fields)
        assert reply.status_code == 200, reply.text
        return self.settled(case["id"])


class Draft:
    """The page of an article's draft, as a browser without scripts holds it."""

    def __init__(self, client, number=1):
        self.client, self._address = client, f"/cases/{number}/article"
        self._show(client.get(self._address))

    def _show(self, reply):
        self.page = html.fromstring(reply.text)
        for form in self.page.xpath("//form[@id='draft']"):
            approved = self.page.xpath("//input[@name='approved']/@value")
            self.fields = dict(form.form_values()) | {"approved": "".join(approved)}
            self.offers = {box.name: box.getparent().text_content() for box in form.xpath(".//*[@type='checkbox']")}
            self.preview = "".join(self.read(article) for article in self.page.xpath("//article"))

    @staticmethod
    def read(article):
        return " ".join("".join(article.xpath(".//text()[not(ancestor::figure)]")).split())

    def tick(self, words):
        self.fields |= {name: "on" for name, text in self.offers.items() if words in text}

    def send(self, step="preview", **fields):
        self.fields |= fields
        reply = self.client.post(self._address, data=self.fields | {"step": step}, follow_redirects=False)
        if reply.status_code != 303:
            self._show(reply)
        return reply

    def publish(self, **fields):
        assert self.send(**fields).status_code == 200
        assert self.send("publish").status_code == 303


class Gate:
    """Holds calls to a real method until it is opened, so that a test can look at work in progress."""

    def __init__(self, method, applies):
        self._method, self._applies = method, applies
        self.reached, self.opened = threading.Semaphore(0), threading.Event()

    def __call__(self, *args):
        if self._applies(*args):
            self.reached.release()
            self.opened.wait(300)
        return self._method(*args)


@pytest.fixture
def checker(tmp_path, models):
    with Checker(tmp_path / "desk.db", models=models) as checker:
        yield checker


@pytest.fixture
def stocked(checker):
    checker.store.archive.add([LIBRARY_CHECK])
    return LIBRARY_CHECK


@pytest.fixture
def client(checker):
    with TestClient(create_app(checker), base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def desk_of():
    return Desk


@pytest.fixture
def draft_of():
    return Draft


@pytest.fixture
def desk(client):
    return Desk(client)


@pytest.fixture
def hold(checker):
    @contextmanager
    def hold(name, applies=lambda *_: True):
        stage = {"match": checker.profile.matcher, "read": checker.profile.reader}[name]
        gate = Gate(getattr(stage, name), applies)
        setattr(stage, name, gate)
        try:
            yield gate
        finally:
            gate.opened.set()

    return hold


@pytest.fixture
def address(checker):
    """A real server on loopback, in this process so that it shares the loaded models."""
    server = uvicorn.Server(uvicorn.Config(create_app(checker), port=0, log_level="warning", ws="none"))
    thread = threading.Thread(target=server.run)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-sync", "--no-first-run"])


@pytest.fixture
def page(browser, address):
    """Fails the test on a script error, a breach of the content policy, or a request to anywhere else."""
    context, faults = browser.new_context(base_url=address, locale="en-GB"), []
    context.set_default_timeout(1000 * PATIENCE)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console",
        lambda message: message.type == "error" and "status of 4" not in message.text and faults.append(message.text),
    )
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []
