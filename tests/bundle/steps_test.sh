#!/usr/bin/env bash
# How gpu-check keeps its place, and what it refuses.
# shellcheck source=tests/bundle/fake_bundle.sh
source "$(dirname "$0")/fake_bundle.sh"

use_plan <<'PLAN'
[1]
30 test other_test
30 sweep dot T=f16
30 export
30 bench dot
[2]
30 describe
PLAN

backend=host expect_status 3 gpu_check
expect_status 2 gpu_check --kernels dot,doz
expect_line out.txt "'doz' is none of"
expect_status 2 gpu_check --slice soon
expect_status 2 gpu_check --call 4

# A test program that skips everything has failed, and the other steps go on.
passed=0 expect_status 1 gpu_check --slice 1
expect_steps test
expect_line out.txt '^  failed: 1 test other_test'
expect_status 0 gpu_check --retry --finish
expect_steps test export bench

# A new sweep makes the benchmarks due again.
expect_status 0 gpu_check --slice 60
expect_steps sweep export

# A fresh machine goes on from the archive.
rm -r gpu-check-work
expect_status 0 gpu_check
expect_steps bench

# The results of two CCCL versions never meet.
cub_version=300500 expect_status 2 gpu_check
expect_line out.txt 'are of CUDA 13.0.88, CCCL 3.0.1, and this is CUDA 13.0.88, CCCL 3.5.0'

# A damaged archive is not replaced. A call can be chosen.
echo damaged >out/big-gpu-2.tar.gz
expect_status 2 gpu_check --work fresh
expect_line out/big-gpu-2.tar.gz '^damaged'
expect_status 0 gpu_check --work fresh --output elsewhere --call 2
expect_steps describe
