#!/usr/bin/env python3
"""Times `tunewright tune` from its start to its first trials, in a constrained space of 10^12.

The compile cache and the database are empty. The first trial is the default's, and the second the
first that the search proposes.
"""

import contextlib
import json
import os
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from replays import TUNEWRIGHT

NAMES = "abcdefghijkl"
SOURCE = "template <int... p> void f(int* y, int x) { *y = x + (x == 0) * (p + ...); }\n"
SPEC = {
    "name": "huge",
    "backend": "host",
    "source": "f.cpp",
    "function": "f",
    "template": list(NAMES),
    "parameters": {name: {"from": 1, "to": 10} for name in NAMES},
    "constraints": [
        "64 <= a * b * c <= 512",
        "(d * e) % c == 0",
        "e + f + g == 2 * h",
        "i * j <= a * k",
        "l != b and (k + l) % 3 == g % 3",
    ],
    "arguments": [
        {"name": "y", "type": "i32", "size": 1, "role": "out"},
        {"name": "x", "type": "i32", "value": 1},
    ],
}


def stored_trials(database: Path) -> int:
    try:
        with contextlib.closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as open_:
            return int(open_.execute("SELECT count(*) FROM trials").fetchone()[0])
    except sqlite3.OperationalError:  # it is not made yet
        return 0


def seconds_to_first_trials(folder: Path) -> list[float]:
    (folder / "f.cpp").write_text(SOURCE)
    (folder / "spec.yaml").write_text(json.dumps(SPEC))
    seconds: list[float] = []
    started = time.monotonic()
    with subprocess.Popen(
        [TUNEWRIGHT, "tune", "spec.yaml", "--db", "results.db", "--budget", "200"],
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(folder / "cache")},
        stderr=subprocess.DEVNULL,
    ) as tune:
        while len(seconds) < 2:
            if stored_trials(folder / "results.db") > len(seconds):
                seconds.append(time.monotonic() - started)
            elif tune.poll() is not None:
                raise SystemExit(f"tune ended with status {tune.returncode}")
            else:
                time.sleep(0.01)
        tune.terminate()
    return seconds


def main() -> None:
    runs = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(seconds_to_first_trials(Path(folder)))
    for label, seconds in zip(("First trial", "First proposed trial"), zip(*runs)):
        print(f"{label}: {median(seconds):.2f} s; the slowest of {len(runs)}: {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
