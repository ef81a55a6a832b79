"""Serving a built site to this machine alone."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from passflow.errors import PassflowError, system_reason
from passflow.model import message
from passflow.wording import word

LOOPBACK = "127.0.0.1"


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that leaves a page early is no news."""


class _Handler(SimpleHTTPRequestHandler):
    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # A web page could otherwise read the site by pointing its own name at this address.
        if self.headers.get("Host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
            advice = word(message("site.error.host", address=LOOPBACK), "en")
            self.send_error(HTTPStatus.FORBIDDEN, advice)
            return False
        return True

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""


def listen(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server for `folder`, bound but not yet serving. Port 0 takes any free one."""
    try:
        return _Server((LOOPBACK, port), partial(_Handler, directory=str(folder.absolute())))
    except OSError as error:
        address, reason = f"{LOOPBACK}:{port}", system_reason(error)
        raise PassflowError(message("site.error.listen", address=address, reason=reason)) from error
