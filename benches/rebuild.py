"""Times how long a saved post takes to be served, by `toolpress serve` and by `hugo server`.

Both serve the benchmark blog with highlighting, with their default settings, and take turns. A run appends a new
word to a post and asks for its page every 2 ms until the word is there. A server may collect changes on a timer, so
the pause before each save is random. The first save isn't counted.

Then `toolpress serve` alone rebuilds many times, with a search after every tenth, and its resident memory is printed.
"""

import contextlib
import http.client
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import timing

POLL_SECONDS = 0.002
PATIENCE_SECONDS = 600


@dataclass
class Server:
    site: Path
    port: int
    process: "subprocess.Popen[bytes]"
    saves: int = 0

    def get(self, path: str) -> bytes:
        """The body, or nothing if the server isn't up, or cuts its reply short as Hugo does while it writes."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            try:
                connection.request("GET", path)
                return connection.getresponse().read()
            except (ConnectionError, http.client.IncompleteRead):
                return b""

    def wait_for(self, path: str, text: str, poll: float = POLL_SECONDS) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text.encode() not in self.get(path):
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"the server of {self.site.name} never showed {text} at {path}")
            time.sleep(poll)

    def save(self, post: int) -> float:
        """Edits a post, and gives the seconds until the edit is served."""
        self.saves += 1
        file, word = self.site / f"content/blog/post-{post}.md", f"edit{self.saves}x"
        text = f"{file.read_text()}\n{word}\n"
        started = time.perf_counter()
        file.write_text(text)
        self.wait_for(f"/blog/post-{post}/", word)
        return time.perf_counter() - started

    def resident_mb(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) // 1024


@contextlib.contextmanager
def serving(site: Path, *command: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*command, "--port", str(port)], cwd=site, stdout=quiet, stderr=quiet) as process:
        try:
            server = Server(site, port, process)
            server.wait_for("/blog/post-0/", "<h1", poll=0.1)
            yield server
        finally:
            process.terminate()


def compare(servers: dict[str, Server], pages: int, runs: int, chance: random.Random) -> None:
    seconds: dict[str, list[float]] = {name: [] for name in servers}
    for _ in range(1 + runs):
        post = chance.randrange(pages)
        for name, server in servers.items():
            # An author has the page open, and Hugo renders pages that were asked for first.
            server.get(f"/blog/post-{post}/")
            # The other server may still be finishing its rebuild.
            time.sleep(1 + pages / 5000 + chance.random())
            seconds[name].append(server.save(post))
    timing.report({name: times[1:] for name, times in seconds.items()})


def watch_memory(server: Server, pages: int, rebuilds: int, chance: random.Random) -> None:
    for count in range(1, rebuilds + 1):
        server.save(chance.randrange(pages))
        if count % 10 == 0:
            server.wait_for("/agent/call/search_pages?query=memory", '"items"')
        if count % max(1, rebuilds // 10) == 0:
            print(f"after {count:4} rebuilds: {server.resident_mb()} MB resident", flush=True)


def main() -> None:
    parser = timing.options(__doc__, runs=21)
    parser.add_argument("--rebuilds", type=int, default=500, help="for the memory figures; 0 leaves them out")
    args = parser.parse_args()

    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        our_site = timing.write_blog(Path(scratch) / "toolpress", args.pages, "--highlight")
        their_site = timing.write_blog(Path(scratch) / "hugo", args.pages, "--highlight", "--hugo")
        with serving(our_site, args.toolpress, "serve") as ours:
            with serving(their_site, args.hugo, "server") as theirs:
                compare({"toolpress serve": ours, "hugo server": theirs}, args.pages, args.runs, chance)
            watch_memory(ours, args.pages, args.rebuilds, chance)


if __name__ == "__main__":
    main()
