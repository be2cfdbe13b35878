# shellcheck shell=bash

# conda_install PREFIX PACKAGE...: makes an environment, from conda-forge alone.
conda_install() {
  local installer
  if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "There is no micromamba or conda, with which to install ${*:2}" >&2
    return 1
  fi
  echo "Installing ${*:2} from conda-forge, in $1"
  "$installer" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
    "${@:2}" >/dev/null
}
