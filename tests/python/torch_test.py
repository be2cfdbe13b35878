import runpy
import unittest
from pathlib import Path

import tunewright
from folder import InFolder, has_cuda, scale_spec

try:
    import torch
except ImportError:
    torch = None

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/torch_operator/gated.py"


@unittest.skipUnless(torch, "there is no PyTorch")
class OnTheHost(InFolder):
    def test_tensors_are_the_reference_and_the_arguments(self):
        spec = scale_spec(parameters={"v": [1, 0]}, workloads={"T": ["f32", "bf16"], "n": 100})
        answer = tunewright.tune(
            spec, "r.db", reference=lambda x, a: a * torch.from_numpy(x), progress=False
        )
        self.assertEqual([result["best"] for result in answer["results"]], [{"v": 1}] * 2)
        tunewright.export("t.twc", "r.db")
        scale = tunewright.load(spec, "t.twc")
        for dtype in (torch.float32, torch.bfloat16):
            x, y = torch.arange(8, dtype=dtype), torch.zeros(8, dtype=dtype)
            scale(y[2:], x[1:], 2, 6)
            self.assertEqual(y.tolist(), [0, 0, 2, 4, 6, 8, 10, 12])
            with self.assertRaisesRegex(ValueError, "not contiguous"):
                scale(y[::2], x, 2, 4)
            with self.assertRaisesRegex(ValueError, "fewer elements"):
                scale(y, x, 2, 9)
            with self.assertRaises((ValueError, RuntimeError, BufferError)):
                scale(y.to("meta"), x, 2, 8)
        with self.assertRaisesRegex(ValueError, "not contiguous"):
            scale(torch.zeros(1), torch.tensor([2j]).conj().imag, 2, 1)
        with self.assertRaisesRegex(TypeError, "y: f16"):
            scale(y.half(), x, 2, 8)

    def test_a_tensor_whose_storage_was_freed_or_shrunk_is_refused(self):
        scale = tunewright.load(scale_spec())
        for stored_bytes in (0, 16, 28):
            whole = torch.zeros(8)
            view = whole[4:]
            scale(view, torch.ones(4), 2, 4)
            whole.untyped_storage().resize_(stored_bytes)
            for tensor in (whole, view):
                with self.assertRaisesRegex(ValueError, "storage of 'y'|fewer elements"):
                    scale(tensor, torch.ones(4), 2, 4)

    def test_the_examples_operator_passes_pytorchs_checks(self):
        Path("gated.h").write_text("""#include <cmath>
            template <int v> void gated(float* y, const float* x, const float* gate, long n) {
              for (long i = 0; i < n; ++i) y[i] = x[i] / (1 + std::exp(-x[i])) * gate[i];
            }""")
        spec = scale_spec(source="gated.h", function="gated", template=["v"])
        spec["arguments"][2] = {"name": "gate", "type": "T", "size": "n", "role": "in"}
        example = runpy.run_path(str(EXAMPLE))
        example["check"](example["as_operator"](tunewright.load(spec)), "cpu")


@unittest.skipUnless(torch and has_cuda(), "there is no PyTorch or no CUDA device")
class OnCuda(InFolder):
    def test_the_example_is_tuned_against_pytorch(self):
        kernel = runpy.run_path(str(EXAMPLE))["tune_and_load"]([1000], 3)
        with self.assertRaisesRegex(ValueError, "must be on a CUDA device"):
            kernel(*torch.zeros(3, 1000), 1000)
