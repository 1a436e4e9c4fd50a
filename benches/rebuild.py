"""Times how long an edit takes to be served, by `toolpress serve` and by `hugo server`.

Both serve the benchmark blog with highlighting, with their default settings, and take turns. Each post ends with a note
from a data file, which a template puts there. A run adds a new word to a post's text, to its title, to the note or to
that template, and asks for the post every 2 ms until the word is there. A server may collect changes on a timer, so the
pause before each save is random. The first save of each kind isn't counted.

toolpress renders and checks every page that an edit touches. Hugo renders only those that were visited, unless
--all-pages turns its fast render off.

With --inject, `toolpress serve --inject public -- hugo` takes the place of `toolpress serve`, on a copy of Hugo's
site. It also times a saved data file until its answer is served.

Then `toolpress serve` alone rebuilds many times, with a search after every tenth, and its resident memory is printed.
"""

import contextlib
import http.client
import random
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import sites
import timing

POLL_SECONDS = 0.002
PATIENCE_SECONDS = 600
EDITS = ["text", "front matter", "data", "template"]
NOTE = "data/note.yaml"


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

    def edited(self, edit: str, post: int, word: str) -> tuple[Path, str]:
        """The file that an edit changes, and its new text."""
        if edit == "data":
            return self.site / NOTE, f"text: {word}"
        if edit == "template":
            file = next(self.site.glob("templates/after_page.html"), self.site / "layouts/single.html")
            return file, f"{file.read_text()}{word}"
        file = self.site / f"content/blog/post-{post}.md"
        if edit == "text":
            return file, f"{file.read_text()}\n{word}\n"
        return file, re.sub("^title: .*", f"title: About {word}", file.read_text(), count=1, flags=re.MULTILINE)

    def save(self, edit: str, post: int, watched: str | None = None) -> float:
        """Gives the seconds until the post shows the edit, or else the path that is `watched`."""
        self.saves += 1
        word = f"edit{self.saves}x"
        file, text = self.edited(edit, post, word)
        started = time.perf_counter()
        file.write_text(text)
        self.wait_for(watched or f"/blog/post-{post}/", word)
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


def compare(servers: dict[str, Server], edit: str, pages: int, runs: int, chance: random.Random) -> None:
    seconds: dict[str, list[float]] = {name: [] for name in servers}
    for _ in range(1 + runs):
        post = chance.randrange(pages)
        for name, server in servers.items():
            # An author has the page open, and Hugo renders pages that were asked for first.
            server.get(f"/blog/post-{post}/")
            # The other server may still be finishing its rebuild.
            time.sleep(1 + pages / 5000 + chance.random())
            seconds[name].append(server.save(edit, post))
    print(f"An edit of {edit}")
    timing.report({name: times[1:] for name, times in seconds.items()})


def watch_memory(server: Server, pages: int, rebuilds: int, chance: random.Random) -> None:
    for count in range(1, rebuilds + 1):
        server.save("text", chance.randrange(pages))
        if count % 10 == 0:
            server.wait_for("/agent/call/search_pages?query=memory", '"items"')
        if count % max(1, rebuilds // 10) == 0:
            print(f"after {count:4} rebuilds: {server.resident_mb()} MB resident", flush=True)


def time_data(server: Server, pages: int, runs: int) -> None:
    seconds = []
    for _ in range(runs):
        # Each save also runs Hugo.
        time.sleep(1 + pages / 500)
        seconds.append(server.save("data", 0, "/agent/tools/get_note.json"))
    print(f"a data file: median {1000 * statistics.median(seconds):.0f} ms in {runs} runs")


def write_site(folder: Path, pages: int, for_hugo: bool) -> Path:
    files = {
        NOTE: "text: first",
        "data/agent_tools.yaml": "- { name: get_note, description: Return the note of the day., from: data/note }",
    }
    if for_hugo:
        sites.hugo(folder, sites.blog(pages), highlight=True)
        files["layouts/single.html"] = sites.layout("{{ .Content }}<p>{{ hugo.Data.note.text }}</p>")
    else:
        sites.toolpress(folder, sites.blog(pages), highlight=True)
        files["templates/after_page.html"] = "<p>{{ data.note.text }}</p>"
    return sites.write(folder, files)


def main() -> None:
    parser = timing.options(__doc__, runs=21)
    parser.add_argument("--rebuilds", type=int, default=500, help="for the memory figures; 0 leaves them out")
    parser.add_argument("--edits", nargs="+", choices=EDITS, default=EDITS)
    parser.add_argument("--all-pages", action="store_true", help="give Hugo --disableFastRender")
    parser.add_argument("--inject", action="store_true", help="serve the output of Hugo")
    args = parser.parse_args()

    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        our_site = write_site(Path(scratch) / "toolpress", args.pages, for_hugo=args.inject)
        their_site = write_site(Path(scratch) / "hugo", args.pages, for_hugo=True)
        flags = ["--inject", "public", "--", args.hugo] if args.inject else []
        their_flags = ["--disableFastRender"] if args.all_pages else []
        with serving(our_site, args.toolpress, "serve", *flags) as ours:
            with serving(their_site, args.hugo, "server", *their_flags) as theirs:
                for edit in args.edits:
                    compare({"toolpress serve": ours, "hugo server": theirs}, edit, args.pages, args.runs, chance)
            if args.inject:
                time_data(ours, args.pages, args.runs)
            watch_memory(ours, args.pages, args.rebuilds, chance)


if __name__ == "__main__":
    main()
