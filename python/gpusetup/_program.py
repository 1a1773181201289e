"""Finds the gpusetup command."""

from __future__ import annotations

import csv
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

_NAME = "gpusetup.exe" if os.name == "nt" else "gpusetup"


def program() -> str:
    """Return the path of the command that was installed with this module, or else of the one on PATH."""
    found = next((os.path.normpath(path) for path in _installed() if path.is_file()), None) or shutil.which(_NAME)
    if found is None:
        raise FileNotFoundError(f"{_NAME} is neither installed with {__package__} nor on PATH: reinstall the wheel")
    return found


def _installed() -> Iterator[Path]:
    site = Path(__file__).parent.parent
    # After pip install --target, RECORD names a place that the file has since left.
    yield site / "bin" / _NAME
    # importlib.metadata reads the same file, but takes longer to import than the command takes to run.
    for record in site.glob("gpusetup-*.dist-info/RECORD"):
        for row in csv.reader(record.read_text(encoding="utf-8").splitlines()):
            if row and Path(row[0]).name == _NAME:
                yield site / row[0]
