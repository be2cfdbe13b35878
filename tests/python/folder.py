import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCALE = """
template <class T, int v> void scale(T* y, const T* x, T a, long n) {
  for (long i = 0; i < n; ++i) y[i] = a * x[i] + (v == 0 ? 1 : v == 2 && n == 1021);
}"""


def scale_spec(**changes):
    """The default is wrong, and so is v=2 at one size that is not tuned."""
    return {
        "name": "scale",
        "backend": "host",
        "source": "scale.h",
        "function": "scale",
        "template": ["T", "v"],
        "parameters": {"v": [0, 1, 2]},
        "workloads": {"T": ["f32"], "n": [2000]},
        "arguments": [
            {"name": "y", "type": "T", "size": "n", "role": "out"},
            {"name": "x", "type": "T", "size": "n", "role": "in"},
            {"name": "a", "type": "T", "value": 3},
            {"name": "n", "type": "i64", "value": "n"},
        ],
    } | changes


def command(*words):
    return subprocess.check_output([sys.executable, "-m", "tunewright", *words], text=True)


def has_cuda():
    devices = json.loads(command("devices", "--json"))["devices"]
    return any(device["backend"] == "cuda" for device in devices)


class InFolder(unittest.TestCase):
    """All tests of a class share one working folder and compile cache."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="a user's ")
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        os.environ["XDG_CACHE_HOME"] = f"{folder.name}/cache"
        Path("scale.h").write_text(SCALE)
