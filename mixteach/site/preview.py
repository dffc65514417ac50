"""Serves a built site to this computer alone."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    # Python would ask the system, and Windows may say that a script is plain text.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has left the page
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


class Preview(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for all its scripts at once

    def __init__(self, folder: Path, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), partial(Handler, directory=folder))
        except (OSError, OverflowError) as error:
            raise ValueError(
                f"Port {port} cannot be used ({error}); give another with --port."
            ) from None
        self.address = f"http://127.0.0.1:{self.server_port}/"
