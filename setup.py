"""Builds the Python package, and the program with it, by CMake."""

import os
import re
import sys
from pathlib import Path

import pybind11
from skbuild import setup

os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))

# A conda environment's libraries come before the system's, with which they would not link.
os.environ["CMAKE_PREFIX_PATH"] = os.pathsep.join(filter(None, [os.environ.get("CMAKE_PREFIX_PATH"), sys.prefix]))

setup(version=re.findall(r"project\(grundy VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
      packages=["grundy", "grundy.report"],
      package_dir={"": "python"},
      package_data={"grundy": ["py.typed", "*.pyi"]},
      include_package_data=False,
      cmake_args=["-DGRUNDY_TESTS=OFF", f"-Dpybind11_ROOT={pybind11.get_cmake_dir()}"])
