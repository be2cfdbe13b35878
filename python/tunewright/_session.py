"""Runs a command on another thread, so that this one can show its progress and take Ctrl-C."""

import queue
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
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


@dataclass
class Call:
    function: Callable[[], str | None]
    answer: Future[str | None] = field(default_factory=Future)


class Command:
    def __init__(self, shows_progress: bool = False) -> None:
        events: queue.SimpleQueue[tuple[str, bytes] | Call | None] = queue.SimpleQueue()
        self.events = events
        self.session = _native.Session(PROGRAM, lambda kind, text: events.put((kind, text)))
        self.line = ProgressLine()
        self.shows_progress = shows_progress
        self.warned: set[str] = set()

    def on_callers_thread(self, function: Callable[[], str | None]) -> str | None:
        """So Ctrl-C reaches a reference, and it sees the caller's settings, such as no_grad."""
        call = Call(function)
        self.events.put(call)
        return call.answer.result()

    def run(self, work: Callable[[_native.Session], Result]) -> Result:
        event = None
        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(work, self.session)
            try:
                result.add_done_callback(lambda _: self.events.put(None))
                while event := self.events.get():
                    self.handle(event)
            finally:
                self.session.stop()
                self.line.clear()
                # It must see the stop first, or it would take the refusal for the reference's fault.
                while wait([result], 0.2).not_done:
                    self.refuse_calls(event)
        return result.result()

    def handle(self, event: tuple[str, bytes] | Call) -> None:
        if isinstance(event, Call):
            event.answer.set_result(event.function())
            return
        kind, text = event[0], event[1].decode(errors="replace")
        if kind == "progress" and self.shows_progress:
            self.line.show(text)
        elif kind == "warning" and text not in self.warned:
            self.warned.add(text)
            self.line.clear()
            warnings.warn(text, TuningWarning, stacklevel=4)

    def refuse_calls(self, interrupted: object) -> None:
        for event in [interrupted, *(self.events.get() for _ in range(self.events.qsize()))]:
            if isinstance(event, Call) and not event.answer.done():
                event.answer.set_result("it was interrupted")
