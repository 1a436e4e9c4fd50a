"""Times how long a saved post takes to be served, by `toolpress serve` and by `hugo server`.

Both serve the benchmark blog with highlighting, with their default settings, and take turns. A run appends a new
word to a post and asks for its page every 2 ms until the word is there. A server may collect changes on a timer, so
the pause before each save is random. The first save isn't counted.

With --inject, `toolpress serve --inject public -- hugo` takes the place of `toolpress serve`, on a copy of Hugo's
site. It also times a saved data file until its answer is served.

Then `toolpress serve` alone rebuilds many times, with a search after every tenth, and its resident memory is printed.
"""

import contextlib
import http.client
import random
import socket
import statistics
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

    def save_data(self) -> float:
        """Edits a data file, and gives the seconds until its tool answers with the edit."""
        self.saves += 1
        word = f"edit{self.saves}x"
        started = time.perf_counter()
        (self.site / "data/note.yaml").write_text(f"text: {word}")
        self.wait_for("/agent/tools/get_note.json", word)
        return time.perf_counter() - started

    def resident_mb(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process.pid)])) // 1024


@contextlib.contextmanager
def serving(site: Path, program: str, subcommand: str, *flags: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    command = [program, subcommand, "--port", str(port), *flags]
    with subprocess.Popen(command, cwd=site, stdout=quiet, stderr=quiet) as process:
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


def time_data(server: Server, pages: int, runs: int) -> None:
    seconds = []
    for _ in range(runs):
        # Each save also runs Hugo.
        time.sleep(1 + pages / 500)
        seconds.append(server.save_data())
    print(f"a data file: median {1000 * statistics.median(seconds):.0f} ms in {runs} runs")


def write_hugo_site_with_tool(folder: Path, pages: int) -> Path:
    timing.write_blog(folder, pages, "--highlight", "--hugo")
    (folder / "data").mkdir(exist_ok=True)
    (folder / "data/note.yaml").write_text("text: first")
    tool = "- { name: get_note, description: Return the note of the day., from: data/note }"
    (folder / "data/agent_tools.yaml").write_text(tool)
    return folder


def main() -> None:
    parser = timing.options(__doc__, runs=21)
    parser.add_argument("--rebuilds", type=int, default=500, help="for the memory figures; 0 leaves them out")
    parser.add_argument("--inject", action="store_true", help="serve the output of Hugo")
    args = parser.parse_args()

    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        our_site, flags = Path(scratch) / "toolpress", []
        if args.inject:
            write_hugo_site_with_tool(our_site, args.pages)
            flags = ["--inject", "public", "--", args.hugo]
        else:
            timing.write_blog(our_site, args.pages, "--highlight")
        their_site = timing.write_blog(Path(scratch) / "hugo", args.pages, "--highlight", "--hugo")
        with serving(our_site, args.toolpress, "serve", *flags) as ours:
            with serving(their_site, args.hugo, "server") as theirs:
                compare({"toolpress serve": ours, "hugo server": theirs}, args.pages, args.runs, chance)
            if args.inject:
                time_data(ours, args.pages, args.runs)
            watch_memory(ours, args.pages, args.rebuilds, chance)


if __name__ == "__main__":
    main()
