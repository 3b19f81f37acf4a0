"""The folders that tests read from."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "tests" / "reference"
RELEASE_1 = ROOT / "tests" / "releases" / "1"
RELEASE_2 = ROOT / "tests" / "releases" / "2"
