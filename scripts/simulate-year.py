#!/usr/bin/env python3
"""Runs `track add` and `track check` on a simulated year of nights, and scores the verdicts.

FOLDER holds series.csv and steps.csv, as for score-detection.py. With their steps taken out, the
series give the noise: each benchmark draws stretches of runs from one of them, at random places.
"""

import argparse
import csv
import datetime
import json
import math
import random
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

NIGHTS = 365
BENCHMARKS = 500
DEADLINE = 5  # nights in which a regression must fail
GRACE = 10  # nights in which a fixed one may still fail
TUNEWRIGHT = Path(__file__).resolve().parent.parent / "build/release/bin/tunewright"


@dataclass
class Benchmark:
    source: str
    noise: list[float]
    median_deviation: float  # 1.4826 times the median absolute deviation
    standard_deviation: float
    levels: list[float] = field(default_factory=lambda: [1.0] * NIGHTS)
    loss: float = 0
    loss_is_drift: bool = False
    loss_nights: range = range(0)
    accepted: bool = False  # after the last of those nights; else it is fixed then
    failing: set[int] = field(default_factory=set)

    def move(self, factor: float, night: int, over_nights: int = 1) -> None:
        for i in range(night, NIGHTS):
            self.levels[i] *= factor ** min((i + 1 - night) / over_nights, 1)


def read_noises(folder: Path) -> dict[str, list[float]]:
    series: dict[str, list[float]] = defaultdict(list)
    for row in csv.DictReader((folder / "series.csv").read_text().splitlines()):
        series[row["series"]].append(float(row["value"]))
    for row in csv.DictReader((folder / "steps.csv").read_text().splitlines()):
        values, index = series[row["series"]], int(row["index"])
        values[index:] = [value / (1 + float(row["percent"]) / 100) for value in values[index:]]
    return {
        name: [v / statistics.median(values) for v in values] for name, values in series.items()
    }


def plant_gains(chance: random.Random, benchmark: Benchmark) -> int:
    """Returns the first night on which a loss may follow."""
    night, kind = chance.randrange(15, 120), chance.randrange(6)
    if kind == 0:
        benchmark.move(chance.uniform(0.6, 0.95), night)
    elif kind == 1:
        benchmark.move(chance.uniform(0.6, 0.9), night, over_nights=60)
        night += 60
    elif kind == 2:
        for _ in range(6):
            night += chance.randrange(4, 15)
            benchmark.move(chance.uniform(0.95, 0.98), night)
    elif kind == 3:
        benchmark.move(chance.uniform(1, 1.02), night, over_nights=100)
    return night + 15


def plant_loss(chance: random.Random, benchmark: Benchmark, earliest: int) -> None:
    night = chance.randrange(earliest, 290)
    benchmark.loss = max(0.2, 5 * benchmark.median_deviation) * chance.choice([1, 1, 1.5, 2.5])
    benchmark.loss_is_drift = chance.random() < 0.2
    benchmark.move(1 + benchmark.loss, night, 60 if benchmark.loss_is_drift else 1)
    fate = "left" if benchmark.loss_is_drift else chance.choice(["left", "fixed", "accepted"])
    end = NIGHTS if fate == "left" else night + chance.randrange(20, 60)
    benchmark.loss_nights, benchmark.accepted = range(night, end), fate == "accepted"
    if fate == "fixed":
        benchmark.move(1 / (1 + benchmark.loss), end)


def generate(noises: dict[str, list[float]], seed: int, stretch: int) -> list[Benchmark]:
    chance, benchmarks = random.Random(seed), []
    for number in range(BENCHMARKS):
        name, source = list(noises.items())[number % len(noises)]
        noise: list[float] = []
        while len(noise) < NIGHTS:
            start = chance.randrange(len(source))
            noise += [source[(start + i) % len(source)] for i in range(stretch)]
        deviation = 1.4826 * statistics.median(abs(value - 1) for value in source)
        benchmarks.append(
            Benchmark(name, noise, deviation, statistics.stdev(map(math.log, source)))
        )
        calm_from = plant_gains(chance, benchmarks[-1])
        if chance.random() < 0.25:
            plant_loss(chance, benchmarks[-1], calm_from)
    return benchmarks


def run_year(tunewright: Path, benchmarks: list[Benchmark], folder: Path) -> None:
    def track(*words: str | Path) -> Any:
        command = [tunewright, "track", *words, "--db", folder / "history.db", "--json"]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if done.returncode > 1:
            raise SystemExit(done.returncode)
        return json.loads(done.stdout)

    for night in range(NIGHTS):
        rows = [
            {
                "name": str(number),
                "real_time": 1000 * one.levels[night] * one.noise[night],
            }
            for number, one in enumerate(benchmarks)
        ]
        (folder / "run.json").write_text(json.dumps({"benchmarks": rows}))
        date = datetime.date(2020, 1, 1) + datetime.timedelta(night)
        track("add", folder / "run.json", "--date", str(date))
        for found in track("check")["regressions"]:
            benchmarks[int(found["name"])].failing.add(night)
        for number, one in enumerate(benchmarks):
            if one.accepted and night == one.loss_nights[-1]:
                track("accept", str(number), "--note", "intended")


def score_steps(title: str, steps: list[Benchmark]) -> None:
    in_time = stayed = 0
    delays = []
    for one in steps:
        failing = [night for night in one.loss_nights if night in one.failing]
        if failing:
            delays.append(failing[0] - one.loss_nights[0] + 1)
            in_time += delays[-1] <= DEADLINE
            stayed += failing == list(range(failing[0], one.loss_nights.stop))
    print(
        f"{title}: {len(steps)}. Failed within {DEADLINE} nights: {in_time}; at all: {len(delays)},"
        f" after {statistics.median(delays):g} nights at the median and {max(delays)} at most."
        f" Stayed failed: {stayed}."
    )


def score(benchmarks: list[Benchmark]) -> None:
    false: set[int] = set()
    sources: Counter[str] = Counter()
    for one in benchmarks:
        grace = GRACE if one.loss and not one.accepted else 0
        own = one.failing - set(range(one.loss_nights.start, one.loss_nights.stop + grace))
        false |= own
        sources[one.source] += len(own)
    print(f"Nights on which a benchmark failed falsely: {len(false)} of {NIGHTS}.")
    print(f"False failures by the source of the noise: {dict((+sources).most_common(5))}")
    steps = [one for one in benchmarks if one.loss and not one.loss_is_drift]
    clear = [one for one in steps if math.log1p(one.loss) >= 5 * one.standard_deviation]
    score_steps("Steps of 20% and five standard deviations", clear)
    score_steps("Steps of 20% and five median deviations", steps)
    drifts = [one for one in benchmarks if one.loss_is_drift]
    caught = sum(set(range(one.loss_nights[60], NIGHTS)) <= one.failing for one in drifts)
    print(f"Drifts of that size over 60 nights: {len(drifts)}. Failed from their end on: {caught}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stretch", type=int, default=10, help="runs drawn at a time")
    parser.add_argument("--tunewright", type=Path, default=TUNEWRIGHT, help="another build")
    options = parser.parse_args()
    benchmarks = generate(read_noises(options.folder), options.seed, options.stretch)
    with tempfile.TemporaryDirectory() as folder:
        run_year(options.tunewright, benchmarks, Path(folder))
    score(benchmarks)


if __name__ == "__main__":
    main()
