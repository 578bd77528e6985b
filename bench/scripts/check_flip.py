#!/usr/bin/env python3
"""Checks `trochoid diff` against NVIDIA's FLIP on the reference frames. Run it from the repository's root.

Needs `pip install flip-evaluator`. Exits 1 if a mean differs by more than TOLERANCE.
"""

import json
import subprocess
import sys
from pathlib import Path

import flip_evaluator

TOLERANCE = 1e-3


def gap(reference: Path, test: Path) -> float:
    printed = subprocess.check_output(["build/trochoid", "diff", "--json", str(reference), str(test)])
    ours = float(json.loads(printed)["flip"])
    theirs = float(flip_evaluator.evaluate(str(reference), str(test), "LDR")[1])
    print(f"{reference.name:26} {test.name:28} ours {ours:.6f}  NVIDIA {theirs:.6f}")
    return abs(ours - theirs)


def main() -> int:
    folder = Path("tests/reference")
    pairs = [(path, folder / path.name.replace("exact", "grid384")) for path in sorted(folder.glob("*.exact.png"))]
    pairs.append((folder / "ocean.exact.png", folder / "ocean-storm.exact.png"))
    largest = max(gap(*pair) for pair in pairs)
    print(f"largest difference {largest:.1e}")
    return int(largest > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
