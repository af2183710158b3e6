# The tools that build and test the Python package. The compiler and the C++ libraries are the system's: see
# docs/install.md.
name: impinge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pybind11>=2.12
  - scikit-build-core>=0.10
  - nodejs>=18.18
  - numpy
  # For the examples and the tests.
  - pandas
  - dask-core
  - distributed
  - trimesh
  - pytest
  - pandas-stubs
  - mypy=1.20
  - ruff=0.16
