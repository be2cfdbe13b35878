#!/usr/bin/env python3
"""Checks import and T4 export against published files.

Usage: check-interchange.py FORMATS SPACES PYTHON
FORMATS holds the T4 schemas, Kernel Tuner caches and convolution_milo__A100.T4.json.gz; SPACES
holds convolution_milo__A100.csv.gz; PYTHON is an interpreter that has jsonschema. Needs a build.
"""

import math
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

TUNEWRIGHT = Path(__file__).resolve().parent.parent / "build/release/bin/tunewright"
RUN = "convolution_milo__A100"
SUBJECT = ["--kernel", "convolution_kernel", "--device", "NVIDIA A100-PCIE-40GB"]
WORKLOAD = ["--workload", "problem_size_x=4096", "--workload", "problem_size_y=4096"]
VALIDATE = """
import json, jsonschema, sys
for schema in sys.argv[2:]:
    jsonschema.validate(json.load(open(sys.argv[1])), json.load(open(schema)))
"""

# A trial with each status that the published files lack.
OTHER_STATUSES = """kernel,device,x,status,time_ms
k,d,1,crashed,
k,d,2,timed_out,
k,d,3,wrong_result,
"""

Trial = tuple[str, float | None, str]  # what was measured with its status, the time, the samples


def tunewright(*words: str | Path) -> None:
    subprocess.run([TUNEWRIGHT, *words], check=True, stdout=subprocess.DEVNULL)


def imported(database: Path, *words: str | Path) -> list[Trial]:
    tunewright("import", "--db", database, *words)
    with closing(sqlite3.connect(database)) as db:
        return db.execute(
            "SELECT json_array(runs.kernel, device, workload, configuration, status), time_ms, "
            "samples_ms FROM trials JOIN runs ON runs.id = run ORDER BY 1"
        ).fetchall()


def check(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}")


def agree_to_seven_digits(a: Trial, b: Trial) -> bool:
    return a[0] == b[0] and math.isclose(a[1] or 0, b[1] or 0, rel_tol=5e-7)


def check_three_forms(formats: Path, spaces: Path, work: Path) -> None:
    cache = imported(work / "cache.db", formats / f"{RUN}.cache.json.gz")
    t4 = imported(work / "t4.db", formats / f"{RUN}.T4.json.gz", *SUBJECT, *WORKLOAD)
    table = imported(work / "csv.db", spaces / f"{RUN}.csv.gz", *SUBJECT, *WORKLOAD)
    check(cache == t4, f"the cache and the T4 file give the same {len(cache)} trials and samples")
    check(
        len(table) == len(cache) and all(map(agree_to_seven_digits, table, cache)),
        "the CSV table gives them too, to its seven digits",
    )
    again = imported(work / "cache.db", formats / f"{RUN}.T4.json.gz", *SUBJECT, *WORKLOAD)
    check(again == cache, "importing them again adds nothing")


def check_export(formats: Path, python: str, work: Path) -> None:
    (work / "other.csv").write_text(OTHER_STATUSES)
    trials = imported(work / "all.db", work / "other.csv", *sorted(formats.glob("*.cache.json*")))
    tunewright("export", "--db", work / "all.db", "-o", work / "all.json")
    schemas = [formats / "T4-results-schema.json", formats / "T4-metadata-schema.json"]
    validated = subprocess.run([python, "-c", VALIDATE, work / "all.json", *schemas], check=False)
    check(validated.returncode == 0, f"the export of {len(trials)} trials passes both T4 schemas")
    check(imported(work / "back.db", work / "all.json") == trials, "it is read back unchanged")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as work:
        check_three_forms(Path(sys.argv[1]), Path(sys.argv[2]), Path(work))
        check_export(Path(sys.argv[1]), sys.argv[3], Path(work))


if __name__ == "__main__":
    main()
