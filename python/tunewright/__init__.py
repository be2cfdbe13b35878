"""Tunes CUDA kernels and host functions, and calls their winners. docs/python.md is the manual."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._errors import Error, InputError, MachineError, TuningWarning
from ._native import Kernel
from ._paths import PREFIX, PathLike, SpecLike, spec_file
from ._session import Command

__version__ = _native.version
__all__ = [
    "PREFIX",
    "Error",
    "InputError",
    "Kernel",
    "MachineError",
    "TuningWarning",
    "export",
    "load",
    "tune",
]


def _as_list(value: Any) -> list[Any]:
    is_one = isinstance(value, str | os.PathLike) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)


def _require_whole(name: str, number: int | None, least: int, most: int = 2**63) -> None:
    if number is not None and not (isinstance(number, Integral) and least <= number <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {number!r}")


def tune(
    spec: SpecLike,
    db: PathLike,
    *,
    reference: Callable[..., Any] | None = None,
    budget: int | None = None,
    time_limit: float | None = None,
    workloads: Mapping[str, Any] | None = None,
    strategy: Literal["auto", "exhaustive", "random"] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    devices: str | int | Iterable[str | int] = (),
    warm_start: PathLike | Iterable[PathLike] = (),
    progress: bool = True,
) -> dict[str, Any]:
    """Finds a verified winner for each workload, and answers as `tunewright tune --json` does.

    `reference` gets the spec's arguments by name, buffers as NumPy arrays, and returns the outputs
    by name. Ctrl-C stops the search, and the same call resumes it.
    """
    _require_whole("budget", budget, 1)
    _require_whole("jobs", jobs, 1, 4096)
    _require_whole("seed", seed, 0)
    if time_limit is not None and not 0 < time_limit < 1e9:
        raise InputError(f"time_limit must be a positive number of seconds, not {time_limit!r}")
    request = _native.TuneRequest()
    request.spec, request.database = spec_file(spec), Path(db)
    request.budget, request.time_limit = budget, time_limit
    request.strategy, request.seed, request.jobs = strategy, seed, jobs
    request.devices = [str(device) for device in _as_list(devices)]
    request.warm_start = [Path(file) for file in _as_list(warm_start)]
    request.workloads = [
        f"{axis}={','.join(map(str, _as_list(values)))}"
        for axis, values in (workloads or {}).items()
    ]
    served = None
    if reference is not None:
        from . import _reference  # here, since NumPy would slow the start of the command

        served = _reference.Reference(reference)
        request.reference_version = _reference.version_of(reference)
    command = Command(progress)
    call = served and (lambda arguments: command.on_callers_thread(lambda: served(arguments)))
    try:
        answer: dict[str, Any] = json.loads(command.run(lambda one: one.tune(request, call)))
    except InputError as error:
        raise error from (served.error if served else None)
    return answer


def export(
    output: PathLike,
    db: PathLike | Iterable[PathLike],
    *,
    kernels: str | Iterable[str] = (),
    max_variants: int | None = None,
    replace: bool = False,
) -> dict[str, Any]:
    """Writes the winners to a tuning cache (.twc) or a header (.hpp), or every trial to a .csv."""
    _require_whole("max_variants", max_variants, 1)
    request = _native.ExportRequest()
    request.output, request.databases = Path(output), [Path(file) for file in _as_list(db)]
    request.kernels = _as_list(kernels)
    request.max_variants, request.replace = max_variants, replace
    answer: dict[str, Any] = json.loads(Command().run(lambda session: session.export(request)))
    return answer


def load(spec: SpecLike, cache: PathLike | None = None) -> Kernel:
    """Builds the cache's winners once, and returns a function that takes the spec's arguments."""
    file = spec_file(spec)
    return Command().run(lambda session: session.load(file, None if cache is None else Path(cache)))
