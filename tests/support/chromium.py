"""Drives the Chromium on PATH through Playwright, and blocks its requests to any host but the server under test."""

import re
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser")
TIMEOUT_MS = 60_000
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # also blocks WebSockets, which routes do not intercept
]

requires_chromium = pytest.mark.skipif(not CHROMIUM_PATH, reason="there is no `chromium` on PATH")


@contextmanager
def launch_chromium():
    """Yield a Playwright browser."""
    expect.set_options(timeout=TIMEOUT_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=CHROMIUM_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def open_isolated_page(browser, url, **context_options):
    """Yield a page of `browser` that can reach only the server of `url`, and a list of the URLs that were blocked."""
    blocked_urls = []

    def block_request(route):
        blocked_urls.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=url, **context_options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.route(re.compile(f"^(?!(blob:)?https?://{re.escape(urlsplit(url).netloc)}/)"), block_request)
        yield context.new_page(), blocked_urls


@contextmanager
def open_explorer(browser, server, **context_options):
    """Yield a page on `server`, a URL or an HTTP client. Assert that it requests no other host and logs no error."""
    with open_isolated_page(browser, str(getattr(server, "base_url", server)), **context_options) as (
        page,
        blocked_urls,
    ):
        errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
        yield page
        assert blocked_urls == []
        unexpected_errors = [error for error in errors if "the server responded with a status of" not in error]
        assert not unexpected_errors, unexpected_errors
