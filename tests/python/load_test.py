import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import tunewright
from folder import SCALE, InFolder, scale_spec


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Winners(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        warnings.simplefilter("ignore", tunewright.TuningWarning)
        workloads = {"T": ["f32", "i32"], "n": [2000]}
        cls.spec = scale_spec(parameters={"v": [0, 1]}, workloads=workloads)
        for argument in cls.spec["arguments"][1:2]:
            argument["fill"] = {"uniform": [-100, 100]}
        tunewright.tune(cls.spec, "r.db", reference=lambda x, a: a * x, progress=False)
        tunewright.export("t.twc", "r.db")
        cls.scale = tunewright.load(cls.spec, cache="t.twc")

    def test_the_winner_runs_for_each_type_and_size(self):
        for dtype in (np.float32, np.int32):
            for shape in (0, 1, (30, 40)):
                x = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
                y = np.empty_like(x)
                self.scale(y, x, 3, x.size)
                np.testing.assert_array_equal(y, 3 * x)

    def test_keywords_and_any_dlpack_array_are_taken(self):
        x, y = np.ones(4, np.float32), np.zeros(5, np.float32)
        self.scale(OnlyDlpack(y), n=np.int64(4), a=0.5, x=OnlyDlpack(x))
        self.assertEqual(y.tolist(), [0.5] * 4 + [0])

    def test_a_wrong_argument_is_an_exception_and_nothing_is_written(self):
        x, y = np.ones(8, np.float32), np.zeros(8, np.float32)
        frozen = y.view()
        frozen.flags.writeable = False
        for error, message, arguments in [
            (TypeError, r"given \(y: f32, x: f64\), but takes", (y, x.astype(float), 2, 8)),
            (TypeError, "a type that no spec has", (y, x.astype(">f4"), 2, 8)),
            (TypeError, "x: c64", (y, x.astype(np.complex64), 2, 8)),
            (TypeError, "'x' must be an array, not list", (y, [1.0] * 8, 2, 8)),
            (TypeError, "'n' must be an integer", (y, x, 2, 8.0)),
            (TypeError, "'n' must be an integer", (y, x, 2, 2**64 + 8)),
            (TypeError, "'a' must be a number", (y, x, "2", 8)),
            (TypeError, "'n' is missing", (y, x, 2)),
            (TypeError, "takes 4 arguments, not 5", (y, x, 2, 8, 0)),
            (ValueError, "'y' has fewer elements than `n`", (y[:7], x, 2, 8)),
            (ValueError, "'x' has fewer elements than `n`", (y, x[:7], 2, 8)),
            (ValueError, "scale", (y, x, 2, -1)),
            (ValueError, "scale", (y, x, 2, 2**62)),
            (ValueError, "'y' is not contiguous", (y[::2], x, 2, 4)),
            (ValueError, "'y' is not contiguous", (OnlyDlpack(y[::-1]), x, 2, 8)),
            (ValueError, "'y' is not contiguous", (y.reshape(2, 4).T, x, 2, 8)),
            (ValueError, "read-only", (frozen, x, 2, 8)),
            (ValueError, "read-only", (OnlyDlpack(frozen), x, 2, 8)),
            (ValueError, "not aligned", (y.view(np.uint8)[1:29].view(np.float32), x, 2, 7)),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                self.scale(*arguments)
        self.assertFalse(y.any())

    def test_the_build_is_kept_until_the_source_changes(self):
        def libraries():
            return {file: file.stat().st_mtime_ns for file in Path("cache").glob("*/loaded/*/*.so")}

        before = libraries()
        tunewright.load(self.spec, "t.twc")
        self.assertEqual(libraries(), before)
        self.assertEqual(len(before), 1)

        Path("scale.h").write_text(SCALE.replace("a * x[i]", "a + x[i]"))
        self.addCleanup(Path("scale.h").write_text, SCALE)
        with self.assertWarnsRegex(tunewright.TuningWarning, "stale"):
            changed = tunewright.load(self.spec, "t.twc")
        self.assertNotEqual(libraries().keys(), before.keys())
        with self.assertRaisesRegex(ValueError, "the default failed"):
            changed(*np.zeros((2, 1), np.float32), 5, 1)


class Arguments(InFolder):
    def load(self, source, arguments, workloads, **more):
        Path("f.h").write_text(source)
        keys = {"name": "f", "source": "f.h", "function": "f", "template": ["v"]} | more
        return tunewright.load(scale_spec(**keys, workloads=workloads, arguments=arguments))

    def test_queried_scratch_is_allocated(self):
        sort = tunewright.load("host_sort")
        keys = np.random.default_rng(0).integers(2**60, size=5000, dtype=np.uint64)
        result = np.empty_like(keys)
        sort(keys, result, len(keys))
        np.testing.assert_array_equal(result, np.sort(keys))

    def test_an_axis_is_a_length_or_a_keyword_and_a_fixed_count_cannot_change(self):
        f = self.load(
            """#include <complex>
            template <int v> int f(std::complex<float>* y, std::complex<float> c, int first, int w) {
              for (int i = 0; i < first; ++i) y[i] = c + float(w);
              return c.real() < 0 ? 7 : 0;
            }""",
            [
                {"name": "y", "type": "c64", "size": "n", "role": "out"},
                {"name": "c", "type": "c64", "value": [1, 2]},
                {"name": "first", "type": "i32", "value": 2},
                {"name": "w", "type": "i32", "value": "v + 10"},
            ],
            {"n": [2, 8], "layout": ["rows", "columns"]},
        )
        y = np.zeros(3, np.complex64)
        f(y, 1j, 2, layout="rows")
        self.assertEqual(y.tolist(), [10 + 1j, 10 + 1j, 0])
        with self.assertRaisesRegex(TypeError, "add the keyword layout="):
            f(y, 1j, 2)
        with self.assertRaisesRegex(ValueError, "'first' must be 2"):
            f(y, 1j, 200, layout="rows")
        with self.assertRaisesRegex(RuntimeError, "status 7"):
            f(y, -1, 2, layout="rows")

    def test_no_integer_that_may_size_the_work_goes_unchecked(self):
        source = "template <int v, class I> void f(float* y, I count) {}"
        y = {"name": "y", "type": "f32", "size": 4, "role": "out"}
        for kind, value, wrong in [("I", 4, 5), ("i32x2", [2, 2], (2, 3)), ("bool", False, True)]:
            f = self.load(
                source, [y, {"name": "count", "type": kind, "value": value}], {"I": "i32"}
            )
            f(np.zeros(4, np.float32), value)
            with self.assertRaisesRegex(ValueError, "'count' must be"):
                f(np.zeros(4, np.float32), wrong)
        scored = {"k": {"values": [2, 4], "match": "scored"}}
        with self.assertRaisesRegex(tunewright.InputError, "'count' cannot be checked"):
            self.load(source, [y, {"name": "count", "type": "i32", "value": "k"}], scored)

    def test_axes_that_compile_to_the_same_code_and_a_library_that_changes(self):
        source = "int q(); template <int v> void f(int* y) { *y = q() + (W > 2); }"
        arguments = [{"name": "y", "type": "i32", "size": 1, "role": "out"}]
        y = np.zeros(1, np.int32)
        for number in (10, 20):
            Path("q.cpp").write_text(f"int q() {{ return {number}; }}")
            subprocess.run("c++ -fPIC -c q.cpp && ar rc libq.a q.o", shell=True, check=True)
            f = self.load(source, arguments, {"W": [1, 2, 3]}, defines=["W"], libraries=["libq.a"])
            for axis, added in [(1, 0), (2, 0), (3, 1)]:
                f(y, W=axis)
                self.assertEqual(y[0], number + added)

    def test_a_missing_compiler_is_the_machines_error(self):
        os.environ["CXX"] = "no-such-compiler"
        self.addCleanup(os.environ.pop, "CXX")
        with self.assertRaisesRegex(tunewright.MachineError, "no-such-compiler"):
            tunewright.load(scale_spec())
