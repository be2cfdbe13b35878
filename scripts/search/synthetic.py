#!/usr/bin/env python3
"""Scores `auto` beside `random` on made-up spaces, drawn anew for each seed.

They are unlike the recorded sweeps on purpose: powers of two are nothing special in them.
"""

import argparse
import csv
import gzip
import math
import random
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

from replays import Table, print_heading, print_row, replay

BUDGETS = (50, 100, 200)

Levels = tuple[int, ...]
Values = list[list[int | str]]
Landscape = tuple[Values, Callable[[Levels], float | None]]  # no time: it fails


def valley(dice: random.Random) -> Landscape:
    """A narrow valley that runs across all five parameters."""
    centre = [dice.uniform(0, 6) for _ in range(5)]
    slants = [[dice.gauss(0, 1) for _ in centre] for _ in centre]

    def time(levels: Levels) -> float:
        offsets = [level - middle for level, middle in zip(levels, centre)]
        return 1 + sum(sum(s * o for s, o in zip(row, offsets)) ** 2 for row in slants) / 40

    return [[3 * level + 3 for level in range(7)] for _ in centre], time


def cliff(dice: random.Random) -> Landscape:
    """Larger is faster until a resource runs out, and then it fails."""
    gains = [dice.uniform(0.2, 1) for _ in range(4)]
    costs = [dice.uniform(0.5, 1.5) for _ in gains]

    def time(levels: Levels) -> float | None:
        if sum(cost * level for cost, level in zip(costs, levels)) > 4.5 * sum(costs):
            return None
        return 0.1 + sum(gain / (1 + level) for gain, level in zip(gains, levels))

    return [[level + 1 for level in range(11)] for _ in gains], time


def choices(dice: random.Random) -> Landscape:
    """Names and switches with no order, whose effects depend on the next one's value."""
    values: Values = [["tiled", "flat", "ring", "tree"] for _ in range(4)]
    values += [["true", "false"] for _ in range(6)]
    effects = [[[dice.gauss(0, 0.15) for _ in range(4)] for _ in range(4)] for _ in values]

    def time(levels: Levels) -> float:
        return math.exp(sum(e[levels[i]][levels[i - 1]] for i, e in enumerate(effects)))

    return values, time


def hills(dice: random.Random) -> Landscape:
    """Eight basins of different depths, and one parameter that does nothing."""
    basins = [([dice.uniform(0, 13) for _ in range(3)], dice.uniform(0.3, 1)) for _ in range(8)]

    def time(levels: Levels) -> float:
        return 2 - max(depth * math.exp(-math.dist(levels[:3], at) / 4) for at, depth in basins)

    return [[5 * level + 10 for level in range(count)] for count in (14, 14, 14, 5)], time


def make_table(shape: Callable[[random.Random], Landscape], seed: int, folder: Path) -> Table:
    dice = random.Random(seed)
    values, time_of = shape(dice)
    path = folder / f"{shape.__name__}.csv.gz"
    with gzip.open(path, "wt", newline="", compresslevel=1) as file:
        writer = csv.writer(file)
        writer.writerow([*(f"p{i}" for i in range(len(values))), "status", "time_ms"])
        for levels in product(*(range(len(each)) for each in values)):
            time = time_of(levels)
            outcome = ["ok", time * dice.gauss(1, 0.005)] if time else ["runtime_failed", ""]
            writer.writerow([*(each[level] for each, level in zip(values, levels)), *outcome])
    return Table(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    seeds = range(parser.parse_args().seeds)
    print_heading("Evaluations", BUDGETS)
    for shape in (valley, cliff, choices, hills):
        ours, blind = [], []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                table = make_table(shape, seed, Path(folder))
                ours.append([replay(table, max(BUDGETS), seed)])
                blind.append([replay(table, max(BUDGETS), seed, "--strategy", "random")])
        print_row(f"{shape.__name__}: auto", ours, BUDGETS)
        print_row(f"{shape.__name__}: random", blind, BUDGETS)


if __name__ == "__main__":
    main()
