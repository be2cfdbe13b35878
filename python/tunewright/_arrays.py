"""Exports an array whose library has no quicker way than `__dlpack__`."""

import sys
from typing import Any

CUDA_DEVICE_TYPES = (2, 13)  # kDLCUDA and kDLCUDAManaged
LEGACY_STREAM = 1  # DLPack's name for stream 0


def current_stream(array: Any, device: int) -> int:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        return int(torch.cuda.current_stream(device).cuda_stream)
    if cupy and isinstance(array, cupy.ndarray):
        return int(cupy.cuda.get_current_stream(device).ptr)
    return int(getattr(array, "__cuda_array_interface__", {}).get("stream") or 0)


def export(array: Any) -> tuple[object, int]:
    """Its capsule, and the stream on which its content is ready."""
    kind, device = array.__dlpack_device__()
    stream, options = 0, {}
    if kind in CUDA_DEVICE_TYPES:
        stream = current_stream(array, device)
        options["stream"] = stream or LEGACY_STREAM
    try:
        return array.__dlpack__(max_version=(1, 0), **options), stream
    except TypeError:  # from before DLPack 1.0
        return array.__dlpack__(**options), stream
