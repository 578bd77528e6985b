# What ./run installs into .conda/ where it cannot use the system's package manager.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - glib
  - expat
  - zlib
  - yaml
  - jansson
  - git # to fetch libcsv, which conda-forge lacks
  - libpng
  - libsndfile
  - ffmpeg
  - benchmark
  - libhwloc
  - ocl-icd
  - opencl-headers
  - pocl
  - cmocka
  - parallel
  - clang-format
  - clang-tools
  - shellcheck
