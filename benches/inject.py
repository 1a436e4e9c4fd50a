"""Times `toolpress inject` beside Pagefind, on Hugo's output for the benchmark blog.

The two take turns, each on a fresh copy of the output. inject also reads Hugo's sources, as it would for a user.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import timing


def main() -> None:
    parser = timing.options(__doc__, runs=5)
    parser.add_argument("--pagefind", type=timing.program, default="pagefind")
    parser.add_argument("--highlight", action="store_true", help="have Hugo highlight the code blocks")
    args = parser.parse_args()
    commands = {
        "toolpress inject": [args.toolpress, "inject", "public", "--base-url", "https://example.org/"],
        "pagefind": [args.pagefind, "--site", "public"],
    }

    with tempfile.TemporaryDirectory() as scratch:
        flags = ["--hugo", "--highlight"] if args.highlight else ["--hugo"]
        site, built = timing.write_blog(Path(scratch) / "site", args.pages, *flags), Path(scratch) / "built"
        timing.run(args.hugo, "--destination", built, folder=site)
        seconds: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(args.runs):
            for name, command in commands.items():
                shutil.copytree(built, site / "public")
                seconds[name].append(timing.timed(*command, folder=site))
                if command[0] == args.toolpress:
                    listed = json.loads((site / "public/agent/tools/search_pages.json").read_text())["total"]
                    if listed < args.pages:
                        sys.exit(f"inject published only {listed} of {args.pages} posts")
                shutil.rmtree(site / "public")
    timing.report(seconds)


if __name__ == "__main__":
    main()
