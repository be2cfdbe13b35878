#!/usr/bin/env python3
"""Counts the compilers at work during a guided search of the radix sort's space. Needs a device.

With --stand-in, the sort is replaced by a copy, and each compile first sleeps for as long as the
sort's would take. That shows the scheduling of 16 compilers on a machine with fewer cores.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from replays import ROOT, TUNEWRIGHT

# The sort's compile costs, from docs/figures.md.
FILE_SECONDS, VARIANT_SECONDS = 12.6, 1.0

STAND_IN = """
#include "%s/kernels/radix_sort/policy.h"
namespace tunewright {
template <class Policy = void, class T>
cudaError_t sort_keys(void* scratch, size_t& bytes, const T* in, T* out, unsigned n, int, int,
                      cudaStream_t stream) {
  if (scratch == nullptr) return bytes = 1, cudaSuccess;
  return cudaMemcpyAsync(out, in, n * sizeof(T), cudaMemcpyDeviceToDevice, stream);
}
}
"""
LOGGING_NVCC = """#!/bin/sh
case " $* " in *" -c "*) ;; *) exec {nvcc} "$@" ;; esac
date '+%s.%N 1' >>{log}
sleep "$(cat ./*.cu | awk '/SortPolicy</ {{ n++ }} END {{ print {file} + n * {variant} }}')"
{nvcc} "$@"
status=$?
date '+%s.%N -1' >>{log}
exit $status
"""


def write_stand_in(spec: Path, folder: Path) -> Path:
    (folder / "stand_in.cu").write_text(STAND_IN % ROOT)
    replaced = ("source:", "reference:")
    lines = [line for line in spec.read_text().splitlines() if not line.startswith(replaced)]
    (folder / spec.name).write_text("\n".join([*lines, "source: stand_in.cu"]))
    return folder / spec.name


def seconds_by_count(log: Path) -> dict[int, float]:
    """How long each number of compilers ran, until the last one started."""
    events = sorted((float(t), int(step)) for t, step in map(str.split, log.open()))
    while events[-1][1] < 0:
        events.pop()
    seconds: dict[int, float] = {}
    running = 0
    for (time, step), (following, _) in zip(events, events[1:]):
        running += step
        seconds[running] = seconds.get(running, 0) + following - time
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stand-in", action="store_true")
    parser.add_argument("--jobs", default="16")
    parser.add_argument("--budget", default="300")
    parser.add_argument("--keys", default="2**24")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        spec = ROOT / "configs/radix_sort_keys.yaml"
        nvcc, log = folder / "nvcc", folder / "log"
        nvcc.write_text(
            LOGGING_NVCC.format(
                nvcc=shlex.quote(os.environ.get("CUDACXX") or shutil.which("nvcc") or "nvcc"),
                log=shlex.quote(str(log)),
                file=FILE_SECONDS * options.stand_in,
                variant=VARIANT_SECONDS * options.stand_in,
            )
        )
        nvcc.chmod(0o755)
        tuned = subprocess.run(
            [
                *(TUNEWRIGHT, "tune", write_stand_in(spec, folder) if options.stand_in else spec),
                *("--db", folder / "results.db", "--json", "--jobs", options.jobs),
                *("--budget", options.budget, "--workload", "T=u64"),
                *("--workload", f"n={options.keys}"),
            ],
            env={**os.environ, "CUDACXX": str(nvcc), "XDG_CACHE_HOME": str(folder / "cache")},
            stdout=subprocess.PIPE,
            check=True,
        )
        seconds = seconds_by_count(log)
    total = sum(seconds.values())
    spent = json.loads(tuned.stdout)["seconds"]
    busy = sum(time for count, time in seconds.items() if 4 * count >= 3 * int(options.jobs))
    print(f"Compilers at work: {sum(c * t for c, t in seconds.items()) / total:.1f} on average")
    print(f"At least three quarters of them: {busy / total:.0%} of {total:.0f} s")
    print(f"The device waited for code for {spent['compiling'] / spent['total']:.0%} of the run")


if __name__ == "__main__":
    main()
