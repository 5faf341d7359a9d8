"""Prints the pip requirements of some groups of pyproject.toml. Run with GNU Radio's Python."""

import os
import sys
import tomllib
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

TESTED_TORCH = "torch==2.13.0"


def requirements(groups: list[str]) -> list[str]:
    """`groups` are "base" and the names of extras."""
    text = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    available = {"base": project["dependencies"], **project["optional-dependencies"]}
    wanted = [requirement for group in groups for requirement in available[group]]
    # A GNU Radio built on NumPy 1 cannot be imported under NumPy 2.
    wanted.append(f"numpy=={version('numpy').split('.')[0]}.*")
    if "train" in groups and not find_spec("torch"):
        wanted.append(os.environ.get("JAMREC_TORCH", TESTED_TORCH))
    return wanted


if __name__ == "__main__":
    print(*requirements(sys.argv[1:]), sep="\n")
