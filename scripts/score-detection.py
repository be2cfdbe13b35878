#!/usr/bin/env python3
"""Scores change detection on histories whose steps are known.

FOLDER holds series.csv (series,index,value) and steps.csv (series,index,percent). Without one,
histories of several kinds of noise are generated.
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
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

Series = dict[str, list[float]]
Steps = dict[str, dict[int, float]]
# For each series, the index of each alarm and the number of runs seen when it was raised.
Alarms = dict[str, list[tuple[int, int]]]

TOLERANCE = 3
FIRST_NIGHT = 11
TUNEWRIGHT = Path(__file__).resolve().parent.parent / "build/release/bin/tunewright"


def tunewright(*words: str | Path) -> Any:
    done = subprocess.run([TUNEWRIGHT, *words, "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode > 1:
        raise SystemExit(done.returncode)
    return json.loads(done.stdout)


def detect(series: Series) -> Any:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        rows = csv.writer(file)
        rows.writerow(["series", "index", "value"])
        for name, values in series.items():
            rows.writerows((name, index, value) for index, value in enumerate(values))
        file.flush()
        return tunewright("track", "detect", file.name)["changes"]


def raise_alarm(alarms: Alarms, name: str, index: int, seen: int) -> None:
    if all(abs(index - earlier) > TOLERANCE for earlier, _ in alarms[name]):
        alarms[name].append((index, seen))


def whole(series: Series) -> Alarms:
    alarms: Alarms = defaultdict(list)
    for change in detect(series):
        alarms[change["series"]].append((change["index"], 0))
    return alarms


def replay(series: Series) -> Alarms:
    nights = {
        f"{seen:06} {name}": values[:seen]
        for name, values in series.items()
        for seen in range(FIRST_NIGHT, len(values) + 1)
    }
    alarms: Alarms = defaultdict(list)
    for change in sorted(detect(nights), key=lambda change: change["series"]):
        seen, name = change["series"].split(" ", 1)
        raise_alarm(alarms, name, change["index"], int(seen))
    return alarms


def check_nightly(series: Series) -> Alarms:
    """The regressions of `track check`, with each series as a benchmark of one program."""
    alarms: Alarms = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        run, database = Path(folder, "run.json"), Path(folder, "history.db")
        for night in range(max(map(len, series.values()))):
            rows = [
                {"name": name, "real_time": values[night]}
                for name, values in series.items()
                if night < len(values)
            ]
            run.write_text(json.dumps({"benchmarks": rows}))
            date = datetime.date(2020, 1, 1) + datetime.timedelta(night)
            tunewright("track", "add", run, "--db", database, "--date", str(date))
            for found in tunewright("track", "check", "--db", database)["regressions"]:
                raise_alarm(alarms, found["name"], night + 1 - found["runs_since"], night + 1)
    return alarms


def score(
    title: str, series: Series, steps: Steps, alarms: Alarms, least: float | None = None
) -> None:
    """With `least`, only slowdowns of that many percent or more must be found."""
    wanted = found = false = quiet = 0
    delays = []
    for name, values in series.items():
        unmatched = list(alarms[name])
        for step, percent in steps[name].items():
            near = [alarm for alarm in unmatched if abs(alarm[0] - step) <= TOLERANCE]
            unmatched = [alarm for alarm in unmatched if alarm not in near[:1]]
            if least is None or percent >= least:
                wanted += 1
                found += bool(near)
                delays += [seen - step for _, seen in near[:1] if seen]
        false += len(unmatched)
        quiet += sum(
            all(abs(i - step) > TOLERANCE for step in steps[name]) for i in range(len(values))
        )
    delay = f"{statistics.median(delays):g}" if delays else "-"
    print(
        f"{title:32}{found:5} of {wanted:<5}{false:5}{found / max(found + false, 1):11.3f}"
        f"{found / max(wanted, 1):8.3f}{2 * found / max(found + false + wanted, 1):7.3f}"
        f"{1000 * false / quiet:9.2f}{delay:>7}"
    )


def read_folder(folder: Path) -> tuple[Series, Steps]:
    series: Series = defaultdict(list)
    steps: Steps = defaultdict(dict)
    for row in csv.DictReader((folder / "series.csv").read_text().splitlines()):
        series[row["series"]].append(float(row["value"]))
    for row in csv.DictReader((folder / "steps.csv").read_text().splitlines()):
        steps[row["series"]][int(row["index"])] = float(row["percent"])
    return series, steps


def noises(chance: random.Random) -> dict[str, Callable[[float], float]]:
    """Each gives the next value, of about unit size, from the one before."""
    normal = chance.gauss
    return {
        "normal": lambda _: normal(0, 1),
        "heavy tails": lambda _: 0.8 * normal(0, 1) / math.sqrt(chance.expovariate(1)),
        "skewed": lambda _: chance.lognormvariate(0, 0.9),
        "8% spikes": lambda _: normal(0, 1) + (chance.random() < 0.08) * chance.expovariate(1 / 15),
        "two levels": lambda _: normal(0, 0.5) + 5 * (chance.random() < 0.35),
        "coarse clock": lambda _: 1.5 * round(normal(0, 0.7)),
        "lingering": lambda last: 0.4 * last + normal(0, 0.92),
    }


def generate(chance: random.Random, noise: Callable[[float], float]) -> tuple[Series, Steps]:
    """Noise of 0.3% to 10%, and up to two steps of 2% to 30%."""
    series: Series = {}
    steps: Steps = defaultdict(dict)
    for name in map(str, range(200)):
        length, size = chance.randrange(50, 150), 0.003 * 33 ** chance.random()
        for index in chance.sample(range(10, length - 10, 15), chance.randrange(3)):
            steps[name][index] = 2 * 15 ** chance.random() * chance.choice([1, 1, -1])
        series[name], level, last = [], 100.0, 0.0
        for index in range(length):
            level, last = level * (1 + steps[name].get(index, 0) / 100), noise(last)
            series[name].append(level * math.exp(min(size * last, 10)))
    return series, steps


def score_drifts(chance: random.Random) -> None:
    print("\nDrifts of 12% over 80 runs, in 100 series each")
    for percent in (0.5, 1, 3):
        series = {
            str(number): [
                math.exp(chance.gauss(0, percent / 100)) * 1.12 ** (min(max(i - 50, 0), 80) / 80)
                for i in range(150)
            ]
            for number in range(100)
        }
        drifts = {change["series"] for change in detect(series) if change["kind"] == "drift"}
        raised = [alarms[0][1] - 50 for alarms in check_nightly(series).values()]
        print(
            f"noise {percent}%: {len(drifts)} called a drift; {len(raised)} fail the check, at a "
            f"median loss of {100 * 1.12 ** (statistics.median(raised) / 80) - 100:.1f}%"
        )


def score_quiet_team(chance: random.Random) -> None:
    series: Series = {}
    for kind, noise in noises(chance).items():
        for number in range(100):
            size, values = 0.003 * 33 ** chance.random(), [noise(0)]
            while len(values) < 100:
                values.append(noise(values[-1]))
            series[f"{kind} {number}"] = [math.exp(min(size * value, 10)) for value in values]
    alarms = sum(map(len, check_nightly(series).values()))
    print(f"\n{len(series)} unchanged benchmarks over 100 nights: {alarms} false regressions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    print(f"{'':32}{'found':>10}{'false':>9}  precision  recall     F1  FA/1000  delay")
    if folder:
        series, steps = read_folder(folder)
        score("detect, whole series", series, steps, whole(series))
        score("detect, nightly replay", series, steps, replay(series))
        score("check, slowdowns from 10%", series, steps, check_nightly(series), least=10)
        return
    chance = random.Random(1)
    for kind, noise in noises(chance).items():
        series, steps = generate(chance, noise)
        score(f"{kind}, whole series", series, steps, whole(series))
        score(f"{kind}, nightly replay", series, steps, replay(series))
    score_drifts(chance)
    score_quiet_team(chance)


if __name__ == "__main__":
    main()
