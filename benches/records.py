"""Times clean builds of a query tool over 100,000 records beside builds over 10,000, in each data format.

The two sizes take turns. A ratio near 10 means linear time. The script fails above 15.
"""

import csv
import json
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import timing

SIZES = (100_000, 10_000)
WORST_RATIO = 15
TOOLS = """\
- name: find_parts
  description: Find parts by keyword, kind and highest price.
  from: data/parts
  search: [name, summary]
  filters: { kind: {}, max_price: { field: price, op: lte } }
  sort: price
  page_size: 50
"""


def write_site(site: Path, size: int, extension: str) -> Path:
    draw = random.Random(size)
    records = [
        {
            "id": f"p{number}",
            "name": f"Part w{number}",
            "summary": " ".join(f"w{draw.randrange(5000)}" for _ in range(12)),
            "kind": f"k{number % 7}",
            "price": draw.randrange(1000),
        }
        for number in range(size)
    ]
    (site / "data").mkdir(parents=True)
    (site / "toolpress.yaml").write_text("base_url: https://example.org/\n")
    (site / "data/agent_tools.yaml").write_text(TOOLS)
    with (site / f"data/parts.{extension}").open("w", newline="") as file:
        if extension == "csv":
            csv.writer(file).writerows([records[0].keys(), *(record.values() for record in records)])
        elif extension == "json":
            json.dump(records, file)
        else:
            for record in records:
                file.write("- " + "\n  ".join(f"{key}: {value}" for key, value in record.items()) + "\n")
    return site


def main() -> None:
    args = timing.options(__doc__, runs=5, with_blog=False).parse_args()
    for extension in ("csv", "json", "yaml"):
        with tempfile.TemporaryDirectory() as scratch:
            sites = {f"{size:,} in {extension}": write_site(Path(scratch, str(size)), size, extension) for size in SIZES}
            seconds: dict[str, list[float]] = {name: [] for name in sites}
            for _ in range(args.runs):
                for name, site in sites.items():
                    seconds[name].append(timing.timed(args.toolpress, "build", "--strict", site))
                    shutil.rmtree(site / "public")
        timing.report(seconds)
        large, small = map(statistics.median, seconds.values())
        if large > WORST_RATIO * small:
            sys.exit(f"{extension} takes more than {WORST_RATIO} times as long for ten times the records")


if __name__ == "__main__":
    main()
