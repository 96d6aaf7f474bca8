# Everything that the build needs, from conda-forge, without root. See docs/clusters.md.
name: grundy
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.20
  - make
  - cli11
  - fmt
  - hdf5 * nompi_*
  - icu
  - libboost-headers
  - libdeflate
  - libhwy
  - nlohmann_json
  - openssl
  - zlib
  - mpich # or openmpi; leave it out to use the cluster's own MPI
  # for grundy-report
  - h5py
  - matplotlib-base
  # for the Python package
  - pandas
  - pip
  - pybind11
  - scikit-build
