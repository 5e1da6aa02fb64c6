from functools import cache

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from support.browser import IS_FIREFOX
from support.pictures import program
from support.site import PATIENCE_SECONDS, Site

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET_FIREFOX = {
    "app.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,",
    "dom.events.testing.asyncClipboard": True,
}


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site.url, timeout=PATIENCE_SECONDS, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which other modules' tests must not meet
def new_context():
    """Makes a fresh profile in Chromium, or with FEWEST_BROWSER=firefox in Firefox, over WebDriver BiDi."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)
    with sync_playwright() as playwright:

        @cache
        def firefox(reduced_motion, color_scheme):
            """It cannot emulate these settings, so each pair gets a browser."""
            media = {
                "ui.prefersReducedMotion": int(reduced_motion == "reduce"),
                "layout.css.prefers-color-scheme.content-override": int(color_scheme != "dark"),
            }
            path = program("firefox-esr", "firefox")
            return playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, firefox_user_prefs=QUIET_FIREFOX | media
            )

        def in_firefox(reduced_motion, color_scheme="light", permissions=(), **options):
            return firefox(reduced_motion, color_scheme).new_context(**options)

        if IS_FIREFOX:
            yield in_firefox
        else:
            path = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=path, args=QUIET).new_context


class Tabs:
    """Opens tabs, and notes each error that they log and each request that they send to another site."""

    def __init__(self, new_context, url):
        self._new_context, self._url = new_context, url
        self.faults, self._contexts, self._plain, self._is_plain_free = [], [], None, True

    def open(self, address, **options):
        """A new tab costs more than most tests do, so one that has no options serves test after test."""
        if options or not self._is_plain_free:
            self._contexts.append((page := self._new_page(**options)).context)
        else:
            page = self._plain = self._plain if self._plain and not self._plain.is_closed() else self._new_page()
            self._is_plain_free = False
        page.goto(address)
        page.locator("main > :not(noscript), iframe").first.wait_for()
        return page

    def leave(self):
        while self._contexts:
            self._contexts.pop().close()
        if self._plain and not self._plain.is_closed():
            self._plain.goto("about:blank")
        self._is_plain_free = True

    def _new_page(self, **options):
        faults, own = self.faults, (self._url, "file:", "data:")
        context = self._new_context(base_url=self._url, **{"reduced_motion": "reduce", **options})
        context.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        return context.new_page()


@pytest.fixture(scope="module")
def tabs(new_context, site):
    return Tabs(new_context, site.url)


@pytest.fixture
def visit(tabs):
    """Opens an address. The test fails if any tab logs an error or asks another site for anything."""
    yield tabs.open
    faults = tabs.faults.copy()
    tabs.leave()
    tabs.faults.clear()
    assert not faults
