"""What the side-by-side benchmarks share: their options, the blog, and the report."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

BENCHES = Path(__file__).resolve().parent


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} was not found")
    return os.path.abspath(found)


def options(description: str | None, runs: int, with_blog: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--toolpress", type=program, default=str(BENCHES.parent / "target/release/toolpress"))
    if with_blog:
        parser.add_argument("--hugo", type=program, default="hugo")
        parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=runs)
    return parser


def run(*command: str | Path, folder: Path | None = None) -> None:
    """Runs a program that must succeed."""
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if ended.returncode:
        sys.exit(f"{command[0]} failed:\n{ended.stdout}{ended.stderr}")


def timed(*command: str | Path, folder: Path | None = None) -> float:
    """The seconds that a run takes. It doesn't pay for writing back what came before it."""
    os.sync()
    started = time.perf_counter()
    run(*command, folder=folder)
    return time.perf_counter() - started


def write_blog(folder: Path, pages: int, *flags: str) -> Path:
    run(sys.executable, BENCHES / "blog.py", folder, str(pages), *flags)
    return folder


def report(seconds: dict[str, list[float]]) -> None:
    """Prints each program's times, and the first one's median as a share of the second's."""
    for name, times in seconds.items():
        median, least, most = (1000 * taken for taken in (statistics.median(times), min(times), max(times)))
        print(f"{name:18}median {median:7.0f} ms, from {least:.0f} to {most:.0f} in {len(times)} runs")
    ours, theirs = map(statistics.median, seconds.values())
    print(f"{'ratio':18}{ours / theirs:.2f}")
