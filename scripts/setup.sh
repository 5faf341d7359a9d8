# Sourced by ./run: system packages, the venv and the build. Stamp files make a no-op cheap.

venv=$root/.venv
build=$root/build
prefix=/usr
for candidate in "${CONDA_PREFIX:-/nonexistent}/bin/gnuradio-config-info" \
    "$(command -v gnuradio-config-info || true)"; do
    if [[ -x $candidate ]]; then
        prefix=$(readlink -f "$candidate")
        prefix=${prefix%/bin/*}
        break
    fi
done
python=$prefix/bin/python3
[[ -x $python ]] || python=/usr/bin/python3
# Neither a venv nor a build survives a move of the checkout or a change of GNU Radio.
identity="$root $prefix"

APT_PACKAGES=(gnuradio gnuradio-dev cmake ninja-build g++ pkg-config libfftw3-dev pybind11-dev
    python3-dev python3-venv gir1.2-gtk-3.0 xvfb xauth)
DNF_PACKAGES=(gnuradio gnuradio-devel cmake ninja-build gcc-c++ fftw-devel pybind11-devel
    python3-devel boost-devel gmp-devel spdlog-devel volk-devel)
CONDA_PACKAGES=(cxx-compiler cmake ninja pybind11 libboost-devel pkg-config)

say() { echo "run: $*"; }
die() { say "$@"; exit 1; }

is_ours() { [[ -f $venv/identity && $(<"$venv/identity") == "$identity" && -x $venv/bin/python ]]; }

has_group() {
    [[ $1 == train && ${JAMREC_TORCH:-} == none || $venv/has-$1 -nt $root/pyproject.toml ]]
}

is_built() {
    [[ -f $build/built && -x $venv/bin/jamrec ]] &&
        compgen -G "$root/python/jamrec/_blocks.*.so" >/dev/null &&
        [[ -z $(cd "$root" && find CMakeLists.txt cmake include lib python/jamrec/bindings \
            "$prefix/include/gnuradio/block.h" -newer build/built -print -quit) ]]
}

is_ready() {
    is_ours && is_built || return 1
    for group; do has_group "$group" || return 1; done
}

has_header() { [[ -f $prefix/include/$1 || -f /usr/include/$1 ]]; }

has_toolchain() {
    has_header gnuradio/block.h && has_header fftw3.h && has_header pybind11/pybind11.h &&
        command -v cmake >/dev/null &&
        command -v ninja >/dev/null && command -v "${CXX:-c++}" >/dev/null &&
        "$python" -c 'import ensurepip, os, sysconfig
os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}

install_toolchain() {
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)
    if [[ -d $prefix/conda-meta ]]; then
        die "build tools are missing: conda install -c conda-forge ${CONDA_PACKAGES[*]}"
    elif command -v apt-get >/dev/null; then
        say "installing with ${as_root[*]:+sudo }apt-get: ${APT_PACKAGES[*]}"
        # One unreachable third-party source should not stop an install from the others.
        "${as_root[@]}" apt-get -qq update || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
            install --no-install-recommends "${APT_PACKAGES[@]}" >/dev/null
    elif command -v dnf >/dev/null; then
        say "installing with ${as_root[*]:+sudo }dnf: ${DNF_PACKAGES[*]}"
        "${as_root[@]}" dnf -q -y install "${DNF_PACKAGES[@]}"
    else
        die "install GNU Radio 3.10 with its headers, FFTW, pybind11, CMake, Ninja and a compiler"
    fi
}

make_venv() {
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        die "GNU Radio's $python is older than 3.11: use conda-forge's GNU Radio (docs/install.md)"
    say "making $venv on the GNU Radio in $prefix"
    [[ ! -f $venv/identity ]] || rm -rf "$venv" "$build"
    "$python" -m venv --system-site-packages "$venv" || return
    echo "$build/site" >"$(echo "$venv"/lib/python3*/site-packages)/gr-jamrec.pth"
    echo "$identity" >"$venv/identity"
}

install_groups() {
    local requirements
    say "installing Python packages ($*)"
    requirements=$("$python" "$root/scripts/requirements.py" "$@") &&
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --requirement <(echo "$requirements") || return
    for group; do touch "$venv/has-$group"; done
}

compile() {
    say "building; the first time takes a minute or two"
    mkdir -p "$build"
    touch "$build/building" # Dated before the build, so that an edit made during it is noticed.
    if ! {
        cmake -S "$root" -B "$build" -G Ninja -DJAMREC_IN_PLACE=ON \
            -DPython_EXECUTABLE="$venv/bin/python" \
            -DGNURADIO_CONFIG_INFO="$prefix/bin/gnuradio-config-info" &&
            cmake --build "$build"
    } >"$build/log" 2>&1; then
        tail -n 40 "$build/log"
        return 1
    fi
    ln -sf "$build/jamrec" "$venv/bin/jamrec"
    mv "$build/building" "$build/built"
}

set_up() {
    local missing=()
    # A second ./run waits here, and then finds the work done.
    exec 9<"$root/run" && flock 9
    has_toolchain || install_toolchain || die "could not install GNU Radio and the build tools"
    is_ours || make_venv || die "could not make $venv"
    for group; do has_group "$group" || missing+=("$group"); done
    [[ ${#missing[@]} == 0 ]] || install_groups "${missing[@]}" || die "pip failed"
    is_built || compile || die "the build failed; all of its output is in $build/log"
}
