# shellcheck shell=bash
# As the tests in tests/opencl, the page's commands are skipped where there is no OpenCL device.
tunewright devices >devices.txt
grep --quiet '^opencl ' devices.txt || exit 0
