"""Runs `toolpress serve` behind `mkdocs serve`, and forwards the agents' paths to it."""

from __future__ import annotations

import re
import subprocess
import threading
from collections.abc import Iterable
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import IO, TYPE_CHECKING
from urllib.parse import quote, urlsplit
from wsgiref.util import is_hop_by_hop

from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import get_plugin_logger

from . import binary

if TYPE_CHECKING:
    from wsgiref.types import StartResponse, WSGIEnvironment

# Below the base path. The npm package has the same list.
OUR_PATHS = re.compile(r"__toolpress\b|agent/(call/|runtime\.js$|.*\.json$)|llms\.txt$|mcp(/server-card)?$|.*\.md$")

log = get_plugin_logger("toolpress")


class DevServer:
    def __init__(self) -> None:
        self.process: subprocess.Popen[str] | None = None
        self.base = "/"
        self.host = ""
        self.is_ready = threading.Event()
        serve_file = LiveReloadServer.serve_request

        def serve_request(
            server: LiveReloadServer, environ: WSGIEnvironment, start_response: StartResponse
        ) -> Iterable[bytes]:
            content = self.forward(environ, start_response) if self.is_ours(environ) else None
            return serve_file(server, environ, start_response) if content is None else [content]

        # MkDocs hands its server to `on_serve` only with live reload on, and some versions of Click turn that off.
        LiveReloadServer.serve_request = serve_request  # type: ignore[assignment, method-assign]

    def start(self, site: Path, home_url: str, flags: list[str]) -> None:
        if self.process:
            return
        self.base = urlsplit(home_url).path
        command = [str(binary()), "serve", f"--behind={home_url.replace('//0.0.0.0', '//localhost')}", *flags]
        # It ends when its input closes, so it can't outlive this process.
        self.process = subprocess.Popen(
            command, cwd=site, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        threading.Thread(target=self.read, args=[self.process.stdout], daemon=True).start()

    def read(self, output: IO[str]) -> None:
        for line in output:
            log.info(line.rstrip())
            if found := re.match(r"Inspect the tools at http://([^/]+)", line):
                self.host = found[1]
                self.is_ready.set()
        self.is_ready.set()

    def is_ours(self, environ: WSGIEnvironment) -> bool:
        path = path_of(environ)
        # The site may have a page called mcp.
        is_page = path == f"{self.base}mcp" and environ["REQUEST_METHOD"] == "GET"
        return bool(
            self.process and not is_page and path.startswith(self.base) and OUR_PATHS.match(path[len(self.base) :])
        )

    def forward(self, environ: WSGIEnvironment, start_response: StartResponse) -> bytes | None:
        """Gives None for a file of the site's own, and if toolpress has stopped."""
        self.is_ready.wait()
        # With its own Host and Origin, which toolpress checks.
        headers = {name[5:].replace("_", "-"): value for name, value in environ.items() if name.startswith("HTTP_")}
        headers["Content-Type"] = environ["CONTENT_TYPE"]
        body = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"] or 0))
        connection = HTTPConnection(self.host)
        try:
            connection.request(
                environ["REQUEST_METHOD"], f"{path_of(environ)}?{environ['QUERY_STRING']}", body, headers
            )
            reply = connection.getresponse()
            content = reply.read()
        except OSError:
            return None
        finally:
            connection.close()
        if reply.status == HTTPStatus.MISDIRECTED_REQUEST:
            return None
        start_response(
            f"{reply.status} {reply.reason}", [header for header in reply.getheaders() if not is_hop_by_hop(header[0])]
        )
        return content


def path_of(environ: WSGIEnvironment) -> str:
    """As it was sent. WSGI has decoded it as Latin-1."""
    return quote(environ["PATH_INFO"], encoding="latin-1")
