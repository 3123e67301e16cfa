"""Builds the Python package. CMake compiles its extension, with the core inside."""
import os
import subprocess
import sys
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        package = Path(self.get_ext_fullpath(extension.name)).resolve().parent
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        subprocess.run(
            ["cmake", "-S", "apps/python", "-B", self.build_temp,
             f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={package}",
             f"-DPython_EXECUTABLE={sys.executable}",
             f"-Dpybind11_DIR={pybind11.get_cmake_dir()}"],
            check=True)
        subprocess.run(
            ["cmake", "--build", self.build_temp, "--target", "_core", "--parallel", jobs],
            check=True)


setup(
    version=Path("c_core/cmake/version.cmake").read_text().split()[-1].rstrip(")"),
    ext_modules=[Extension("spincue._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": "build-python"}},
)
