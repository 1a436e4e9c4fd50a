"""Times clean builds of a query tool over 100,000 records beside builds over 10,000, in each data format.

The records are joined to a file with a tenth as many. The two sizes take turns. A ratio near 10 means linear time, and
the script fails above 15. It also fails unless a count is right once the files that hold the records are deleted.
"""

import csv
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import timing

SIZES = (100_000, 10_000)
WORST_RATIO = 15
TOOLS = """\
- name: find_parts
  description: Find parts by keyword, kind and highest price.
  from: data/parts
  join: { maker: { from: data/makers, by: maker_id } }
  fields: [id, name, summary, kind, price, { maker: maker.name }, { country: maker.country }]
  search: [name, summary]
  filters: { kind: {}, max_price: { field: price, op: lte } }
  sort: price
  sorts: [name]
  count_by: [kind, country, maker]
  page_size: 50
"""


def write_workbook(path: Path, rows: list[list[Any]]) -> None:
    """Shares its texts, as spreadsheet programs do."""
    texts: dict[str, int] = {}

    def cell(name: str, value: Any) -> str:
        if isinstance(value, str):
            return f'<c r="{name}" t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        return f'<c r="{name}"><v>{value}</v></c>'

    def relation(kind: str, target: str) -> str:
        types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        return f'<Relationships><Relationship Id="a" Type="{types}/{kind}" Target="{target}"/></Relationships>'

    sheet = ""
    for number, row in enumerate(rows, 1):
        cells = "".join(cell(f"{letter}{number}", value) for letter, value in zip("ABCDEF", row, strict=True))
        sheet += f'<row r="{number}">{cells}</row>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", relation("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/workbook.xml", '<workbook xmlns:r="r"><sheets><sheet name="S" r:id="a"/></sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/s.xml"))
        archive.writestr("xl/worksheets/s.xml", f"<worksheet><sheetData>{sheet}</sheetData></worksheet>")
        archive.writestr("xl/sharedStrings.xml", "<sst>" + "".join(f"<si><t>{text}</t></si>" for text in texts) + "</sst>")


def write_site(site: Path, size: int, extension: str) -> Path:
    draw = random.Random(size)
    records = [
        {
            "id": f"p{number}",
            "name": f"Part w{number}",
            "summary": " ".join(f"w{draw.randrange(5000)}" for _ in range(12)),
            "kind": f"k{number % 7}",
            "price": draw.randrange(1000),
            "maker_id": number // 10,
        }
        for number in range(size)
    ]
    makers = [{"id": number, "name": f"Maker {number}", "country": f"c{number % 50}"} for number in range(size // 10)]
    (site / "data").mkdir(parents=True)
    (site / "toolpress.yaml").write_text("base_url: https://example.org/\n")
    (site / "data/agent_tools.yaml").write_text(TOOLS)
    (site / "data/makers.json").write_text(json.dumps(makers))
    if extension == "xlsx":
        write_workbook(site / "data/parts.xlsx", [list(records[0]), *(list(record.values()) for record in records)])
        return site
    with (site / f"data/parts.{extension}").open("w", newline="") as file:
        if extension == "csv":
            csv.writer(file).writerows([records[0].keys(), *(record.values() for record in records)])
        elif extension == "json":
            json.dump(records, file)
        else:
            for record in records:
                file.write("- " + "\n  ".join(f"{key}: {value}" for key, value in record.items()) + "\n")
    return site


def check_count(toolpress: str, site: Path, size: int) -> None:
    timing.run(toolpress, "build", site)
    holders = list(site.glob("public/agent/tools/find_parts/index/*/records-*.json"))
    for file in holders:
        file.unlink()
    call = [toolpress, "call", str(site), "find_parts", '{"count_by": "country", "max_price": 1000}']
    counts = json.loads(subprocess.run(call, capture_output=True, check=True).stdout)["counts"]
    if not holders or [entry["count"] for entry in counts] != [size // 50] * 50:
        sys.exit("a count is wrong without the records")


def main() -> None:
    args = timing.options(__doc__, runs=5, with_blog=False).parse_args()
    for extension in ("csv", "xlsx", "json", "yaml"):
        with tempfile.TemporaryDirectory() as scratch:
            sites = {f"{size:,} in {extension}": write_site(Path(scratch, str(size)), size, extension) for size in SIZES}
            seconds: dict[str, list[float]] = {name: [] for name in sites}
            for _ in range(args.runs):
                for name, site in sites.items():
                    seconds[name].append(timing.timed(args.toolpress, "build", "--strict", site))
                    shutil.rmtree(site / "public")
            for size, site in zip(SIZES, sites.values(), strict=True):
                check_count(args.toolpress, site, size)
        timing.report(seconds)
        large, small = map(statistics.median, seconds.values())
        if large > WORST_RATIO * small:
            sys.exit(f"{extension} takes more than {WORST_RATIO} times as long for ten times the records")


if __name__ == "__main__":
    main()
