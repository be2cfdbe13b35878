"""The manual's pages, as prose and code."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCED = r"^ *```(?P<info>[^\n]*)\n(?P<fenced>.*?)^ *```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?: {4}[^\n]*\n)+)"
BLOCK = re.compile(f"{FENCED}|{INDENTED}", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    info: list[str]  # the words after its opening fence
    text: str


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text(encoding="utf-8")
        self.prose = BLOCK.sub("", self.text)
        self.blocks = [
            Block((m["info"] or "").split(), textwrap.dedent(m["fenced"] or m["indented"] or ""))
            for m in BLOCK.finditer(self.text)
        ]

    def code(self) -> list[str]:
        """Each line of shell, with those that continue it, and each span in its prose."""
        shell = [b.text for b in self.blocks if not b.info or b.info[0] in ("sh", "console")]
        lines = "".join(shell).replace("\\\n", " ").splitlines()
        return lines + [span.replace("\n", " ") for span in re.findall("`([^`]+)`", self.prose)]

    def examples(self, language: str, marks: tuple[str, ...] = ("test",)) -> list[str]:
        """The blocks that are fenced as ```LANGUAGE MARK."""
        fences = [[language, mark] for mark in marks]
        return [block.text for block in self.blocks if block.info in fences]

    def links(self) -> list[str]:
        """Those that stay within the repository."""
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]+`", "", self.prose))
        return [target for target in targets if not re.match("[a-z]+:", target)]

    def anchors(self) -> set[str]:
        """As GitHub makes them of the headings."""
        headings = re.findall("^#+ (.*)", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def all_pages() -> list[Page]:
    return [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]]
