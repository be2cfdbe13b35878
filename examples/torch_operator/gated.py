"""From a CUDA kernel to a tuned PyTorch operator. It writes its results to the working folder."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import tunewright

SPEC = Path(__file__).with_name("gated.yaml")


def reference(x: Any, gate: Any) -> dict[str, Any]:
    return {"y": torch.nn.functional.silu(torch.from_numpy(x)) * torch.from_numpy(gate)}


def tune_and_load(sizes: list[int] | None, budget: int | None) -> tunewright.Kernel:
    workloads = {"n": sizes} if sizes else None
    tunewright.tune(SPEC, "results.db", reference=reference, workloads=workloads, budget=budget)
    tunewright.export("tunings.twc", "results.db")
    return tunewright.load(SPEC, "tunings.twc")


def as_operator(kernel: tunewright.Kernel) -> Callable[..., Any]:
    """It can be called under torch.compile, and recorded in a CUDA graph."""

    def gated(x: torch.Tensor, gate: torch.Tensor) -> torch.Tensor:
        y = x.new_empty(x.shape)
        kernel(y, x.contiguous(), gate.expand_as(x).contiguous(), x.numel())
        return y

    operator = torch.library.custom_op("tuned::gated", gated, mutates_args=())
    operator.register_fake(lambda x, gate: x.new_empty(x.shape))
    return operator  # type: ignore[no-any-return, unused-ignore]


def check(gated: Callable[..., Any], device: str) -> None:
    x, gate = torch.randn(2, 64, 1024, device=device)
    torch.testing.assert_close(gated(x, gate), torch.nn.functional.silu(x) * gate)
    torch.library.opcheck(gated, (x, gate))
    print("The operator agrees with PyTorch.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument("--budget", type=int)
    options = parser.parse_args()
    check(as_operator(tune_and_load(options.sizes, options.budget)), "cuda")
