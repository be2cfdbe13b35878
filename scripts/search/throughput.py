#!/usr/bin/env python3
"""Sweeps the same host kernels with Tunewright and Kernel Tuner: configurations a second.

Run it with a Python that has kernel_tuner. Both compile everything anew with g++ -O3, and verify
every configuration. Tunewright is timed as a whole command, with its confirmation; of Kernel Tuner,
only the call of tune_kernel.
"""

import argparse
import contextlib
import importlib
import json
import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from replays import ROOT, TUNEWRIGHT

numpy = importlib.import_module("numpy")
kernel_tuner = importlib.import_module("kernel_tuner")

# Kernel Tuner has a host function time itself.
SELF_TIMED = """#include <time.h>
#include "{source}"
extern "C" float timed({formals}) {{
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  {call};
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1e3f + (end.tv_nsec - start.tv_nsec) * 1e-6f;
}}"""


@dataclass
class Case:
    spec: dict[str, Any]
    driver: str  # Kernel Tuner's source
    arguments: list[Any]
    expected: Any  # of the first argument


def transpose(_: Path) -> Case:
    source, n = Path(__file__).resolve().with_name("transpose.h"), 256
    sizes = [2, 4, 8, 12, 16, 24, 32, 64]
    spec = {
        "source": str(source),
        "function": "transpose",
        "template": ["ROWS", "COLUMNS", "ALONG"],
        "parameters": {"ROWS": sizes, "COLUMNS": sizes, "ALONG": [0, 1]},
        "workloads": {"n": n},
        "arguments": [
            {"name": "out", "type": "f32", "size": "n * n", "role": "out"},
            {"name": "data", "type": "f32", "size": "n * n", "role": "in"},
            {"name": "n", "type": "i32", "value": "n"},
        ],
    }
    call = "transpose<ROWS, COLUMNS, ALONG>(out, in, n)"
    driver = SELF_TIMED.format(source=source, formals="float* out, float* in, int n", call=call)
    data = numpy.random.rand(n, n).astype(numpy.float32)
    return Case(spec, driver, [numpy.zeros_like(data), data, numpy.int32(n)], data.T.copy())


def transpose_by_macros(folder: Path) -> Case:
    """The same, with the parameters as macros for Tunewright too."""
    case = transpose(folder)
    (folder / "macros.h").write_text(
        f'#include "{case.spec["source"]}"\n'
        "void tuned(float* out, float* in, int n) { transpose<ROWS, COLUMNS, ALONG>(out, in, n); }"
    )
    del case.spec["template"]
    case.spec |= {"source": "macros.h", "function": "tuned"}
    return case


def axpy(_: Path) -> Case:
    source, n = ROOT / "kernels/host/axpy.h", 2**16
    spec = {
        "source": str(source),
        "function": "tunewright::host::axpy",
        "template": ["f16", "true", "UNROLL", "STREAMS", "AHEAD"],
        "parameters": {"UNROLL": [1, 2, 4], "STREAMS": [1, 2, 4, 8], "AHEAD": [0, 512, 1024, 4096]},
        "workloads": {"n": n},
        "arguments": [
            {"name": "y", "type": "f16", "size": "n", "role": "inout"},
            {"name": "x", "type": "f16", "size": "n", "role": "in"},
            {"name": "a", "type": "f16", "value": 0.75},
            {"name": "n", "type": "i64", "value": "n"},
        ],
    }
    call = "tunewright::host::axpy<_Float16, true, UNROLL, STREAMS, AHEAD>(y, x, 0.75, n)"
    driver = SELF_TIMED.format(source=source, formals="_Float16* y, _Float16* x, int n", call=call)
    # Whole numbers make the result exact, since Kernel Tuner has to pass f16 as integers.
    y, x = numpy.random.randint(0, 100, (2, n)).astype(numpy.float16)
    arguments = [y.view(numpy.int16), x.view(numpy.int16), numpy.int32(n)]
    return Case(spec, driver, arguments, (y + numpy.float16(0.75) * x).view(numpy.int16))


def with_tunewright(case: Case, folder: Path) -> int:
    (folder / "spec.yaml").write_text(json.dumps({"name": "swept", "backend": "host", **case.spec}))
    done = subprocess.run(
        [TUNEWRIGHT, "tune", "spec.yaml", "--db", "results.db", "--json"],
        env={**os.environ, "XDG_CACHE_HOME": str(folder / "cache"), "CXX": "g++"},
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    summary = json.loads(done.stdout)
    print("  ", ", ".join(f"{part} {spent:.2f} s" for part, spent in summary["seconds"].items()))
    return int(summary["counts"]["ok"])


def with_kernel_tuner(case: Case, _: Path) -> int:
    answer = [case.expected] + [None] * (len(case.arguments) - 1)
    results, _ = kernel_tuner.tune_kernel(
        *("timed", case.driver, 1, case.arguments, case.spec["parameters"]),
        answer=answer,
        lang="C",
        compiler_options=["-O3", "-std=c++20"],
        quiet=True,
    )
    return sum(isinstance(result["time"], float) for result in results)


def rates(tuner: Callable[[Case, Path], int], make: Callable[[Path], Case]) -> tuple[float, float]:
    """Configurations for each second on the clock, and for each second of CPU."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        case = make(Path(folder))
        wall, cpu = time.monotonic(), sum(os.times()[:4])
        count = tuner(case, Path(folder))
        wall, cpu = time.monotonic() - wall, sum(os.times()[:4]) - cpu
    if count != numpy.prod([len(values) for values in case.spec["parameters"].values()]):
        raise SystemExit(f"{tuner.__name__}: only {count} configurations passed")
    return count / wall, count / cpu


def main() -> None:
    cases = {make.__name__: make for make in (axpy, transpose, transpose_by_macros)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", choices=cases)
    parser.add_argument("--repetitions", type=int, default=3)
    arguments = parser.parse_args()
    warnings.filterwarnings(
        "ignore", category=UserWarning
    )  # about thread blocks, and f16 as integers
    print(f"Kernel Tuner {kernel_tuner.__version__}, {len(os.sched_getaffinity(0))} cores")
    for name in arguments.case or cases:
        runs = [
            (rates(with_tunewright, cases[name]), rates(with_kernel_tuner, cases[name]))
            for _ in range(arguments.repetitions)
        ]
        for i, unit in enumerate(("second", "CPU second")):
            ours, theirs = (median(run[side][i] for run in runs) for side in (0, 1))
            print(f"{name}: {ours:.1f} against {theirs:.1f} a {unit}: {ours / theirs:.1f} times")


if __name__ == "__main__":
    main()
