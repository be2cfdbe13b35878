"""An array of float32 on a CUDA device, by the driver alone, so that the tests need no CuPy."""

import ctypes
from ctypes import POINTER, byref, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_void_p

import numpy as np


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code_and_bits", c_uint8 * 2),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("rest", c_void_p * 4),
    ]


def driver(name, *arguments):
    status = getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def made_by(name, *arguments):
    handle = c_void_p()
    driver(name, byref(handle), *arguments)
    return handle


def use_device(ordinal):
    driver("cuInit", 0)
    driver("cuCtxSetCurrent", made_by("cuDevicePrimaryCtxRetain", ordinal))


class DeviceArray:
    def __init__(self, values, stream=None, device=0):
        self.host, self.device = np.array(values, np.float32), device
        self.address = made_by("cuMemAlloc_v2", c_size_t(self.host.nbytes))
        driver("cuMemcpyHtoD_v2", self.address, *self.on_host())
        self.__cuda_array_interface__ = {"stream": stream and stream.value}
        self.shape = (c_int64 * 1)(self.host.size)
        self.tensor = Tensor(self.address, (2, device), 1, (2, 32), 1, self.shape)

    def on_host(self):
        return c_void_p(self.host.ctypes.data), c_size_t(self.host.nbytes)

    def read(self):
        driver("cuCtxSynchronize")
        address, size = self.on_host()
        driver("cuMemcpyDtoH_v2", address, self.address, size)
        return self.host.tolist()

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, stream):
        new = ctypes.pythonapi.PyCapsule_New
        new.restype, new.argtypes = ctypes.py_object, [c_void_p, ctypes.c_char_p, c_void_p]
        return new(ctypes.addressof(self.tensor), b"dltensor", None)
