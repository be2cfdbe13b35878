#!/usr/bin/env bash
# How gpu-check keeps its place, in a bundle whose programs and toolkit are stand-ins.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

# fake_program FILE, with its body on standard input
fake_program() {
  mkdir -p "$(dirname "$1")"
  printf '#!/usr/bin/env bash\n%s\n' "$(cat)" >"$1"
  chmod +x "$1"
}

mkdir -p bundle/{lib,scripts} toolkit/lib64
touch {bundle/lib,toolkit/lib64}/libcudart.so.13
cp -r "$root"/scripts/{gpu-check,bundle-support} bundle/scripts
export CUDACXX=$scratch/toolkit/bin/nvcc
fake_program "$CUDACXX" <<<"echo '#\$ _HERE_=$scratch/toolkit/bin'"
fake_program bundle/bin/some_test <<<'cat test-says'
fake_program bundle/bin/tunewright <<'END'
[[ $1 == devices ]] || exit 0
printf '"%s": "%s",\n' architecture sm_90 backend "$(<backend)" name 'Big GPU (2)'
END
fake_program fake-bench <<'END'
printf '{\n  "benchmarks": [\n  ]\n}\n' >"${3#*=}"
END
fake_program bundle/scripts/bundle-support/rebuild-bench <<'END'
cp fake-bench "$4/bench"
END
echo '[  PASSED  ] 0 tests.' >test-says

gpu_check() { bundle/scripts/gpu-check --kernels dot "$@"; }
# expect_steps STEP..., of the last call, by their first words
expect_steps() { expect_equal "$(awk '$1 == "==" { print $2 }' out.txt | xargs)" "$*"; }

echo host >backend
expect_status 3 gpu_check
echo cuda >backend
expect_status 2 gpu_check --kernels dot,doz
expect_line out.txt "'doz' is none of"
expect_status 2 gpu_check --slice soon

# A test program that skips everything has failed, and the other steps go on.
expect_status 1 gpu_check --slice 1
expect_steps test
expect_line out.txt '^Failed, until --retry: test some_test'
expect_status 1 gpu_check --slice 1
expect_steps sweep
echo '[  PASSED  ] 10 tests.' >test-says
expect_status 0 gpu_check --retry --finish --all
expect_steps test export build bench

# A new sweep makes the benchmarks due again; after that there is nothing to do.
expect_status 0 gpu_check --all
expect_steps sweep export build bench
expect_status 0 gpu_check
expect_steps

# On a fresh machine, the archive stands for all that was measured.
mkdir fresh
tar -xzf big-gpu-2.tar.gz -C fresh
expect_status 0 gpu_check --work fresh --all
expect_steps export build bench
