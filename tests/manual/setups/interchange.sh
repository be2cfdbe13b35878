# shellcheck shell=bash
# A kernel with its T1 input, and made-up results in two formats.
cat >blur.cu <<'END'
__global__ void blur(float* y) { y[blockIdx.x * block + threadIdx.x] *= 0.5f; }
END
cat >blur.json <<'END'
{"ConfigurationSpace": {"TuningParameters": [{"Name": "block", "Values": "[32, 64]"}]},
 "KernelSpecification": {"Language": "CUDA", "KernelName": "blur", "KernelFile": "blur.cu",
  "GlobalSize": {"X": "256 // block"}, "LocalSize": {"X": "block"},
  "Arguments": [{"Name": "y", "Type": "float", "Size": 256, "FillType": "Random"}]}}
END
cat >a100.cache.json <<'END'
{"kernel_name": "blur", "device_name": "A100", "tune_params_keys": ["block"],
 "cache": {"32": {"block": 32, "time": 2.5}}}
END
gzip >a100.T4.json.gz <<'END'
{"metadata": {"timeunit": "milliseconds"},
 "results": [{"configuration": {"block": 64}, "invalidity": "correct", "times": {"runtimes": [1.5]}}]}
END
