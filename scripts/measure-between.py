#!/usr/bin/env python3
"""Tunes the host sort of u32 keys with `between`, and on sizes that this never tuned, one by one.

Prints both times, from empty compile caches. Then, for each of those sizes, its own winner's time
over that of the configuration that the first cache serves, both from the size's own search.
"""

import argparse
import csv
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


def time_of(trials: list[dict[str, str]], size: int, configuration: dict[str, Any]) -> float:
    wanted = {f"parameter.{name}": json.dumps(value) for name, value in configuration.items()}
    wanted["workload.n"] = str(size)
    return next(float(row["time_ms"]) for row in trials if wanted.items() <= row.items())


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
        run(between, "export", "--db", "r.db", "-o", "t.twc")
        run(each, "export", "--db", "r.db", "-o", "trials.csv")
        with (each / "trials.csv").open() as lines:
            trials = list(csv.DictReader(lines))
        ratios = []
        for result in results:
            size = result["workload"]["n"]
            answer = run(between, "cache", "query", "t.twc", "host_sort", "T=u32", f"n={size}")
            served = time_of(trials, size, answer["parameters"])
            ratios.append(time_of(trials, size, result["best"]) / served)
            print(f"n={size}: {ratios[-1]:.3f}")
    speed, share = statistics.geometric_mean(ratios), seconds_between / seconds_each
    print(f"{speed:.3f} of the speed, in {share:.2f} of the time")


if __name__ == "__main__":
    main()
