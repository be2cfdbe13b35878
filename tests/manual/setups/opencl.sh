# shellcheck shell=bash
tunewright devices >devices.txt
grep --quiet '^opencl ' devices.txt || { echo "there is no OpenCL device" && exit 77; }
