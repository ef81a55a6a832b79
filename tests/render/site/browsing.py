"""Driving a real browser, which may load nothing but the files under test."""

import threading
from contextlib import contextmanager

from passflow.render.site.server import listen

SOURCES = "pre.diagram, code.language-mermaid"
PICTURES = ".picture-view > svg"
PHONE = {"width": 390, "height": 800}


@contextmanager
def watched(browser, home, **options):
    """A page on which an error, or a request for anything outside `home`, fails the test."""
    page, trouble = browser.new_page(**options), []

    def route(request):
        if request.request.url.startswith(home):
            request.continue_()
        else:
            trouble.append(f"outside request: {request.request.url}")
            request.abort()

    page.route("**/*", route)
    page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    try:
        yield page
    finally:
        page.close()
        assert trouble == []


@contextmanager
def opened(browser, root, path="", **options):
    """The file `root`, or a page of the site there, with its diagrams drawn."""
    with watched(browser, root.as_uri(), **options) as page:
        drawn(page, (root / path).as_uri())
        yield page


@contextmanager
def served(folder):
    with listen(folder, 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()


def drawn(page, url):
    """Open a page, and count its diagrams once they are all drawn."""
    page.goto(url)
    page.locator(SOURCES).first.wait_for(state="detached")
    return page.locator(PICTURES).count()


def overlap(one, other):
    """Whether two bounding boxes share more than a pixel each way."""
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 1
        for at, size in (("x", "width"), ("y", "height"))
    )
