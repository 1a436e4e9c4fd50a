"""Writes the benchmark blog into a folder."""

import argparse
from pathlib import Path

import sites


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path, help="folder to write the site into")
    parser.add_argument("count", type=int, help="number of posts")
    parser.add_argument("--highlight", action="store_true", help="turn syntax highlighting on")
    parser.add_argument("--hugo", action="store_true", help="write the same posts as a Hugo site")
    args = parser.parse_args()
    write = sites.hugo if args.hugo else sites.toolpress
    write(args.dir, sites.blog(args.count), args.highlight)


if __name__ == "__main__":
    main()
