#!/usr/bin/env python3
"""Scores the search on recorded sweeps: the fraction of the optimum within a budget.

The folder holds KERNEL__GPU.csv.gz tables, and Kernel Tuner's scores in baselines.csv.
"""

import argparse
import csv
import gzip
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable
from itertools import permutations
from pathlib import Path
from statistics import mean

from plot import Curve, write_plot
from replays import Table, mean_fraction, print_heading, print_row, replay

BUDGETS = (50, 100, 200)
WARM_BUDGETS = (20, 50)
FEWEST_ROWS = 1000  # a smaller table is all but exhausted by these budgets

Rows = list[dict[str, str]]


def kernel_tuner_scores(folder: Path, tables: list[Table]) -> dict[str, dict[int, float]]:
    """By strategy and budget. Under "best", each space has its best strategy for each budget."""
    found: dict[int, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    with open(folder / "baselines.csv", newline="") as file:
        for row in csv.DictReader(file):
            found[int(row["budget"])][row["space"]][row["strategy"]] = float(row["mean_fraction"])
    scores: dict[str, dict[int, float]] = defaultdict(dict)
    for budget in BUDGETS:
        spaces = [found[budget][table.name] for table in tables]
        scores["best"][budget] = mean(max(space.values()) for space in spaces)
        for strategy in spaces[0]:
            scores[strategy][budget] = mean(space[strategy] for space in spaces)
    return scores


def cold(folder: Path, tables: list[Table], seeds: range, plot: Path | None) -> None:
    by_seed = [[replay(table, max(BUDGETS), seed) for table in tables] for seed in seeds]
    print_heading("Evaluations", BUDGETS)
    for i, table in enumerate(tables):
        print_row(table.name, [[replays[i]] for replays in by_seed], BUDGETS)
    print_row(f"Mean of {len(tables)} spaces", by_seed, BUDGETS)
    theirs = kernel_tuner_scores(folder, tables)
    cells = "".join(f"{score:.3f}        ".rjust(16) for score in theirs["best"].values())
    print(f"{'Kernel Tuner, its best strategy for each':<56}{cells}")
    every = [each for replays in by_seed for each in replays]
    costs = [1e3 * each.cpu_seconds / max(BUDGETS) for each in every]
    print(f"CPU for each evaluation: {mean(costs):.2f} ms; {max(costs):.2f} ms in the slowest run")
    if plot:
        ours = {budget: mean_fraction(every, budget) for budget in range(10, max(BUDGETS) + 1, 2)}
        rivals = {
            "best": "best for each space",
            "genetic_algorithm": "genetic_algorithm",
            "bayes_opt": "bayes_opt",
            "random_sample": "random_sample",
        }
        curves = [Curve(label, theirs[key]) for key, label in rivals.items()]
        write_plot(plot, Curve("Tunewright auto", ours), "Kernel Tuner:", curves)


def reverse(rows: Rows) -> Rows:
    return [{**row, "time_ms": row["time_ms"] and str(1 / float(row["time_ms"]))} for row in rows]


def shuffle(rows: Rows) -> Rows:
    others = random.Random(0).sample(rows, len(rows))
    return [{**a, "status": b["status"], "time_ms": b["time_ms"]} for a, b in zip(rows, others)]


def thin_out(rows: Rows) -> Rows:
    return random.Random(0).sample(rows, 100)


def altered(table: Table, change: Callable[[Rows], Rows], folder: Path) -> Path:
    with gzip.open(table.path, "rt", newline="") as file:
        rows = change(list(csv.DictReader(file)))
    path = folder / f"{table.name}.csv"
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def pairs_of(tables: list[Table]) -> list[tuple[Table, Table]]:
    return [(a, b) for a, b in permutations(tables, 2) if a.kernel == b.kernel]


def warm(tables: list[Table], seeds: range) -> None:
    pairs = pairs_of(tables)
    by_seed = [
        [replay(to, max(WARM_BUDGETS), seed, "--warm-start", source.path) for to, source in pairs]
        for seed in seeds
    ]
    print_heading("Evaluations, starting from another GPU's table", WARM_BUDGETS)
    for table in dict.fromkeys(to for to, _ in pairs):
        own = [[each for each in replays if each.table is table] for replays in by_seed]
        print_row(table.name, own, WARM_BUDGETS)
    print_row(f"Mean of {len(pairs)} ordered pairs", by_seed, WARM_BUDGETS)


def poor_sources(tables: list[Table], seeds: range) -> None:
    budgets = (*WARM_BUDGETS, 100)
    pairs = pairs_of(tables)

    def score(label: str, options: Callable[[Table], list[str | Path]]) -> None:
        by_seed = [
            [
                replay(to, max(budgets), seed * len(pairs) + i, *options(source))
                for i, (to, source) in enumerate(pairs)
            ]
            for seed in seeds
        ]
        print_row(label, by_seed, budgets)

    print_heading("Evaluations, over the same pairs", budgets)
    score("No source", lambda _: [])
    score(
        "The whole table, in batches of 6",
        lambda source: ["--warm-start", source.path, "--batch=6"],
    )
    changes = {"Reversed": reverse, "Shuffled": shuffle, "100 random rows": thin_out}
    for label, change in changes.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = {table: altered(table, change, Path(folder)) for table in tables}
            score(label, lambda source: ["--warm-start", paths[source]])


def batches(tables: list[Table], seeds: range) -> None:
    print_heading("Evaluations, proposed in batches", BUDGETS)
    for size in ("6", "12", "25"):
        by_seed = [
            [replay(t, max(BUDGETS), seed, "--batch", size) for t in tables] for seed in seeds
        ]
        print_row(f"{size} at a time", by_seed, BUDGETS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("measure", choices=["cold", "warm", "poor-sources", "batches"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, help="for `cold`, an SVG file to write")
    arguments = parser.parse_args()
    tables = [Table(path) for path in sorted(arguments.folder.glob("*__*.csv.gz"))]
    tables = [table for table in tables if len(table.times) >= FEWEST_ROWS]
    if not tables:
        parser.error(f"{arguments.folder} has no KERNEL__GPU.csv.gz of {FEWEST_ROWS} rows or more")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    if arguments.measure == "cold":
        cold(arguments.folder, tables, seeds, arguments.plot)
    else:
        measures = {"warm": warm, "poor-sources": poor_sources, "batches": batches}
        measures[arguments.measure](tables, seeds)


if __name__ == "__main__":
    main()
