"""A Python function as a spec's reference."""

import hashlib
import inspect
import io
import pickle
import site
import sys
import sysconfig
import traceback
import types
import uuid
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._errors import InputError

Argument = tuple[str, str, str, int, bytearray]  # as python/reference.h describes it


def as_numpy(value: Any) -> Any:
    if hasattr(value, "detach"):  # PyTorch, whose narrow floats NumPy lacks
        value = value.detach().cpu().resolve_conj()
        is_narrow = value.is_floating_point() and value.element_size() <= 2
        return (value.float() if is_narrow else value).numpy()
    return value.get() if hasattr(value, "__cuda_array_interface__") else np.asarray(value)


def store(name: str, value: Any, outputs: Mapping[str, Any]) -> None:
    if name not in outputs:
        raise InputError(f"it returned '{name}', but the outputs are {', '.join(outputs)}")
    given, output = as_numpy(value), outputs[name]
    if given.size != output.size:
        raise InputError(f"it returned {given.size} elements for '{name}', which has {output.size}")
    # Integers wrap, as they do in a kernel.
    are_integers = given.dtype.kind in "iu" and output.dtype.kind in "iu"
    np.copyto(output, given.reshape(output.shape), "unsafe" if are_integers else "same_kind")


class Reference:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.error: Exception | None = None
        parameters = inspect.signature(function).parameters
        takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
        self.names = None if takes_all else set(parameters)

    def __call__(self, arguments: list[Argument]) -> str | None:
        try:
            self.fill_outputs(arguments)
        except Exception as error:
            self.error = error
            return "".join(traceback.format_exception_only(error)).strip()
        return None

    def fill_outputs(self, arguments: list[Argument]) -> None:
        values, outputs = {}, {}
        for name, role, dtype, lanes, content in arguments:
            array = np.frombuffer(content, dtype)
            if role == "scalar":
                values[name] = array.item() if array.size == 1 else array
                continue
            values[name] = array if lanes == 1 else array.reshape(-1, lanes)
            if role != "in":
                outputs[name] = values[name]
        wanted = values.keys() if self.names is None else values.keys() & self.names
        result = self.function(**{name: values[name] for name in wanted})
        if result is None and not wanted & outputs.keys():
            raise InputError(f"it returned None, and not {', '.join(outputs)}")
        if result is not None and not isinstance(result, Mapping):
            if len(outputs) != 1:
                raise InputError(f"it must return a dict with {', '.join(outputs)}")
            result = dict.fromkeys(outputs, result)
        for name, value in (result or {}).items():
            store(name, value, outputs)


def names_in(code: types.CodeType) -> list[str]:
    inner = [one for one in code.co_consts if isinstance(one, types.CodeType)]
    return [*code.co_names, *(name for one in inner for name in names_in(one))]


def is_installed(module_name: str) -> bool:
    """Whether the module is Python's or a package's, and not the user's own."""
    module = sys.modules.get(module_name)
    file = getattr(module, "__file__", None)
    if module_name == "__main__" or module is None:
        return False
    folders = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return file is None or file.startswith(folders)


class CodePickler(pickle.Pickler):
    """Writes the user's functions, classes and modules by their content, and not by their names."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.seen: dict[int, Any] = {}

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):
            return value.co_code, value.co_names, value.co_varnames, value.co_consts
        if isinstance(value, staticmethod | classmethod):
            return (value.__func__,)
        if isinstance(value, property):
            return (value.fget,)
        if isinstance(value, types.ModuleType):
            if is_installed(value.__name__):
                return value.__name__, getattr(value, "__version__", None)
        elif not isinstance(value, types.FunctionType | type) or is_installed(value.__module__):
            wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
            return None if wrapped is None else (wrapped,)
        if id(value) in self.seen:
            return "seen"
        self.seen[id(value)] = value
        return self.content_of(value)

    def content_of(self, value: Any) -> Any:
        if isinstance(value, types.FunctionType):
            read = [value.__globals__.get(name) for name in names_in(value.__code__)]
            read += [cell.cell_contents for cell in value.__closure__ or ()]
            return value.__code__, value.__defaults__, value.__kwdefaults__, read
        members = {
            name: member
            for name, member in vars(value).items()
            if not name.startswith("__") or isinstance(member, types.FunctionType)
        }
        return members, getattr(value, "__bases__", None)


def version_of(function: Callable[..., Any]) -> str:
    """Trials are reused only while this stays the same. Where it cannot be told, it never does."""
    content = io.BytesIO()
    try:
        CodePickler(content).dump(function)
    except Exception:
        return uuid.uuid4().hex
    return hashlib.sha256(content.getvalue()).hexdigest()
