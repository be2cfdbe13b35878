#!/usr/bin/env python3
"""Tunes the host sort of u32 keys with `between`, and on sizes that this never tuned, one by one.

Prints both times, from empty compile caches. Then, for each of those sizes, its own winner's time
over that of the configuration that the first cache serves. Where these differ, `bench` times both in
turns, and the fastest of five runs counts.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
TOOL = CHECKOUT / "build/release/bin/tunewright"


def run(folder: Path, *words: str) -> Any:
    variables = {**os.environ, "XDG_CACHE_HOME": str(folder)}
    command = [str(TOOL), *words, "--json"]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, check=True)
    return json.loads(done.stdout)


def tune(folder: Path, sizes: str) -> tuple[Any, float]:
    text = (CHECKOUT / "configs/host_sort.yaml").read_text().replace("../", f"{CHECKOUT}/")
    (folder / "spec.yaml").write_text(re.sub(r"\n  n: .*", f"\n  n: {sizes}", text))
    started = time.monotonic()
    results = run(folder, "tune", "spec.yaml", "--db", "r.db", "--workload", "T=u32")["results"]
    return results, time.monotonic() - started


def bench(folder: Path, size: int) -> tuple[str, float]:
    """The configuration that the folder's cache serves, and its time."""
    words = ["bench", "spec.yaml", "--cache=t.twc", "--workload=T=u32", f"--workload=n={size}"]
    words += ["--benchmark_filter=/tuned", "--benchmark_min_time=0.2"]
    entry = run(folder, *words)["benchmarks"][0]
    return entry["label"].split(" ", 1)[1], entry["real_time"]


def speed_of(between: Path, each: Path, size: int) -> float:
    served, own = [bench(between, size)], [bench(each, size)]
    if served[0][0] == own[0][0]:
        return 1
    for _ in range(4):
        served.append(bench(between, size))
        own.append(bench(each, size))
    return min(own)[1] / min(served)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--top", type=int, default=24, help="the largest size is 2 to this power")
    top = parser.parse_args().top
    sizes = [int(1.4 * 2**power) for power in range(10, top)]
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        between, each = Path(one), Path(other)
        chosen, seconds_between = tune(between, f"{{between: [2**10, 2**{top}]}}")
        print(f"between: {len(chosen)} sizes in {seconds_between:.0f} s", flush=True)
        results, seconds_each = tune(each, str(sizes))
        print(f"each: {len(results)} sizes in {seconds_each:.0f} s")
        for folder in (between, each):
            run(folder, "export", "--db", "r.db", "-o", "t.twc")
        ratios = []
        for size in sizes:
            ratios.append(speed_of(between, each, size))
            print(f"n={size}: {ratios[-1]:.3f}")
    speed, share = statistics.geometric_mean(ratios), seconds_between / seconds_each
    print(f"{speed:.3f} of the speed, in {share:.2f} of the time")


if __name__ == "__main__":
    main()
