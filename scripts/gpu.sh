#!/usr/bin/env bash
# Training on a CUDA server that has CMake, pybind11, FFTW and PyTorch, but no GNU Radio.
set -euo pipefail

usage() {
  cat >&2 <<'END'
usage: scripts/gpu.sh STEP [ARGUMENT...]
  build                        the kernels; every other step does this first
  train PRESET MINUTES [OPT]   one slice of `jamrec train`; repeat it until it says "wrote"
  evaluate MODEL [OPT]         `jamrec evaluate`
  check MODEL                  the GPU's results against the CPU's
  time MODEL                   inference on the GPU and on one core
  all PRESET MINUTES [OPT]     train, evaluate, check and time
  jamrec [ARGUMENT...]         any command that needs no GNU Radio
  python [ARGUMENT...]         Python, with the package importable
variables:
  RUNS       folder for PRESET.jamrec and its checkpoint (default: runs)
  FFTW_DIR   folder with fftw3.h and libfftw3f, if FFTW is not installed
  PYTHON     default: python3
END
  exit 2
}

root=$(cd "$(dirname "$0")/.." && pwd)
tree=$root/build/gpu
runs=${RUNS:-runs}
python=$(command -v "${PYTHON:-python3}")
export PYTHONPATH=$tree/site${PYTHONPATH:+:$PYTHONPATH} PYTHONUNBUFFERED=1

build() {
  local options=(-DJAMREC_GNURADIO=OFF -DJAMREC_IN_PLACE=ON "-DPython_EXECUTABLE=$python")
  if [[ -n ${FFTW_DIR:-} ]]; then
    local fftw
    fftw=$(realpath "$FFTW_DIR")
    options+=("-DCMAKE_INCLUDE_PATH=$fftw" "-DCMAKE_LIBRARY_PATH=$fftw")
  fi
  mkdir -p "$tree"
  { cmake -S "$root" -B "$tree" "${options[@]}" && cmake --build "$tree" --parallel "$(nproc)"; } \
    >"$tree/log" 2>&1 || { tail -n 40 "$tree/log" >&2; exit 1; }
}

jamrec() { "$python" "$tree/jamrec" "$@"; }

train() {
  (($# >= 2)) || usage
  mkdir -p "$runs"
  jamrec train --preset "$1" --slice-minutes "$2" -o "$runs/$1.jamrec" "${@:3}"
}

inference() { "$python" "$root/scripts/inference.py" "$@"; }

step=${1:-}
[[ $step =~ ^(build|train|evaluate|check|time|all|jamrec|python)$ ]] || usage
shift
build
case $step in
  train) train "$@" ;;
  evaluate) jamrec evaluate --model "$@" ;;
  check | time) inference "$step" "$@" ;;
  jamrec) jamrec "$@" ;;
  python) "$python" "$@" ;;
  all)
    train "$@"
    jamrec evaluate --model "$runs/$1.jamrec"
    inference check "$runs/$1.jamrec"
    inference time "$runs/$1.jamrec"
    ;;
esac
