# A bundle whose programs and toolkit are stand-ins. Each notes its arguments in calls.txt, and then
# runs the script `does/NAME`, if the test has written one.
# shellcheck shell=bash
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "${BASH_SOURCE[0]}")/fixture.sh"

# fake_program FILE, with its body on standard input
fake_program() {
  local name=${1##*/}
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<END_OF_PROGRAM
#!/usr/bin/env bash
echo "$name \$*" >>"$scratch/calls.txt"
[[ ! -e "$scratch/does/$name" ]] || source "$scratch/does/$name"
$(cat)
END_OF_PROGRAM
  chmod +x "$1"
}

mkdir -p bundle/{lib,scripts} toolkit/lib64 does
touch {bundle/lib,toolkit/lib64}/libcudart.so.13
cp -r "$root"/scripts/{gpu-check,bundle-support} bundle/scripts
cp -r "$root/configs" bundle
mkdir -p bundle/{examples/smooth,python}

export CUDACXX=$scratch/toolkit/bin/nvcc
unset NVCC_PREPEND_FLAGS
fake_program "$CUDACXX" <<'END'
case $* in
  --dryrun*) echo "#\$ _HERE_=${0%/*}" ;;
  *' -E '*) cat >/dev/null && echo "versions 13 0 88 ${cub_version-300001}" ;;
  *' -o '*) echo '#!/bin/sh' >"${*: -1}" && chmod +x "${*: -1}" ;;
esac
END
PATH=$scratch/path:$PATH
fake_program path/nvidia-smi <<<'echo A table'
fake_program path/g++ </dev/null
fake_program path/python3 </dev/null
fake_program bundle/bin/tunewright <<'END'
case $1 in
  devices) printf '"%s": "%s",\n' architecture sm_90 backend "${backend-cuda}" name 'Big GPU (2)' ;;
  tune) echo "${2##*/}" >>"$4" && echo "\"ok\": ${passed-560}," ;;
  space) echo '"valid": 560' ;;
  export) touch "${*: -1}" ;;
  bench) [[ $* =~ filter=\^([^\ ]*)/ ]] && out=${*: -1} && echo "\"${BASH_REMATCH[1]}\"" >"${out#*=}" ;;
  speedups) cat "${@:2:$#-3}" >"${*: -1}" ;;
  inspect) echo "${verdict-confirmed}" ;;
esac
END
# Only cuda_cli_test has a test that faults.
for name in half_kernels_test radix_sort_test cuda_cli_test other_test; do
  fake_program "bundle/bin/$name" <<'END'
if [[ $1 != --gtest_list_tests ]]; then
  echo "[  PASSED  ] ${passed-10} tests."
elif [[ $0 == */cuda_cli_test ]]; then
  printf 'Cuda.\n  HangsOnPurpose\n'
fi
END
done
fake_program toolkit/bin/compute-sanitizer <<<'shift 6 && exec "$@"'
fake_program path/ninja </dev/null
fake_program path/cmake <<'END'
echo "cmake version ${version-3.25.1}"
[[ $1 == --build ]] || exit 0
mkdir build && echo 'echo match exact' >build/smooth && chmod +x build/smooth
END

# use_plan, with the plan on standard input
use_plan() { cat >bundle/scripts/bundle-support/plan.txt; }

gpu_check() {
  : >calls.txt
  bundle/scripts/gpu-check --output out "$@"
}

# expect_steps KIND..., of the last call
expect_steps() { expect_equal "$(awk '$1 == "==" { print $3 }' out.txt | uniq | xargs)" "$*"; }

# Unpacks the archive as the folder `archive`.
unpack_archive() {
  rm -rf archive && mkdir archive
  tar -xzf out/big-gpu-2.tar.gz -C archive --strip-components=1
}
