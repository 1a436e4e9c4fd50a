"""Writes the benchmark blog, from the generator in ../shared/bench beside the repository."""

import argparse
import importlib
import sys
from pathlib import Path

GENERATOR = Path(__file__).resolve().parents[2] / "shared" / "bench"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path, help="folder to write the site into")
    parser.add_argument("count", type=int, help="number of posts")
    parser.add_argument("--highlight", action="store_true", help="turn syntax highlighting on")
    parser.add_argument("--hugo", action="store_true", help="write the same posts as a Hugo site")
    args = parser.parse_args()

    if not (GENERATOR / "sites.py").is_file():
        parser.error(f"the blog generator is missing: {GENERATOR / 'sites.py'}")
    sys.path.insert(0, str(GENERATOR))
    sys.dont_write_bytecode = True
    sites = importlib.import_module("sites")

    posts = sites.posts(args.count)
    if args.hugo:
        sites.hugo(args.dir, posts, args.highlight, agent_files=False)
    else:
        sites.toolpress(args.dir, posts, args.highlight)


if __name__ == "__main__":
    main()
