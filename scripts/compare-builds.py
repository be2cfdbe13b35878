#!/usr/bin/env python3
"""Times the shipped host sweeps and the look-up with two builds, in turns.

Each sweep starts from an empty compile cache and database. Both builds read this checkout's specs.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

CONFIGS = Path(__file__).resolve().parent.parent / "configs"
SWEEPS = ("host_axpy", "host_sort")


def time_sweep(build: Path, name: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        subprocess.run(
            [build / "bin/tunewright", "tune", CONFIGS / f"{name}.yaml", "--db", "results.db"],
            cwd=folder,
            env={**os.environ, "XDG_CACHE_HOME": folder},
            capture_output=True,
            check=True,
        )
        return {f"{name} (s)": time.monotonic() - started}


def time_look_ups(build: Path) -> dict[str, float]:
    options = ["filter=^cache.*library", "format=json", "min_time=0.1"]
    output = subprocess.run(
        [build / "bin/bench", *(f"--benchmark_{option}" for option in options)],
        capture_output=True,
        check=True,
    )
    rows = json.loads(output.stdout)["benchmarks"]
    return {f"{row['name']} ({row['time_unit']})": row["real_time"] for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="a build folder, such as that of a release")
    parser.add_argument("new", type=Path)
    parser.add_argument("--sweeps", type=int, default=1, help="repetitions of each sweep")
    parser.add_argument("--look-ups", type=int, default=25, help="repetitions of each look-up")
    arguments = parser.parse_args()
    builds = (arguments.old.resolve(), arguments.new.resolve())
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))

    def note(side: int, measured: dict[str, float]) -> None:
        for name, value in measured.items():
            times[name][side].append(value)

    for _ in range(arguments.look_ups):
        for side, build in enumerate(builds):
            note(side, time_look_ups(build))
    for name in SWEEPS * arguments.sweeps:
        for side, build in enumerate(builds):
            note(side, time_sweep(build, name))
    print(f"{'the fastest run of':60} {'old':>10} {'new':>10} ratio")
    for name, (old, new) in times.items():
        print(f"{name:60} {min(old):10.4g} {min(new):10.4g} {min(new) / min(old):5.2f}")


if __name__ == "__main__":
    main()
