"""Times clean builds of the same content by toolpress and Hugo, which take turns, and prints medians.

With --pagefind, Hugo also writes a JSON and a Markdown copy of each page, and Pagefind indexes the result: the nearest
that those two come to toolpress's output. `cp -r` copies that output, which shows what the file system costs one thread.
Memory is the peak of the largest process, as GNU time reports it.
"""

import shutil
import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import sites
import timing


@dataclass
class Case:
    site: Path
    commands: list[list[str]]
    seconds: list[float] = field(default_factory=list)
    peak_mb: int = 0

    def run(self) -> None:
        shutil.rmtree(self.site / "public", ignore_errors=True)
        taken = 0.0
        for command in self.commands:
            with tempfile.NamedTemporaryFile("r") as memory:
                taken += timing.timed("time", "-f", "%M", "-o", memory.name, *command, folder=self.site)
                self.peak_mb = max(self.peak_mb, int(memory.read()) // 1024)
        self.seconds.append(taken)


def main() -> None:
    parser = timing.options(__doc__, runs=11)
    parser.add_argument("--pagefind", type=timing.program)
    parser.add_argument("--other", type=timing.program, help="another build of toolpress to compare with")
    parser.add_argument("--highlight", action="store_true", help="highlight code blocks")
    parser.add_argument("--features", action="store_true", help="three languages, two taxonomies and pages from data")
    args = parser.parse_args()

    content = sites.organisation(args.pages) if args.features else sites.blog(args.pages)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        ours = Case(sites.toolpress(root / "ours", content, args.highlight), [[args.toolpress, "build"]])
        cases = {"toolpress": ours, "Hugo": Case(sites.hugo(root / "hugo", content, args.highlight), [[args.hugo]])}
        if args.pagefind:
            site = sites.hugo(root / "stack", content, args.highlight, for_agents=True)
            cases["Hugo and Pagefind"] = Case(site, [[args.hugo], [args.pagefind, "--site", "public"]])
        if args.other:
            cases["other"] = Case(sites.toolpress(root / "other", content, args.highlight), [[args.other, "build"]])
        cases["cp -r"] = Case(root, [["cp", "-r", "ours/public", "public"]])

        for _ in range(args.runs):
            for case in cases.values():
                case.run()
        for name, case in cases.items():
            median = statistics.median(case.seconds)
            ratio = median / statistics.median(ours.seconds)
            files = sum(path.is_file() for path in (case.site / "public").rglob("*"))
            print(f"{name:18}{median:8.3f} s{ratio:7.2f} times ours{case.peak_mb:6} MB{files:7} files")


if __name__ == "__main__":
    main()
