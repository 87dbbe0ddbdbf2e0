# Everything that building and running cubelab needs, for systems without Debian's packages. See docs/install.md.
name: cubelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=19
  - gxx=14 # for its standard library
  - lld=19
  - llvm-tools=19
  - cmake
  - ninja
  - cli11
  - fmt
  - icu
  - libboost-devel
  - libhwy
  - nlohmann_json
  - xxhash
  - python=3.12
  - numpy
  - ml_dtypes
  - pip
