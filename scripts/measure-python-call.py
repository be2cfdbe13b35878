#!/usr/bin/env python3
"""Times a call of a loaded host kernel on two elements, beside a bare ctypes call of the same code.

ctypes is given addresses that were taken beforehand, so it checks nothing. The rounds take turns,
and each figure is the fastest of 30.
"""

import ctypes
import importlib.util
import os
import subprocess
import tempfile
import timeit
from pathlib import Path
from typing import Any

import numpy as np
import tunewright

SOURCE = """extern "C" void scale(float* y, const float* x, float a, int n) {
  for (int i = 0; i < n; ++i) y[i] = a * x[i];
}"""
SPEC = {
    "name": "scale",
    "backend": "host",
    "source": "scale.cpp",
    "function": "scale",
    "parameters": {"UNUSED": [0]},
    "workloads": {"n": [16, 1024, 65536]},
    "arguments": [
        {"name": "y", "type": "f32", "size": "n", "role": "out"},
        {"name": "x", "type": "f32", "size": "n", "role": "in"},
        {"name": "a", "type": "f32", "value": 3},
        {"name": "n", "type": "i32", "value": "n"},
    ],
}
CALLS, ROUNDS = 20_000, 30


def main() -> None:
    Path("scale.cpp").write_text(SOURCE)
    subprocess.run(["c++", "-O3", "-shared", "-fPIC", "scale.cpp", "-o", "scale.so"], check=True)
    bare = ctypes.CDLL("./scale.so").scale
    bare.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_float, ctypes.c_int]
    bare.restype = None
    tunewright.tune(SPEC, "results.db", progress=False)
    tunewright.export("tunings.twc", "results.db")
    loaded = tunewright.load(SPEC, "tunings.twc")

    y, x = np.ones((2, 2), np.float32)
    calls: dict[str, tuple[Any, Any, Any]] = {
        "ctypes": (bare, y.ctypes.data, x.ctypes.data),
        "loaded, NumPy": (loaded, y, x),
    }
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        calls["loaded, PyTorch"] = (loaded, torch.from_numpy(y), torch.from_numpy(x))
    fastest = dict.fromkeys(calls, float("inf"))
    for _ in range(ROUNDS):
        for name, values in calls.items():
            names = dict(zip("fyx", values))
            seconds = timeit.timeit("f(y, x, 2.0, 2)", globals=names, number=CALLS) / CALLS
            fastest[name] = min(fastest[name], seconds)
    for name, seconds in fastest.items():
        print(f"{name:16} {seconds * 1e9:5.0f} ns  {seconds / fastest['ctypes']:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        main()
