"""Scores `search_pages` on long topical queries with judged documents, beside Tantivy: nDCG in the first ten.

A collection is a folder with docs.jsonl (`id`, `title`, `text`), queries.jsonl (`id`, `text`) and qrels.tsv (the ids of
a query and of a relevant document). Both engines get the first 500 characters of each query, which is toolpress's limit.
"""

import collections
import json
import math
import statistics
import tempfile
from pathlib import Path

import baseline
import questions
import timing

QUERY_CHARS = 500


def read_lines(path: Path) -> list[questions.Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def ndcg(found: list[str], relevant: set[str]) -> float:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    return sum(gain for gain, name in zip(gains, found) if name in relevant) / sum(gains[: len(relevant)])


def scores(binary: str, folder: Path) -> dict[str, float]:
    pages = {f"d{doc['id']}": (doc["title"] or "-", doc["text"]) for doc in read_lines(folder / "docs.jsonl")}
    relevant = collections.defaultdict(set)
    for line in (folder / "qrels.tsv").read_text().splitlines():
        query, doc, *_ = line.split()
        relevant[query].add(f"d{doc}")
    asked = [query for query in read_lines(folder / "queries.jsonl") if query["id"] in relevant]

    def score(find: baseline.Search) -> float:
        each = (ndcg(find(query["text"][:QUERY_CHARS]), relevant[query["id"]]) for query in asked)
        return round(statistics.mean(each), 3)

    with tempfile.TemporaryDirectory() as scratch:
        search = questions.publish(binary, Path(scratch), "en", pages)
        ours = score(lambda query: [hit["id"] for hit in search(query)])
    theirs = score(baseline.index("en", {name: " ".join(page) for name, page in pages.items()}))
    return {"queries": len(asked), "ndcg": ours, "tantivy": theirs}


def main() -> None:
    parser = timing.options(__doc__, runs=1, with_blog=False)
    parser.add_argument("collections", nargs="+", type=Path)
    args = parser.parse_args()
    for folder in args.collections:
        print(f"{folder.name:12}", "  ".join(f"{key} {value}" for key, value in scores(args.toolpress, folder).items()))


if __name__ == "__main__":
    main()
