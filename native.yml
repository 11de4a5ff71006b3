# What ./setup installs into native/.
channels: [conda-forge, nodefaults]
dependencies:
  # opencascade-sys does not build with a later OpenCASCADE.
  - occt=7.8.1=novtk*
  # The latest build that does not bring CUDA with it.
  - onnxruntime-cpp=1.24.2=*cpu*
  - cmake=4.4
