#!/usr/bin/env python3
"""Scores the choices for untuned workloads on tables of measured times.

For each draw, `replay --ask` is shown every time of N random workloads, and is asked for all the
others. The score is the geometric mean of the best time over the time of the choice. Beside it
stand the nearest shown workload's winner, and the one configuration that is best on those shown.
"""

import argparse
import csv
import gzip
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

Key = tuple[str, ...]
# By workload and configuration: the log of its time over the workload's best.
Losses = dict[Key, dict[Key, float]]

FAILED = math.log(100)


class Table:
    def __init__(self, file: Path, left_out: str | None) -> None:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt") as lines:
            self.rows = list(csv.DictReader(lines))
        self.all_axes = [name for name in self.rows[0] if name.startswith("workload.")]
        self.axes = [name for name in self.all_axes if name != f"workload.{left_out}"]
        self.parameters = [name for name in self.rows[0] if name.startswith("parameter.")]
        times: Losses = {}
        for row in self.rows:
            if row["status"] == "ok":
                configuration = tuple(row[name] for name in self.parameters)
                times.setdefault(self.workload(row), {})[configuration] = float(row["time_ms"])
        self.losses = {
            workload: {key: math.log(time / min(each.values())) for key, time in each.items()}
            for workload, each in times.items()
        }

    def workload(self, row: dict[str, str]) -> Key:
        return tuple(row[name] for name in self.all_axes)

    def visible(self, workload: Key) -> Key:
        return tuple(workload[self.all_axes.index(name)] for name in self.axes)

    def loss(self, workload: Key, configuration: Key) -> float:
        return self.losses[workload].get(configuration, FAILED)


def ask(tool: Path, table: Table, shown: list[Key], hidden: list[Key]) -> list[Key]:
    with tempfile.TemporaryDirectory() as folder:
        tuned, asked = Path(folder, "tuned.csv"), Path(folder, "asked.csv")
        with tuned.open("w") as file:
            columns = [*table.axes, *table.parameters, "status", "time_ms"]
            writer = csv.DictWriter(file, columns, extrasaction="ignore")
            writer.writeheader()
            wanted = set(shown)
            writer.writerows(row for row in table.rows if table.workload(row) in wanted)
        with asked.open("w") as file:
            csv.writer(file).writerows([table.axes, *map(table.visible, hidden)])
        output = subprocess.check_output([tool, "replay", tuned, "--ask", asked, "--json"])
    names = [name.removeprefix("parameter.") for name in table.parameters]
    return [tuple(str(choice[name]) for name in names) for choice in json.loads(output)["choices"]]


def mean_losses(tool: Path, table: Table, count: int, seed: int) -> list[float]:
    """Of the tool, the nearest winner and one fixed choice, in one draw."""
    workloads = random.Random(seed).sample(sorted(table.losses), len(table.losses))
    shown, hidden = workloads[:count], workloads[count:]
    logs = {key: [math.log(float(size)) for size in table.visible(key)] for key in workloads}

    def nearest_winner(workload: Key) -> Key:
        def distance(other: Key) -> float:
            return sum(abs(a - b) for a, b in zip(logs[workload], logs[other], strict=True))

        losses = table.losses[min(shown, key=distance)]
        return min(losses, key=losses.__getitem__)

    fixed = min(table.losses[shown[0]], key=lambda key: sum(table.loss(w, key) for w in shown))
    rules = [ask(tool, table, shown, hidden), map(nearest_winner, hidden), [fixed] * len(hidden)]
    return [statistics.fmean(map(table.loss, hidden, choices)) for choices in rules]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="workload.*, parameter.*, status and time_ms")
    parser.add_argument("--shown", type=int, nargs="+", default=[32, 128], metavar="N")
    parser.add_argument("--without", metavar="AXIS", help="hide this axis")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    built = Path(__file__).parents[1] / "build/release/bin/tunewright"
    parser.add_argument("--tool", type=Path, default=built)
    options = parser.parse_args()
    table = Table(options.table, options.without)
    seeds = range(options.first_seed, options.first_seed + options.draws)
    for count in options.shown:
        draws = [mean_losses(options.tool, table, count, seed) for seed in seeds]
        ours, nearest, fixed = (math.exp(-statistics.fmean(x)) for x in zip(*draws, strict=True))
        print(f"{count} shown: {ours:.4f}; nearest winner {nearest:.4f}; one choice {fixed:.4f}")


if __name__ == "__main__":
    main()
