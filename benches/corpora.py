"""Where the benchmarks find other people's text. docs/performance.md names its sources."""

import os
import sys
from pathlib import Path

FOLDER = Path(os.environ.get("CORPORA", Path(__file__).resolve().parents[2] / "shared" / "corpora"))


def archive(name: str) -> Path:
    path = FOLDER / f"{name}.tar.xz"
    if not path.is_file():
        sys.exit(f"{path} is missing: set CORPORA to the folder that docs/performance.md describes")
    return path
