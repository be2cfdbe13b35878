"""Runs a command on another thread, so that this one can show its progress and take Ctrl-C."""

import queue
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from shutil import get_terminal_size
from typing import TypeVar

from . import _native
from ._errors import TuningWarning
from ._paths import PROGRAM

Result = TypeVar("Result")


class ProgressLine:
    """A terminal or a notebook gets one line that is redrawn. A log gets a line now and then."""

    def __init__(self) -> None:
        self.is_terminal = sys.stderr.isatty()
        self.redraws = self.is_terminal or "ipykernel" in sys.modules
        self.width = 0
        self.next_at = 0.0

    def show(self, text: str) -> None:
        if time.monotonic() < self.next_at:
            return
        self.next_at = time.monotonic() + (0.1 if self.redraws else 10)
        if not self.redraws:
            print(text, file=sys.stderr, flush=True)
            return
        if self.is_terminal:
            text = text[: get_terminal_size().columns - 1]
        print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
        self.width = len(text)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width, end="\r", file=sys.stderr, flush=True)
        self.width = 0


def run(command: Callable[[_native.Session], Result], progress: bool = False) -> Result:
    events: queue.SimpleQueue[tuple[str, bytes] | None] = queue.SimpleQueue()
    session = _native.Session(PROGRAM, lambda kind, text: events.put((kind, text)))
    line = ProgressLine()
    warned = set()
    with ThreadPoolExecutor(1) as thread:
        try:
            result = thread.submit(command, session)
            result.add_done_callback(lambda _: events.put(None))
            while event := events.get():
                kind, text = event[0], event[1].decode(errors="replace")
                if kind == "progress" and progress:
                    line.show(text)
                elif kind == "warning" and text not in warned:
                    warned.add(text)
                    line.clear()
                    warnings.warn(text, TuningWarning, stacklevel=3)
        finally:
            session.stop()
            line.clear()
    return result.result()
