#!/usr/bin/env python3
"""Times `track add`, `track check`, `report` and Chromium on a generated history in FOLDER.

The history is kept, and used again if it is there.
"""

import argparse
import datetime
import json
import os
import random
import subprocess
import time
from pathlib import Path

TUNEWRIGHT = Path(__file__).resolve().parent.parent / "build/release/bin/tunewright"
RUNS_AT_A_TIME = 50


def timed(title: str, *command: str | Path) -> None:
    before, start = os.times(), time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    wall, after = time.monotonic() - start, os.times()
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    print(f"{title:36}{wall:6.2f} s, and {cpu:.2f} s of CPU, at a load of {os.getloadavg()[0]:.1f}")


def fill(database: Path, benchmarks: int, runs: int) -> None:
    """Noise of 0.5% to 5% with spikes, and a step in one run of 500."""
    chance = random.Random(1)
    levels = [10 ** chance.uniform(3, 7) for _ in range(benchmarks)]
    noises = [0.005 * 10 ** chance.random() for _ in range(benchmarks)]
    files: list[Path] = []
    for run in range(runs):
        rows = []
        for i in range(benchmarks):
            if chance.random() < 1 / 500:
                levels[i] *= chance.lognormvariate(0, 0.1)
            spike = chance.uniform(1, 2) if chance.random() < 0.02 else 1
            time_ns = levels[i] * spike * chance.lognormvariate(0, noises[i])
            rows.append(
                {"name": f"kernel_{i // 20}/f32/n:{1 << (i % 20 + 8)}", "real_time": time_ns}
            )
        date = datetime.date(2020, 1, 1) + datetime.timedelta(run)
        context = {
            "date": str(date),
            "commit": f"{chance.getrandbits(160):040x}",
            "cuda_device": "Generated",
        }
        files.append(database.with_name(f"run-{len(files)}.json"))
        files[-1].write_text(json.dumps({"context": context, "benchmarks": rows}))
        if run == runs - 1:
            timed("track add, the last run", TUNEWRIGHT, "track", "add", *files, "--db", database)
        elif len(files) == RUNS_AT_A_TIME or run == runs - 2:
            subprocess.run(
                [TUNEWRIGHT, "track", "add", *files, "--db", database],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            files = []


def open_page(report: Path) -> None:
    """By the page's own clock, which leaves out the start of the browser."""
    page = report.with_name("timed.html")
    clock = """<script>onload = () => {
      const plots = document.querySelectorAll(".chart:has(canvas)").length;
      const seconds = (performance.now() / 1000).toFixed(2);
      document.documentElement.textContent = `[${seconds} s, with ${plots} plots drawn]`;
    };</script>"""
    page.write_text(report.read_text() + clock)
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1280,2400"]
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [*browser, *offline, f"--user-data-dir={page.parent}/profile", "--dump-dom"]
    start = time.monotonic()
    done = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, check=True)
    told = done.stdout.partition("[")[2].partition("]")[0]
    print(
        f"{'opening the report':38}{told}; {time.monotonic() - start:.2f} s with Chromium's start"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--benchmarks", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    database = folder / f"{options.benchmarks}x{options.runs}.db"
    if not database.exists():
        partial = folder / "partial.db"
        partial.unlink(missing_ok=True)
        fill(partial, options.benchmarks, options.runs)
        partial.rename(database)

    report = folder / "report.html"
    timed("track check", TUNEWRIGHT, "track", "check", "--db", database)
    timed("report", TUNEWRIGHT, "report", "--db", database, "-o", report)
    open_page(report)
    for file in (database, report):
        print(f"{file.name}: {file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
