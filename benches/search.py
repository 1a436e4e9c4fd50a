"""Measures search quality: mean reciprocal rank in the first five, for queries whose right post is known.

Both blogs of the corpora are built unedited, and `search_pages` is called through `toolpress mcp`.
Queries come from the Markdown sources, never from the index or an answer. Each one picks a post at random, then:

  title words         every word of its title
  three title words   three of those, at random
  four words          four content words of one random sentence of its prose, in their order. A content word has
                      three letters or more and isn't among the blog's hundred most frequent words
  in a question       the same four words, inside one of twelve question frames
  any four words      four words of a sentence, however common, so that many posts fit as well as the right one
  Japanese substring  a whole run of two or more kanji, or katakana, that no other post contains
  any Japanese run    such a run, however common; every post that contains it counts as right

Prose is the text outside code, HTML tags and link addresses. Rows without a target are for information.
The exit code is 1 if a row misses its target.
"""

import argparse
import collections
import json
import random
import re
import statistics
import subprocess
import sys
import tarfile
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpora

REPO = Path(__file__).resolve().parents[1]
RANKS = 5
FRAMES = [
    "Which post talks about {}?",
    "What did the author write about {}?",
    "Is there an article on this blog that mentions {}?",
    "Can you find me something on {}?",
    "Where does he explain {}?",
    "How does {} work?",
    "I'm looking for the page that covers {}, where is it?",
    "Tell me what this site says regarding {}.",
    "Has anything been published here concerning {}?",
    "Why would {} matter?",
    "Do you remember when {} was discussed?",
    "{}: could you point me to more information, please?",
]
WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
JAPANESE_RUN = re.compile(r"[一-鿿々]{2,}|[ァ-ヺ][ァ-ヺー]+")
NOT_PROSE = [
    r"(?ms)^[ \t]*(~~~|```).*?^[ \t]*\1",
    r"(?is)<(pre|script|style)\b.*?</\1>|<!--.*?-->",
    r"(?m)^(?: {4}|\t).*$|^\[[^\]]+\]:.*$",
    r"`[^`]*`|!\[[^\]]*\]|(?<=\])\([^)]*\)|(?<=\])\[[^\]]*\]|<[^>]*>|https?://\S+|&#?\w+;",
]


@dataclass(frozen=True)
class Post:
    id: str
    title: str
    prose: str
    # The whole file with widths folded, as a reader sees no difference between them.
    source: str


@dataclass(frozen=True)
class Query:
    text: str
    right_ids: frozenset[str]


def read_post(file: Path, permalink: str) -> Post:
    text = file.read_text(encoding="utf-8-sig")
    _, front, prose = re.split(r"(?m)^--- *$", text, maxsplit=2)
    fields = {key: value.strip().strip("\"'") for key, value in re.findall(r"(?m)^(\w+) *:(.*)$", front)}
    year, month, day = fields.get("date", file.name)[:10].split("-")
    path = fields.get("permalink", permalink)
    for token, value in {":year": year, ":month": month, ":day": day, ":slug": file.stem[11:]}.items():
        path = path.replace(token, value)
    for pattern in NOT_PROSE:
        prose = re.sub(pattern, " ", prose)
    page_id = unicodedata.normalize("NFC", path.strip("/"))
    return Post(page_id, fields["title"], prose, unicodedata.normalize("NFKC", text))


def build_blog(toolpress: str, root: Path, name: str, permalink: str, settings: str) -> list[Post]:
    with tarfile.open(corpora.archive(name)) as tar:
        tar.extractall(root / "content", filter="data")
    config = f'base_url: https://example.org/\npermalinks: {{ "/": "{permalink}" }}\n{settings}'
    (root / "toolpress.yaml").write_text(config)
    built = subprocess.run([toolpress, "build", root], capture_output=True, text=True, check=False)
    if built.returncode:
        sys.exit(built.stderr)
    posts = [read_post(file, permalink) for file in sorted((root / "content").rglob("*.m*")) if file.is_file()]
    for post in posts:
        if not (root / "public" / post.id / "index.html").is_file():
            sys.exit(f"{name}: no page was built at {post.id}")
    return posts


class Search:
    """One MCP session with a built site."""

    def __init__(self, server: "subprocess.Popen[str]") -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies, self.sent = server.stdin, server.stdout, 0
        client = {"name": "search-benchmark", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict[str, object]) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.requests, flush=True)

    def request(self, method: str, params: dict[str, object]) -> Any:
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})
        reply = json.loads(self.replies.readline())
        if "error" in reply or reply["result"].get("isError"):
            sys.exit(f"{params} failed: {reply}")
        return reply["result"]

    def reciprocal_rank(self, query: Query) -> float:
        result = self.request("tools/call", {"name": "search_pages", "arguments": {"query": query.text}})
        hits = enumerate(result["structuredContent"]["items"][:RANKS], 1)
        return next((1 / rank for rank, hit in hits if hit["id"] in query.right_ids), 0.0)


class Draw:
    """Makes queries from one blog's sources."""

    def __init__(self, posts: list[Post], seed: int, count: int) -> None:
        self.posts, self.random, self.count = posts, random.Random(seed), count

    def queries(self, make: Callable[[Post], Query | None]) -> list[Query]:
        drawn: list[Query] = []
        while len(drawn) < self.count:
            if query := make(self.random.choice(self.posts)):
                drawn.append(query)
        return drawn

    def some(self, post: Post, words: list[str], count: int) -> Query:
        places = sorted(self.random.sample(range(len(words)), min(count, len(words))))
        return Query(" ".join(words[place] for place in places), frozenset([post.id]))

    def title_words(self, post: Post, count: int = sys.maxsize) -> Query:
        return self.some(post, WORD.findall(post.title), count)

    def sentence_words(self, post: Post, keep: Callable[[str], bool]) -> Query | None:
        sentences = re.split(r"(?<=[.!?])\s+|\n\s*\n", post.prose.lower())
        words = [list(dict.fromkeys(filter(keep, WORD.findall(sentence)))) for sentence in sentences]
        long_enough = [kept for kept in words if len(kept) >= 4]
        return self.some(post, self.random.choice(long_enough), 4) if long_enough else None

    def question(self, query: Query) -> Query:
        return Query(self.random.choice(FRAMES).format(query.text), query.right_ids)

    def japanese_run(self, post: Post, unique: bool) -> Query | None:
        runs = sorted(set(JAPANESE_RUN.findall(post.prose)))
        for run in self.random.sample(runs, len(runs)):
            folded = unicodedata.normalize("NFKC", run)
            holders = frozenset(other.id for other in self.posts if folded in other.source)
            if len(holders) == 1 or not unique:
                return Query(run, holders)
        return None


Rows = Iterator[tuple[str, float | None, list[Query]]]


def english(draw: Draw) -> Rows:
    counts = collections.Counter(word for post in draw.posts for word in WORD.findall(post.prose.lower()))
    common = {word for word, _ in counts.most_common(100)}

    def is_content(word: str) -> bool:
        return word.isalpha() and len(word) >= 3 and word not in common

    yield "title words", 0.98, draw.queries(draw.title_words)
    yield "three title words", None, draw.queries(lambda post: draw.title_words(post, 3))
    four_words = draw.queries(lambda post: draw.sentence_words(post, is_content))
    yield "four words", 0.90, four_words
    yield "in a question", 0.80, [draw.question(query) for query in four_words]
    yield "any four words", None, draw.queries(lambda post: draw.sentence_words(post, bool))


def japanese(draw: Draw) -> Rows:
    yield "title words", None, draw.queries(draw.title_words)
    yield "Japanese substring", 0.95, draw.queries(lambda post: draw.japanese_run(post, unique=True))
    yield "any Japanese run", None, draw.queries(lambda post: draw.japanese_run(post, unique=False))


BLOGS = [
    ("nullprogram", "/blog/:year/:month/:day/", "", english),
    ("efcl", "/:year/:month/:day/:slug/", "language: ja\ntimezone: Asia/Tokyo\n", japanese),
]


def report(blog: str, rows: Rows, search: Search, show_misses: bool) -> bool:
    """Prints each row, and tells whether all met their targets."""
    all_met = True
    for kind, target, queries in rows:
        scores = [search.reciprocal_rank(query) for query in queries]
        mean = statistics.fmean(scores)
        met = target is None or mean >= target
        verdict = "" if target is None else f"  target {target:.2f}: {'met' if met else 'MISSED'}"
        print(f"{blog:13}{kind:20}{mean:.3f} ± {statistics.stdev(scores) / len(scores) ** 0.5:.3f}{verdict}")
        all_met &= met
        for query, score in zip(queries, scores):
            if show_misses and target and score < 1:
                print(f"    {score:.2f}  {query.text}  -> {min(query.right_ids)}")
    return all_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--toolpress", default=str(REPO / "target/release/toolpress"), metavar="PROGRAM")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--queries", type=int, default=1000, help="for each row")
    parser.add_argument("--misses", action="store_true", help="list the queries whose post didn't come first")
    args = parser.parse_args()

    print(f"MRR@{RANKS} ± standard error, {args.queries} queries a row, seed {args.seed}")
    all_met = True
    for name, permalink, settings, rows in BLOGS:
        with tempfile.TemporaryDirectory() as folder:
            posts = build_blog(args.toolpress, Path(folder), name, permalink, settings)
            command, pipe = [args.toolpress, "mcp", Path(folder) / "public"], subprocess.PIPE
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
                all_met &= report(name, rows(Draw(posts, args.seed, args.queries)), Search(server), args.misses)
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
