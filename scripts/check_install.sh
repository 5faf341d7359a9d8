#!/usr/bin/env bash
# Installs the committed HEAD outside the checkout, as docs/install.md tells users to, and checks
# that it replays a file and that Companion loads its blocks. Uses the GNU Radio first on PATH.
#
# Usage: scripts/check_install.sh [cmake] [sdist] [git]    (default: all three)
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
gnuradio_bin=$(dirname "$(readlink -f "$(command -v gnuradio-config-info)")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH GRC_BLOCKS_PATH VIRTUAL_ENV

git clone --quiet "$root" "$work/source"
numpy=$("$gnuradio_bin/python3" -c 'import numpy; print(f"numpy=={numpy.__version__[0]}.*")')

pip_install() { python -m pip install --quiet --disable-pip-version-check "$numpy" "$@"; }

install_cmake() {
    pip_install --requirement <("$gnuradio_bin/python3" ../source/scripts/requirements.py base)
    cmake -S ../source -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$VIRTUAL_ENV"
    cmake --build build
    cmake --install build
    rm -r build
}

install_sdist() {
    pip_install build
    python -m build --sdist --outdir . ../source
    pip_install ./*.tar.gz
}

install_git() { pip_install "git+file://$work/source"; }

use_installation() {
    local examples=$VIRTUAL_ENV/share/gnuradio/examples/jamrec
    export GRC_BLOCKS_PATH=$VIRTUAL_ENV/share/gnuradio/grc/blocks
    jamrec doctor
    jamrec simulate scene --radar "$examples/radars/demo.toml" --scenario ISRR --cpis 8
    jamrec replay scene.sigmf-meta --radar "$examples/radars/demo.toml" --json >scene.jsonl
    [[ $(grep -c '"type":"cpi".*"label":"ISRR"' scene.jsonl) == 8 ]]
    jamrec live --simulate --duration 1
    python "$gnuradio_bin/grcc" --output flowgraphs "$examples"/*.grc
}

check() {
    mkdir "$work/$1" && cd "$work/$1"
    "$gnuradio_bin/python3" -m venv --system-site-packages venv
    export VIRTUAL_ENV=$PWD/venv PATH=$PWD/venv/bin:$PATH
    "install_$1"
    use_installation
}

[[ $# != 0 ]] || set -- cmake sdist git
for route; do
    # Not in an `if` or after `||`, either of which would switch `set -e` off inside.
    set +e
    (set -e && check "$route") >"$work/log" 2>&1
    status=$?
    set -e
    if [[ $status != 0 ]]; then
        tail -n 40 "$work/log"
        echo "FAILED  $route"
        exit 1
    fi
    echo "ok      $route, on GNU Radio $(gnuradio-config-info --version)"
done
