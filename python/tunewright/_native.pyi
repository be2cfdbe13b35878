from collections.abc import Callable
from pathlib import Path

version: str

class Kernel:
    def __call__(self, *arguments: object, **keywords: object) -> None: ...

class TuneRequest:
    spec: Path
    database: Path
    budget: int | None
    time_limit: float | None
    seed: int
    jobs: int | None
    devices: list[str]
    workloads: list[str]
    warm_start: list[Path]
    strategy: str | None
    reference_version: str

class ExportRequest:
    output: Path
    databases: list[Path]
    kernels: list[str]
    max_variants: int | None
    replace: bool

class Session:
    def __init__(self, program: Path, tell: Callable[[str, bytes], object]) -> None: ...
    def stop(self) -> None: ...
    def tune(self, request: TuneRequest, reference: object) -> str: ...
    def export(self, request: ExportRequest) -> str: ...
    def load(self, spec: Path, cache: Path | None) -> Kernel: ...
