# Without a toolkit the same targets exist, so no other code needs a preprocessor switch.
if(MOHS_HAS_CUDA)
  mohs_part(cuda_runtime SOURCES runtime/gpus.cpp PUBLIC mohs_core CUDA::cudart_static)
  set(lattice_sources lattice/cuda_device.cpp lattice/lane_kernel.cu)
else()
  mohs_part(cuda_runtime SOURCES runtime/absent.cpp PUBLIC mohs_core)
  set(lattice_sources lattice/absent.cpp)
endif()

mohs_part(cuda_lattice SOURCES ${lattice_sources} PUBLIC mohs_cuda_runtime mohs_lattice)
