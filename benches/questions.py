"""Scores `search_pages` on questions that people wrote, beside Tantivy.

  rank      each paragraph is a page; the mean reciprocal rank of the right one, in the first ten
  tantivy   the same for that library
  clean     `rank` for the question's three longest words; scripts with spaces only
  typo      the same with one slip in each
  prefix    the same with the last one half typed
  answered  each article is a page, with a heading over each paragraph; the share of questions whose answer is in the
            first 3,000 characters of the first reply
  chars     that reply's median length

A set is a file as XQuAD (`xquad.de.json`) or JSQuAD publishes it, or one that is regrouped as `read` gives it.
"""

import json
import lzma
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import baseline
import sites
import timing

Json = dict[str, Any]


def read(path: Path) -> Json:
    stored: Json = json.loads(lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes())
    if "data" not in stored:
        return stored
    articles, questions = [], []
    for article, own in enumerate(stored["data"]):
        # JSQuAD repeats the title before each paragraph.
        texts = [paragraph["context"].split(" [SEP] ")[-1] for paragraph in own["paragraphs"]]
        articles.append({"title": own["title"].replace("_", " "), "paragraphs": texts})
        for place, paragraph in enumerate(own["paragraphs"]):
            for asked in paragraph["qas"]:
                answer = asked["answers"][0]["text"]
                questions.append({"question": asked["question"], "answer": answer, "article": article, "paragraph": place})
    language = path.name.split(".")[1] if path.name.startswith("xquad.") else "ja"
    return {"language": language, "articles": articles, "questions": questions}


def publish(binary: str, root: Path, language: str, pages: dict[str, tuple[str, str]]) -> Callable[[str], list[Json]]:
    """Builds pages from their titles and texts, and gives a search of them."""
    files = {f"content/{name}.md": f"---\ntitle: {compact(title)}\n---\n{text}\n" for name, (title, text) in pages.items()}
    sites.write(root, files | {"toolpress.yaml": f"base_url: https://example.org/\nlanguage: {language}\n"})
    timing.run(binary, "build", root)

    def search(query: str) -> list[Json]:
        command = [binary, "call", str(root / "public"), "search_pages", json.dumps({"query": query})]
        return list(json.loads(subprocess.run(command, capture_output=True, check=False).stdout).get("items", []))

    return search


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def slip(word: str, chance: random.Random) -> str:
    """Drops, doubles or swaps a letter after the first."""
    if len(word) < 5:
        return word
    at = chance.randrange(1, len(word) - 1)
    if chance.random() < 2 / 3:
        return word[:at] + chance.choice(["", word[at] * 2]) + word[at + 1 :]
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def longest(question: str) -> list[str]:
    return sorted(baseline.words(question), key=len)[-3:]


def half_typed(question: str) -> str:
    *first, last = longest(question)
    return " ".join([*first, last[: max(3, len(last) // 2)]])


def ranks(binary: str, root: Path, stored: Json, asked: list[Json], chance: random.Random) -> dict[str, float]:
    language = stored["language"]
    pages = {
        f"p{number}-{place}": (article["title"], text)
        for number, article in enumerate(stored["articles"])
        for place, text in enumerate(article["paragraphs"])
    }
    search = publish(binary, root, language, pages)

    def ours(query: str) -> list[str]:
        return [hit["id"] for hit in search(query)]

    def rank(find: baseline.Search, query_of: Callable[[str], str] = str) -> float:
        found = ((find(query_of(one["question"]))[:10], f"p{one['article']}-{one['paragraph']}") for one in asked)
        return round(statistics.mean(1 / (ids.index(right) + 1) if right in ids else 0 for ids, right in found), 3)

    theirs = baseline.index(language, {name: " ".join(page) for name, page in pages.items()})
    row = {"rank": rank(ours), "tantivy": rank(theirs)}
    if language not in baseline.UNSPACED:
        row["clean"] = rank(ours, lambda question: " ".join(longest(question)))
        row["typo"] = rank(ours, lambda question: " ".join(slip(word, chance) for word in longest(question)))
        row["prefix"] = rank(ours, half_typed)
    return row


def answers(binary: str, root: Path, stored: Json, asked: list[Json]) -> dict[str, float]:
    pages = {}
    for number, article in enumerate(stored["articles"]):
        sections = (f"## {place + 1}\n\n{text}" for place, text in enumerate(article["paragraphs"]))
        pages[f"a{number}"] = (article["title"], "\n\n".join(sections))
    search = publish(binary, root, stored["language"], pages)
    replies = [compact(search(one["question"])) for one in asked]
    answered = (compact(one["answer"])[1:-1] in reply[:3000] for one, reply in zip(asked, replies, strict=True))
    return {"answered": round(statistics.mean(answered), 3), "chars": round(statistics.median(map(len, replies)))}


def main() -> None:
    parser = timing.options(__doc__, runs=400, with_blog=False)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("sets", nargs="+", type=Path)
    args = parser.parse_args()

    rows = {}
    for path in args.sets:
        stored, chance = read(path), random.Random(1)
        asked = chance.sample(stored["questions"], min(args.runs, len(stored["questions"])))
        with tempfile.TemporaryDirectory() as scratch:
            row = ranks(args.toolpress, Path(scratch, "paragraphs"), stored, asked, chance)
            rows[path.name] = row | answers(args.toolpress, Path(scratch, "articles"), stored, asked)
        if not args.json:
            print(f"{path.name:22}", "  ".join(f"{key} {value}" for key, value in rows[path.name].items()), flush=True)
    if args.json:
        print(json.dumps(rows))


if __name__ == "__main__":
    main()
