"""The toolpress binary, and its plugin for MkDocs."""

from importlib.metadata import files
from pathlib import Path


def binary() -> Path:
    """Where the installer has put the command, which needn't be on PATH."""
    for file in files("toolpress") or []:
        if file.name in ("toolpress", "toolpress.exe"):
            return Path(str(file.locate())).resolve()
    raise FileNotFoundError("the toolpress package has lost its binary: install its wheel again")
