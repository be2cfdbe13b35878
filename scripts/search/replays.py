"""Runs `tunewright replay`, and scores its paths from the table itself."""

import csv
import gzip
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev

ROOT = Path(__file__).resolve().parents[2]
TUNEWRIGHT = ROOT / "build/release/bin/tunewright"


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name.split(".")[0]
        self.kernel = self.name.split("__")[0]
        with gzip.open(path, "rt", newline="") as file:
            self.times = [
                float(row["time_ms"]) if row["status"] == "ok" else float("inf")
                for row in csv.DictReader(file)
            ]
        self.optimum = min(self.times)


@dataclass
class Replay:
    table: Table
    rows: list[int]
    cpu_seconds: float

    def fraction(self, budget: int) -> float:
        return self.table.optimum / min(self.table.times[row] for row in self.rows[:budget])


def replay(table: Table, budget: int, seed: int, *options: str | Path) -> Replay:
    command = [TUNEWRIGHT, "replay", table.path, "--budget", str(budget), "--seed", str(seed)]
    done = subprocess.run([*map(str, command), *options, "--json"], stdout=subprocess.PIPE)
    if done.returncode > 1:
        raise SystemExit(done.returncode)
    result = json.loads(done.stdout)
    if len(set(result["rows"])) != budget:
        raise SystemExit(f"{table.name}: expected {budget} distinct rows")
    return Replay(table, result["rows"], result["cpu_seconds"])


def mean_fraction(replays: Sequence[Replay], budget: int) -> float:
    return mean(each.fraction(budget) for each in replays)


def print_heading(title: str, budgets: Sequence[int]) -> None:
    print(f"\n{title:<56}" + "".join(f"{budget:>16}" for budget in budgets))


def print_row(label: str, by_seed: Sequence[Sequence[Replay]], budgets: Sequence[int]) -> None:
    """The mean fraction of the optimum, with its standard error over the seeds."""
    cells = []
    for budget in budgets:
        means = [mean_fraction(replays, budget) for replays in by_seed]
        error = stdev(means) / len(means) ** 0.5 if len(means) > 1 else float("nan")
        cells.append(f"{mean(means):.3f} ± {error:.3f}")
    print(f"{label:<56}" + "".join(f"{cell:>16}" for cell in cells), flush=True)
