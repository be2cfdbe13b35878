"""Holds the #include lines to the order of the folders in docs/architecture.md."""

import re
import unittest
from pathlib import Path

from pages import ROOT

# The driver's callback for `block: auto`, which launchers in production need as well.
SHARED_WITH_THE_TUNER = {"kernels/shared_memory/occupancy_callback.h"}
# The command line's way to Google Benchmark.
SHARED_WITH_THE_TUNER.add("bench/google_benchmark.h")


def documented_order() -> list[str]:
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = text.split("| Folder |")[1].split("\n\n")[0]
    cells = re.findall(r"^\|([^|]*)\|", table, re.MULTILINE)
    return [folder for cell in cells for folder in re.findall(r"`(\w+)`", cell)]


def includes_under(folder: str) -> list[tuple[Path, str]]:
    pattern = re.compile(r'^#include "((?:tuner|kernels|bench|tests)/.*)"', re.MULTILINE)
    return [
        (file.relative_to(ROOT), header)
        for file in sorted((ROOT / folder).rglob("*"))
        if file.suffix in (".h", ".cpp", ".cuh", ".cu")
        for header in pattern.findall(file.read_text(encoding="utf-8"))
    ]


class Layers(unittest.TestCase):
    def test_the_table_lists_every_folder(self) -> None:
        folders = [path.name for path in (ROOT / "tuner").iterdir() if path.is_dir()]
        self.assertCountEqual(documented_order(), folders)

    def test_a_folder_of_the_tuner_uses_only_those_before_it(self) -> None:
        order = documented_order()
        for position, folder in enumerate(order):
            allowed = tuple(f"tuner/{earlier}/" for earlier in order[: position + 1])
            includes = includes_under(f"tuner/{folder}")
            self.assertTrue(includes, folder)
            for file, header in includes:
                if not header.startswith(allowed) and header not in SHARED_WITH_THE_TUNER:
                    with self.subTest(file=str(file)):
                        self.fail(f"it includes {header}")

    def test_kernels_know_nothing_of_the_rest(self) -> None:
        headers = [header for _, header in includes_under("kernels")]
        self.assertEqual([header for header in headers if not header.startswith("kernels/")], [])
