"""Holds the code to the layout in docs/architecture.md."""

import re
import unittest
from pathlib import Path

from pages import ROOT

# The driver's callback for `block: auto`, which launchers in production need as well.
SHARED_WITH_THE_TUNER = {"kernels/shared_memory/occupancy_callback.h"}
# The command line's way to Google Benchmark.
SHARED_WITH_THE_TUNER.add("bench/google_benchmark.h")
# The readers of users' sources and of other tools' files; and the cache library, which serves stored
# files in programs that link no back end.
MAY_NAME_BACK_ENDS = ("backends/", "draft/", "interchange/", "track/readers/", "cache/")


def documented_order() -> list[str]:
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    table = text.split("| Folder |")[1].split("\n\n")[0]
    cells = re.findall(r"^\|([^|]*)\|", table, re.MULTILINE)
    return [folder for cell in cells for folder in re.findall(r"`(\w+)`", cell)]


def sources_under(folder: str) -> list[Path]:
    files = sorted((ROOT / folder).rglob("*"))
    return [file for file in files if file.suffix in (".h", ".cpp", ".cuh", ".cu")]


def includes_under(folder: str) -> list[tuple[Path, str]]:
    pattern = re.compile(r'^#include "((?:tuner|kernels|bench|tests)/.*)"', re.MULTILINE)
    return [
        (file.relative_to(ROOT), header)
        for file in sources_under(folder)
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

    def test_only_the_list_includes_a_back_end(self) -> None:
        users = {
            str(file)
            for file, header in includes_under("tuner") + includes_under("bench")
            if header.startswith("tuner/backends/") and file.parts[1] != "backends"
        }
        self.assertEqual(users, {"tuner/api/api.cpp"})

    def test_no_other_code_names_a_back_end(self) -> None:
        naming = {
            str(file.relative_to(ROOT / "tuner"))
            for file in sources_under("tuner")
            if re.search('"(cuda|host|opencl)"', file.read_text(encoding="utf-8"))
        }
        self.assertIn("backends/host/host_backend.cpp", naming)
        self.assertEqual([file for file in naming if not file.startswith(MAY_NAME_BACK_ENDS)], [])

    def test_each_folder_has_one_namespace_of_its_own(self) -> None:
        folders: dict[str, set[str]] = {}
        for file in sources_under("tuner"):
            parts = file.relative_to(ROOT / "tuner").parts
            if {"cache", "expression", "embedded", "prelude"} & set(parts) or file.suffix == ".cu":
                continue
            text = file.read_text(encoding="utf-8")
            names = re.findall(r"^namespace tunewright::(?:inline )?(\w+) {$", text, re.MULTILINE)
            self.assertTrue(names or file.name == "main.cpp", file)
            folders.setdefault(parts[parts[0] == "backends"], set()).update(names)
        self.assertEqual({len(names) for names in folders.values()}, {1})
        self.assertEqual(len(set().union(*folders.values())), len(folders))
