"""A Python function as a spec's reference."""

import functools
import hashlib
import inspect
import pickle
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
        self.error: BaseException | None = None
        parameters = inspect.signature(function).parameters
        takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
        self.names = None if takes_all else set(parameters)

    def __call__(self, arguments: list[Argument]) -> str | None:
        try:
            self.fill_outputs(arguments)
        except BaseException as error:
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


def parts_of(value: Any, seen: set[int]) -> list[Any]:
    """What decides a function's results: its code, and the functions and values that it reads."""
    if isinstance(value, types.ModuleType):
        return [value.__name__, getattr(value, "__version__", None)]
    if isinstance(value, types.CodeType):
        constants = [parts_of(constant, seen) for constant in value.co_consts]
        return [value.co_code, value.co_names, value.co_varnames, constants]
    if isinstance(value, functools.partial):
        return [parts_of(value.func, seen), value.args, value.keywords]
    if not isinstance(value, types.FunctionType):
        return [value]
    if id(value) in seen:
        return []
    seen.add(id(value))
    read = [value.__globals__.get(name) for name in names_in(value.__code__)]
    read += [cell.cell_contents for cell in value.__closure__ or ()]
    defaults = [value.__defaults__, value.__kwdefaults__]
    return [defaults, *(parts_of(part, seen) for part in [value.__code__, *read])]


def names_in(code: types.CodeType) -> list[str]:
    inner = [one for one in code.co_consts if isinstance(one, types.CodeType)]
    return [*code.co_names, *(name for one in inner for name in names_in(one))]


def version_of(function: Callable[..., Any]) -> str:
    """Trials are reused only while this stays the same. Where it cannot be told, it never does."""
    try:
        return hashlib.sha256(pickle.dumps(parts_of(function, set()))).hexdigest()
    except Exception:
        return uuid.uuid4().hex
