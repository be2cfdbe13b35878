#!/usr/bin/env python3
"""Lists the spaces of T1 files beside Kernel Tuner, and times `tune`'s start on huge spaces.

Usage: measure-spaces.py FOLDER PYTHON
FOLDER holds *.T1.json files, and PYTHON is an interpreter that has kernel_tuner. Needs a build.
"""

import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parent.parent / "build/release/bin"
REPETITIONS = 5

# Prints what list_space prints. Like Kernel Tuner itself, it evaluates the file's Python.
KERNEL_TUNER = """
import json, resource, sys, time
from kernel_tuner.searchspace import Searchspace
started = time.process_time()
space = json.load(open(sys.argv[1]))["ConfigurationSpace"]
parameters = {p["Name"]: list(eval(p["Values"])) for p in space["TuningParameters"]}
built = Searchspace(parameters, [c["Expression"] for c in space["Conditions"]], 1024)
print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
for configuration in built.list:
    point = 0
    for value, values in zip(configuration, parameters.values()):
        point = point * len(values) + values.index(value)
    print(point)
"""

TWELVE = "abcdefghijkl"
MIXED = "(" * 11 + ")*11 + ".join(TWELVE)
# By name: the parameters, how many values each has, and the constraints.
HUGE_SPACES = {
    "loose": (TWELVE, 10, ["a * b <= 64", "c % d == 0", "e + f > g"]),
    "a chain of divisors": (TWELVE, 10, [f"{x} % {y} == 0" for x, y in zip(TWELVE, TWELVE[1:])]),
    "one sum of all": (TWELVE, 10, [" + ".join(reversed(TWELVE)) + " == 117"]),
    "distant pairs": (TWELVE, 10, [f"({x} + {y}) % 21 == 19" for x, y in zip(TWELVE, TWELVE[6:])]),
    "a product of long ranges": ("abcd", 1000, ["a * b * c * d == 720720"]),
    "a hash, 1 in 1,000": (TWELVE, 10, [f"({MIXED}) * 7919 % 1009 == 1"]),
    "a hash, 1 in 100,000": (TWELVE, 10, [f"({MIXED}) * 7919 % 100003 == 1"]),
}


@dataclass
class Listing:
    seconds: float
    megabytes: float
    points: list[int]


def list_space(command: list[str]) -> Listing:
    words = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    return Listing(float(words[0]), int(words[1]) * 1024 / 1e6, sorted(map(int, words[2:])))


def compare_listing(file: Path, python: str) -> None:
    ours, theirs = [], []
    for _ in range(REPETITIONS):
        ours.append(list_space([str(BIN / "list_space"), str(file)]))
        theirs.append(list_space([python, "-c", KERNEL_TUNER, str(file)]))
    if ours[0].points != theirs[0].points:
        sys.exit(f"{file}: the two spaces differ")
    our_ms, their_ms = (1e3 * statistics.median(r.seconds for r in runs) for runs in (ours, theirs))
    print(
        f"| {file.name} | {len(ours[0].points)} | {our_ms:.1f} | {their_ms:.0f} "
        f"| {their_ms / our_ms:.0f} | {ours[0].megabytes:.1f} | {theirs[0].megabytes:.0f} |"
    )


def has_trial(database: Path) -> bool:
    with suppress(sqlite3.OperationalError):
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True, timeout=0)) as db:
            return db.execute("SELECT 1 FROM trials").fetchone() is not None
    return False


def cpu_seconds(pid: int) -> float:
    """Of a process and the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def seconds_to_first_trial(folder: Path) -> tuple[float, float]:
    """Elapsed, and of CPU."""
    with tempfile.TemporaryDirectory() as fresh:
        database = Path(fresh) / "results.db"
        started = time.monotonic()
        with subprocess.Popen(
            [BIN / "tunewright", "tune", folder / "spec.yaml", "--db", database, "--budget", "200"],
            env={**os.environ, "XDG_CACHE_HOME": fresh},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as tune:
            while not has_trial(database):
                if tune.poll() is not None:
                    sys.exit(f"tune ended with status {tune.returncode} and no trial")
                time.sleep(0.01)
            seconds = time.monotonic() - started, cpu_seconds(tune.pid)
            tune.terminate()
    return seconds


def time_start(name: str, parameters: str, values: int, constraints: list[str]) -> None:
    spec = {
        "name": "f",
        "backend": "host",
        "source": "f.cpp",
        "function": "f",
        "template": list(parameters),
        "parameters": {parameter: {"from": 1, "to": values} for parameter in parameters},
        "constraints": constraints,
        "arguments": [{"name": "y", "type": "f32", "size": 1, "role": "out"}],
    }
    with tempfile.TemporaryDirectory() as work:
        folder = Path(work)
        (folder / "f.cpp").write_text("template <int...> void f(float* y) { *y = 1; }\n")
        (folder / "spec.yaml").write_text(json.dumps(spec))
        command = [str(BIN / "tunewright"), "space", str(folder / "spec.yaml"), "--json"]
        started = time.monotonic()
        size = json.loads(subprocess.check_output(command))
        counting = time.monotonic() - started
        runs = [seconds_to_first_trial(folder) for _ in range(3)]
    first, cpu = map(statistics.median, zip(*runs))
    valid = f"about {size['valid']:.1e}" if size["estimated"] else size["valid"]
    print(f"| {name} | {valid} | {counting:.2f} | {first:.2f} | {cpu:.2f} |")


def main() -> None:
    files = sorted(Path(sys.argv[1]).glob("*.T1.json")) if len(sys.argv) == 3 else []
    if not files:
        sys.exit(__doc__)
    print("| File | Valid | CPU ms | Kernel Tuner | Ratio | Peak MB | Kernel Tuner |")
    for file in files:
        compare_listing(file, sys.argv[2])
    print("\n| Constraints on 10^12 points | Valid | `space`, s | First trial, s | Its CPU s |")
    for name, space in HUGE_SPACES.items():
        time_start(name, *space)


if __name__ == "__main__":
    main()
