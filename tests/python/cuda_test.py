import json
import os
import unittest
from ctypes import byref, c_void_p
from pathlib import Path

import numpy as np
import tunewright
from device_array import DeviceArray, driver, made_by, use_device
from folder import InFolder, command, has_cuda

SPEC = tunewright.PREFIX / "share/tunewright/examples/torch_operator/gated.yaml"
if not SPEC.exists():  # a build folder has no examples
    SPEC = Path(__file__).resolve().parents[2] / "examples/torch_operator/gated.yaml"


@unittest.skipUnless(has_cuda(), "there is no CUDA device")
class OnCuda(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.answer = tunewright.tune(
            SPEC,
            "r.db",
            reference=lambda x, gate: x / (1 + np.exp(-x)) * gate,
            workloads={"n": 3},
            budget=3,
            progress=False,
        )
        tunewright.export("t.twc", "r.db")
        os.environ["TUNEWRIGHT_LOOKUP_LOG"] = "log"
        cls.gated = tunewright.load(SPEC, "t.twc")

    def setUp(self):
        use_device(0)

    def arrays(self, **options):
        return [DeviceArray(values, **options) for values in ([0] * 3, [100] * 3, [1, 2, 3])]

    def test_the_winner_runs_and_is_benchmarked(self):
        self.assertEqual(self.answer["counts"]["ok"], 3)
        y, x, gate = self.arrays()
        self.gated(y, x, gate, 3)
        self.assertEqual(y.read(), [100, 200, 300])
        self.assertEqual(json.loads(Path("log").read_text().splitlines()[-1])["match"], "exact")
        flags = ["--cache=t.twc", "--workload=n=3", "--benchmark_min_time=1x"]
        self.assertIn("match=exact", command("bench", str(SPEC), *flags))

    def test_it_runs_on_the_arrays_stream_and_so_can_be_recorded(self):
        stream, graph = made_by("cuStreamCreate", 1), c_void_p()
        y, x, gate = self.arrays(stream=stream)
        driver("cuStreamBeginCapture_v2", stream, 0)
        self.gated(y, x, gate, 3)
        driver("cuStreamEndCapture", stream, byref(graph))
        self.assertEqual(y.read(), [0, 0, 0])
        driver("cuGraphLaunch", made_by("cuGraphInstantiateWithFlags", graph, c_void_p()), stream)
        self.assertEqual(y.read(), [100, 200, 300])

    def test_it_runs_on_the_arrays_device_and_leaves_the_current_one(self):
        if sum(line.startswith("cuda") for line in command("devices").splitlines()) < 2:
            return
        use_device(1)
        y, x, gate = self.arrays(device=1)
        use_device(0)
        current = made_by("cuCtxGetCurrent").value
        self.gated(y, x, gate, 3)
        self.assertEqual(made_by("cuCtxGetCurrent").value, current)
        use_device(1)
        self.assertEqual(y.read(), [100, 200, 300])

    def test_constant_data_comes_from_the_host_and_scratch_is_allocated(self):
        Path("k.cu").write_text("""__constant__ float taps[2];
            __global__ void sum(float* y, float* part) { *part = taps[0], *y = *part + taps[1]; }
            template <int v> void k(void* scratch, size_t& bytes, float* y, cudaStream_t stream) {
              if (scratch) sum<<<1, 1, 0, stream>>>(y, (float*)scratch); else bytes = 4;
            }""")
        arguments = [
            {"role": "scratch", "size": "query"},
            {"name": "y", "type": "f32", "size": 1, "role": "out"},
            {"name": "taps", "type": "f32", "size": 2, "role": "in", "memory": "constant"},
        ]
        spec = {"name": "k", "backend": "cuda", "source": "k.cu", "function": "k"}
        k = tunewright.load(
            spec | {"template": ["v"], "parameters": {"v": [0]}, "arguments": arguments}
        )
        y = DeviceArray([0])
        k(y, np.array([3, 4], np.float32))
        self.assertEqual(y.read(), [7])
        with self.assertRaisesRegex(ValueError, "'taps' must have 8 bytes"):
            k(y, np.ones(1, np.float32))

    def test_an_array_that_is_elsewhere_or_short_is_refused(self):
        y, x, gate = self.arrays()
        with self.assertRaisesRegex(ValueError, "'x' must be on a CUDA device"):
            self.gated(y, x.host, gate, 3)
        with self.assertRaisesRegex(ValueError, "'gate' is on device 1, and an earlier array on 0"):
            self.gated(y, x, DeviceArray([1] * 3, device=1), 3)
        with self.assertRaisesRegex(ValueError, "'y' has fewer elements"):
            self.gated(y, x, gate, 4)
        self.assertEqual(y.read(), [0, 0, 0])
