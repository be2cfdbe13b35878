# shellcheck shell=bash
tunewright devices >devices.txt
[[ $(grep --count '^cuda ' devices.txt) -ge 2 ]] || { echo "it takes two CUDA devices" && exit 77; }
command -v tunewright-mpi || { echo "the MPI relay is not built" && exit 77; }

# What tests/cluster/mpirun.h gives as options.
export TMPDIR=$PWD OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none

cp "$REPOSITORY/examples/scale_add/scale_add.cu" .
sed -e 's/^  block: {.*/  block: [128, 256]/' -e 's/^  items: .*/  items: [1, 2]/' \
  -e 's/^  T: .*/  T: [f32]/' -e 's/^  n: .*/  n: [4096]/' \
  "$REPOSITORY/examples/scale_add/scale_add.yaml" >kernel.yaml
