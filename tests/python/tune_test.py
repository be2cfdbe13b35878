import contextlib
import io
import json
import os
import signal
import sqlite3
import threading
import warnings
from pathlib import Path

import numpy as np
import tunewright
from folder import InFolder, command, scale_spec
from tunewright._reference import version_of

FACTOR = 1


def scaled(x, a, **others):
    return {"y": FACTOR * a * x}


class Tune(InFolder):
    def setUp(self):
        self.db = f"{self.id()}.db"
        warnings.simplefilter("ignore", tunewright.TuningWarning)

    def tune(self, reference=scaled, spec=None, **options):
        options = {"progress": False} | options
        return tunewright.tune(spec or scale_spec(), db=self.db, reference=reference, **options)

    def test_the_reference_serves_the_checks_at_other_sizes_too(self):
        sizes = set()

        def reference(x, a, n):
            sizes.add(n)
            return a * x

        with self.assertWarnsRegex(tunewright.TuningWarning, "the default fails"):
            answer = self.tune(reference, scale_spec(parameters={"v": [0, 2]}))
        self.assertLessEqual({0, 1, 1021, 2000}, sizes)
        self.assertGreaterEqual(max(sizes), 8000)
        result = answer["results"][0]
        self.assertTrue(result["best"] is None or result["span"]["axes"]["n"][0] > 1021)

    def test_the_answer_is_the_commands_and_other_commands_take_the_results(self):
        Path("scale.yaml").write_text(json.dumps(scale_spec(parameters={"v": [1, 0]})))
        answer = self.tune(spec=Path("scale.yaml"), workloads={"n": [10, "2**6"]}, budget=2)
        self.assertEqual([one["workload"]["n"] for one in answer["results"]], [10, 64])
        self.assertEqual(answer["counts"]["wrong_result"], 2)
        other = json.loads(command("tune", "scale.yaml", "--db=other.db", "--budget=1", "--json"))
        self.assertEqual(answer.keys(), other.keys())
        self.assertEqual(answer["results"][0].keys(), other["results"][0].keys())
        self.assertEqual(tunewright.export("t.twc", db=self.db)["served"], 2)
        flags = ["--cache=t.twc", "--workload=n=64", "--benchmark_min_time=1x"]
        self.assertIn("match=exact v=1", command("bench", "scale.yaml", *flags))

    def test_trials_are_reused_until_what_the_reference_reads_changes(self):
        global FACTOR
        spec = scale_spec(parameters={"v": [1]})
        FACTOR = 2
        self.assertIsNone(self.tune(spec=spec)["results"][0]["best"])
        FACTOR = 1
        self.assertEqual(self.tune(spec=spec)["counts"]["ok"], 1)
        self.assertEqual(self.tune(spec=spec)["reused"], 1)

    def test_a_change_counts_however_the_reference_reaches_it(self):
        start = "import functools, types, numpy\ndef f(x): return x + {0}\n"
        for text in [
            "class C:\n  def __call__(self, x): return x + {0}\nr = C()",
            "class B:\n  def m(self, x): return x + {0}\nclass C(B): pass\nr = C().m",
            "class C:\n  @staticmethod\n  def m(x): return x + {0}\nr = lambda x: C.m(x)",
            "g = functools.lru_cache(f)\nr = lambda x: g(x)",
            "g = numpy.vectorize(f)\nr = lambda x: g(x)",
            "table = dict(f=f)\nr = lambda x: table['f'](x)",
            "r = functools.partial(lambda g, x: g(x), f)",
            "r = lambda x, g=f: g(x)",
            "m = types.ModuleType('mine')\nm.f = f\nr = lambda x: m.f(x)",
        ]:
            versions = []
            for number in (1, 1, 2):
                names = {"__name__": "__main__"}
                exec((start + text).format(number), names)
                versions.append(version_of(names["r"]))
            self.assertEqual(versions[0], versions[1], text)
            self.assertNotEqual(versions[0], versions[2], text)

    def test_floats_that_numpy_lacks_come_as_float32(self):
        def reference(y, x, a):
            self.assertEqual((x.dtype, a), (np.float32, 3))
            y[:] = a * x

        spec = scale_spec(parameters={"v": [1, 0]}, workloads={"T": "bf16", "n": 50})
        counts = self.tune(reference, spec)["counts"]
        self.assertEqual((counts["ok"], counts["wrong_result"]), (1, 1))

    def test_a_faulty_reference_ends_the_run_with_its_own_error(self):
        with self.assertRaisesRegex(tunewright.InputError, "ZeroDivisionError") as raised:
            self.tune(lambda x: 1 // 0)
        self.assertIsInstance(raised.exception.__cause__, ZeroDivisionError)
        for reference, message in [
            (lambda x: x[1:], "1999 elements for 'y', which has 2000"),
            (lambda x: {"z": x}, "returned 'z', but the outputs are y"),
            (lambda x: None, "returned None"),
            (lambda z: z, "missing 1 required"),
        ]:
            with self.assertRaisesRegex(tunewright.InputError, message):
                self.tune(reference)

    def test_errors_carry_the_tools_messages(self):
        with self.assertRaisesRegex(tunewright.InputError, "unknown key 'paramters'"):
            self.tune(spec=scale_spec(paramters={}))
        with self.assertRaisesRegex(tunewright.InputError, "unknown strategy 'best'"):
            self.tune(strategy="best")
        with self.assertRaisesRegex(tunewright.InputError, "budget must be a whole number"):
            self.tune(budget=1.5)
        with self.assertRaisesRegex(tunewright.InputError, "from 1 to 4096"):
            self.tune(jobs=5000)
        with self.assertRaisesRegex(tunewright.InputError, "nothing.db"):
            tunewright.export("t.twc", "nothing.db")

    def test_ctrl_c_stops_it_and_finished_trials_stay(self):
        # A shell's background job ignores SIGINT, and would wait here for ever.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, inherited)

        def interrupting(x, a, n):
            if n == 3000:
                os.kill(os.getpid(), signal.SIGINT)
                threading.Event().wait()
            return a * x

        spec = scale_spec(parameters={"v": [1]}, workloads={"T": "f32", "n": [20, 3000, 30000]})
        with self.assertRaises(KeyboardInterrupt):
            self.tune(interrupting, spec)
        with contextlib.closing(sqlite3.connect(self.db)) as database:
            tried = database.execute("SELECT workload FROM trials").fetchall()
        sizes = [json.loads(workload)["n"] for (workload,) in tried]
        self.assertIn(20, sizes)
        self.assertNotIn(30000, sizes)

    def test_a_terminal_gets_one_line_that_is_redrawn(self):
        class Terminal(io.StringIO):
            def isatty(self):
                return True

        with contextlib.redirect_stderr(Terminal()) as shown:
            self.tune(progress=True)
        self.assertRegex(shown.getvalue(), r"\rscale T=f32 n=2000: \w+ \d/3")
        self.assertNotIn("\n", shown.getvalue())
