# What ./package installs into packaging/env/.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.15
  - pip
  - hatchling
  - pefile
  - sel(linux): patchelf=0.19
