"""Holds README.md and docs/ to the product. docs/extending.md says how to write for it."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from commands import TUNEWRIGHT, all_commands, describe, invocations, unknown_words
from pages import ROOT, Page, all_pages

PAGES = all_pages()
SKIPPED = 77  # the status of a setup that finds something missing


class ManualTest(unittest.TestCase):
    def expect_none(self, faults: list[str], checked: int) -> None:
        self.assertGreater(checked, 0, "nothing was found to check")
        if faults:
            self.fail("\n" + "\n".join(faults))

    def run_in_scratch(self, page: Page, command: list[str], files: dict[str, str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
            variables = {
                "PATH": f"{Path(TUNEWRIGHT).parent}:{os.environ['PATH']}",
                "XDG_CACHE_HOME": f"{folder}/cache",
                "REPOSITORY": str(ROOT),
            }
            done = subprocess.run(
                command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
            )
        if done.returncode == SKIPPED:
            print(f"{page.name} is skipped: {done.stdout}")
        failed = done.returncode not in (0, SKIPPED)
        return [f"{page.name}:\n{done.stdout}{done.stderr}"] if failed else []

    def expect_to_run(self, marks: tuple[str, ...]) -> None:
        """The blocks with any of these marks, on each page that has the last."""
        pages = [page for page in PAGES if page.examples("sh", marks[-1:])]
        if "PAGES" in os.environ:
            pages = [page for page in pages if page.path.stem in os.environ["PAGES"].split(",")]
        faults = []
        for page in pages:
            setup = ROOT / "tests/manual/setups" / f"{page.path.stem}.sh"
            script = "".join([f'source "{setup}"\n' * setup.exists(), *page.examples("sh", marks)])
            faults += self.run_in_scratch(page, ["bash", "-euxo", "pipefail", "-c", script], {})
        self.expect_none(faults, len(pages))

    def expect_to_compile(self, language: str, compiler: list[str], file: str) -> None:
        command = [*compiler, "-std=c++20", f"-I{ROOT}", file]
        examples = [(page, text) for page in PAGES for text in page.examples(language)]
        faults = []
        for page, text in examples:
            faults += self.run_in_scratch(page, command, {file: text})
        self.expect_none(faults, len(examples))


class References(ManualTest):
    def test_command_lines_name_real_commands_and_options(self) -> None:
        lines = [(p, words) for p in PAGES for line in p.code() for words in invocations(line)]
        faults = [
            f"{page.name}: no '{word}' in: tunewright {' '.join(words)}"
            for page, words in lines
            for word in unknown_words(words)
        ]
        self.expect_none(faults, len(lines))

    def test_links_lead_to_files_and_headings(self) -> None:
        links = [(page, link) for page in PAGES for link in page.links()]
        faults = []
        for page, link in links:
            file, _, anchor = link.partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            if not target.exists() or (anchor and anchor not in Page(target).anchors()):
                faults.append(f"{page.name}: {link} leads nowhere")
        self.expect_none(faults, len(links))

    def test_paths_in_the_repository_exist(self) -> None:
        folders = "bench|configs|docs|examples|kernels|scripts|tests|tuner"
        pattern = re.compile(rf"(?<![\w/.-])(?:{folders})/[\w/.*-]*")
        paths = [(p, path) for p in PAGES for line in p.code() for path in pattern.findall(line)]
        faults = [
            f"{page.name}: there is no {path}"
            for page, path in paths
            if not any(ROOT.glob(re.sub("[A-Z]{2,}", "*", path).rstrip("/.")))
        ]
        self.expect_none(faults, len(paths))


class Coverage(ManualTest):
    def test_every_option_stands_on_a_page_that_names_its_command(self) -> None:
        def mentions(page: Page, word: str) -> bool:
            return any(re.search(rf"(?<![\w-]){word}(?![\w-])", line) for line in page.code())

        commands = all_commands()
        faults = []
        for words in commands:
            name = " ".join(["tunewright", *words])
            pages = [page for page in PAGES if all(mentions(page, word) for word in words)]
            if not pages:
                faults.append(f"no page names `{name}`")
            for names in describe(*words).options:
                where = PAGES if names[-1] in ("--help", "--json") else pages
                if not any(mentions(page, option) for page in where for option in names):
                    faults.append(f"no page has {names[-1]} with `{name}`")
        self.expect_none(faults, len(commands) - 1)


class Examples(ManualTest):
    def test_shell_examples_succeed_in_the_order_of_their_page(self) -> None:
        self.expect_to_run(("test",))

    def test_whole_specs_are_accepted(self) -> None:
        blocks = [(p, b.text) for p in PAGES for b in p.blocks if b.info[:1] == ["yaml"]]
        specs = [(page, text) for page, text in blocks if re.search("^backend:", text, re.M)]
        faults = []
        for page, text in specs:
            files = {source: "" for source in re.findall(r"\bsource: *([\w./-]+)", text)}
            files["spec.yaml"] = text
            faults += self.run_in_scratch(page, [TUNEWRIGHT, "space", "spec.yaml"], files)
        self.expect_none(faults, len(specs))

    def test_cpp_examples_compile(self) -> None:
        self.expect_to_compile("cpp", ["c++", "-fsyntax-only"], "example.cpp")


class PythonExamples(ManualTest):
    def test_they_run(self) -> None:
        examples = [(page, text) for page in PAGES for text in page.examples("python")]
        faults = []
        for page, text in examples:
            faults += self.run_in_scratch(page, [sys.executable, "-c", text], {})
        self.expect_none(faults, len(examples))


class GpuExamples(ManualTest):
    def test_they_succeed_in_the_order_of_their_page(self) -> None:
        devices = subprocess.check_output([TUNEWRIGHT, "devices"], text=True)
        if not re.search("^cuda", devices, re.MULTILINE):
            self.skipTest("there is no CUDA device")
        self.expect_to_run(("test", "gpu-test"))


class CudaExamples(ManualTest):
    def test_they_compile(self) -> None:
        self.expect_to_compile("cuda", [os.environ["CUDACXX"], "-c"], "example.cu")
