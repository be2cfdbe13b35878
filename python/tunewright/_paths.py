"""Where the wheel keeps the tool, and where a spec is."""

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

PREFIX = Path(__file__).absolute().parent
PROGRAM = PREFIX / "bin/tunewright"

PathLike = str | os.PathLike[str]
SpecLike = PathLike | Mapping[str, Any]

# Keys of a spec that hold paths, and those under which the user's own names stand.
PATH_KEYS = {"source", "include_dirs", "file", "expect", "compile_commands", "like"}
PATH_OR_NAME_KEYS = {"libraries", "extends"}
USERS_KEYS = {"parameters", "default", "derived", "workloads", "defines", "metrics", "in_place"}


def with_absolute_paths(value: Any, key: str = "") -> Any:
    if key in USERS_KEYS:
        return value
    if isinstance(value, Mapping):
        return {name: with_absolute_paths(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_absolute_paths(item, key) for item in value]
    if not isinstance(value, str | os.PathLike) or str(value).startswith("${"):
        return value
    is_path = key in PATH_KEYS or (key in PATH_OR_NAME_KEYS and os.path.isfile(value))
    return os.path.abspath(value) if is_path else value


def as_plain_data(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a spec cannot hold {value!r}")


def spec_file(spec: SpecLike) -> Path:
    """A dict is written to a file that lasts, since a results database refers to its specs."""
    if not isinstance(spec, Mapping):
        shipped = PREFIX / f"share/tunewright/configs/{os.fspath(spec)}.yaml"
        is_name = os.fspath(spec).isidentifier() and not os.path.isfile(spec)
        return shipped if is_name and shipped.exists() else Path(spec)
    data = with_absolute_paths(spec)
    text = json.dumps(data, indent=1, ensure_ascii=False, default=as_plain_data).encode()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tunewright/specs")
    file = folder.absolute() / f"{hashlib.sha256(text).hexdigest()[:16]}.yaml"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
        partial.write(text)
    os.replace(partial.name, file)
    return file
