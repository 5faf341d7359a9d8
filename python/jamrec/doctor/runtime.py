"""Whether GNU Radio, NumPy, our compiled blocks and the Python packages fit together."""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from .finding import Finding, probe

PYTHON = shlex.quote(sys.executable)
PIP = f"{PYTHON} -m pip"
REINSTALL = f"in gr-jamrec's source folder, delete build/ and run: {PIP} install --no-cache-dir ."
# Import name: name on PyPI.
PACKAGES = {
    "h5py": "h5py",
    "onnxruntime": "onnxruntime",
    "orjson": "orjson",
    "PIL": "pillow",
    "safetensors": "safetensors",
    "scipy": "scipy",
    "sigmf": "sigmf",
    "tifffile": "tifffile",
    "tqdm": "tqdm",
    "zmq": "pyzmq",
}
NUMPY_ABI_ERRORS = ("compiled using NumPy 1.x", "_ARRAY_API not found", "multiarray failed")


def check_gnuradio() -> Finding:
    result = probe(
        "import numpy; from gnuradio import blocks, gr\n"
        "blocks.vector_source_c(numpy.zeros(1, 'complex64'))\n"
        "print(f'{gr.version()} with NumPy {numpy.__version__}')"
    )
    if result.passed:
        return Finding("ok", "GNU Radio", result.output)
    if any(sign in result.errors for sign in NUMPY_ABI_ERRORS):
        detail = "this GNU Radio was built for NumPy 1, and NumPy 2 is installed over it"
        return Finding("fail", "NumPy", detail, f"{PIP} install 'numpy<2'")
    if "'pmt'" in result.cause:
        mend = f"{PIP} uninstall pmt (the PyPI package of that name hides GNU Radio's)"
    else:
        mend = (
            "install GNU Radio 3.10, and make the environment from its Python: "
            "/usr/bin/python3 -m venv --system-site-packages DIR"
        )
    return Finding("fail", "GNU Radio", result.cause, mend)


def check_blocks() -> Finding:
    result = probe("from gnuradio import gr; from gnuradio.jamrec import _dsp, _blocks, _sim")
    if result.passed:
        return Finding("ok", "Compiled blocks", str(Path(__file__).parents[1]))
    if "unknown base type" in result.errors:
        detail = "gr-jamrec and GNU Radio were built with different versions of pybind11"
        mend = (
            "install the pybind11 that `gnuradio-config-info --pybind` names, from where "
            f"GNU Radio came and not from pip; then, {REINSTALL}"
        )
        return Finding("fail", "pybind11", detail, mend)
    detail = f"built for another Python or GNU Radio, or not at all ({result.cause})"
    return Finding("fail", "Compiled blocks", detail, REINSTALL)


def check_packages() -> Finding:
    missing = [package for module, package in PACKAGES.items() if find_spec(module) is None]
    if not missing:
        return Finding("ok", "Python packages", ", ".join(PACKAGES.values()))
    # Left free, pip would bring NumPy 2 along and break a GNU Radio built for NumPy 1.
    hold = probe("import numpy; print('numpy==' + numpy.__version__)").output
    mend = f"{PIP} install {' '.join(missing)} {hold}"
    return Finding("fail", "Python packages", f"missing: {', '.join(missing)}", mend)
